//! Moving, rotating and scaling: the handles, and the drag that they share with G, R and S.

mod base_point;
mod collision;
mod drag;
mod feedback;
mod geometry_snap;
mod guides;
mod keys;

use maquette_geom::DrawList;
use maquette_gizmo::{Emphasis, GizmoConfig, Handles, Manipulation, Operation};

pub(super) use self::drag::TransformDrag;
use super::{HandleId, Tool, ToolEvent, ToolResponse, ToolView};
use crate::context::Context;
use crate::operations::level::single_copy::{extract_copy, picked_copy};
use crate::refusal::Outcome;
use crate::{Button, Hint};

/// Shows the handles of one operation, in place of any other tool.
pub(crate) fn choose_operation(context: &mut Context, operation: Operation) {
    context.session.settings.tool = operation;
    context.session.tool = None;
}

/// Chooses the tool as G, R and S do, and with a selection starts at once.
pub(crate) fn start_modal(context: &mut Context, operation: Operation) -> Outcome {
    choose_operation(context, operation);
    // Only a node can be transformed, so a picked copy becomes one.
    if picked_copy(&context.document).is_some() {
        extract_copy(&mut context.document)?;
    }
    if context.document.selection.is_empty() {
        return Ok(());
    }
    TransformDrag::start(context, false, |config, pointer| Manipulation::modal(operation, config, pointer))
}

pub(crate) fn start_mirror(context: &mut Context) -> Outcome {
    TransformDrag::start(context, false, Manipulation::mirror)
}

pub(crate) fn start_duplicate(context: &mut Context) -> Outcome {
    TransformDrag::start(context, true, |config, pointer| Manipulation::modal(Operation::Move, config, pointer))
}

/// The handles of the operation that the settings name.
pub(crate) struct TransformHandles;

impl Tool for TransformHandles {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        if event == ToolEvent::Press(Button::Left)
            && let Some(HandleId::Transform(operation, handle)) = self.handle_under_pointer(context)
        {
            let make = |config, pointer| Manipulation::from_handle(operation, handle, config, pointer);
            return TransformDrag::start(context, false, make).map(|()| ToolResponse::Handled);
        }
        Ok(ToolResponse::Ignored)
    }

    fn handle_under_pointer(&self, context: &Context) -> Option<HandleId> {
        let operation = context.session.settings.tool;
        let handle = Handles::new(operation, &context.gizmo_config()?).hit(context.pointer())?;
        Some(HandleId::Transform(operation, handle))
    }

    fn paint(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        let Some(config) = context.gizmo_config() else { return };
        let operation = context.session.settings.tool;
        let emphasis =
            |handle| Emphasis { glow: view.hover.glow(HandleId::Transform(operation, handle)), opacity: 1.0 };
        Handles::new(operation, &GizmoConfig { camera: view.camera, ..config }).paint(emphasis, list.on_top());
    }

    fn hints(&self, context: &Context) -> Vec<Hint> {
        let hovered =
            context.viewports.active().hover.handle.filter(|handle| matches!(handle, HandleId::Transform(..)));
        Hint::list(hovered.map(|_| ("Drag", context.session.settings.tool.label())))
    }
}
