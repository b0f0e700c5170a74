//! History and clipboard commands.

use maquette_gizmo::Unit;

use super::{Command, Parameter};
use crate::last_operation::{adjust_last_operation, repeat_transform};
use crate::operations::clipboard::{copy_selection, cut, paste};
use crate::operations::delete::require_deletable;
use crate::refusal::require;
use crate::scene_swap::go_to_history;

pub(super) const EDIT: &[Command] = &[
    Command::new("undo", "Undo", "Take back the last change.", |context, _| {
        go_to_history(context, context.document.history.position() - 1)
    })
    .needs(|context| require(context.document.history.position() > 0, "there is nothing to undo"))
    .lenient()
    .repeats(),
    Command::new("redo", "Redo", "Make the change that was undone again.", |context, _| {
        go_to_history(context, context.document.history.position() + 1)
    })
    .needs(|context| require(context.document.history.can_redo(), "there is nothing to redo"))
    .lenient()
    .repeats(),
    Command::new(
        "repeat",
        "Repeat last transform",
        "Apply the last transform to the selection, with its duplicate if it had one.",
        |context, _| repeat_transform(context),
    )
    .needs(|context| {
        require(context.document.repeatable.is_some(), "there is no transform to repeat")
            .and(context.document.require_selection())
    })
    .lenient()
    .repeats(),
    Command::new(
        "adjust",
        "Adjust last operation",
        "Change one value of the last operation, counting its values from 1.",
        |context, given| adjust_last_operation(context, given.whole("Field") - 1, given.number("Value")),
    )
    .for_scripts(&[Parameter::count("Field", 1, 99, "1"), Parameter::number("Value", Unit::Plain, "0")]),
    Command::new("cut", "Cut", "Copy the selection, then delete it.", |context, _| {
        context.session.clipboard = Some(cut(&mut context.document)?);
        Ok(())
    })
    .needs(|context| require_deletable(&context.document)),
    Command::new("copy", "Copy", "Keep the selection for pasting, into another scene too.", |context, _| {
        context.session.clipboard = Some(copy_selection(&context.document));
        Ok(())
    })
    .needs_selection(),
    Command::new("paste", "Paste", "Add what was copied, where it was.", |context, _| {
        context.session.clipboard.as_ref().map_or(Ok(()), |clipboard| paste(&mut context.document, clipboard))
    })
    .needs(|context| require(context.session.clipboard.is_some(), "nothing has been copied")),
];
