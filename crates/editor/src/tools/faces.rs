//! The modal tools that wait for a click on a face: laying the selection against it, and taking a space from it.

use std::f64::consts::PI;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use maquette_geom::{Color, DrawList};
use maquette_gizmo::Space;
use maquette_picker::Face;

use super::ghost::Ghost;
use super::{Tool, ToolEvent, ToolResponse, ToolView};
use crate::context::Context;
use crate::node_set::NodeSet;
use crate::operations::motion::Motion;
use crate::operations::rigid_groups::RigidGroups;
use crate::operations::transforms::stage_motions;
use crate::overlay::INK;
use crate::refusal::Outcome;
use crate::{Button, Hint, PointerShape};

/// A face with more triangles or edges than this is shown without them.
const MAX_DRAWN_ELEMENTS: usize = 5_000;
/// A click this near to the centre of the second face lands on the centre.
const CENTRE_REACH_PT: f64 = 12.0;
const GOLD: Color = Color::hex(0xff_d2_4d);

pub(super) fn paint_face(face: &Face, opacity: f32, list: &mut DrawList) {
    let shapes = list.on_top();
    if face.triangles().len() <= MAX_DRAWN_ELEMENTS {
        face.triangles().for_each(|triangle| shapes.fill(&triangle, GOLD.faded(0.25 * opacity)));
    }
    if face.edges().len() <= MAX_DRAWN_ELEMENTS {
        face.edges().for_each(|[from, to]| shapes.line(from, to, 1.75, GOLD.faded(opacity)));
    }
    shapes.dot(face.centre(), 4.0, INK.faded(opacity));
    shapes.dot(face.centre(), 2.75, GOLD.faded(opacity));
}

/// Turns and moves the selection so that the centre of one of its faces lies flush on the face that is clicked next.
pub(super) struct FaceToFace {
    source: Face,
    moving: NodeSet,
    ghost: Ghost,
    /// The face under the pointer, and the motion that a click would give.
    target: Option<(Face, Motion)>,
}

impl FaceToFace {
    pub(super) fn start(context: &mut Context, source: Face, ghost: Ghost) -> Outcome {
        let scene = &context.document.scene;
        let groups = RigidGroups::new(scene, &context.document.require_movable()?);
        let moving = groups.members(scene).map(|member| member.0).collect();
        context.start_tool(Self { source, moving, ghost, target: None })
    }

    fn find_target(&self, context: &mut Context) -> Option<(Face, Motion)> {
        let pointer = context.pointer();
        let face = context.on_screen(&|id| !self.moving.contains(id)).face_under_pointer(pointer)?;
        let is_at_centre =
            context.camera().project(face.centre()).is_some_and(|at| at.distance(pointer) <= CENTRE_REACH_PT);
        let landing = if is_at_centre { face.centre() } else { face.hit.point };
        let turn = DMat3::from_quat(least_turn(self.source.hit.normal, -face.hit.normal));
        let motion = Motion { offset: landing - self.source.centre(), ..Motion::about(self.source.centre(), turn) };
        Some((face, motion))
    }
}

/// The least rotation from one unit vector to another. A half turn is about the vertical where it can be.
fn least_turn(from: DVec3, to: DVec3) -> DQuat {
    match from.cross(to).length() {
        sine if sine > 1e-9 => DQuat::from_axis_angle(from.cross(to) / sine, sine.atan2(from.dot(to))),
        _ if from.dot(to) > 0.0 => DQuat::IDENTITY,
        _ => DQuat::from_axis_angle(from.cross(DVec3::Y).cross(from).normalize_or(DVec3::X), PI),
    }
}

impl Tool for FaceToFace {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        if event != ToolEvent::Press(Button::Left) {
            return Ok(ToolResponse::Ignored);
        }
        let Some((_, motion)) = self.find_target(context) else { return Ok(ToolResponse::Cancel) };
        let nodes = context.document.require_movable()?;
        context.document.transact("Align faces", |document| stage_motions(document, &nodes, |_, _| motion))?;
        Ok(ToolResponse::Confirm)
    }

    fn update(&mut self, context: &mut Context) {
        self.ghost.sync(&context.document);
        self.target = self.find_target(context);
    }

    fn paint(&self, _: &Context, view: &ToolView, list: &mut DrawList) {
        paint_face(&self.source, 1.0, list);
        if let Some((face, Motion { pivot, linear, offset, .. })) = &self.target {
            paint_face(face, 0.6, list);
            let matrix = DAffine3::from_mat3_translation(*linear, *pivot + *offset - *linear * *pivot);
            self.ghost.paint(&view.camera, |_| matrix, list);
        }
    }

    fn hints(&self, _: &Context) -> Vec<Hint> {
        Hint::list([("Click another face", "Lay the first against it"), ("Esc", "Cancel")])
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Crosshair
    }
}

/// Takes the custom space from the face that is clicked: Y along its normal, and X along its longest edge.
#[derive(Default)]
pub(crate) struct SpaceFromFace {
    face: Option<Face>,
}

impl Tool for SpaceFromFace {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        if event != ToolEvent::Press(Button::Left) {
            return Ok(ToolResponse::Ignored);
        }
        self.update(context);
        let Some(face) = &self.face else { return Ok(ToolResponse::Cancel) };
        let up = face.hit.normal;
        let longest = face.edges().map(|[from, to]| to - from).max_by(|a, b| a.length().total_cmp(&b.length()));
        let along = longest.unwrap_or_default().reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
        let along = along * along[along.abs().max_position()].signum();
        context.document.custom_axes = DMat3::from_cols(along, up, along.cross(up));
        context.session.settings.space = Space::Custom;
        Ok(ToolResponse::Confirm)
    }

    fn update(&mut self, context: &mut Context) {
        let pointer = context.pointer();
        self.face = context.on_screen(&|_| true).face_under_pointer(pointer);
    }

    fn paint(&self, _: &Context, _: &ToolView, list: &mut DrawList) {
        if let Some(face) = &self.face {
            paint_face(face, 1.0, list);
        }
    }

    fn hints(&self, _: &Context) -> Vec<Hint> {
        Hint::list([("Click a face", "Use its axes"), ("Esc", "Cancel")])
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Crosshair
    }
}
