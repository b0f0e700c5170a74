//! A deferred renderer for a [`maquette_scene::Scene`], with an editor's aids on top. It needs no window.
//!
//! ```
//! use glam::{DVec2, DVec3};
//! use maquette_geom::{Camera, DrawList, Projection};
//! use maquette_renderer::{Frame, Gpu, Highlights, Renderer, Settings};
//! use maquette_scene::Scene;
//!
//! let lens = Projection::Perspective { fov_y: 0.7 };
//! let (picture, _report) = Renderer::new(&Gpu::headless()?).snapshot(&Frame {
//!     scene: &Scene::new(),
//!     camera: Camera::look_at(DVec3::splat(4.0), DVec3::ZERO, lens, DVec2::new(64.0, 48.0)),
//!     pixels_per_point: 2.0,
//!     highlights: Highlights::default(),
//!     draw_list: &DrawList::default(),
//!     settings: &Settings::default(),
//! })?;
//! assert_eq!((picture.width, picture.height), (128, 96));
//! # Ok::<(), maquette_renderer::GpuError>(())
//! ```
//!
//! A window calls [`Renderer::render`] instead, and shows [`Renderer::view`]. For several pictures of one
//! scene, make one [`RenderContext`] and a [`RenderView`] for each.

mod context;
mod cull;
mod device;
mod environment;
mod exposure;
mod frame;
mod gpu;
mod gpu_scene;
mod light;
mod notices;
mod passes;
mod pixel_rect;
mod prepare;
mod profile;
mod readback;
mod render_view;
mod renderer;
mod sampling;
mod settings;
mod targets;
mod trace;
mod view;

pub use context::RenderContext;
pub use device::{Gpu, GpuError};
pub use environment::Environment;
pub use frame::{Frame, HdrPixels, Highlights, Report, Statistics};
pub use render_view::RenderView;
pub use renderer::Renderer;
pub use settings::{Background, DepthOfField, Quality, Settings};
