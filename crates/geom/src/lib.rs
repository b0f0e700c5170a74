//! Rays, boxes, cameras and debug shapes: the vocabulary that every other crate shares.
//!
//! Y is up, world units are metres in `f64`, and screen positions are logical points from the viewport's top left.

mod aabb;
mod camera;
mod clip_planes;
mod color;
mod deprecated;
mod draw_list;
mod matrix;
mod ray;
mod shading;

pub use aabb::Aabb;
pub use camera::{Camera, Projection};
pub use clip_planes::ClipPlanes;
pub use color::{Color, linear_from_srgb};
pub use deprecated::*;
pub use draw_list::{ArcShape, Depth, Dot, DrawList, Label, Line, Shapes, Solid, SolidKind, Triangle};
pub use matrix::{invert, round_significant};
pub use ray::Ray;
pub use shading::Shading;

/// What people call the axes.
pub const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];
