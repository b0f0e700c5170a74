//! Commands that place things, move the 3D cursor and fix downloaded models.

use glam::DVec3;
use maquette_gizmo::Unit;

use super::{Command, Parameter};
use crate::operations::{OriginPlace, Scatter, UNIT_LENGTHS, UNIT_NAMES};
use crate::refusal::require;

const COPIES: Parameter = Parameter::count("Count", 1, 10_000, "4");

#[rustfmt::skip]
pub(super) const PLACE: &[Command] = &[
    Command::new("drop-to-floor", "Drop to floor", "Lower each selected node until it rests on what is below, or on the ground.",
        |editor, given| editor.drop_to_floor(given.number(0))).adjusts(&[Parameter::length("Gap")]).needs_selection(),
    Command::new("align", "Align", "Line up the selected nodes' boxes along an axis.",
        |editor, given| editor.align(given.whole(0), given.whole(1), given.whole(2)))
        .adjusts(&[
            Parameter::axis(0),
            Parameter::choice("Side", &["min", "centre", "max"], 1),
            Parameter::choice("To", &["selection", "active", "cursor", "origin"], 0),
        ])
        .needs_selection(),
    Command::new("distribute", "Distribute", "Space the selected nodes evenly between the outer two.",
        |editor, given| editor.distribute(given.whole(0), given.whole(1) == 0))
        .adjusts(&[Parameter::axis(0), Parameter::choice("Even", &["gaps", "centres"], 0)])
        .suggests(|editor| vec![editor.selection_bounds().size().max_position() as f64])
        .needs(|editor| require(editor.selection.nodes().len() >= 3, "select three nodes or more")),
    Command::new("array-linear", "Linear array", "Repeat the selection in a row; the count includes the original.",
        |editor, given| editor.linear_array(given.whole(0), given.vector(1)))
        .adjusts(&[COPIES, Parameter::length("X"), Parameter::length("Y"), Parameter::length("Z")])
        .suggests(|editor| vec![4.0, editor.suggested_spacing()]).needs_selection(),
    Command::new("array-radial", "Radial array", "Repeat the selection round a centre, by default the 3D cursor.",
        |editor, given| editor.radial_array(given.whole(0), given.number(1), given.whole(2), given.vector(3), given.is_on(6)))
        .adjusts(&[
            COPIES,
            Parameter::number("Angle", Unit::Angle, "360"),
            Parameter::axis(1),
            Parameter::length("Centre X"),
            Parameter::length("Centre Y"),
            Parameter::length("Centre Z"),
            Parameter::toggle("Turn copies", true),
        ])
        .suggests(|editor| [[6.0, 360.0, 1.0], editor.suggested_centre().to_array()].concat()).needs_selection(),
    Command::new("randomise", "Randomise", "Vary each selected node's position, turn and size; a seed always gives the same result.",
        |editor, given| editor.randomise(given.whole(0) as u64, Scatter {
            reach: DVec3::new(given.number(1), given.number(2), given.number(1)),
            degrees: DVec3::new(given.number(4), given.number(3), given.number(4)),
            size: given.number(5),
        }))
        .adjusts(&[
            Parameter::count("Seed", 0, 999_999, "1"),
            Parameter::number("Position", Unit::Length, "0.1"),
            Parameter::length("Height"),
            Parameter::number("Turn", Unit::Angle, "15"),
            Parameter::number("Tilt", Unit::Angle, "0"),
            Parameter::number("Size", Unit::Plain, "0.1"),
        ])
        .needs_selection(),
    Command::new("measure", "Measure", "Click two points to see the distance between them; Escape clears it.",
        |editor, _| editor.start_measuring()),
    Command::new("measure-between", "Measure", "Show the distance between two points.",
        |editor, given| editor.show_measurement([given.vector(0), given.vector(3)]))
        .for_scripts(MEASURED).adjusts(MEASURED),
];

const MEASURED: &[Parameter] = &[
    Parameter::length("From X"),
    Parameter::length("From Y"),
    Parameter::length("From Z"),
    Parameter::length("To X"),
    Parameter::length("To Y"),
    Parameter::length("To Z"),
];

const POSITION: &[Parameter] = &Parameter::xyz(Unit::Length, "0");
const GRID: &[Parameter] = &[Parameter::number("Step", Unit::Length, "1")];

#[rustfmt::skip]
pub(super) const CURSOR: &[Command] = &[
    Command::new("selection-to-cursor", "Selection to cursor", "Move the selection to the 3D cursor.",
        |editor, given| editor.gather_at(editor.cursor, given.is_on(0)))
        .adjusts(&[Parameter::toggle("Keep offsets", false)]).needs_selection(),
    Command::new("selection-to-active", "Selection to active", "Move the selection to the node selected last.",
        |editor, _| editor.gather_at(editor.active_origin()?, false)).needs_selection(),
    Command::new("selection-to-grid", "Selection to grid", "Move each selected node to the nearest grid point.",
        |editor, given| editor.selection_to_grid(given.number(0)))
        .adjusts(GRID).suggests(|editor| vec![editor.settings.snap.steps().metres]).needs_selection(),
    Command::new("cursor-to-selection", "Cursor to selection", "Put the 3D cursor at the average of the selected origins.",
        |editor, _| editor.place_cursor(editor.median_origin())).needs_selection(),
    Command::new("cursor-to-active", "Cursor to active", "Put the 3D cursor at the node selected last.",
        |editor, _| editor.place_cursor(editor.active_origin()?)).needs_selection(),
    Command::new("cursor-to-grid", "Cursor to grid", "Put the 3D cursor on the nearest grid point.",
        |editor, _| editor.cursor_to_grid()),
    Command::new("cursor-to-origin", "Cursor to world origin", "Put the 3D cursor at the world's origin.",
        |editor, _| editor.place_cursor(DVec3::ZERO)),
    Command::new("cursor", "Place 3D cursor", "Put the 3D cursor at a point.",
        |editor, given| { editor.cursor = given.vector(0); Ok(()) }).for_scripts(POSITION).adjusts(POSITION),
];

#[rustfmt::skip]
pub(super) const FIX: &[Command] = &[
    Command::new("origin-to-bottom", "Origin to bottom", "Put each selected node under a new group at the bottom centre of its box.",
        |editor, _| editor.set_origin(OriginPlace::Bottom)).needs_selection(),
    Command::new("origin-to-centre", "Origin to centre", "Put each selected node under a new group at the centre of its box.",
        |editor, _| editor.set_origin(OriginPlace::Centre)).needs_selection(),
    Command::new("origin-to-cursor", "Origin to cursor", "Put each selected node under a new group at the 3D cursor.",
        |editor, _| editor.set_origin(OriginPlace::Cursor)).needs_selection(),
    Command::new("unit-scale", "Convert units", "Resize the selection, or else the scene, that was modelled in another unit to metres.",
        |editor, given| editor.convert_units(UNIT_LENGTHS[given.whole(0)]))
        .adjusts(&[Parameter::choice("From", UNIT_NAMES, 1)]),
    Command::new("fit-size", "Scale to size", "Resize the selection, or else the scene, evenly until one side has a given length.",
        |editor, given| editor.fit_size(given.number(0), given.whole(1).checked_sub(1)))
        .adjusts(&[Parameter::number("Length", Unit::Length, "1"), Parameter::choice("Side", &["longest", "x", "y", "z"], 0)]),
    Command::new("z-up-to-y-up", "Z-up to Y-up", "Stand up the selection, or else the scene, that was modelled with Z up.",
        |editor, _| editor.stand_up()),
];
