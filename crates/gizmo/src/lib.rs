//! Transform handles and Blender-style modal transforms, as pure maths: pointer and keys in, a change and shapes out.
//!
//! Handles and G/R/S share one pipeline in [`Manipulation`]: pointer track, constraint, snap, typed override.
//! Other tools are made of [`Grip`]s and an [`AxisSlider`]. A manipulation yields the total [`TransformDelta`] since
//! the start, to be applied to start snapshots.
//!
//! ```
//! use glam::{DMat3, DVec2, DVec3};
//! use maquette_geom::{Camera, Projection};
//! use maquette_gizmo::{Amount, Handles, Manipulation, Operation, GizmoConfig, Space};
//!
//! let camera = Camera::look_at(DVec3::Z, DVec3::ZERO, Projection::Orthographic { height: 6.0 }, DVec2::splat(600.0));
//! let setup = GizmoConfig {
//!     camera,
//!     pivot: DVec3::ZERO,
//!     local_axes: DMat3::IDENTITY,
//!     space: Space::World,
//!     size_pt: 80.0,
//!     ring_follows_plane: false,
//! };
//! let press = DVec2::new(360.0, 300.0);
//! let handle = Handles::new(Operation::Move, &setup).hit(press).expect("the X arrow is there");
//!
//! let mut drag = Manipulation::from_handle(Operation::Move, handle, setup, press);
//! drag.move_pointer(press + DVec2::new(200.0, 35.0));
//! let Amount::Move(offset) = drag.solve(None).amount else { unreachable!() };
//! assert!(offset.abs_diff_eq(DVec3::new(2.0, 0.0, 0.0), 1e-9));
//! ```

#![warn(missing_docs)]

mod delta;
mod deprecated;
mod expression;
mod feedback;
mod grip;
mod guides;
mod handles;
mod hit;
mod manipulation;
mod mapping;
mod paint;
mod readout;
mod slider;
mod snap;
mod solve;
mod track;
mod typed;

pub use delta::{Amount, Constraint, Operation, Space, TransformDelta};
pub use deprecated::*;
pub use expression::{Unit, evaluate};
pub use grip::{Grip, GripShape};
pub use guides::Guide;
pub use handles::{GizmoConfig, Handle, Handles};
pub use manipulation::Manipulation;
pub use paint::Emphasis;
pub use readout::{Readout, ReadoutField, format_number};
pub use slider::AxisSlider;
pub use snap::{Snap, SnapSteps, SnapTarget};
