//! History and clipboard commands.

use maquette_gizmo::Unit;

use super::{Command, Parameter};
use crate::refusal::require;

pub(super) const EDIT: &[Command] = &[
    Command::new("undo", "Undo", "Take back the last change.", |editor, _| {
        editor.go_to_history(editor.history.position() - 1)
    })
    .needs(|editor| require(editor.history.position() > 0, "there is nothing to undo"))
    .lenient()
    .repeats(),
    Command::new("redo", "Redo", "Make the change that was undone again.", |editor, _| {
        editor.go_to_history(editor.history.position() + 1)
    })
    .needs(|editor| require(editor.history.can_redo(), "there is nothing to redo"))
    .lenient()
    .repeats(),
    Command::new(
        "repeat",
        "Repeat last transform",
        "Apply the last transform to the selection, with its duplicate if it had one.",
        |editor, _| editor.repeat(),
    )
    .needs(|editor| {
        require(editor.repeatable.is_some(), "there is no transform to repeat").and(editor.require_selection())
    })
    .lenient()
    .repeats(),
    Command::new(
        "adjust",
        "Adjust last operation",
        "Change one value of the last operation, counting its values from 1.",
        |editor, given| editor.adjust_last_operation(given.whole(0) - 1, given.number(1)),
    )
    .for_scripts(&[Parameter::count("Field", 1, 99, "1"), Parameter::number("Value", Unit::Plain, "0")]),
    Command::new("cut", "Cut", "Copy the selection, then delete it.", |editor, _| editor.cut())
        .needs(|editor| editor.require_deletable()),
    Command::new("copy", "Copy", "Keep the selection for pasting, into another scene too.", |editor, _| editor.copy())
        .needs_selection(),
    Command::new("paste", "Paste", "Add what was copied, where it was.", |editor, _| editor.paste())
        .needs(|editor| require(editor.clipboard.is_some(), "nothing has been copied")),
];
