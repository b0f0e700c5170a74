//! Selection commands.

use super::Command;
use crate::SelectMode;

pub(super) const SELECT: &[Command] = &[
    Command::new("select-all", "Select all", "Select everything that is visible and not locked.", |editor, _| {
        editor.select_all()
    }),
    Command::new("select-none", "Select none", "Clear the selection.", |editor, _| {
        editor.select(&[], SelectMode::Replace);
        Ok(())
    }),
    Command::new("select-invert", "Invert selection", "Select what is not selected.", |editor, _| {
        editor.select_inverse()
    }),
    Command::new("select-box", "Box select", "Drag a box to select; Shift adds and Ctrl removes.", |editor, _| {
        editor.arm_box()
    }),
    Command::new("select-parent", "Select parent", "Select the parents of the selection instead.", |editor, _| {
        editor.select_parents()
    })
    .needs_selection()
    .repeats(),
    Command::new("select-children", "Select children", "Select the children of the selection instead.", |editor, _| {
        editor.select_children()
    })
    .needs_selection()
    .repeats(),
    Command::new(
        "select-model",
        "Select whole model",
        "Select the import, or else the top node, that each selected node is part of.",
        |editor, _| editor.select_models(),
    )
    .needs_selection(),
    Command::new(
        "select-same-mesh",
        "Select same mesh",
        "Add every node that shows a selected node's mesh.",
        |editor, _| editor.select_same_mesh(),
    )
    .needs_selection(),
];
