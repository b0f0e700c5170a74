//! Commands for building a level: picking models, placing, scattering and settling.

use maquette_gizmo::Unit;
use maquette_scene::MAX_INSTANCES;

use super::{Command, Parameter};
use crate::Request;
use crate::input::models::picks_models;
use crate::operations::delete::require_deletable;
use crate::operations::level::scatter::{ScatterRequest, require_surface_and_pieces, scatter};
use crate::operations::level::single_copy::{erase_copy, extract_copy, pick_copy_of_selection, require_picked_copy};
use crate::operations::level::variation::Variation;
use crate::tools::level::options::set_tool_option;
use crate::tools::level::settle;

pub(super) const LEVEL: &[Command] = &[
    Command::new(
        "pick-models",
        "Click picks models",
        "A click selects a whole placed model, and a double click goes inside it.",
        |context, _| {
            context.session.picks_models = Some(true);
            Ok(())
        },
    )
    .checked(picks_models),
    Command::new(
        "pick-parts",
        "Click picks parts",
        "A click selects the very part under the pointer.",
        |context, _| {
            context.session.picks_models = Some(false);
            Ok(())
        },
    )
    .checked(|context| !picks_models(context)),
    Command::new(
        "place",
        "Place a piece…",
        "Put a model under the pointer; each click leaves one, and a drag lays a row.",
        |context, given| context.request(Request::Place(given.path("File"))),
    )
    .takes(&[Parameter::FILE]),
    Command::new(
        "choose-piece",
        "Choose a piece",
        "Add a model to those that the brush and the path array use in place of the selection, or take it out again.",
        |context, given| context.request(Request::ChoosePiece(given.path("File"))),
    )
    .for_scripts(&[Parameter::FILE]),
    Command::new(
        "tool-option",
        "Tool option",
        "Set an option of the scatter brush or the path array.",
        |context, given| {
            set_tool_option(context, given.text("Name"), |kind| {
                Parameter::of_kind("The value", kind).read(given.text("Value"))
            })
        },
    )
    .for_scripts(&[Parameter::text("Name"), Parameter::text("Value")]),
    Command::on_document(
        "scatter",
        "Scatter",
        "Cover the upward faces of the active node with copies of the other selected nodes.",
        |document, given| {
            let variation = Variation {
                turn_degrees: given.number("Turn"),
                tilt_degrees: given.number("Tilt"),
                size: given.number("Size"),
                aligns: given.is_on("Align"),
            };
            let seed = given.whole("Seed") as u64;
            scatter(
                document,
                &ScatterRequest { count: given.whole("Count"), spacing: given.number("Spacing"), seed, variation },
            )
        },
    )
    .adjusts(&[
        Parameter::count("Count", 1, MAX_INSTANCES as u32, "100"),
        Parameter::length("Spacing"),
        Parameter::count("Seed", 0, u32::MAX, "1"),
        Parameter::number("Turn", Unit::Angle, "360"),
        Parameter::number("Tilt", Unit::Angle, "0"),
        Parameter::number("Size", Unit::Plain, "0"),
        Parameter::toggle("Align", false),
    ])
    .needs(|context| require_surface_and_pieces(&context.document)),
    Command::on_document(
        "pick-copy",
        "Pick a copy",
        "Pick one instance of the active node, counting from 1.",
        |document, given| pick_copy_of_selection(document, given.whole("Copy") - 1),
    )
    .for_scripts(&[Parameter::count("Copy", 1, MAX_INSTANCES as u32, "1")]),
    Command::on_document("erase-copy", "Erase the copy", "Remove the picked instance.", |document, _| {
        erase_copy(document)
    })
    .needs(|context| require_picked_copy(&context.document).map(drop)),
    Command::on_document(
        "extract-copy",
        "Make the copy a node",
        "Replace the picked instance with a node of its own, in the same place.",
        |document, _| extract_copy(document),
    )
    .needs(|context| require_picked_copy(&context.document).map(drop)),
    Command::new(
        "settle",
        "Settle",
        "Let the selected models fall and tumble onto everything else until they rest.",
        |context, _| settle::start(context),
    )
    .needs_selection(),
    Command::new(
        "make-reusable",
        "Make reusable…",
        "Save the selection as a scene of its own, and place that scene instead.",
        |context, given| context.request(Request::MakeReusable(given.path("File"))),
    )
    .takes(&[Parameter::FILE])
    .needs(|context| require_deletable(&context.document)),
];
