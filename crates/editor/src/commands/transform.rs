//! Commands that move, rotate and scale the selection.

use glam::{DQuat, DVec3};
use maquette_gizmo::{Amount, Operation, Unit};

use super::{Command, Parameter};

pub(super) const TRANSFORM: &[Command] = &[
    Command::new("move", "Move", "Move the selection with the pointer, or by typed values.", |editor, _| {
        editor.start_modal(Operation::Move)
    }),
    Command::new("rotate", "Rotate", "Turn the selection with the pointer, or by a typed angle.", |editor, _| {
        editor.start_modal(Operation::Rotate)
    }),
    Command::new("scale", "Scale", "Resize the selection with the pointer, or by typed factors.", |editor, _| {
        editor.start_modal(Operation::Scale)
    }),
    Command::new("mirror", "Mirror", "Flip the selection along the axis whose key you press.", |editor, _| {
        editor.start_mirror()
    })
    .needs_selection(),
    Command::new("move-by", "Move by", "Move the selection along the world's axes.", |editor, given| {
        editor.transform_by(Amount::Move(given.vector(0)))
    })
    .for_scripts(Parameter::POSITION)
    .needs_selection(),
    Command::new(
        "rotate-by",
        "Rotate by",
        "Turn the selection about a world axis through the pivot.",
        |editor, given| {
            editor.transform_by(Amount::Rotate { axis: DVec3::AXES[given.whole(0)], degrees: given.number(1) })
        },
    )
    .for_scripts(&[Parameter::axis(1), Parameter::number("Degrees", Unit::Angle, "90")])
    .needs_selection(),
    Command::new("scale-by", "Scale by", "Resize the selection evenly about the pivot.", |editor, given| {
        editor.transform_by(Amount::Scale(DVec3::splat(given.number(0))))
    })
    .for_scripts(&[Parameter::number("Factor", Unit::Plain, "1")])
    .needs_selection(),
    Command::new("clear-position", "Clear position", "Put each selected node at its parent's origin.", |editor, _| {
        editor.change_locals("Clear position", |local| local.translation = DVec3::ZERO)
    })
    .needs_selection(),
    Command::new("clear-rotation", "Clear rotation", "Remove each selected node's own rotation.", |editor, _| {
        editor.change_locals("Clear rotation", |local| local.rotation = DQuat::IDENTITY)
    })
    .needs_selection(),
    Command::new("clear-scale", "Clear scale", "Set each selected node's own scale to 1.", |editor, _| {
        editor.change_locals("Clear scale", |local| local.scale = DVec3::ONE)
    })
    .needs_selection(),
    Command::new("clear-shear", "Clear shear", "Make each selected node's axes square again.", |editor, _| {
        editor.change_locals("Clear shear", |local| local.shear = DVec3::ZERO)
    })
    .needs_selection(),
];
