//! The target of a spot, a sun or a camera, which can be dragged onto a surface.

use glam::{DVec2, DVec3};
use maquette_geom::{Camera, DrawList};
use maquette_gizmo::{Emphasis, Grip, GripShape};
use maquette_scene::{LightKind, NodeId};

use super::{COLOR, NodePose};
use crate::context::Context;
use crate::node_set::NodeSet;
use crate::operations::look_at::aim;
use crate::operations::targets::TransformTargets;
use crate::refusal::Outcome;
use crate::tools::grips::GripTool;
use crate::tools::snapping::{SnapHit, active_modes, find_snap};
use crate::tools::{InputMode, Tool, ToolEvent, ToolResponse, ToolView};
use crate::{Button, Hint, Key, PointerShape};

/// How far ahead the target stands until it is dragged, in handle sizes: beyond the arrows and the rings.
const DEFAULT_DISTANCE: f64 = 1.55;

pub(crate) struct AimGrip;

/// The active node and its target. A point light shines every way, and has none.
fn target_of(context: &Context, camera: &Camera) -> Option<(NodePose, DVec3)> {
    let pose = NodePose::active(context, camera)?;
    let details = &context.document.scene[pose.node].details;
    let has_direction =
        details.lens.is_some() || details.light.as_ref().is_some_and(|light| light.kind != LightKind::Point);
    let is_still_aimed_at = |point: &DVec3| (*point - pose.origin).normalize_or_zero().dot(pose.forward()) > 1.0 - 1e-9;
    let default = pose.origin + pose.forward() * pose.metres_per_point * context.handle_size_pt() * DEFAULT_DISTANCE;
    has_direction.then(|| (pose, context.document.aim_target.filter(is_still_aimed_at).unwrap_or(default)))
}

fn grip_at(target: DVec3) -> Grip {
    Grip::new(target, GripShape::Target, COLOR)
}

impl GripTool for AimGrip {
    const NAME: &'static str = "aim";

    fn grips(&self, context: &Context, camera: &Camera) -> Vec<Grip> {
        Vec::from_iter(target_of(context, camera).map(|(_, target)| grip_at(target)))
    }

    fn press_grip(&mut self, context: &mut Context, _: Vec<Grip>, _: usize) -> Outcome {
        let Some((pose, target)) = target_of(context, &context.camera()) else { return Ok(()) };
        let targets = TransformTargets::new(&mut context.document.scene, &[pose.node])?;
        let moving = targets.nodes(&context.document.scene).collect();
        context.document.begin("Aim");
        context.start_tool(AimDrag {
            targets,
            moving,
            origin: pose.origin,
            start: target,
            target,
            start_pointer: context.pointer(),
            has_moved: false,
            snap_hit: None,
        })
    }

    fn paint_frame(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        if let Some((pose, target)) = target_of(context, &view.camera) {
            list.on_top().line(pose.origin, target, 1.0, COLOR.faded(0.5));
        }
    }

    fn grip_hints(&self, _: &Context, hovered: Option<usize>) -> Vec<Hint> {
        Hint::list(hovered.map(|_| ("Drag", "Aim at a surface")))
    }
}

struct AimDrag {
    targets: TransformTargets,
    moving: NodeSet,
    origin: DVec3,
    start: DVec3,
    target: DVec3,
    start_pointer: DVec2,
    has_moved: bool,
    snap_hit: Option<SnapHit>,
}

impl AimDrag {
    /// Aims at what the pointer snaps to, else at the surface under it, else at its place level with the first target.
    fn solve(&mut self, context: &mut Context, is_final: bool) -> Outcome {
        if !self.has_moved {
            return Ok(());
        }
        let pointer = context.pointer();
        let camera = context.camera();
        let stays = |id: NodeId| !self.moving.contains(id);
        let modes = active_modes(context, context.input.modifiers.ctrl).filter(|modes| modes.has_geometry());
        self.snap_hit = modes.and_then(|modes| find_snap(context, modes, &stays));
        let on_surface = || context.on_screen(&stays).first_under_pointer(pointer, 0.0).map(|hit| hit.point);
        let target = self.snap_hit.map(|hit| hit.point).or_else(on_surface);
        self.target = target.unwrap_or_else(|| camera.unproject(pointer, camera.depth(self.start)));
        context.document.preview(self.targets.drag_edits(|_, group| aim(group, self.target), is_final))
    }
}

impl Tool for AimDrag {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        match event {
            ToolEvent::PointerMoved => self.has_moved |= context.pointer() != self.start_pointer,
            ToolEvent::Key(press) if press.key != Key::Enter => return Ok(ToolResponse::Ignored),
            ToolEvent::Release(Button::Left) | ToolEvent::Key(_) => {
                self.solve(context, true)?;
                context.document.aim_target = Some(self.target);
                return Ok(ToolResponse::Confirm);
            }
            _ => return Ok(ToolResponse::Ignored),
        }
        Ok(ToolResponse::Handled)
    }

    fn update(&mut self, context: &mut Context) {
        // A target too far away to hold leaves the last good preview showing; letting go says why.
        let _ = self.solve(context, false);
    }

    fn input_mode(&self, _: &Context) -> InputMode {
        InputMode::Drag
    }

    fn paint(&self, _: &Context, view: &ToolView, list: &mut DrawList) {
        list.on_top().line(self.origin, self.target, 1.25, COLOR);
        grip_at(self.target).paint(&view.camera, Emphasis { glow: 1.0, opacity: 1.0 }, list.on_top());
        if let Some(hit) = &self.snap_hit {
            hit.paint(&view.camera, list);
        }
    }

    fn hints(&self, _: &Context) -> Vec<Hint> {
        Hint::list([("Release", "Confirm"), ("Esc", "Cancel")])
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Grabbing
    }
}
