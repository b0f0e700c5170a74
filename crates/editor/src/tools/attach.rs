//! Shows every skeleton, and attaches the selection to the joint that is clicked.

use maquette_geom::{Color, DrawList, Label};
use maquette_scene::NodeId;

use super::{Tool, ToolEvent, ToolResponse, ToolView};
use crate::context::Context;
use crate::operations::attach::attach;
use crate::overlay::skeleton::{joints_of, joints_under, paint_skeleton};
use crate::refusal::Outcome;
use crate::{Button, Hint, PointerShape};

/// Only joints can be meant, so the pointer need not come close.
const REACH_PT: f64 = 28.0;
/// How far above the joint its name stands.
const LABEL_LIFT_PT: f64 = 20.0;

#[derive(Default)]
pub(crate) struct AttachTool {
    hovered: Option<NodeId>,
}

impl Tool for AttachTool {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        if event != ToolEvent::Press(Button::Left) {
            return Ok(ToolResponse::Ignored);
        }
        self.update(context);
        let Some(joint) = self.hovered else { return Ok(ToolResponse::Handled) };
        attach(&mut context.document, joint)?;
        Ok(ToolResponse::Confirm)
    }

    fn update(&mut self, context: &mut Context) {
        let joints = joints_of(&context.document.scene, |_| true);
        self.hovered = joints_under(context, &joints, context.pointer(), REACH_PT).first().copied();
    }

    fn paint(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        let scene = &context.document.scene;
        paint_skeleton(&context.document, &joints_of(scene, |_| true), self.hovered, list.on_top());
        if let Some(joint) = self.hovered.filter(|_| view.is_active) {
            let position = scene.world(joint).translation;
            let at = position + view.camera.up() * view.camera.metres_per_point(position) * LABEL_LIFT_PT;
            list.labels.push(Label { at, text: scene.label(joint), color: Color::WHITE });
        }
    }

    fn hints(&self, _: &Context) -> Vec<Hint> {
        Hint::list([("Click", "Attach to the joint"), ("Esc", "Cancel")])
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Crosshair
    }
}
