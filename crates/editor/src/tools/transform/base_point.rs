//! B during a move: the selection goes back to its start, and a click picks the point that then snaps.

use glam::DVec3;
use maquette_gizmo::Operation;

use super::drag::TransformDrag;
use crate::SnapMode::{Edge, FaceCentre, Midpoint, Surface, Vertex};
use crate::context::Context;
use crate::snap_modes::SnapModes;
use crate::tools::snapping::{SnapHit, find_snap};

/// What a base point is picked on, and what it snaps to when the settings name no geometry.
pub(super) const BASE_POINT_MODES: SnapModes = SnapModes::of(&[Vertex, Midpoint, FaceCentre, Edge, Surface]);

/// The point of a move that snaps.
#[derive(Clone, Copy, Debug)]
pub(super) enum BasePoint {
    /// The vertex nearest the pointer at the start, or for a surface the nearest side.
    Automatic,
    /// It is being picked, and this is under the pointer.
    Picking(Option<SnapHit>),
    Picked(DVec3),
}

impl TransformDrag {
    pub(super) fn is_picking_base(&self) -> bool {
        matches!(self.base, BasePoint::Picking(_))
    }

    pub(super) fn start_picking_base(&mut self, context: &mut Context) {
        if self.manipulation.operation() == Operation::Move && !self.manipulation.is_typing() {
            self.base = BasePoint::Picking(None);
            self.pressed = None;
            self.has_moved = true;
            context.document.clear_preview();
        }
    }

    pub(super) fn hover_base(&mut self, context: &mut Context) {
        self.base = BasePoint::Picking(find_snap(context, BASE_POINT_MODES, &|_| true));
    }

    /// Takes the point under the pointer, and carries on with the move from there.
    pub(super) fn pick_base(&mut self, context: &mut Context) {
        if let Some(hit) = find_snap(context, BASE_POINT_MODES, &|_| true) {
            self.base = BasePoint::Picked(hit.point);
            self.manipulation.restart_at(hit.point, context.camera(), context.unwrapped_pointer());
        }
    }

    /// Goes back to the automatic base point, and to the pivot that rotations and scales need.
    pub(super) fn forget_base(&mut self, context: &Context) {
        if !matches!(std::mem::replace(&mut self.base, BasePoint::Automatic), BasePoint::Automatic) {
            self.manipulation.restart_at(self.config.pivot, context.camera(), context.unwrapped_pointer());
        }
    }
}
