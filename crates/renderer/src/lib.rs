//! A deferred renderer for [`maquette_scene::Scene`], with an editor's aids on top. It needs no window.

mod device;
mod environment;
mod frame;
mod readback;
mod renderer;
mod sampling;
mod settings;

pub use device::{Gpu, GpuError};
pub use environment::Environment;
pub use frame::{Frame, Highlights, Report, Statistics};
pub use renderer::Renderer;
pub use settings::{Background, Quality, Settings, Shading};
