//! The inspector's fields, for scripts.

use maquette_gizmo::Unit;

use super::{Command, Parameter};
use crate::operations::{LENS_FIELDS, LIGHT_FIELDS, MATERIAL_FIELDS, REVERTIBLE, TEXTURE_NAMES, TEXTURE_SLOTS};
use crate::{Request, from_euler_degrees};

const VALUE: Parameter = Parameter::text("Value");
const MATERIAL: Parameter = Parameter::text("Material");
const SLOT: Parameter = Parameter::choice("Slot", TEXTURE_NAMES, 0);

pub(super) const PROPERTIES: &[Command] = &[
    Command::new(
        "set-position",
        "Set position",
        "Set each selected node's position in its parent.",
        |editor, given| editor.change_locals("Set position", |local| local.translation = given.vector(0)),
    )
    .for_scripts(Parameter::POSITION)
    .needs_selection(),
    Command::new(
        "set-rotation",
        "Set rotation",
        "Set each selected node's Euler angles, in degrees.",
        |editor, given| {
            editor.change_locals("Set rotation", |local| local.rotation = from_euler_degrees(given.vector(0)))
        },
    )
    .for_scripts(&Parameter::xyz(Unit::Angle, "0"))
    .needs_selection(),
    Command::new("set-scale", "Set scale", "Set each selected node's own scale.", |editor, given| {
        editor.change_locals("Set scale", |local| local.scale = given.vector(0))
    })
    .for_scripts(&Parameter::xyz(Unit::Plain, "1"))
    .needs_selection(),
    Command::new(
        "set-world-position",
        "Set world position",
        "Set each selected node's position in the world.",
        |editor, given| editor.change_worlds("Set position", |world| world.translation = given.vector(0)),
    )
    .for_scripts(Parameter::POSITION)
    .needs_selection(),
    Command::new(
        "set-world-rotation",
        "Set world rotation",
        "Set each selected node's Euler angles in the world.",
        |editor, given| {
            editor.change_worlds("Set rotation", |world| world.rotation = from_euler_degrees(given.vector(0)))
        },
    )
    .for_scripts(&Parameter::xyz(Unit::Angle, "0"))
    .needs_selection(),
    Command::new(
        "set-world-scale",
        "Set world scale",
        "Set each selected node's scale in the world.",
        |editor, given| editor.change_worlds("Set scale", |world| world.scale = given.vector(0)),
    )
    .for_scripts(&Parameter::xyz(Unit::Plain, "1"))
    .needs_selection(),
    Command::new(
        "set-dimensions",
        "Set dimensions",
        "Scale each selected node to a size along its own axes.",
        |editor, given| editor.set_dimensions(given.vector(0)),
    )
    .for_scripts(&Parameter::xyz(Unit::Length, "1"))
    .needs_selection(),
    Command::new("revert", "Revert to source", "Give the selection the values that its file has.", |editor, given| {
        editor.revert_to_source(given.chosen(0, REVERTIBLE))
    })
    .takes(&[Parameter::choice("Part", REVERTIBLE, 0)])
    .needs_selection(),
    Command::new(
        "set-light",
        "Set a light's value",
        "Change the selected lights; colours are RRGGBB or three linear numbers.",
        |editor, given| editor.set_light(given.chosen(0, LIGHT_FIELDS), given.text(1)),
    )
    .for_scripts(&[Parameter::choice("Field", LIGHT_FIELDS, 0), VALUE])
    .needs_selection(),
    Command::new("set-camera", "Set a camera's value", "Change the selected cameras.", |editor, given| {
        editor.set_lens(given.chosen(0, LENS_FIELDS), given.text(1))
    })
    .for_scripts(&[Parameter::choice("Field", LENS_FIELDS, 0), VALUE])
    .needs_selection(),
    Command::new(
        "set-material",
        "Set a material's value",
        "Change every material of the selected meshes.",
        |editor, given| editor.set_material_field(given.chosen(0, MATERIAL_FIELDS), given.text(1)),
    )
    .for_scripts(&[Parameter::choice("Field", MATERIAL_FIELDS, 0), VALUE])
    .needs_selection(),
    Command::new(
        "edit-material",
        "Set a named material's value",
        "Change the material of this name, wherever it is used.",
        |editor, given| editor.set_named_material_field(given.text(0), given.chosen(1, MATERIAL_FIELDS), given.text(2)),
    )
    .for_scripts(&[MATERIAL, Parameter::choice("Field", MATERIAL_FIELDS, 0), VALUE]),
    Command::new(
        "new-material",
        "New material",
        "Give the selected meshes a material of their own, copied from the active one's.",
        |editor, given| editor.new_material(given.text(0)),
    )
    .takes(&[Parameter::text("Name")])
    .needs_selection(),
    Command::new(
        "assign-material",
        "Assign material",
        "Give the selected meshes the material of this name.",
        |editor, given| editor.assign_material_named(given.text(0), None),
    )
    .for_scripts(&[MATERIAL])
    .needs_selection(),
    Command::new(
        "assign-primitive",
        "Assign material to a part",
        "Give one primitive of the selected meshes, counted from 1, the material of this name.",
        |editor, given| editor.assign_material_named(given.text(1), Some(given.whole(0) as u32 - 1)),
    )
    .for_scripts(&[Parameter::count("Primitive", 1, u32::MAX, "1"), MATERIAL])
    .needs_selection(),
    Command::new(
        "set-texture",
        "Replace texture",
        "Use an image file in a named material, or else in the active mesh's first.",
        |editor, given| {
            let (material, slot) = (editor.material_named(given.text(2))?, given.chosen(0, TEXTURE_SLOTS));
            editor.request(Request::ReplaceTexture { material, slot, path: given.path(1) })
        },
    )
    .for_scripts(&[SLOT, Parameter::FILE, MATERIAL]),
    Command::new(
        "remove-texture",
        "Remove texture",
        "Take a texture out of a named material, or else the active mesh's first.",
        |editor, given| editor.set_texture(editor.material_named(given.text(1))?, given.chosen(0, TEXTURE_SLOTS), None),
    )
    .for_scripts(&[SLOT, MATERIAL]),
    Command::new("variant", "Choose variant", "Show a material variant by name, or `none`.", |editor, given| {
        editor.choose_variant(given.text(0))
    })
    .for_scripts(&[Parameter::text("Name")]),
    Command::new(
        "set-property",
        "Set a custom property",
        "Set one of the selection's `extras` to JSON or text; no value removes it.",
        |editor, given| editor.set_property(given.text(0), given.text(1)),
    )
    .for_scripts(&[Parameter::text("Name"), VALUE])
    .needs_selection(),
];
