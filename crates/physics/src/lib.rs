//! Lets rigid bodies settle, and slides them along obstacles.
//!
//! Nothing needs a collider. What moves is cut into convex parts, and what stays is read as triangles, but only near
//! what moves. The scene is never changed: the results are motions for the caller to apply.
//!
//! ```
//! use glam::DVec3;
//! use maquette_physics::Simulation;
//! use maquette_scene::{Edit, Node, Scene, Shape, StableId};
//!
//! let mut scene = Scene::new();
//! let id = scene.reserve_id();
//! let mut cube = Node::made(StableId::random(), "Cube");
//! cube.details.shape = Some(Shape::Cube);
//! cube.transform.translation = DVec3::Y * 3.0;
//! scene.apply(vec![Edit::Insert(vec![(id, cube)])])?;
//!
//! let mut simulation = Simulation::new(&scene, &[vec![id]]);
//! while simulation.step() {}
//! let landed = simulation.motions()[0] * scene.world(id);
//! assert!((landed.translation.y - 0.5).abs() < 0.01);
//! # Ok::<(), maquette_scene::EditError>(())
//! ```

#![warn(missing_docs)]

mod convex_parts;
mod obstacles;
mod settle;
mod slide;
mod space;

pub use settle::Simulation;
pub use slide::Slider;
