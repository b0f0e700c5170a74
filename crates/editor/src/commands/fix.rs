//! Commands that fix downloaded models.

use maquette_gizmo::Unit;

use super::{Command, Parameter};
use crate::operations::OriginPlace;

const UNITS: &[&str] = &["mm", "cm", "dm", "km", "in", "ft", "yd"];

pub(super) const FIX: &[Command] = &[
    Command::new(
        "origin-to-bottom",
        "Origin to bottom",
        "Put each selected node under a new group at the bottom centre of its box.",
        |editor, _| editor.set_origin(OriginPlace::Bottom),
    )
    .needs_selection(),
    Command::new(
        "origin-to-centre",
        "Origin to centre",
        "Put each selected node under a new group at the centre of its box.",
        |editor, _| editor.set_origin(OriginPlace::Centre),
    )
    .needs_selection(),
    Command::new(
        "origin-to-cursor",
        "Origin to cursor",
        "Put each selected node under a new group at the 3D cursor.",
        |editor, _| editor.set_origin(OriginPlace::Cursor),
    )
    .needs_selection(),
    Command::new(
        "unit-scale",
        "Convert units",
        "Resize the selection, or else the scene, that was modelled in another unit to metres.",
        |editor, given| editor.convert_units(given.chosen(0, UNITS)),
    )
    .adjusts(&[Parameter::choice("From", UNITS, 1)]),
    Command::new(
        "fit-size",
        "Scale to size",
        "Resize the selection, or else the scene, evenly until one side has a given length.",
        |editor, given| editor.fit_size(given.number(0), given.whole(1).checked_sub(1)),
    )
    .adjusts(&[
        Parameter::number("Length", Unit::Length, "1"),
        Parameter::choice("Side", &["longest", "x", "y", "z"], 0),
    ]),
    Command::new(
        "z-up-to-y-up",
        "Z-up to Y-up",
        "Stand up the selection, or else the scene, that was modelled with Z up.",
        |editor, _| editor.stand_up(),
    ),
];
