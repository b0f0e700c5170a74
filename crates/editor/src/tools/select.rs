//! Selecting by click, box and lasso. A click or a box is what a press does when no tool wants it.

use glam::DVec2;
use maquette_geom::{Color, DrawList, Shading};
use maquette_picker::outline_contains;

use super::{InputMode, Tool, ToolEvent, ToolResponse, ToolView};
use crate::context::Context;
use crate::input::CLICK_SLACK_PT;
use crate::input::models::as_picked;
use crate::input::pick::{icons_on_screen, pick_unlocked, select_by_click};
use crate::overlay::INK;
use crate::overlay::hints::idle_hints;
use crate::refusal::Outcome;
use crate::{Button, Hint, Modifiers, PointerShape, SelectMode};

/// The least distance between the points of a lasso.
const LASSO_SPACING_PT: f64 = 4.0;

/// The tool with no handles.
#[derive(Default)]
pub(crate) struct SelectTool;

impl Tool for SelectTool {
    fn handle(&mut self, _: &mut Context, _: ToolEvent) -> Outcome<ToolResponse> {
        Ok(ToolResponse::Ignored)
    }
}

/// A press that will be a click or a box.
pub(crate) struct PendingClick {
    pub(crate) at: DVec2,
}

impl Tool for PendingClick {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        match event {
            ToolEvent::PointerMoved if self.at.distance(context.pointer()) > CLICK_SLACK_PT => {
                context.start_tool(RegionSelect::dragged_box(self.at, context.input.modifiers))?;
            }
            ToolEvent::Release(Button::Left) => select_by_click(context, self.at),
            _ => return Ok(ToolResponse::Ignored),
        }
        Ok(ToolResponse::Confirm)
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

/// Selects what a dragged rectangle or lasso touches.
pub(crate) struct RegionSelect {
    is_lasso: bool,
    /// The pointer's path since the press; for a box, only its start. It is empty while the tool waits for the press.
    path: Vec<DVec2>,
    mode: SelectMode,
}

impl RegionSelect {
    /// Makes the next drag a box, wherever it starts.
    pub(crate) fn armed_box() -> Self {
        Self { is_lasso: false, path: Vec::new(), mode: SelectMode::Replace }
    }

    /// Makes the next drag a lasso.
    pub(crate) fn armed_lasso() -> Self {
        Self { is_lasso: true, ..Self::armed_box() }
    }

    fn dragged_box(from: DVec2, modifiers: Modifiers) -> Self {
        Self { path: vec![from], mode: mode_for(modifiers, SelectMode::Replace), is_lasso: false }
    }

    fn outline(&self, context: &Context) -> Vec<DVec2> {
        match self.selection_box(context) {
            Some([low, high]) => vec![low, low.with_x(high.x), high, low.with_y(high.y)],
            None => self.path.iter().copied().chain([context.pointer()]).collect(),
        }
    }

    fn finish(&self, context: &mut Context) {
        let outline = self.outline(context);
        let rectangle = self.selection_box(context);
        let shows_through = matches!(context.display().shading, Shading::XRay | Shading::Wireframe);
        let selects_through = context.session.settings.select_through || shows_through;
        let mut inside = pick_unlocked(context, |query| match rectangle {
            _ if !selects_through => query.seen_in_outline(&outline),
            Some(corners) => query.in_rectangle(corners),
            None => query.in_outline(&outline),
        });
        let icons = icons_on_screen(context).filter(|&(_, at)| match rectangle {
            Some([low, high]) => at.cmpge(low).all() && at.cmple(high).all(),
            None => outline_contains(&outline, at),
        });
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

impl Tool for RegionSelect {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        let pointer = context.pointer();
        match (event, self.path.last()) {
            (ToolEvent::Press(Button::Left), None) => {
                self.path.push(pointer);
                self.mode = mode_for(context.input.modifiers, SelectMode::Replace);
            }
            (ToolEvent::PointerMoved, Some(last)) if self.is_lasso && last.distance(pointer) >= LASSO_SPACING_PT => {
                self.path.push(pointer)
            }
            (ToolEvent::Release(Button::Left), Some(_)) => {
                self.finish(context);
                return Ok(ToolResponse::Confirm);
            }
            _ => return Ok(ToolResponse::Ignored),
        }
        Ok(ToolResponse::Handled)
    }

    fn input_mode(&self, _: &Context) -> InputMode {
        if self.path.is_empty() { InputMode::Clicks } else { InputMode::Drag }
    }

    fn paint(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        if self.is_lasso && view.is_active && !self.path.is_empty() {
            let depth = context.shown_orbit().distance;
            let outline: Vec<_> =
                self.outline(context).into_iter().map(|at| view.camera.unproject(at, depth)).collect();
            list.on_top().outline(&outline, 3.0, INK.faded(0.6));
            list.on_top().outline(&outline, 1.25, Color::WHITE);
        }
    }

    fn hints(&self, _: &Context) -> Vec<Hint> {
        let action = if self.is_lasso { "Lasso select" } else { "Box select" };
        Hint::list([("Drag", action), ("Shift", "Add"), ("Ctrl", "Remove"), ("Esc", "Cancel")])
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Crosshair
    }

    fn selection_box(&self, context: &Context) -> Option<[DVec2; 2]> {
        let from = self.path.first().filter(|_| !self.is_lasso)?;
        Some([from.min(context.pointer()), from.max(context.pointer())])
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
