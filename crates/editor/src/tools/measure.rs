//! The measuring tool: two clicks, each on a vertex near the pointer or else on the surface under it.

use glam::DVec3;
use maquette_gizmo::format_number;

use super::{Tool, ToolEvent, ToolResponse};
use crate::context::Context;
use crate::document::Document;
use crate::input::pick::surface_under;
use crate::last_operation::{RecordedOperation, perform};
use crate::refusal::Outcome;
use crate::{Button, Hint, PointerShape};

const MEASURE_BETWEEN: &str = "measure-between";
const VERTEX_REACH_PT: f64 = 10.0;

struct MeasureTool {
    from: Option<DVec3>,
}

pub(crate) fn start(context: &mut Context) -> Outcome {
    context.document.measurement = None;
    context.start_tool(MeasureTool { from: None })
}

pub(crate) fn show(context: &mut Context, ends: [DVec3; 2]) -> Outcome {
    context.document.measurement = Some(ends);
    if !context.session.is_interactive {
        context.document.notify(format!("Distance: {} m", format_number(ends[0].distance(ends[1]), 6)));
    }
    Ok(())
}

pub(crate) fn clear(document: &mut Document) {
    document.measurement = None;
    document.adjustable.take_if(|adjustable| adjustable.is_of(MEASURE_BETWEEN));
}

impl Tool for MeasureTool {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        if event != ToolEvent::Press(Button::Left) {
            return Ok(ToolResponse::Ignored);
        }
        let point = measured_point(context);
        let Some(from) = self.from.replace(point) else { return Ok(ToolResponse::Handled) };
        let ends = [from.to_array(), point.to_array()].concat();
        perform(context, RecordedOperation::with_numbers(MEASURE_BETWEEN, &ends)?)?;
        Ok(ToolResponse::Confirm)
    }

    /// Shows the line up to where the next click would land.
    fn update(&mut self, context: &mut Context) {
        let point = measured_point(context);
        context.document.measurement = Some([self.from.unwrap_or(point), point]);
    }

    fn cancel(&mut self, context: &mut Context) {
        clear(&mut context.document);
    }

    fn hints(&self, _: &Context) -> Vec<Hint> {
        let click = if self.from.is_some() { "Second point" } else { "First point" };
        Hint::list([("Click", click), ("Ctrl", "Ignore vertices"), ("Esc", "Cancel")])
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Crosshair
    }
}

/// The point that a click would measure. Ctrl turns the pull of vertices off.
fn measured_point(context: &mut Context) -> DVec3 {
    let pointer = context.pointer();
    let vertex = context.on_screen(&|_| true).nearest_vertex(pointer, VERTEX_REACH_PT, true);
    let vertex = vertex.filter(|_| !context.input.modifiers.ctrl);
    vertex.map_or_else(|| surface_under(context, pointer), |vertex| vertex.position)
}
