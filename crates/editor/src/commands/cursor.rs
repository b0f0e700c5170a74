//! Commands that move the 3D cursor, or move the selection to it and to the grid.

use glam::DVec3;
use maquette_gizmo::Unit;

use super::{Command, Parameter};
use crate::last_operation::place_cursor;
use crate::operations::cursor::{active_origin, gather_at, median_origin, on_grid, selection_to_grid};

const GRID: &[Parameter] = &[Parameter::number("Step", Unit::Length, "1")];

pub(super) const CURSOR: &[Command] = &[
    Command::on_document(
        "selection-to-cursor",
        "Selection to cursor",
        "Move the selection to the 3D cursor.",
        |document, given| gather_at(document, document.cursor, given.is_on("Keep offsets")),
    )
    .adjusts(&[Parameter::toggle("Keep offsets", false)])
    .needs_selection(),
    Command::on_document(
        "selection-to-active",
        "Selection to active",
        "Move the selection to the node selected last.",
        |document, _| gather_at(document, active_origin(document)?, false),
    )
    .needs_selection(),
    Command::on_document(
        "selection-to-grid",
        "Selection to grid",
        "Move each selected node to the nearest grid point.",
        |document, given| selection_to_grid(document, given.number("Step")),
    )
    .adjusts(GRID)
    .suggests(|context| vec![context.session.settings.snap.steps().metres])
    .needs_selection(),
    Command::new(
        "cursor-to-selection",
        "Cursor to selection",
        "Put the 3D cursor at the average of the selected origins.",
        |context, _| place_cursor(context, median_origin(&context.document)),
    )
    .needs_selection(),
    Command::new(
        "cursor-to-active",
        "Cursor to active",
        "Put the 3D cursor at the node selected last.",
        |context, _| place_cursor(context, active_origin(&context.document)?),
    )
    .needs_selection(),
    Command::new("cursor-to-grid", "Cursor to grid", "Put the 3D cursor on the nearest grid point.", |context, _| {
        place_cursor(context, on_grid(context.document.cursor, context.session.settings.snap.steps().metres))
    }),
    Command::new(
        "cursor-to-origin",
        "Cursor to world origin",
        "Put the 3D cursor at the world's origin.",
        |context, _| place_cursor(context, DVec3::ZERO),
    ),
    Command::on_document("cursor", "Place 3D cursor", "Put the 3D cursor at a point.", |document, given| {
        document.cursor = given.vector("X");
        Ok(())
    })
    .adjusts(Parameter::POSITION)
    .needs_arguments(),
];
