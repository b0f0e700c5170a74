//! Selection commands.

use super::Command;
use crate::SelectMode;
use crate::operations::select::{
    select_all, select_children, select_inverse, select_models, select_parents, select_same_mesh,
};
use crate::tools::select::RegionSelect;

pub(super) const SELECT: &[Command] = &[
    Command::on_document(
        "select-all",
        "Select all",
        "Select everything that is visible and not locked.",
        |document, _| select_all(document),
    ),
    Command::on_document("select-none", "Select none", "Clear the selection.", |document, _| {
        document.select(&[], SelectMode::Replace);
        Ok(())
    }),
    Command::on_document("select-invert", "Invert selection", "Select what is not selected.", |document, _| {
        select_inverse(document)
    }),
    Command::new("select-box", "Box select", "Drag a box to select; Shift adds and Ctrl removes.", |context, _| {
        context.start_tool(RegionSelect::armed_box())
    }),
    Command::on_document(
        "select-parent",
        "Select parent",
        "Select the parents of the selection instead.",
        |document, _| select_parents(document),
    )
    .needs_selection()
    .repeats(),
    Command::on_document(
        "select-children",
        "Select children",
        "Select the children of the selection instead.",
        |document, _| select_children(document),
    )
    .needs_selection()
    .repeats(),
    Command::on_document(
        "select-model",
        "Select whole model",
        "Select the import, or else the top node, that each selected node is part of.",
        |document, _| select_models(document),
    )
    .needs_selection(),
    Command::on_document(
        "select-same-mesh",
        "Select same mesh",
        "Add every node that shows a selected node's mesh.",
        |document, _| select_same_mesh(document),
    )
    .needs_selection(),
    Command::new(
        "select-lasso",
        "Lasso select",
        "Draw round things to select them; Shift adds and Ctrl removes.",
        |context, _| context.start_tool(RegionSelect::armed_lasso()),
    ),
    Command::new(
        "select-through",
        "Select through surfaces",
        "Let a box or a lasso reach what is hidden behind other surfaces, or only what is seen.",
        |context, _| {
            context.session.settings.select_through ^= true;
            Ok(())
        },
    )
    .checked(|context| context.session.settings.select_through),
];
