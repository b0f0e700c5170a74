//! Commands that change, assign and revert materials, textures and variants.

use maquette_scene::{Material, TextureSlot, TextureUse};

use super::{Arguments, Command, Parameter};
use crate::Request;
use crate::properties::{PropertyOwner, TEXTURE_SLOTS, names};

const VALUE: Parameter = Parameter::text("Value");
const NAME: Parameter = Parameter::text("Name");
const MATERIAL: Parameter = Parameter::text("Material");
const FIELD: Parameter = Parameter::choice("Field", names!(Material::PROPERTIES), 0);
const SLOT: Parameter = Parameter::choice("Slot", names!(TEXTURE_SLOTS), 0);
const SETTING: Parameter = Parameter::choice("Setting", names!(TextureUse::PROPERTIES), 0);

fn slot(given: &Arguments) -> TextureSlot {
    TEXTURE_SLOTS[given.whole(0)].slot().expect("each entry of the table has a slot")
}

pub(super) const MATERIALS: &[Command] = &[
    Command::new(
        "set-material",
        "Set a material's value",
        "Change every material of the selected meshes.",
        |editor, given| editor.set_selected_materials(&Material::PROPERTIES[given.whole(0)], given.text(1)),
    )
    .for_scripts(&[FIELD, VALUE])
    .needs_selection(),
    Command::new(
        "edit-material",
        "Set a named material's value",
        "Change the material of this name, wherever it is used.",
        |editor, given| {
            let material = editor.material_named(given.text(0))?;
            let property = &Material::PROPERTIES[given.whole(1)];
            editor.set_property_text("Change material", property, &[material], given.text(2))
        },
    )
    .for_scripts(&[MATERIAL, FIELD, VALUE]),
    Command::new(
        "revert-material",
        "Revert material",
        "Give a named material, or else the active mesh's first, the values and textures that its file has.",
        |editor, given| editor.revert_material(editor.material_named(given.text(0))?, None),
    )
    .takes(&[MATERIAL]),
    Command::new(
        "new-material",
        "New material",
        "Give the selected meshes a material of their own, copied from the active one's.",
        |editor, given| editor.new_material(given.text(0)),
    )
    .takes(&[NAME])
    .needs_selection(),
    Command::new(
        "assign-material",
        "Assign material",
        "Give the selected meshes the material of this name.",
        |editor, given| editor.assign_material(editor.material_named(given.text(0))?, None),
    )
    .for_scripts(&[MATERIAL])
    .needs_selection(),
    Command::new(
        "assign-primitive",
        "Assign material to a part",
        "Give one primitive of the selected meshes, counted from 1, the material of this name.",
        |editor, given| editor.assign_material(editor.material_named(given.text(1))?, Some(given.whole(0) - 1)),
    )
    .for_scripts(&[Parameter::count("Primitive", 1, u32::MAX, "1"), MATERIAL])
    .needs_selection(),
    Command::new(
        "set-texture",
        "Replace texture",
        "Use an image file in a named material, or else in the active mesh's first.",
        |editor, given| {
            let material = editor.material_with_slot(given.text(2), slot(given))?;
            editor.request(Request::ReplaceTexture { material, slot: slot(given), path: given.path(1) })
        },
    )
    .for_scripts(&[SLOT, Parameter::FILE, MATERIAL]),
    Command::new(
        "edit-texture",
        "Set a texture's setting",
        "Change how a named material, or else the active mesh's first, maps and samples a texture.",
        |editor, given| {
            let texture = (editor.textured_material(given.text(3), slot(given))?, slot(given));
            let property = &TextureUse::PROPERTIES[given.whole(1)];
            editor.set_property_text("Change texture", property, &[texture], given.text(2))
        },
    )
    .for_scripts(&[SLOT, SETTING, VALUE, MATERIAL]),
    Command::new(
        "remove-texture",
        "Remove texture",
        "Take a texture out of a named material, or else the active mesh's first.",
        |editor, given| editor.set_texture(editor.textured_material(given.text(1), slot(given))?, slot(given), None),
    )
    .for_scripts(&[SLOT, MATERIAL]),
    Command::new(
        "revert-texture",
        "Revert texture",
        "Give a slot of a named material, or else of the active mesh's first, the texture that its file has.",
        |editor, given| {
            editor.revert_material(editor.material_named(given.text(1))?, Some(&TEXTURE_SLOTS[given.whole(0)]))
        },
    )
    .for_scripts(&[SLOT, MATERIAL]),
    Command::new("variant", "Choose variant", "Show a material variant by name, or `none`.", |editor, given| {
        editor.choose_variant(&Vec::from(editor.scene.siblings_under(None)), given.text(0))
    })
    .for_scripts(&[NAME]),
    Command::new(
        "set-variant",
        "Choose the selection's variant",
        "Show a material variant by name, or `none`, on the selection's models alone.",
        |editor, given| editor.choose_variant(&editor.selection.snapshot(), given.text(0)),
    )
    .for_scripts(&[NAME])
    .needs_selection(),
];
