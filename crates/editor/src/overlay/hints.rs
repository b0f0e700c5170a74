//! The keys that work right now, and the pointer's shape. Each tool supplies its own.

use crate::Preset;
use crate::context::Context;
use crate::input::fly::is_flying;
use crate::input::models::level_above;
use crate::operations::level::single_copy::picked_copy;
use crate::tools::{Tool, ToolStack};

/// One entry of the status bar.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// What to press, as people read it.
    pub keys: String,
    /// What that does.
    pub action: &'static str,
}

/// How the pointer should look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PointerShape {
    /// The system's arrow.
    Default,
    /// The pointer is over a handle.
    Grab,
    /// A handle or the view is being dragged.
    Grabbing,
    /// The pointer of a modal transform.
    Move,
    /// A box or a point is being chosen.
    Crosshair,
}

impl Hint {
    /// Makes hints of pairs of keys and actions.
    pub(crate) fn list(pairs: impl IntoIterator<Item = (&'static str, &'static str)>) -> Vec<Self> {
        pairs.into_iter().map(|(keys, action)| Self { keys: keys.to_owned(), action }).collect()
    }
}

pub(crate) fn pointer_shape(context: &Context, tool: &dyn Tool) -> PointerShape {
    if context.input.view_drag.is_some() && !is_flying(context) {
        PointerShape::Grabbing
    } else if context.viewports.active().hover.handle.is_some() {
        PointerShape::Grab
    } else {
        tool.pointer_shape()
    }
}

pub(crate) fn hints(context: &Context, tools: &ToolStack) -> Vec<Hint> {
    match &context.input.view_drag {
        Some(drag) if is_flying(context) => Hint::list([
            ("W A S D", "Move"),
            ("Q E", "Down, up"),
            ("Shift", "Fast"),
            ("Wheel", "Speed"),
            (if drag.button.is_some() { "Release" } else { "Click" }, "Stop"),
            ("Esc", "Go back"),
        ]),
        _ if context.input.modal.is_some() => tools.hints(context),
        _ => idle_hints(context, tools.hints(context)),
    }
}

/// The hints while no modal tool runs, with those of the chosen tool first.
pub(crate) fn idle_hints(context: &Context, tool_hints: Vec<Hint>) -> Vec<Hint> {
    let is_industry = context.session.keymap.preset() == Preset::Industry;
    let bound = |&(id, action): &(&str, &'static str)| {
        Some(Hint { keys: context.session.keymap.chords_for(id).first()?.to_string(), action })
    };
    let commands: &[(&str, &str)] = match (context.document.selection.is_empty(), is_industry) {
        _ if picked_copy(&context.document).is_some() => &[("delete", "Erase the copy"), ("move", "Move it as a node")],
        (true, _) => &[("add-menu", "Add"), ("frame-all", "Frame all")],
        (false, true) => &[
            ("tool-move", "Move"),
            ("tool-rotate", "Rotate"),
            ("tool-scale", "Scale"),
            ("duplicate", "Duplicate"),
            ("frame-selection", "Frame"),
        ],
        (false, false) => &[
            ("move", "Move"),
            ("rotate", "Rotate"),
            ("scale", "Scale"),
            ("duplicate-move", "Duplicate"),
            ("frame-selection", "Frame"),
        ],
    };
    let first = if tool_hints.is_empty() { Hint::list([("Click", "Select")]) } else { tool_hints };
    let view = if context.viewports.is_rotation_locked() {
        [("Middle or Alt+drag", "Pan"), ("Wheel", "Zoom")]
    } else if is_industry {
        [("Alt+drag", "Orbit"), ("Middle drag", "Pan")]
    } else {
        [("Middle or Alt+drag", "Orbit"), ("+Shift", "Pan")]
    };
    let clear = context.document.measurement.map(|_| ("Esc", "Clear measurement"));
    let clear = clear.or(level_above(context).map(|_| ("Esc", "Leave the model")));
    let stop_piloting = context.viewports.active().pilot.and_then(|_| bound(&("pilot", "Stop piloting")));
    (Hint::list(clear).into_iter().chain(stop_piloting).chain(first))
        .chain(commands.iter().filter_map(bound))
        .chain(Hint::list(view))
        .chain(bound(&("palette", "Commands")))
        .collect()
}
