//! Transform commands, and the settings that steer them.

use glam::DVec3;
use maquette_gizmo::{Amount, Operation, Space, Unit};

use super::{Command, Parameter};
use crate::{Pivot, SnapMode};

/// One of several commands that each choose a value of a setting.
macro_rules! choice {
    ($id:literal, $label:literal, $help:literal, $($field:ident).+ = $value:expr) => {
        Command::new($id, $label, $help, |editor, _| {
            editor.$($field).+ = $value;
            Ok(())
        })
        .checked(|editor| editor.$($field).+ == $value)
    };
}

macro_rules! toggle {
    ($id:literal, $label:literal, $help:literal, $($field:ident).+) => {
        Command::new($id, $label, $help, |editor, _| {
            editor.$($field).+ ^= true;
            Ok(())
        })
        .checked(|editor| editor.$($field).+)
    };
}

pub(super) use {choice, toggle};

#[rustfmt::skip]
pub(super) const TRANSFORM: &[Command] = &[
    Command::new("move", "Move", "Move the selection with the pointer, or by typed values.",
        |editor, _| editor.start_modal(Operation::Move)),
    Command::new("rotate", "Rotate", "Turn the selection with the pointer, or by a typed angle.",
        |editor, _| editor.start_modal(Operation::Rotate)),
    Command::new("scale", "Scale", "Resize the selection with the pointer, or by typed factors.",
        |editor, _| editor.start_modal(Operation::Scale)),
    Command::new("mirror", "Mirror", "Flip the selection along the axis whose key you press.",
        |editor, _| editor.start_mirror()).needs_selection(),
    Command::new("move-by", "Move by", "Move the selection along the world's axes.",
        |editor, given| editor.transform_by(Amount::Move(given.vector(0))))
        .for_scripts(&Parameter::xyz(Unit::Length, "0")).needs_selection(),
    Command::new("rotate-by", "Rotate by", "Turn the selection about a world axis through the pivot.",
        |editor, given| editor.transform_by(Amount::Rotate { axis: DVec3::AXES[given.whole(0)], degrees: given.number(1) }))
        .for_scripts(&[Parameter::axis(1), Parameter::number("Degrees", Unit::Angle, "90")]).needs_selection(),
    Command::new("scale-by", "Scale by", "Resize the selection evenly about the pivot.",
        |editor, given| editor.transform_by(Amount::Scale(DVec3::splat(given.number(0)))))
        .for_scripts(&[Parameter::number("Factor", Unit::Plain, "1")]).needs_selection(),
    Command::new("clear-position", "Clear position", "Put each selected node at its parent's origin.",
        |editor, _| editor.change_locals("Clear position", |local| local.translation = DVec3::ZERO)).needs_selection(),
    Command::new("clear-rotation", "Clear rotation", "Remove each selected node's own rotation.",
        |editor, _| editor.change_locals("Clear rotation", |local| local.rotation = glam::DQuat::IDENTITY)).needs_selection(),
    Command::new("clear-scale", "Clear scale", "Set each selected node's own scale to 1.",
        |editor, _| editor.change_locals("Clear scale", |local| local.scale = DVec3::ONE)).needs_selection(),
    Command::new("clear-shear", "Clear shear", "Make each selected node's axes square again.",
        |editor, _| editor.change_locals("Clear shear", |local| local.shear = DVec3::ZERO)).needs_selection(),
];

#[rustfmt::skip]
pub(super) const TOOL: &[Command] = &[
    choice!("tool-move", "Move tool", "Show the move handles.", settings.tool = Operation::Move),
    choice!("tool-rotate", "Rotate tool", "Show the rotate handles.", settings.tool = Operation::Rotate),
    choice!("tool-scale", "Scale tool", "Show the scale handles.", settings.tool = Operation::Scale),
    toggle!("ring-plane", "Rings follow their plane", "Turn by where the pointer meets a ring's plane, instead of rolling the ring.",
        settings.ring_follows_plane),
    Command::new("handle-size", "Handle size", "Set the length of arms and the radius of rings, in points.",
        |editor, given| { editor.settings.handle_size = given.number(0); Ok(()) })
        .for_scripts(&[Parameter::count("Points", 30, 300, "80")]),
];

#[rustfmt::skip]
pub(super) const SPACE: &[Command] = &[
    choice!("space-auto", "Auto space", "Move along the world's axes; rotate and scale along the node's own.", settings.space = Space::Auto),
    choice!("space-world", "World space", "Use the world's axes.", settings.space = Space::World),
    choice!("space-local", "Local space", "Use each node's own axes.", settings.space = Space::Local),
    choice!("space-view", "View space", "Use the screen's axes.", settings.space = Space::View),
];

#[rustfmt::skip]
pub(super) const PIVOT: &[Command] = &[
    choice!("pivot-median", "Median point", "Rotate and scale about the average of the origins.", settings.pivot = Pivot::Median),
    choice!("pivot-bounds", "Box centre", "Rotate and scale about the centre of the box round the origins.", settings.pivot = Pivot::Bounds),
    choice!("pivot-active", "Active node", "Rotate and scale about the node selected last.", settings.pivot = Pivot::Active),
    choice!("pivot-individual", "Individual origins", "Rotate and scale each node about its own origin.", settings.pivot = Pivot::Individual),
    choice!("pivot-cursor", "3D cursor", "Rotate and scale about the 3D cursor.", settings.pivot = Pivot::Cursor),
];

#[rustfmt::skip]
pub(super) const SNAPPING: &[Command] = &[
    toggle!("snap-toggle", "Snapping", "Turn snapping on or off; holding Ctrl inverts it for a moment.", settings.snap.enabled),
    choice!("snap-step", "Snap by steps", "Change by whole steps.", settings.snap.mode = SnapMode::Step),
    choice!("snap-grid", "Snap to grid", "Land the pivot on the world grid.", settings.snap.mode = SnapMode::Grid),
    choice!("snap-vertex", "Snap to vertices", "Land the vertex you start near on the vertex under the pointer.", settings.snap.mode = SnapMode::Vertex),
    choice!("snap-surface", "Snap to surfaces", "Rest the selection on the surface under the pointer.", settings.snap.mode = SnapMode::Surface),
    toggle!("snap-align", "Align to surface", "When snapping to a surface, turn the selection to its normal.", settings.snap.align_to_normal),
    Command::new("snap-steps", "Snap steps", "Set the steps of moves, rotations and scales.",
        |editor, given| {
            crate::refusal::require(given.vector(0).min_element() > 0.0, "a step must be more than zero")?;
            let snap = &mut editor.settings.snap;
            [snap.step, snap.angle_step, snap.scale_step] = given.vector(0).to_array();
            Ok(())
        })
        .for_scripts(&[
            Parameter::number("Metres", Unit::Length, "1"),
            Parameter::number("Degrees", Unit::Angle, "5"),
            Parameter::number("Factor", Unit::Plain, "0.1"),
        ]),
];
