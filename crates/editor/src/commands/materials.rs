//! Commands that change, assign and revert materials, textures and variants.

use maquette_scene::{Material, SurfaceMap, TextureSlot, TextureUse, UvTransform};

use super::{Arguments, Command, Parameter};
use crate::operations::materials::{
    assign_material, material_named, material_with_slot, new_material, set_selected_materials, set_texture,
    textured_material,
};
use crate::operations::properties::set_property_text;
use crate::operations::revert::revert_material;
use crate::operations::surfaces::{select_users, tile_selection};
use crate::operations::variants::{
    assign_selection_in_variant, choose_variant, delete_variant, new_variant, rename_variant,
};
use crate::properties::{PropertyOwner, TEXTURE_SLOTS, names};
use crate::{Panel, Request};
use glam::Vec2;
use maquette_gizmo::Unit;

const VALUE: Parameter = Parameter::text("Value");
const NAME: Parameter = Parameter::text("Name");
const MATERIAL: Parameter = Parameter::text("Material");
const FIELD: Parameter = Parameter::choice("Field", names!(Material::PROPERTIES), 0);
const SLOT: Parameter = Parameter::choice("Slot", names!(TEXTURE_SLOTS), 0);
const SETTING: Parameter = Parameter::choice("Setting", names!(TextureUse::PROPERTIES), 0);

/// Every slot, and then a word for all of them.
const SLOT_OR_ALL: Parameter = Parameter::choice(
    "Slot",
    &const {
        let mut names = ["all"; TEXTURE_SLOTS.len() + 1];
        names.split_at_mut(TEXTURE_SLOTS.len()).0.copy_from_slice(names!(TEXTURE_SLOTS));
        names
    },
    0,
);
const MAP: Parameter =
    Parameter::choice("Map", &["roughness", "metallic", "occlusion", "gloss", "opacity", "normal-directx"], 0);
const MAPS: [SurfaceMap; 6] = [
    SurfaceMap::Roughness,
    SurfaceMap::Metallic,
    SurfaceMap::Occlusion,
    SurfaceMap::Gloss,
    SurfaceMap::Opacity,
    SurfaceMap::NormalDirectX,
];

/// The UV transform that `set-tiling` asks for. A single scale is for both directions, and an offset or a rotation that
/// is not given stays as it is.
fn tiled(given: &Arguments, old: UvTransform) -> UvTransform {
    let number = |name: &str| given.number_if_given(name).map(|number| number as f32);
    let scale = given.number("Scale U") as f32;
    UvTransform {
        scale: Vec2::new(scale, number("Scale V").unwrap_or(scale)),
        offset: Vec2::new(number("Offset U").unwrap_or(old.offset.x), number("Offset V").unwrap_or(old.offset.y)),
        rotation: number("Rotation").map_or(old.rotation, f32::to_radians),
    }
}

fn slot(given: &Arguments) -> TextureSlot {
    TEXTURE_SLOTS[given.whole("Slot")].slot().expect("each entry of the table has a slot")
}

pub(super) const MATERIALS: &[Command] = &[
    Command::on_document(
        "set-material",
        "Set a material's value",
        "Change every material of the selected meshes.",
        |document, given| {
            set_selected_materials(document, &Material::PROPERTIES[given.whole("Field")], given.text("Value"))
        },
    )
    .for_scripts(&[FIELD, VALUE])
    .needs_selection(),
    Command::on_document(
        "edit-material",
        "Set a named material's value",
        "Change the material of this name, wherever it is used.",
        |document, given| {
            let material = material_named(document, given.text("Material"))?;
            let property = &Material::PROPERTIES[given.whole("Field")];
            set_property_text(document, "Change material", property, &[material], given.text("Value"))
        },
    )
    .for_scripts(&[MATERIAL, FIELD, VALUE]),
    Command::on_document(
        "revert-material",
        "Revert material",
        "Give a named material, or else the active mesh's first, the values and textures that its file has.",
        |document, given| revert_material(document, material_named(document, given.text("Material"))?, None),
    )
    .takes(&[MATERIAL]),
    Command::on_document(
        "new-material",
        "New material",
        "Give the selected meshes a material of their own, copied from the active one's.",
        |document, given| new_material(document, given.text("Name")),
    )
    .takes(&[NAME])
    .needs_selection(),
    Command::on_document(
        "assign-material",
        "Assign material",
        "Give the selected meshes the material of this name.",
        |document, given| assign_material(document, material_named(document, given.text("Material"))?, None),
    )
    .for_scripts(&[MATERIAL])
    .needs_selection(),
    Command::on_document(
        "assign-primitive",
        "Assign material to a part",
        "Give one primitive of the selected meshes, counted from 1, the material of this name.",
        |document, given| {
            assign_material(
                document,
                material_named(document, given.text("Material"))?,
                Some(given.whole("Primitive") - 1),
            )
        },
    )
    .for_scripts(&[Parameter::count("Primitive", 1, u32::MAX, "1"), MATERIAL])
    .needs_selection(),
    Command::new(
        "set-texture",
        "Replace texture",
        "Use an image file in a named material, or else in the active mesh's first.",
        |context, given| {
            let material = material_with_slot(&context.document, given.text("Material"), slot(given))?;
            context.request(Request::ReplaceTexture { material, slot: slot(given), path: given.path("File") })
        },
    )
    .for_scripts(&[SLOT, Parameter::FILE, MATERIAL]),
    Command::on_document(
        "edit-texture",
        "Set a texture's setting",
        "Change how a named material, or else the active mesh's first, maps and samples a texture.",
        |document, given| {
            let texture = (textured_material(document, given.text("Material"), slot(given))?, slot(given));
            let property = &TextureUse::PROPERTIES[given.whole("Setting")];
            set_property_text(document, "Change texture", property, &[texture], given.text("Value"))
        },
    )
    .for_scripts(&[SLOT, SETTING, VALUE, MATERIAL]),
    Command::on_document(
        "remove-texture",
        "Remove texture",
        "Take a texture out of a named material, or else the active mesh's first.",
        |document, given| {
            set_texture(document, textured_material(document, given.text("Material"), slot(given))?, slot(given), None)
        },
    )
    .for_scripts(&[SLOT, MATERIAL]),
    Command::on_document(
        "revert-texture",
        "Revert texture",
        "Give a slot of a named material, or else of the active mesh's first, the texture that its file has.",
        |document, given| {
            revert_material(
                document,
                material_named(document, given.text("Material"))?,
                Some(&TEXTURE_SLOTS[given.whole("Slot")]),
            )
        },
    )
    .for_scripts(&[SLOT, MATERIAL]),
    Command::on_document(
        "variant",
        "Choose variant",
        "Show a material variant by name, or `none`.",
        |document, given| {
            choose_variant(document, &Vec::from(document.scene.siblings_under(None)), given.text("Name"), true)
        },
    )
    .for_scripts(&[NAME]),
    Command::on_document(
        "set-variant",
        "Choose the selection's variant",
        "Show a material variant by name, or `none`, on the selection's models alone.",
        |document, given| choose_variant(document, &document.selection.snapshot(), given.text("Name"), false),
    )
    .for_scripts(&[NAME])
    .needs_selection(),
    Command::on_document("new-variant", "New variant", "Make a material variant, and show it.", |document, given| {
        new_variant(document, given.text("Name"))
    })
    .takes(&[NAME]),
    Command::on_document(
        "rename-variant",
        "Rename variant",
        "Rename a material variant in every model that has it.",
        |document, given| rename_variant(document, given.text("Variant"), given.text("Name")),
    )
    .for_scripts(&[Parameter::text("Variant"), NAME]),
    Command::on_document(
        "delete-variant",
        "Delete variant",
        "Delete a material variant from every model that has it.",
        |document, given| delete_variant(document, given.text("Variant")),
    )
    .for_scripts(&[Parameter::text("Variant")]),
    Command::on_document(
        "assign-in-variant",
        "Assign material in variant",
        "Give the selected meshes the material of this name in the chosen variant alone.",
        |document, given| assign_selection_in_variant(document, material_named(document, given.text("Material"))?),
    )
    .for_scripts(&[MATERIAL])
    .needs_selection(),
    Command::on_document(
        "set-tiling",
        "Set tiling",
        "Set how often a texture of the selected meshes' materials repeats, with its offset and rotation.",
        |document, given| {
            let slot = TEXTURE_SLOTS.get(given.whole("Slot")).and_then(|slot| slot.slot());
            tile_selection(document, slot, |old| tiled(given, old))
        },
    )
    .for_scripts(&[
        SLOT_OR_ALL,
        Parameter::number("Scale U", Unit::Plain, "1"),
        Parameter::number("Scale V", Unit::Plain, "1"),
        Parameter::number("Offset U", Unit::Plain, "0"),
        Parameter::number("Offset V", Unit::Plain, "0"),
        Parameter::number("Rotation", Unit::Angle, "0"),
    ])
    .needs_selection(),
    Command::new(
        "set-map",
        "Pack a map",
        "Pack an image into the channel that glTF has for it, in a named material or else the active mesh's first.",
        |context, given| {
            let map = given.chosen("Map", &MAPS);
            let material = material_with_slot(&context.document, given.text("Material"), map.slot())?;
            context.request(Request::SetMap { material, map, path: given.path("File") })
        },
    )
    .for_scripts(&[MAP, Parameter::FILE, MATERIAL]),
    Command::new(
        "material-from-maps",
        "Material from maps…",
        "Make a material from a folder of images named like _albedo, _normal and _rough, for any selected meshes.",
        |context, given| context.request(Request::MaterialFromMaps(given.path("Folder"))),
    )
    .takes(&[Parameter::FOLDER]),
    Command::new(
        "save-image",
        "Save image",
        "Write the image of a texture of a named material, or else of the active mesh's first.",
        |context, given| {
            let material = textured_material(&context.document, given.text("Material"), slot(given))?;
            context.request(Request::SaveImage { material, slot: slot(given), path: given.path("File") })
        },
    )
    .for_scripts(&[SLOT, Parameter::FILE, MATERIAL]),
    Command::on_document(
        "select-users",
        "Select a material's users",
        "Select the meshes that use a named material, or else the active mesh's first.",
        |document, given| select_users(document, &[material_named(document, given.text("Material"))?]),
    )
    .takes(&[MATERIAL]),
    Command::new("materials", "Materials panel", "List every material and variant.", |context, _| {
        context.request(Request::Panel(Panel::Materials))
    }),
];
