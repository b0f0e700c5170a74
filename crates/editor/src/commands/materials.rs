//! Commands that change, assign and revert materials, textures and variants.

use maquette_scene::{Material, TextureSlot, TextureUse};

use super::{Arguments, Command, Parameter};
use crate::Request;
use crate::operations::materials::{
    assign_material, choose_variant, material_named, material_with_slot, new_material, set_selected_materials,
    set_texture, textured_material,
};
use crate::operations::properties::set_property_text;
use crate::operations::revert::revert_material;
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
    Command::on_document(
        "set-material",
        "Set a material's value",
        "Change every material of the selected meshes.",
        |document, given| set_selected_materials(document, &Material::PROPERTIES[given.whole(0)], given.text(1)),
    )
    .for_scripts(&[FIELD, VALUE])
    .needs_selection(),
    Command::on_document(
        "edit-material",
        "Set a named material's value",
        "Change the material of this name, wherever it is used.",
        |document, given| {
            let material = material_named(document, given.text(0))?;
            let property = &Material::PROPERTIES[given.whole(1)];
            set_property_text(document, "Change material", property, &[material], given.text(2))
        },
    )
    .for_scripts(&[MATERIAL, FIELD, VALUE]),
    Command::on_document(
        "revert-material",
        "Revert material",
        "Give a named material, or else the active mesh's first, the values and textures that its file has.",
        |document, given| revert_material(document, material_named(document, given.text(0))?, None),
    )
    .takes(&[MATERIAL]),
    Command::on_document(
        "new-material",
        "New material",
        "Give the selected meshes a material of their own, copied from the active one's.",
        |document, given| new_material(document, given.text(0)),
    )
    .takes(&[NAME])
    .needs_selection(),
    Command::on_document(
        "assign-material",
        "Assign material",
        "Give the selected meshes the material of this name.",
        |document, given| assign_material(document, material_named(document, given.text(0))?, None),
    )
    .for_scripts(&[MATERIAL])
    .needs_selection(),
    Command::on_document(
        "assign-primitive",
        "Assign material to a part",
        "Give one primitive of the selected meshes, counted from 1, the material of this name.",
        |document, given| assign_material(document, material_named(document, given.text(1))?, Some(given.whole(0) - 1)),
    )
    .for_scripts(&[Parameter::count("Primitive", 1, u32::MAX, "1"), MATERIAL])
    .needs_selection(),
    Command::new(
        "set-texture",
        "Replace texture",
        "Use an image file in a named material, or else in the active mesh's first.",
        |context, given| {
            let material = material_with_slot(&context.document, given.text(2), slot(given))?;
            context.request(Request::ReplaceTexture { material, slot: slot(given), path: given.path(1) })
        },
    )
    .for_scripts(&[SLOT, Parameter::FILE, MATERIAL]),
    Command::on_document(
        "edit-texture",
        "Set a texture's setting",
        "Change how a named material, or else the active mesh's first, maps and samples a texture.",
        |document, given| {
            let texture = (textured_material(document, given.text(3), slot(given))?, slot(given));
            let property = &TextureUse::PROPERTIES[given.whole(1)];
            set_property_text(document, "Change texture", property, &[texture], given.text(2))
        },
    )
    .for_scripts(&[SLOT, SETTING, VALUE, MATERIAL]),
    Command::on_document(
        "remove-texture",
        "Remove texture",
        "Take a texture out of a named material, or else the active mesh's first.",
        |document, given| {
            set_texture(document, textured_material(document, given.text(1), slot(given))?, slot(given), None)
        },
    )
    .for_scripts(&[SLOT, MATERIAL]),
    Command::on_document(
        "revert-texture",
        "Revert texture",
        "Give a slot of a named material, or else of the active mesh's first, the texture that its file has.",
        |document, given| {
            revert_material(document, material_named(document, given.text(1))?, Some(&TEXTURE_SLOTS[given.whole(0)]))
        },
    )
    .for_scripts(&[SLOT, MATERIAL]),
    Command::on_document(
        "variant",
        "Choose variant",
        "Show a material variant by name, or `none`.",
        |document, given| choose_variant(document, &Vec::from(document.scene.siblings_under(None)), given.text(0)),
    )
    .for_scripts(&[NAME]),
    Command::on_document(
        "set-variant",
        "Choose the selection's variant",
        "Show a material variant by name, or `none`, on the selection's models alone.",
        |document, given| choose_variant(document, &document.selection.snapshot(), given.text(0)),
    )
    .for_scripts(&[NAME])
    .needs_selection(),
];
