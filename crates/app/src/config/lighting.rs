//! The lighting that a new scene starts with, as the preferences file holds it.

use std::path::PathBuf;

use maquette_scene::{EnvironmentSource, Lighting};
use serde::{Deserialize, Serialize};

use super::finite_or;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum BuiltInEnvironment {
    Studio,
    Overcast,
    Sky,
    Night,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StartingLighting {
    /// An image file, which takes the place of `built_in`.
    environment: Option<PathBuf>,
    built_in: BuiltInEnvironment,
    time_of_day: f32,
    rotation_degrees: f32,
    intensity: f32,
    backdrop: bool,
    ground: bool,
    bloom: bool,
    exposure_stops: f32,
}

impl Default for StartingLighting {
    fn default() -> Self {
        Self::of(&Lighting::default())
    }
}

impl StartingLighting {
    pub(crate) fn of(lighting: &Lighting) -> Self {
        let (environment, built_in) = match &lighting.environment {
            EnvironmentSource::Studio => (None, BuiltInEnvironment::Studio),
            EnvironmentSource::Overcast => (None, BuiltInEnvironment::Overcast),
            EnvironmentSource::Sky => (None, BuiltInEnvironment::Sky),
            EnvironmentSource::Night => (None, BuiltInEnvironment::Night),
            EnvironmentSource::File(path) => (Some(path.clone()), BuiltInEnvironment::Studio),
        };
        Self {
            // RON cannot hold a path that is not Unicode.
            environment: environment.filter(|path| path.to_str().is_some()),
            built_in,
            time_of_day: lighting.time_of_day as f32,
            rotation_degrees: lighting.rotation.to_degrees() as f32,
            intensity: lighting.intensity as f32,
            backdrop: lighting.backdrop,
            ground: lighting.ground,
            bloom: lighting.bloom,
            exposure_stops: lighting.exposure as f32,
        }
    }

    pub(crate) fn to_scene(&self) -> Lighting {
        // Rounding keeps the digits of 32 bits out of the document.
        let widened = |value: f32| (f64::from(value) * 1e5).round() / 1e5;
        Lighting {
            environment: match (&self.environment, self.built_in) {
                (Some(path), _) => EnvironmentSource::File(path.clone()),
                (None, BuiltInEnvironment::Studio) => EnvironmentSource::Studio,
                (None, BuiltInEnvironment::Overcast) => EnvironmentSource::Overcast,
                (None, BuiltInEnvironment::Sky) => EnvironmentSource::Sky,
                (None, BuiltInEnvironment::Night) => EnvironmentSource::Night,
            },
            time_of_day: widened(self.time_of_day),
            rotation: widened(self.rotation_degrees).to_radians(),
            intensity: widened(self.intensity),
            exposure: widened(self.exposure_stops),
            backdrop: self.backdrop,
            ground: self.ground,
            bloom: self.bloom,
        }
    }

    /// Replaces values typed into the file that no scene could have.
    pub(super) fn within_limits(self) -> Self {
        let usual = Self::default();
        Self {
            time_of_day: finite_or(self.time_of_day, usual.time_of_day).clamp(0.0, 24.0),
            rotation_degrees: finite_or(self.rotation_degrees, usual.rotation_degrees),
            intensity: finite_or(self.intensity, usual.intensity).max(0.0),
            exposure_stops: finite_or(self.exposure_stops, usual.exposure_stops),
            ..self
        }
    }
}
