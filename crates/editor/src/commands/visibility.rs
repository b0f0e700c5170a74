//! Commands that hide, isolate and lock nodes, and cut the view open.

use maquette_gizmo::Unit;

use super::{Command, Parameter};
use crate::operations::visibility::{
    find_scene, hide, hide_others, require_any, reveal, toggle_lock, unhide, unlock_all,
};
use crate::refusal::require;
use crate::tools::section;
use crate::view::actions::{show_scene, toggle_isolation};

pub(super) const VISIBILITY: &[Command] = &[
    Command::on_document("hide", "Hide", "Hide the selection while you work; it is still exported.", |document, _| {
        hide(document)
    })
    .needs_selection(),
    Command::on_document("hide-others", "Hide others", "Hide everything but the selection.", |document, _| {
        hide_others(document)
    })
    .needs_selection(),
    Command::on_document("reveal", "Reveal hidden", "Show and select everything that was hidden.", |document, _| {
        reveal(document)
    })
    .needs(|context| require_any(&context.document, |details| details.hidden, "nothing is hidden"))
    .lenient(),
    Command::on_document("unhide", "Unhide", "Show the selected nodes again.", |document, _| unhide(document))
        .needs_selection(),
    Command::new("isolate", "Isolate", "Show only the selection, or everything again.", |context, _| {
        toggle_isolation(context)
    })
    .needs(|context| if context.document.scene.is_isolating() { Ok(()) } else { context.document.require_selection() })
    .checked(|context| context.document.scene.is_isolating()),
    Command::on_document(
        "lock",
        "Lock",
        "Keep the selection from being picked or moved, or free it again.",
        |document, _| toggle_lock(document),
    )
    .needs_selection(),
    Command::on_document("unlock-all", "Unlock all", "Free everything that was locked.", |document, _| {
        unlock_all(document)
    })
    .needs(|context| require_any(&context.document, |details| details.locked, "nothing is locked"))
    .lenient(),
    Command::new(
        "show-scene",
        "Show scene",
        "Show another of the file's scenes, by name or by number from 1.",
        |context, given| {
            show_scene(context, find_scene(&context.document, given.text("Scene"))?);
            Ok(())
        },
    )
    .for_scripts(&[Parameter::text("Scene")]),
    Command::on_document(
        "section-box",
        "Section box",
        "Cut the view open with a box whose faces can be dragged, or show everything again.",
        |document, _| section::toggle(document),
    )
    .checked(|context| context.document.scene.section().is_some()),
    Command::on_document(
        "section",
        "Section",
        "Cut away what lies beyond a plane, on its positive side; the document does not change.",
        |document, given| section::cut(document, given.whole("Axis"), given.number("Position")),
    )
    .for_scripts(&[Parameter::axis(1), Parameter::number("Position", Unit::Length, "0")]),
    Command::on_document("section-off", "End section", "Show what the section cut away.", |document, _| {
        document.scene.set_section(None);
        Ok(())
    })
    .needs(|context| require(context.document.scene.section().is_some(), "there is no section"))
    .lenient(),
];
