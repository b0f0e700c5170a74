//! Commands that move the 3D cursor, or move the selection to it and to the grid.

use glam::DVec3;
use maquette_gizmo::Unit;

use super::{Command, Parameter};

const GRID: &[Parameter] = &[Parameter::number("Step", Unit::Length, "1")];

pub(super) const CURSOR: &[Command] = &[
    Command::new(
        "selection-to-cursor",
        "Selection to cursor",
        "Move the selection to the 3D cursor.",
        |editor, given| editor.gather_at(editor.cursor, given.is_on(0)),
    )
    .adjusts(&[Parameter::toggle("Keep offsets", false)])
    .needs_selection(),
    Command::new(
        "selection-to-active",
        "Selection to active",
        "Move the selection to the node selected last.",
        |editor, _| editor.gather_at(editor.active_origin()?, false),
    )
    .needs_selection(),
    Command::new(
        "selection-to-grid",
        "Selection to grid",
        "Move each selected node to the nearest grid point.",
        |editor, given| editor.selection_to_grid(given.number(0)),
    )
    .adjusts(GRID)
    .suggests(|editor| vec![editor.settings.snap.steps().metres])
    .needs_selection(),
    Command::new(
        "cursor-to-selection",
        "Cursor to selection",
        "Put the 3D cursor at the average of the selected origins.",
        |editor, _| editor.place_cursor(editor.median_origin()),
    )
    .needs_selection(),
    Command::new(
        "cursor-to-active",
        "Cursor to active",
        "Put the 3D cursor at the node selected last.",
        |editor, _| editor.place_cursor(editor.active_origin()?),
    )
    .needs_selection(),
    Command::new("cursor-to-grid", "Cursor to grid", "Put the 3D cursor on the nearest grid point.", |editor, _| {
        editor.cursor_to_grid()
    }),
    Command::new(
        "cursor-to-origin",
        "Cursor to world origin",
        "Put the 3D cursor at the world's origin.",
        |editor, _| editor.place_cursor(DVec3::ZERO),
    ),
    Command::new("cursor", "Place 3D cursor", "Put the 3D cursor at a point.", |editor, given| {
        editor.cursor = given.vector(0);
        Ok(())
    })
    .adjusts(Parameter::POSITION)
    .needs_arguments(),
];
