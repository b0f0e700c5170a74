//! The record of a scene's lighting. It holds only what differs from the default.

use std::path::Path;

use maquette_scene::{EnvironmentSource, Lighting};
use serde::{Deserialize, Serialize};

use super::values::{Real, sparse_record};
use crate::error::Fallible;
use crate::paths;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum FileEnvironment {
    Studio,
    Overcast,
    Sky,
    Night,
    File(String),
}

sparse_record!(LightingRecord {
    environment: FileEnvironment,
    time_of_day: Real,
    rotation: Real,
    intensity: Real,
    exposure: Real,
    backdrop: bool,
    ground: bool,
    bloom: bool,
});

impl LightingRecord {
    /// Records what differs from the default, with paths relative to the document's `folder`.
    pub(super) fn capture(lighting: &Lighting, folder: &Path) -> Fallible<Self> {
        Ok(Self::whole(lighting, folder)?.minus(&Self::whole(&Lighting::default(), folder)?))
    }

    /// Every field, whatever its value.
    pub(super) fn whole(lighting: &Lighting, folder: &Path) -> Fallible<Self> {
        let Lighting { environment, time_of_day, rotation, intensity, exposure, backdrop, ground, bloom } = lighting;
        Ok(Self {
            environment: Some(match environment {
                EnvironmentSource::Studio => FileEnvironment::Studio,
                EnvironmentSource::Overcast => FileEnvironment::Overcast,
                EnvironmentSource::Sky => FileEnvironment::Sky,
                EnvironmentSource::Night => FileEnvironment::Night,
                EnvironmentSource::File(path) => FileEnvironment::File(paths::relative(path, folder)?),
            }),
            time_of_day: Some(Real(*time_of_day)),
            rotation: Some(Real(*rotation)),
            intensity: Some(Real(*intensity)),
            exposure: Some(Real(*exposure)),
            backdrop: Some(*backdrop),
            ground: Some(*ground),
            bloom: Some(*bloom),
        })
    }

    pub(super) fn expand(&self, folder: &Path) -> Lighting {
        let default = Lighting::default();
        Lighting {
            environment: match &self.environment {
                Some(FileEnvironment::Studio) | None => EnvironmentSource::Studio,
                Some(FileEnvironment::Overcast) => EnvironmentSource::Overcast,
                Some(FileEnvironment::Sky) => EnvironmentSource::Sky,
                Some(FileEnvironment::Night) => EnvironmentSource::Night,
                Some(FileEnvironment::File(stored)) => EnvironmentSource::File(paths::from_stored(folder, stored)),
            },
            time_of_day: self.time_of_day.map_or(default.time_of_day, f64::from),
            rotation: self.rotation.map_or(default.rotation, f64::from),
            intensity: self.intensity.map_or(default.intensity, f64::from),
            exposure: self.exposure.map_or(default.exposure, f64::from),
            backdrop: self.backdrop.unwrap_or(default.backdrop),
            ground: self.ground.unwrap_or(default.ground),
            bloom: self.bloom.unwrap_or(default.bloom),
        }
    }

    /// The stored path of the environment's image, if it has one.
    pub(super) fn file_mut(&mut self) -> Option<&mut String> {
        match &mut self.environment {
            Some(FileEnvironment::File(stored)) => Some(stored),
            _ => None,
        }
    }
}
