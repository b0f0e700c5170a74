//! Snapping. Candidates on geometry come in as data, so nothing here knows the scene.

use glam::{DMat3, DQuat, DVec3};
use maquette_geom::round_significant;

use crate::Constraint;
use crate::handles::plane_normal;

/// The steps of each operation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SnapSteps {
    /// The step of a move, and of the grid.
    pub metres: f64,
    /// The step of a rotation.
    pub degrees: f64,
    /// The step of a scale, counted from 1.
    pub factor: f64,
}

impl SnapSteps {
    /// The steps while Shift is held.
    pub(crate) fn fine(self) -> Self {
        Self { metres: self.metres / 10.0, degrees: self.degrees / 5.0, factor: self.factor / 10.0 }
    }
}

/// Where a move should land.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SnapTarget {
    /// A whole number of steps from the start.
    Step,
    /// The pivot lands on the world grid.
    Grid,
    /// Geometry snapping found nothing, so the move follows the pointer.
    Nothing,
    /// `from`, a point of the selection as it started, lands on `to`.
    Vertex {
        /// The point that snaps, in the world.
        from: DVec3,
        /// The point that it snaps to, in the world.
        to: DVec3,
    },
    /// `from`, a point of the selection after `tilt`, comes to rest on the surface at `to`.
    Surface {
        /// The point that snaps, in the world.
        from: DVec3,
        /// The point that it snaps to, in the world.
        to: DVec3,
        /// The surface's unit normal, on the side that is seen.
        normal: DVec3,
        /// The turn about the pivot that stands the selection on the surface.
        tilt: Option<DQuat>,
    },
}

/// How a manipulation snaps. Rotations and scales always snap by steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    /// The steps without Shift.
    pub steps: SnapSteps,
    /// Where a move lands.
    pub target: SnapTarget,
}

pub(crate) fn to_step(value: f64, step: f64) -> f64 {
    let snapped = (value / step).round() * step;
    if snapped.is_finite() { snapped + 0.0 } else { value }
}

/// The distances along `axes` that come nearest to the world `offset` within `constraint`.
pub(crate) fn constrain(offset: DVec3, constraint: Constraint, axes: &DMat3) -> DVec3 {
    let in_frame = match constraint {
        Constraint::Axis(axis) => DVec3::splat(offset.dot(axes.col(axis))),
        Constraint::Plane(axis) => axes.inverse() * offset.reject_from_normalized(plane_normal(axes, axis)),
        Constraint::Free => axes.inverse() * offset,
    };
    constraint.spread(0.0, |_, axis| in_frame[axis])
}

/// Snaps `distances` along `axes`; `None` when there is nothing to snap to.
pub(crate) fn snap_move(
    distances: DVec3,
    snap: &Snap,
    constraint: Constraint,
    axes: &DMat3,
    pivot: DVec3,
) -> Option<DVec3> {
    // Along one axis, reach the plane through the goal instead of passing closest to it.
    let reach_plane = |offset: DVec3, normal: DVec3| match constraint {
        Constraint::Axis(axis) if axes.col(axis).dot(normal).abs() > 0.05 => {
            DVec3::AXES[axis] * (offset.dot(normal) / axes.col(axis).dot(normal))
        }
        _ => constrain(offset, constraint, axes),
    };
    Some(match snap.target {
        SnapTarget::Nothing => return None,
        SnapTarget::Step => distances.map(|distance| to_step(distance, snap.steps.metres)),
        SnapTarget::Grid => {
            let goal = (pivot + *axes * distances).map(|value| round_significant(to_step(value, snap.steps.metres)));
            let main_world_axis = axes.col(constraint.free_axes()[0]).abs().max_position();
            reach_plane(goal - pivot, DVec3::AXES[main_world_axis])
        }
        SnapTarget::Vertex { from, to } => constrain(to - from, constraint, axes),
        SnapTarget::Surface { from, to, normal, .. } => reach_plane(to - from, normal),
    })
}
