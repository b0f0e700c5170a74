//! What the artist chooses about a render, in the render window or with the flags of `render`.

use glam::{DVec3, UVec2};
use maquette_geom::Shading;
use maquette_scene::NodeId;

/// The longest side of a picture, which every adapter can draw.
pub(crate) const MAX_SIDE: u32 = 8192;
pub(crate) const MAX_SAMPLES: u32 = 65_536;
/// The most pictures in a sequence, since numbered files have four digits.
pub(crate) const MAX_FRAMES: u32 = 9999;
pub(crate) const DEFAULT_SAMPLES: u32 = 128;
pub(crate) const DEFAULT_FRAMES_PER_SECOND: f64 = 30.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RenderOptions {
    /// The camera to look through. Without one, the picture is of the active viewport's view.
    pub(crate) camera: Option<NodeId>,
    pub(crate) size: UVec2,
    pub(crate) shading: Shading,
    /// The number of paths for each pixel. Like `denoise` and `f_stop`, it applies only to traced shading.
    pub(crate) samples: u32,
    pub(crate) denoise: bool,
    /// The lens's f-stop. Giving one turns depth of field on.
    pub(crate) f_stop: Option<f64>,
    /// The distance in focus, in metres. Without it, the middle of the active node, or else of the scene, is in focus.
    pub(crate) focus_distance: Option<f64>,
    /// A linear colour behind the scene, in place of the viewport's background.
    pub(crate) background: Option<DVec3>,
    pub(crate) is_transparent: bool,
    pub(crate) sequence: Sequence,
    pub(crate) frames_per_second: f64,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            camera: None,
            size: UVec2::new(1920, 1080),
            shading: Shading::Traced,
            samples: DEFAULT_SAMPLES,
            denoise: true,
            f_stop: None,
            focus_distance: None,
            background: None,
            is_transparent: false,
            sequence: Sequence::Still,
            frames_per_second: DEFAULT_FRAMES_PER_SECOND,
        }
    }
}

/// Which pictures a render makes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Sequence {
    Still,
    /// This many pictures, once round the scene.
    Turntable(u32),
    /// One picture for each frame of the clip with this name, its last moment included.
    Clip(String),
}
