//! Shearing and mirroring the selection about a point. Both are exact under any parent.

use glam::{DMat3, DVec3};

use super::clipboard::duplicate_selection;
use super::motion::{Motion, MotionKind};
use super::targets::GroupFrame;
use super::transforms::stage_motions;
use crate::Pivot;
use crate::document::Document;
use crate::refusal::{Outcome, require};

/// A shear that moves a point along one axis by `factor` times its coordinate on another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shear {
    pub(crate) axes: DMat3,
    pub(crate) along: usize,
    pub(crate) by: usize,
    /// The point that stays put; `None` for each node's own origin.
    pub(crate) pivot: Option<DVec3>,
}

impl Shear {
    pub(crate) fn motion(&self, factor: f64, group: &GroupFrame) -> Motion {
        let moved = self.axes.col(self.along) * factor;
        let heights = self.axes.inverse().row(self.by);
        let slant = DMat3::from_cols(moved * heights.x, moved * heights.y, moved * heights.z);
        Motion::about(self.pivot.unwrap_or(group.origin), DMat3::IDENTITY + slant)
    }
}

/// The point that all selected nodes change about; `None` for individual origins.
pub(crate) fn shared_pivot(document: &Document, pivot: Pivot) -> Option<DVec3> {
    document.pivot_point(pivot).filter(|_| pivot != Pivot::Individual)
}

/// Shears the selection along the world's axes.
pub(crate) fn shear_by(document: &mut Document, [along, by]: [usize; 2], factor: f64, pivot: Pivot) -> Outcome {
    require(along != by, "the two axes must differ")?;
    let nodes = document.require_movable()?;
    let shear = Shear { axes: DMat3::IDENTITY, along, by, pivot: shared_pivot(document, pivot) };
    document.transact("Shear", |document| stage_motions(document, &nodes, |_, group| shear.motion(factor, group)))
}

/// The reflection that reverses one of `axes` and keeps the other two.
pub(crate) fn reflection(axes: &DMat3, axis: usize) -> DMat3 {
    *axes * DMat3::from_diagonal(DVec3::ONE - DVec3::AXES[axis] * 2.0) * axes.inverse()
}

/// Reflects the selection, or a copy that is then selected, about `pivot` or else about individual origins.
pub(crate) fn mirror(document: &mut Document, reflection: DMat3, pivot: Option<DVec3>, copies: bool) -> Outcome {
    document.transact(if copies { "Mirror copy" } else { "Mirror" }, |document| {
        if copies {
            duplicate_selection(document)?;
        }
        let nodes = document.require_movable()?;
        stage_motions(document, &nodes, |_, group| Motion {
            kind: MotionKind::ExactScale,
            ..Motion::about(pivot.unwrap_or(group.origin), reflection)
        })
    })
}
