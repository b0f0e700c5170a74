//! The align tool: grips that line the selection's boxes up, and two clicks that lay one face against another.

use glam::{DAffine3, DMat3, DVec3};
use maquette_geom::{Camera, Color, DrawList};
use maquette_gizmo::{Grip, GripShape};
use maquette_picker::Face;
use maquette_scene::NodeId;

use super::faces::{FaceToFace, paint_face};
use super::ghost::{Ghost, GhostPart};
use super::grips::{GripTool, hovered_grip};
use super::{ToolResponse, ToolView};
use crate::context::Context;
use crate::document::selection_box::OrientedBox;
use crate::last_operation::{RecordedOperation, perform};
use crate::overlay::INK;
use crate::refusal::Outcome;
use crate::{Hint, Modifiers};

/// How far the rows of grips stand off the box.
const OFFSET_PT: f64 = 20.0;

#[derive(Default)]
pub(crate) struct AlignTool {
    ghost: Ghost,
    /// The selection's face under the pointer.
    face: Option<Face>,
}

/// The box that the grips stand round. One node has nothing to line up with, and so has no grips.
fn selection_box(context: &Context) -> Option<OrientedBox> {
    context.document.selection_box(DMat3::IDENTITY).filter(|found| found.group_count > 1).map(|found| found.shape)
}

/// The axis of a grip, and its side: 0 for low, 1 for the middle and 2 for high.
fn axis_and_side(index: usize) -> (usize, usize) {
    (index / 3, index % 3)
}

/// The point on the box that a grip stands for, and where the grip is.
fn grip_stem(shape: &OrientedBox, index: usize, camera: &Camera) -> [DVec3; 2] {
    let (axis, side) = axis_and_side(index);
    let edge = shape.outer_edge(axis, camera);
    let foot = shape.point(edge + DVec3::AXES[axis] * (side as f64 - 1.0));
    [foot, foot + edge * OFFSET_PT * camera.metres_per_point(foot).max(0.0)]
}

fn selected_face_under_pointer(context: &mut Context) -> Option<Face> {
    let pointer = context.pointer();
    let face = context.on_screen(&|_| true).face_under_pointer(pointer)?;
    let document = &context.document;
    let is_selected = |id: NodeId| document.selection.contains(id);
    let node = face.hit.node;
    (document.scene.lineage(node).any(is_selected) && !document.scene.is_locked(node)).then_some(face)
}

impl GripTool for AlignTool {
    const NAME: &'static str = "align";

    fn grips(&self, context: &Context, camera: &Camera) -> Vec<Grip> {
        let Some(shape) = selection_box(context) else { return Vec::new() };
        let grip = |index: usize| {
            let (axis, _) = axis_and_side(index);
            Grip::new(grip_stem(&shape, index, camera)[1], GripShape::Dot, Color::AXES[axis]).along(DVec3::AXES[axis])
        };
        (0..9).map(grip).collect()
    }

    fn press_grip(&mut self, context: &mut Context, _: Vec<Grip>, index: usize) -> Outcome {
        let (axis, side) = axis_and_side(index);
        perform(context, RecordedOperation::with_numbers("align", &[axis as f64, side as f64])?)
    }

    fn press_elsewhere(&mut self, context: &mut Context) -> Outcome<ToolResponse> {
        let is_plain = context.input.modifiers == Modifiers::default();
        let Some(face) = selected_face_under_pointer(context).filter(|_| is_plain) else {
            return Ok(ToolResponse::Ignored);
        };
        FaceToFace::start(context, face, std::mem::take(&mut self.ghost)).map(|()| ToolResponse::Handled)
    }

    fn prepare(&mut self, context: &mut Context, hovered: Option<usize>) {
        if hovered.is_some() {
            self.ghost.sync(&context.document);
        }
        // The node under the pointer is known only once the picker is ready, so this never waits for it.
        let is_over_node = context.viewports.active().hover.node.is_some();
        self.face = is_over_node.then(|| selected_face_under_pointer(context)).flatten();
    }

    fn paint_frame(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        if let Some(face) = &self.face {
            paint_face(face, 0.6, list);
        }
        let Some(shape) = selection_box(context) else { return };
        for index in 0..9 {
            let (axis, _) = axis_and_side(index);
            let [foot, head] = grip_stem(&shape, index, &view.camera);
            if DVec3::AXES[axis].cross(view.camera.toward_eye(foot)).length() > 0.2 {
                list.on_top().line(foot, head, 3.0, INK.faded(0.4));
                list.on_top().line(foot, head, 1.25, Color::AXES[axis]);
            }
        }
        list.on_top().wire_box(&shape.bounds, &shape.world_from_box, 1.0, Color::WHITE.faded(0.3));
        if let Some((axis, side)) = hovered_grip::<Self>(context).map(axis_and_side) {
            let goal = shape.point(DVec3::splat(side as f64 - 1.0));
            let moved = |part: &GhostPart| {
                let own = part.bounds.min.lerp(part.bounds.max, side as f64 * 0.5);
                DAffine3::from_translation((goal - own) * DVec3::AXES[axis])
            };
            self.ghost.paint(&view.camera, moved, list);
        }
    }

    fn grip_hints(&self, context: &Context, hovered: Option<usize>) -> Vec<Hint> {
        match hovered {
            Some(index) => Hint::list([("Click", ["Align low sides", "Align middles", "Align high sides"][index % 3])]),
            None if context.document.selection.is_empty() => Vec::new(),
            None => Hint::list([("Click a selected face", "Lay it against another")]),
        }
    }
}
