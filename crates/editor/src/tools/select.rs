//! Selecting by click and by box, which is what a press does when no tool wants it.

use glam::DVec2;

use super::{InputMode, Response, Tool, ToolEvent};
use crate::context::Context;
use crate::input::CLICK_SLACK_PT;
use crate::input::models::as_picked;
use crate::input::pick::{icons_on_screen, pick_unlocked, select_by_click};
use crate::overlay::hints::idle_hints;
use crate::refusal::Outcome;
use crate::{Button, Hint, Modifiers, PointerShape, SelectMode};

/// The tool with no handles.
#[derive(Default)]
pub(crate) struct SelectTool;

impl Tool for SelectTool {
    fn handle(&mut self, _: &mut Context, _: ToolEvent) -> Outcome<Response> {
        Ok(Response::Ignored)
    }
}

/// A press that will be a click or a box.
pub(crate) struct PendingClick {
    pub(crate) at: DVec2,
}

impl Tool for PendingClick {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<Response> {
        match event {
            ToolEvent::PointerMoved if self.at.distance(context.pointer()) > CLICK_SLACK_PT => {
                context.start_tool(BoxSelect::dragging(self.at, context.input.modifiers))?;
            }
            ToolEvent::Release(Button::Left) => select_by_click(context, self.at),
            _ => return Ok(Response::Ignored),
        }
        Ok(Response::Confirm)
    }

    fn input_mode(&self, _: &Context) -> InputMode {
        InputMode::Drag
    }

    fn shows_chosen_tool(&self) -> bool {
        true
    }

    fn hints(&self, context: &Context) -> Vec<Hint> {
        idle_hints(context, Vec::new())
    }
}

/// Selects what a dragged rectangle touches.
pub(crate) struct BoxSelect {
    /// Where the drag began; `None` while it waits for the press.
    from: Option<DVec2>,
    mode: SelectMode,
}

impl BoxSelect {
    /// Makes the next drag a box, wherever it starts.
    pub(crate) fn armed() -> Self {
        Self { from: None, mode: SelectMode::Replace }
    }

    fn dragging(from: DVec2, modifiers: Modifiers) -> Self {
        Self { from: Some(from), mode: mode_for(modifiers, SelectMode::Replace) }
    }

    fn finish(&self, context: &mut Context) {
        let Some([low, high]) = self.selection_box(context) else { return };
        let mut inside = pick_unlocked(context, |query| query.in_rectangle([low, high]));
        let icons = icons_on_screen(context).filter(|(_, at)| at.cmpge(low).all() && at.cmple(high).all());
        inside.extend(icons.map(|icon| icon.0));
        let mut inside = as_picked(context, inside);
        inside.sort_unstable();
        inside.dedup();
        let mode = mode_for(context.input.modifiers, self.mode);
        let active = context.document.selection.active();
        inside.extend(active.filter(|active| mode == SelectMode::Add || inside.contains(active)));
        context.document.select(&inside, mode);
    }
}

impl Tool for BoxSelect {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<Response> {
        Ok(match (event, self.from) {
            (ToolEvent::Press(Button::Left), None) => {
                *self = Self::dragging(context.pointer(), context.input.modifiers);
                Response::Handled
            }
            (ToolEvent::Release(Button::Left), Some(_)) => {
                self.finish(context);
                Response::Confirm
            }
            _ => Response::Ignored,
        })
    }

    fn input_mode(&self, _: &Context) -> InputMode {
        if self.from.is_some() { InputMode::Drag } else { InputMode::Clicks }
    }

    fn hints(&self, _: &Context) -> Vec<Hint> {
        Hint::list([("Drag", "Box select"), ("Shift", "Add"), ("Ctrl", "Remove"), ("Esc", "Cancel")])
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Crosshair
    }

    fn selection_box(&self, context: &Context) -> Option<[DVec2; 2]> {
        self.from.map(|from| [from.min(context.pointer()), from.max(context.pointer())])
    }
}

/// The mode that the modifiers ask for. One counts whether it was held at the press or at the release.
fn mode_for(modifiers: Modifiers, otherwise: SelectMode) -> SelectMode {
    match modifiers {
        Modifiers { ctrl: true, .. } => SelectMode::Remove,
        Modifiers { shift: true, .. } => SelectMode::Add,
        _ => otherwise,
    }
}
