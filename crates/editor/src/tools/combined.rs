//! The tool that shows the move, rotate and scale handles together.

use maquette_geom::DrawList;
use maquette_gizmo::{Emphasis, GizmoConfig, Handles, Manipulation, Operation};

use super::transform::TransformDrag;
use super::{HandleId, Tool, ToolEvent, ToolResponse, ToolView};
use crate::context::Context;
use crate::refusal::Outcome;
use crate::{Button, Hint};

#[derive(Default)]
pub(crate) struct CombinedTool;

impl Tool for CombinedTool {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        if event == ToolEvent::Press(Button::Left)
            && let Some(HandleId::Transform(operation, handle)) = self.handle_under_pointer(context)
        {
            let make = |config, pointer| Manipulation::from_combined_handle(operation, handle, config, pointer);
            return TransformDrag::start(context, false, make).map(|()| ToolResponse::Handled);
        }
        Ok(ToolResponse::Ignored)
    }

    fn handle_under_pointer(&self, context: &Context) -> Option<HandleId> {
        let (operation, handle) = Handles::hit_combined(&context.gizmo_config()?, context.pointer())?;
        Some(HandleId::Transform(operation, handle))
    }

    fn paint(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        let Some(config) = context.gizmo_config() else { return };
        for operation in [Operation::Rotate, Operation::Scale, Operation::Move] {
            let emphasis =
                |handle| Emphasis { glow: view.hover.glow(HandleId::Transform(operation, handle)), opacity: 1.0 };
            Handles::combined(operation, &GizmoConfig { camera: view.camera, ..config }).paint(emphasis, list.on_top());
        }
    }

    fn hints(&self, context: &Context) -> Vec<Hint> {
        match context.viewports.active().hover.handle {
            Some(HandleId::Transform(operation, _)) => Hint::list([("Drag", operation.label())]),
            _ => Vec::new(),
        }
    }
}
