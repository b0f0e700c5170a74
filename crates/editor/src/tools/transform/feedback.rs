//! What a running transform shows: a ghost of its start, its handles in every viewport, and hints.

use glam::DAffine3;
use maquette_geom::{Aabb, Color, Depth, DrawList, Shapes, invert};
use maquette_gizmo::{Constraint, Emphasis, GizmoConfig, Handles, Manipulation, Operation};
use maquette_scene::Scene;

use super::base_point::BasePoint;
use super::drag::TransformDrag;
use crate::context::Context;
use crate::operations::targets::TransformTargets;
use crate::tools::ToolView;
use crate::{Hint, SnapMode};

/// With more moving nodes than this, no ghost box is drawn at the start.
const MAX_GHOST_NODES: usize = 2000;

impl TransformDrag {
    pub(super) fn paint_feedback(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        if let BasePoint::Picking(hit) = &self.base {
            return hit.iter().for_each(|hit| hit.paint(&view.camera, list));
        }
        self.guides.paint(list);
        if let Some((bounds, frame)) = self.ghost.filter(|_| !self.change.amount.is_nothing()) {
            list.layer_mut(Depth::DimmedWhenHidden).wire_box(&bounds, &frame, 1.0, Color::WHITE.faded(0.35));
        }
        if view.is_active {
            let others_opacity = 1.0 - 0.88 * view.hover.others_faded;
            // The manipulation marks a vertex with a ring, which would hide the shapes of the other modes.
            let own_mark = self.snap_hit.filter(|hit| hit.mode != SnapMode::Surface);
            self.manipulation.paint(
                &self.change,
                self.snap.as_ref().filter(|_| own_mark.is_none()),
                others_opacity,
                list,
            );
            own_mark.iter().for_each(|hit| hit.paint(&view.camera, list));
        } else if let Some(config) = context.gizmo_config() {
            paint_transform_elsewhere(self, &GizmoConfig { camera: view.camera, ..config }, list.on_top());
        }
    }
}

/// The box round what moves, along the local axes, and the frame that it is in.
pub(super) fn ghost_box(scene: &Scene, targets: &TransformTargets, config: &GizmoConfig) -> Option<(Aabb, DAffine3)> {
    let moving: Vec<_> = targets.nodes(scene).take(MAX_GHOST_NODES + 1).collect();
    let frame = DAffine3::from_mat3_translation(config.local_axes, config.pivot);
    let frame_from_world = invert(&frame).filter(|_| moving.len() <= MAX_GHOST_NODES)?;
    let bounds = moving.iter().fold(Aabb::EMPTY, |all, &id| all.union(scene.loose_bounds_in(&frame_from_world, id)));
    (!bounds.is_empty()).then_some((bounds, frame))
}

/// Shows a transform that runs in another viewport: its handles where they are now, and the axes that it is locked to.
fn paint_transform_elsewhere(drag: &TransformDrag, config: &GizmoConfig, shapes: &mut Shapes) {
    let manipulation = &drag.manipulation;
    let reach = config.camera.metres_per_point(config.pivot) * config.camera.viewport.length() * 2.0;
    let is_along = |axis: &usize| match manipulation.constraint() {
        Constraint::Axis(locked) => *axis == locked,
        Constraint::Plane(normal) => *axis != normal,
        Constraint::Free => false,
    };
    for axis in (0..3).filter(is_along) {
        let along = drag.change.axes.col(axis) * reach;
        shapes.line(config.pivot - along, config.pivot + along, 1.25, Color::AXES[axis].faded(0.8));
    }
    if let Some(dragged) = manipulation.handle() {
        let emphasis = |handle| Emphasis { glow: f32::from(u8::from(handle == dragged)), opacity: 1.0 };
        Handles::new(manipulation.operation(), config).paint(emphasis, shapes);
    }
}

pub(super) fn transform_hints(manipulation: &Manipulation, is_snapping: bool) -> Vec<Hint> {
    let is_typing = manipulation.is_typing();
    let has_letters = !manipulation.is_in_expression();
    let is_rotating = manipulation.operation() == Operation::Rotate;
    let has_values = !manipulation.is_mirror();
    let follows_pointer = has_values && !is_typing;
    let hints = [
        (true, if manipulation.handle().is_some() { "Release" } else { "Click or Enter" }, "Confirm"),
        (true, "Esc", "Cancel"),
        (has_letters, "X Y Z", "Axis"),
        (has_letters && !is_rotating, "Shift+X Y Z", "Plane"),
        (has_letters && manipulation.constraint() != Constraint::Free, "C", "Clear axis"),
        (follows_pointer, "Ctrl", if is_snapping { "No snap" } else { "Snap" }),
        (follows_pointer, "Shift", "Precise"),
        (follows_pointer && manipulation.operation() == Operation::Move, "B", "Base point"),
        (follows_pointer, "0–9", "Type a value"),
        (is_typing && manipulation.field_count() > 1, "Tab", "Next field"),
        (is_typing && has_letters, "-", "Negate"),
        (is_typing && has_letters, "/", "Reciprocal"),
        (is_typing && has_letters, "=", "Expression"),
        (is_typing, "Backspace", "Delete"),
        (has_letters && is_rotating, "R", "Trackball"),
        (has_letters && has_values, "G R S", "Switch"),
    ];
    Hint::list(hints.into_iter().filter(|hint| hint.0).map(|(_, keys, action)| (keys, action)))
}
