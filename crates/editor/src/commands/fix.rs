//! Commands that fix downloaded models.

use maquette_gizmo::Unit;

use super::{Command, Parameter};
use crate::context::Context;
use crate::operations::fixes::{OriginPlace, convert_space, convert_units, fit_size, set_origin, stand_up};
use crate::refusal::Outcome;
use crate::view::actions::frame_selection;

const UNITS: &[&str] = &["mm", "cm", "dm", "km", "in", "ft", "yd"];
const MODEL_UNITS: &[&str] = &["m", "cm", "mm", "in", "ft"];
const UP_AXES: &[&str] = &["y", "z"];

pub(super) const FIX: &[Command] = &[
    Command::on_document(
        "origin-to-bottom",
        "New parent at bottom",
        "Put each selected node under a new group at the bottom centre of its box.",
        |document, _| set_origin(document, OriginPlace::Bottom),
    )
    .needs_selection(),
    Command::on_document(
        "origin-to-centre",
        "New parent at centre",
        "Put each selected node under a new group at the centre of its box.",
        |document, _| set_origin(document, OriginPlace::Centre),
    )
    .needs_selection(),
    Command::on_document(
        "origin-to-cursor",
        "New parent at cursor",
        "Put each selected node under a new group at the 3D cursor.",
        |document, _| set_origin(document, OriginPlace::Cursor),
    )
    .needs_selection(),
    Command::new(
        "unit-scale",
        "Convert units",
        "Resize the selection, or else the scene, that was modelled in another unit to metres.",
        |context, given| {
            convert_units(&mut context.document, given.chosen("From", UNITS))?;
            frame_resized(context)
        },
    )
    .adjusts(&[Parameter::choice("From", UNITS, 1)]),
    Command::new(
        "fit-size",
        "Scale to size",
        "Resize the selection, or else the scene, evenly until one side has a given length.",
        |context, given| {
            fit_size(&mut context.document, given.number("Length"), given.whole("Side").checked_sub(1))?;
            frame_resized(context)
        },
    )
    .adjusts(&[
        Parameter::number("Length", Unit::Length, "1"),
        Parameter::choice("Side", &["longest", "x", "y", "z"], 0),
    ]),
    Command::on_document(
        "z-up-to-y-up",
        "Z-up to Y-up",
        "Stand up the selection, or else the scene, that was modelled with Z up.",
        |document, _| stand_up(document),
    ),
    Command::new(
        "unit-and-up-axis",
        "Unit and up axis",
        "Say in which unit and with which axis up the selection, or else the scene, was modelled.",
        |context, given| {
            convert_space(
                &mut context.document,
                given.chosen("Unit", MODEL_UNITS),
                given.chosen("Up", UP_AXES) == "z",
            )?;
            frame_resized(context)
        },
    )
    .adjusts(&[Parameter::choice("Unit", MODEL_UNITS, 0), Parameter::choice("Up", UP_AXES, 0)]),
];

/// Frames what was resized, which may be a thousand times larger or smaller now. A view through a scene camera stays
/// when the whole scene was resized, since the camera was too.
fn frame_resized(context: &mut Context) -> Outcome {
    if context.document.selection.is_empty() && context.looking_through().is_some() {
        Ok(())
    } else {
        frame_selection(context)
    }
}
