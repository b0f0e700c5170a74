//! Commands that set and revert the properties of nodes, lights and cameras, as the inspector's fields do.

use maquette_gizmo::Unit;
use maquette_scene::{Lighting, NodeProperties};

use super::{Command, Parameter};
use crate::operations::dimensions::set_dimensions;
use crate::operations::lighting::set_lighting;
use crate::operations::properties::{set_custom_property, set_selected, set_transform};
use crate::operations::revert::{REVERTIBLE, revert_selection};
use crate::properties::TransformId::{Local, World};
use crate::properties::{PropertyOwner, names};
use crate::{LensValues, LightValues};

const VALUE: Parameter = Parameter::text("Value");
const ANGLES: &[Parameter] = &Parameter::xyz(Unit::Angle, "0");
const FACTORS: &[Parameter] = &Parameter::xyz(Unit::Plain, "1");
const SHEARS: &[Parameter] = &Parameter::xyz(Unit::Plain, "0");

macro_rules! set_transform {
    ($id:literal, $label:literal, $help:literal, $space:ident $part:literal, $parameters:expr) => {
        Command::on_document($id, $label, $help, |document, given| {
            set_transform(document, $part, $space, given.vector("X"))
        })
        .for_scripts($parameters)
        .needs_selection()
    };
}

macro_rules! set_selected {
    ($id:literal, $label:literal, $help:literal, $owner:ident $noun:literal) => {
        Command::on_document($id, $label, $help, |document, given| {
            set_selected(document, $noun, &$owner::PROPERTIES[given.whole("Field")], given.text("Value"))
        })
        .for_scripts(&[Parameter::choice("Field", names!($owner::PROPERTIES), 0), VALUE])
        .needs_selection()
    };
}

pub(super) const PROPERTIES: &[Command] = &[
    set_transform!(
        "set-position", "Set position", "Set each selected node's position in its parent.",
        Local "position", Parameter::POSITION
    ),
    set_transform!(
        "set-rotation", "Set rotation", "Set each selected node's Euler angles, in degrees.",
        Local "rotation", ANGLES
    ),
    set_transform!("set-scale", "Set scale", "Set each selected node's own scale.", Local "scale", FACTORS),
    set_transform!("set-shear", "Set shear", "Set each selected node's own shear.", Local "shear", SHEARS),
    set_transform!(
        "set-world-position", "Set world position", "Set each selected node's position in the world.",
        World "position", Parameter::POSITION
    ),
    set_transform!(
        "set-world-rotation", "Set world rotation", "Set each selected node's Euler angles in the world.",
        World "rotation", ANGLES
    ),
    set_transform!(
        "set-world-scale", "Set world scale", "Set each selected node's scale in the world.",
        World "scale", FACTORS
    ),
    set_transform!(
        "set-world-shear", "Set world shear", "Set each selected node's shear in the world.",
        World "shear", SHEARS
    ),
    Command::on_document(
        "set-dimensions",
        "Set dimensions",
        "Scale each selected node to a size along its own axes.",
        |document, given| set_dimensions(document, given.vector("X")),
    )
    .for_scripts(&Parameter::xyz(Unit::Length, "1"))
    .needs_selection(),
    Command::on_document(
        "revert",
        "Revert to source",
        "Give the selection the values that its file has.",
        |document, given| revert_selection(document, given.chosen("Part", REVERTIBLE)),
    )
    .takes(&[Parameter::choice("Part", REVERTIBLE, 0)])
    .needs_selection(),
    set_selected!(
        "set-node", "Set a node's value", "Change the selected nodes; `visible` is exported, and `hidden` is not.",
        NodeProperties "node"
    ),
    set_selected!(
        "set-light", "Set a light's value", "Change the selected lights; colours are RRGGBB or three linear numbers.",
        LightValues "light"
    ),
    Command::new(
        "set-lighting",
        "Set the lighting",
        "Change the scene's lighting; an environment is studio, overcast, sky, night or a file.",
        |context, given| set_lighting(context, &Lighting::PROPERTIES[given.whole("Field")], given.text("Value")),
    )
    .for_scripts(&[Parameter::choice("Field", names!(Lighting::PROPERTIES), 0), VALUE]),
    set_selected!("set-camera", "Set a camera's value", "Change the selected cameras.", LensValues "camera"),
    Command::on_document(
        "set-property",
        "Set a custom property",
        "Set one of the selection's `extras` to JSON or text; no value removes it.",
        |document, given| set_custom_property(document, given.text("Name"), given.text("Value")),
    )
    .for_scripts(&[Parameter::text("Name"), VALUE])
    .needs_selection(),
];
