//! Commands that move, rotate, scale, shear, mirror and aim the selection.

use glam::{DMat3, DQuat, DVec3};
use maquette_gizmo::{Amount, Operation, Unit};

use super::{Command, Parameter};
use crate::last_operation::transform_by;
use crate::operations::fields::change_locals;
use crate::operations::look_at::look_at;
use crate::operations::shear::{mirror, reflection, shared_pivot, shear_by};
use crate::tools::{shear, transform};
use crate::view::pilot;

const AXES: &[&str] = &["x", "y", "z"];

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
        transform_by(context, Amount::Move(given.vector("X")))
    })
    .for_scripts(Parameter::POSITION)
    .needs_selection(),
    Command::new(
        "rotate-by",
        "Rotate by",
        "Turn the selection about a world axis through the pivot.",
        |context, given| {
            transform_by(
                context,
                Amount::Rotate { axis: DVec3::AXES[given.whole("Axis")], degrees: given.number("Degrees") },
            )
        },
    )
    .for_scripts(&[Parameter::axis(1), Parameter::number("Degrees", Unit::Angle, "90")])
    .needs_selection(),
    Command::new("scale-by", "Scale by", "Resize the selection evenly about the pivot.", |context, given| {
        transform_by(context, Amount::Scale(DVec3::splat(given.number("Factor"))))
    })
    .for_scripts(&[Parameter::number("Factor", Unit::Plain, "1")])
    .needs_selection(),
    Command::new(
        "shear",
        "Shear",
        "Slant the selection with the pointer; two axis keys choose along which and by which.",
        |context, _| shear::start_modal(context),
    )
    .needs_selection(),
    Command::new(
        "shear-by",
        "Shear by",
        "Move each point along one world axis by a factor times its distance from the pivot along another.",
        |context, given| {
            shear_by(
                &mut context.document,
                [given.whole("Along"), given.whole("By")],
                given.number("Factor"),
                context.session.settings.pivot,
            )
        },
    )
    .adjusts(&[
        Parameter::choice("Along", AXES, 0),
        Parameter::choice("By", AXES, 1),
        Parameter::number("Factor", Unit::Plain, "0"),
    ])
    .needs_arguments()
    .needs_selection(),
    Command::new(
        "mirror-copy",
        "Mirror a copy",
        "Add a copy of the selection, flipped along a world axis through the pivot.",
        |context, given| {
            let pivot = shared_pivot(&context.document, context.session.settings.pivot);
            mirror(&mut context.document, reflection(&DMat3::IDENTITY, given.whole("Axis")), pivot, true)
        },
    )
    .adjusts(&[Parameter::axis(0)])
    .needs_selection(),
    Command::on_document(
        "look-at",
        "Look at",
        "Turn each selected node's -Z to a point, by default the 3D cursor, and keep it upright.",
        |document, given| look_at(document, given.vector("X")),
    )
    .adjusts(Parameter::POSITION)
    .suggests(|context| context.document.cursor.to_array().into())
    .needs_selection(),
    Command::new(
        "pilot",
        "Pilot",
        "Look through the selected camera or light, and move it by moving the view.",
        |context, _| pilot::toggle(context),
    )
    .needs(
        |context| if context.viewports.active().pilot.is_some() { Ok(()) } else { pilot::pilotable(context).map(drop) },
    )
    .checked(|context| context.viewports.active().pilot.is_some()),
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
