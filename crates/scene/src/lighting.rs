//! The light that surrounds a scene, and its exposure. It is saved in the document; glTF has no place for it.

use std::path::PathBuf;

use crate::Scene;

/// Where the light around a scene comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum EnvironmentSource {
    /// Soft boxes in a grey room.
    #[default]
    Studio,
    /// An even, clouded sky.
    Overcast,
    /// A clear sky with the sun at [`Lighting::time_of_day`].
    Sky,
    /// A dark sky with the moon.
    Night,
    /// An equirectangular `.hdr` or `.exr` image, by its absolute path.
    File(PathBuf),
}

/// How a scene is lit and exposed, besides its own lights.
#[derive(Clone, Debug, PartialEq)]
pub struct Lighting {
    /// The light from all around.
    pub environment: EnvironmentSource,
    /// The hour, from 0 to 24, for [`EnvironmentSource::Sky`].
    pub time_of_day: f64,
    /// The environment's turn about Y, in radians.
    pub rotation: f64,
    /// A factor of the environment's light.
    pub intensity: f64,
    /// The exposure, in stops.
    pub exposure: f64,
    /// Whether the environment is drawn behind the scene.
    pub backdrop: bool,
    /// Whether an unseen ground at the scene's lowest point catches shadows.
    pub ground: bool,
    /// Whether bright surfaces glow.
    pub bloom: bool,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            environment: EnvironmentSource::Studio,
            time_of_day: 15.0,
            rotation: 0.0,
            intensity: 1.0,
            exposure: 0.0,
            backdrop: false,
            ground: false,
            bloom: false,
        }
    }
}

impl Lighting {
    pub(crate) fn is_finite(&self) -> bool {
        [self.time_of_day, self.rotation, self.intensity, self.exposure].iter().all(|value| value.is_finite())
    }
}

impl Scene {
    /// How the scene is lit. [`crate::Edit::Lighting`] changes it.
    pub fn lighting(&self) -> &Lighting {
        &self.lighting
    }
}
