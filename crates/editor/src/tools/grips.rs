//! What the tools that show a few grips have in common: hovering, painting and routing a press.

use maquette_geom::{Camera, Color, DrawList};
use maquette_gizmo::{Emphasis, Grip};

use super::{HandleId, Tool, ToolEvent, ToolResponse, ToolView};
use crate::context::Context;
use crate::refusal::Outcome;
use crate::{Button, Hint};

/// The colour of a grip that belongs to no axis.
pub(crate) const NEUTRAL: Color = Color::hex(0xee_f0_f4);

/// A tool that is a list of grips. Each implementor is a [`Tool`].
pub(crate) trait GripTool: Send + 'static {
    /// Tells its grips from those of other tools.
    const NAME: &'static str;

    /// The grips as `camera` sees them. It is asked after every event, so it must not touch the picker.
    fn grips(&self, context: &Context, camera: &Camera) -> Vec<Grip>;

    /// Answers a press on `grips[index]`, usually by starting a [`SliderDrag`](super::slider::SliderDrag).
    fn press_grip(&mut self, context: &mut Context, grips: Vec<Grip>, index: usize) -> Outcome;

    /// Answers a press beside the grips.
    fn press_elsewhere(&mut self, _context: &mut Context) -> Outcome<ToolResponse> {
        Ok(ToolResponse::Ignored)
    }

    /// Does the costly work that painting needs, once a frame.
    fn prepare(&mut self, _context: &mut Context, _hovered: Option<usize>) {}

    /// Adds the shapes that lie under the grips.
    fn paint_frame(&self, _context: &Context, _view: &ToolView, _list: &mut DrawList) {}

    fn grip_hints(&self, context: &Context, hovered: Option<usize>) -> Vec<Hint>;
}

impl<T: GripTool> Tool for T {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        if event != ToolEvent::Press(Button::Left) {
            return Ok(ToolResponse::Ignored);
        }
        match grip_under_pointer(self, context) {
            Some(index) => {
                self.press_grip(context, self.grips(context, &context.camera()), index).map(|()| ToolResponse::Handled)
            }
            None => self.press_elsewhere(context),
        }
    }

    fn update(&mut self, context: &mut Context) {
        self.prepare(context, hovered_grip::<T>(context));
    }

    fn handle_under_pointer(&self, context: &Context) -> Option<HandleId> {
        grip_under_pointer(self, context).map(|index| HandleId::Grip(T::NAME, index))
    }

    fn paint(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        self.paint_frame(context, view, list);
        for (index, grip) in self.grips(context, &view.camera).into_iter().enumerate() {
            let glow = view.hover.glow(HandleId::Grip(T::NAME, index));
            grip.paint(&view.camera, Emphasis { glow, opacity: 1.0 }, list.on_top());
        }
    }

    fn hints(&self, context: &Context) -> Vec<Hint> {
        self.grip_hints(context, hovered_grip::<T>(context))
    }
}

/// The index of the tool's grip that is highlighted in the active viewport.
pub(crate) fn hovered_grip<T: GripTool>(context: &Context) -> Option<usize> {
    match context.viewports.active().hover.handle {
        Some(HandleId::Grip(name, index)) if name == T::NAME => Some(index),
        _ => None,
    }
}

fn grip_under_pointer(tool: &impl GripTool, context: &Context) -> Option<usize> {
    let camera = context.camera();
    Grip::hit(tool.grips(context, &camera), &camera, context.pointer())
}
