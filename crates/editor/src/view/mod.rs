//! The viewports: their layout, their cameras, and the pictures that the host draws for them.
//!
//! Pointer events and resizes are about the whole viewport area. The editor finds the viewport under the pointer and
//! makes it the active one, so scripts and the window work in several viewports the same way.

pub(crate) mod actions;
mod controller;
mod framing_bounds;
mod layout;
mod orbit;
pub(crate) mod pilot;
mod scene_camera;
pub(crate) mod scene_view;
mod viewport;
mod viewports;

pub(crate) use controller::CameraController;
pub use layout::{ViewportArrangement, ViewportLayout};
pub(crate) use orbit::Orbit;
pub(crate) use scene_camera::{SceneCamera, upright_rotation};
pub use scene_view::{SceneView, ViewId};
pub use viewport::Viewport;
pub use viewports::Viewports;
