//! The keys that work right now, and the pointer's shape. Each state supplies its own.

use maquette_gizmo::{Constraint, Manipulation, Operation};

use crate::input::{DragKind, Gesture};
use crate::{Editor, Preset};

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
    /// Over a handle.
    Grab,
    /// Dragging a handle or the view.
    Grabbing,
    /// In a modal transform.
    Move,
    /// Choosing a box or a point.
    Crosshair,
}

impl Editor {
    /// The pointer's shape over the viewport.
    pub fn pointer_shape(&self) -> PointerShape {
        match &self.gesture {
            _ if self.input.view_drag.is_some() && !self.is_flying() => PointerShape::Grabbing,
            Gesture::Transform(gesture) if gesture.manipulation.handle().is_some() => PointerShape::Grabbing,
            Gesture::Transform(_) => PointerShape::Move,
            Gesture::BoxArmed | Gesture::Box { .. } | Gesture::Measure { .. } => PointerShape::Crosshair,
            _ if self.viewports.active().hover.handle.is_some() => PointerShape::Grab,
            _ => PointerShape::Default,
        }
    }

    /// The most useful first.
    pub fn hints(&self) -> Vec<Hint> {
        let pairs = match (&self.gesture, self.input.view_drag.as_ref()) {
            (_, Some(drag)) if matches!(drag.kind, DragKind::Fly(_)) => {
                let end = if drag.button.is_some() { ("Release", "Stop") } else { ("Click", "Stop") };
                vec![
                    ("W A S D", "Move"),
                    ("Q E", "Down, up"),
                    ("Shift", "Fast"),
                    ("Wheel", "Speed"),
                    end,
                    ("Esc", "Go back"),
                ]
            }
            (Gesture::Transform(gesture), _) => transform_hints(&gesture.manipulation, self.settings.snap.enabled),
            (Gesture::BoxArmed | Gesture::Box { .. }, _) => {
                vec![("Drag", "Box select"), ("Shift", "Add"), ("Ctrl", "Remove"), ("Esc", "Cancel")]
            }
            (Gesture::Measure { from }, _) => {
                let click = if from.is_some() { "Second point" } else { "First point" };
                vec![("Click", click), ("Ctrl", "Ignore vertices"), ("Esc", "Cancel")]
            }
            (Gesture::None | Gesture::Pressed { .. }, _) => return self.idle_hints(),
        };
        pairs.into_iter().map(hint).collect()
    }

    fn idle_hints(&self) -> Vec<Hint> {
        let is_industry = self.keymap.preset() == Preset::Industry;
        let bound = |&(id, action): &(&str, &'static str)| {
            Some(Hint { keys: self.keymap.chords_for(id).first()?.to_string(), action })
        };
        let commands: &[(&str, &str)] = match (self.selection.is_empty(), is_industry) {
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
        let first = if self.viewports.active().hover.handle.is_some() {
            ("Drag", self.settings.tool.label())
        } else {
            ("Click", "Select")
        };
        let view = if self.viewports.is_rotation_locked() {
            [("Middle or Alt+drag", "Pan"), ("Wheel", "Zoom")]
        } else if is_industry {
            [("Alt+drag", "Orbit"), ("Middle drag", "Pan")]
        } else {
            [("Middle or Alt+drag", "Orbit"), ("+Shift", "Pan")]
        };
        let clear = self.measurement.map(|_| ("Esc", "Clear measurement"));
        (clear.into_iter().chain([first]).map(hint))
            .chain(commands.iter().filter_map(bound))
            .chain(view.map(hint))
            .chain(bound(&("palette", "Commands")))
            .collect()
    }
}

fn hint((keys, action): (&str, &'static str)) -> Hint {
    Hint { keys: keys.to_owned(), action }
}

fn transform_hints(manipulation: &Manipulation, is_snapping: bool) -> Vec<(&'static str, &'static str)> {
    let (is_typing, has_letters) = (manipulation.is_typing(), !manipulation.is_in_expression());
    let (is_rotating, has_values) = (manipulation.operation() == Operation::Rotate, !manipulation.is_mirror());
    let follows_pointer = has_values && !is_typing;
    let hints = [
        (true, if manipulation.handle().is_some() { "Release" } else { "Click or Enter" }, "Confirm"),
        (true, "Esc", "Cancel"),
        (has_letters, "X Y Z", "Axis"),
        (has_letters && !is_rotating, "Shift+X Y Z", "Plane"),
        (has_letters && manipulation.constraint() != Constraint::Free, "C", "Clear axis"),
        (follows_pointer, "Ctrl", if is_snapping { "No snap" } else { "Snap" }),
        (follows_pointer, "Shift", "Precise"),
        (follows_pointer, "0–9", "Type a value"),
        (is_typing && manipulation.field_count() > 1, "Tab", "Next field"),
        (is_typing && has_letters, "-", "Negate"),
        (is_typing && has_letters, "/", "Reciprocal"),
        (is_typing && has_letters, "=", "Expression"),
        (is_typing, "Backspace", "Delete"),
        (has_letters && is_rotating, "R", "Trackball"),
        (has_letters && has_values, "G R S", "Switch"),
    ];
    hints.into_iter().filter(|hint| hint.0).map(|(_, keys, action)| (keys, action)).collect()
}
