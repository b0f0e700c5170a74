//! What the artist chooses about how the viewport looks.

use maquette_geom::{ClipPlanes, Color, Shading};

use crate::Environment;

/// How finely to draw. Every quality shows every material and light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// Low in software, medium on an integrated adapter, otherwise high.
    #[default]
    Auto,
    Low,
    Medium,
    High,
}

/// What lies behind the scene. Colours reach the picture exactly, whatever the exposure; their alpha is ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Background {
    Solid(Color),
    Gradient {
        top: Color,
        bottom: Color,
    },
    /// The environment itself; `blur` is from 0 to 1.
    Environment {
        blur: f32,
    },
    /// Nothing. The picture has straight alpha, which also holds the shadows on the ground.
    Transparent,
}

impl Default for Background {
    fn default() -> Self {
        Self::Gradient { top: Color::hex(0x44_47_4d), bottom: Color::hex(0x2a_2c_30) }
    }
}

/// A lens that is sharp at one distance only. Its lengths are in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthOfField {
    /// How far in front of the eye the sharp plane lies.
    pub focus_distance: f64,
    /// The radius of the lens. A wider one blurs more.
    pub aperture_radius: f64,
}

impl DepthOfField {
    /// Whether both lengths are above zero, and within the range of the GPU's floats.
    pub(crate) fn is_blurring(self) -> bool {
        [self.focus_distance, self.aperture_radius].iter().all(|&length| length > 0.0 && (length as f32).is_normal())
    }
}

/// How a view looks. Start from the default, and set what differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    pub shading: Shading,
    pub grid: bool,
    pub background: Background,
    /// The light from all round. `None` is the built-in studio.
    pub environment: Option<Environment>,
    /// The environment's rotation, in radians about the world's Y.
    pub environment_rotation: f32,
    pub environment_intensity: f32,
    /// The exposure in stops. At zero, a luminance of 1 is about white.
    pub exposure: f32,
    /// Whether an unseen ground at the scene's lowest point catches shadows.
    pub ground: bool,
    /// Whether light that is brighter than white glows.
    pub bloom: bool,
    pub quality: Quality,
    /// The planes of a scene camera. Debug shapes are not clipped by them.
    pub clip_planes: ClipPlanes,
    /// Culls and skins on the CPU even where the GPU would be faster, to compare the two.
    pub force_cpu_culling: bool,
    /// The samples of each pixel at which a traced picture is final.
    pub samples: u32,
    /// Whether a traced picture's noise is filtered.
    pub denoise: bool,
    /// Blurs a traced perspective picture as a camera's lens would.
    pub depth_of_field: Option<DepthOfField>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            shading: Shading::default(),
            grid: false,
            background: Background::default(),
            environment: None,
            environment_rotation: 0.0,
            environment_intensity: 1.0,
            exposure: 0.0,
            ground: false,
            bloom: false,
            quality: Quality::default(),
            clip_planes: ClipPlanes::NONE,
            force_cpu_culling: false,
            samples: 256,
            denoise: true,
            depth_of_field: None,
        }
    }
}
