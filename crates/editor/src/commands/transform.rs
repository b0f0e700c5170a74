//! Commands that move, rotate and scale the selection.

use glam::{DQuat, DVec3};
use maquette_gizmo::{Amount, Operation, Unit};

use super::{Command, Parameter};
use crate::last_operation::transform_by;
use crate::operations::fields::change_locals;
use crate::tools::transform;

pub(super) const TRANSFORM: &[Command] = &[
    Command::new("move", "Move", "Move the selection with the pointer, or by typed values.", |context, _| {
        transform::start_modal(context, Operation::Move)
    }),
    Command::new("rotate", "Rotate", "Turn the selection with the pointer, or by a typed angle.", |context, _| {
        transform::start_modal(context, Operation::Rotate)
    }),
    Command::new("scale", "Scale", "Resize the selection with the pointer, or by typed factors.", |context, _| {
        transform::start_modal(context, Operation::Scale)
    }),
    Command::new("mirror", "Mirror", "Flip the selection along the axis whose key you press.", |context, _| {
        transform::start_mirror(context)
    })
    .needs_selection(),
    Command::new("move-by", "Move by", "Move the selection along the world's axes.", |context, given| {
        transform_by(context, Amount::Move(given.vector(0)))
    })
    .for_scripts(Parameter::POSITION)
    .needs_selection(),
    Command::new(
        "rotate-by",
        "Rotate by",
        "Turn the selection about a world axis through the pivot.",
        |context, given| {
            transform_by(context, Amount::Rotate { axis: DVec3::AXES[given.whole(0)], degrees: given.number(1) })
        },
    )
    .for_scripts(&[Parameter::axis(1), Parameter::number("Degrees", Unit::Angle, "90")])
    .needs_selection(),
    Command::new("scale-by", "Scale by", "Resize the selection evenly about the pivot.", |context, given| {
        transform_by(context, Amount::Scale(DVec3::splat(given.number(0))))
    })
    .for_scripts(&[Parameter::number("Factor", Unit::Plain, "1")])
    .needs_selection(),
    Command::on_document(
        "clear-position",
        "Clear position",
        "Put each selected node at its parent's origin.",
        |document, _| change_locals(document, "Clear position", |local| local.translation = DVec3::ZERO),
    )
    .needs_selection(),
    Command::on_document(
        "clear-rotation",
        "Clear rotation",
        "Remove each selected node's own rotation.",
        |document, _| change_locals(document, "Clear rotation", |local| local.rotation = DQuat::IDENTITY),
    )
    .needs_selection(),
    Command::on_document("clear-scale", "Clear scale", "Set each selected node's own scale to 1.", |document, _| {
        change_locals(document, "Clear scale", |local| local.scale = DVec3::ONE)
    })
    .needs_selection(),
    Command::on_document(
        "clear-shear",
        "Clear shear",
        "Make each selected node's axes square again.",
        |document, _| change_locals(document, "Clear shear", |local| local.shear = DVec3::ZERO),
    )
    .needs_selection(),
];
