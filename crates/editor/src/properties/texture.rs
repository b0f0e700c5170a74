//! A material's texture slots, and the settings of the texture in each.

use std::collections::BTreeMap;

use glam::DVec3;
use maquette_scene::Filter::{Linear, Nearest};
use maquette_scene::Wrap::{Clamp, Mirror, Repeat};
use maquette_scene::{Edit, Material, MaterialId, Scene, TextureSlot, TextureUse};

use super::material::{iridescent, lit, metal_rough, spec_gloss, translucent, transmits};
use super::value::field;
use super::value_type::{choice, number};
use super::{PropertyDef, PropertyOwner, PropertyType, PropertyUnit, ensure};
use crate::Refusal;

macro_rules! slot {
    ($slot:ident, $name:literal, $label:literal) => {
        PropertyDef::<Material>::new(
            $name,
            $label,
            PropertyType::Texture(TextureSlot::$slot),
            field!(|m| m.textures.get(&TextureSlot::$slot).cloned(), |texture| put(m, TextureSlot::$slot, texture)),
        )
    };
    (extension $slot:ident, $name:literal, $label:literal) => {
        slot!($slot, $name, $label).advanced().applies(metal_rough)
    };
}

/// The texture slots of a material, with those of glTF's core first.
///
/// A texture multiplies a factor, so putting one in a slot raises that factor from zero to one.
pub const TEXTURE_SLOTS: &[PropertyDef<Material>] = &[
    slot!(BaseColor, "color", "Base colour"),
    slot!(MetallicRoughness, "metallic-roughness", "Metal and roughness").applies(metal_rough),
    slot!(Normal, "normal", "Normal").applies(lit),
    slot!(Occlusion, "occlusion", "Occlusion").applies(lit),
    slot!(Emissive, "emissive", "Emission").applies(lit).enables(|m| raise_color(&mut m.emissive)),
    slot!(extension Specular, "specular", "Specular").enables(|m| raise(&mut m.specular)),
    slot!(extension SpecularColor, "specular-color", "Specular tint").enables(|m| raise_color(&mut m.specular_color)),
    slot!(extension Clearcoat, "clearcoat", "Clearcoat").enables(|m| raise(&mut m.clearcoat)),
    slot!(extension ClearcoatRoughness, "clearcoat-roughness", "Clearcoat roughness")
        .enables(|m| raise(&mut m.clearcoat_roughness))
        .has_effect(|m| ensure(m.clearcoat > 0.0, "clearcoat")),
    slot!(extension ClearcoatNormal, "clearcoat-normal", "Clearcoat normal")
        .has_effect(|m| ensure(m.clearcoat > 0.0, "clearcoat")),
    slot!(extension SheenColor, "sheen", "Sheen").enables(|m| raise_color(&mut m.sheen_color)),
    slot!(extension SheenRoughness, "sheen-roughness", "Sheen roughness")
        .enables(|m| raise(&mut m.sheen_roughness))
        .has_effect(|m| ensure(m.sheen_color != DVec3::ZERO, "sheen")),
    slot!(extension Transmission, "transmission", "Transmission").enables(|m| raise(&mut m.transmission)),
    slot!(extension Thickness, "thickness", "Thickness").enables(|m| raise(&mut m.thickness)).has_effect(transmits),
    slot!(extension DiffuseTransmission, "diffuse-transmission", "Translucency")
        .enables(|m| raise(&mut m.diffuse_transmission)),
    slot!(extension DiffuseTransmissionColor, "diffuse-transmission-color", "Translucent tint")
        .enables(|m| raise_color(&mut m.diffuse_transmission_color))
        .has_effect(translucent),
    slot!(extension Anisotropy, "anisotropy", "Anisotropy").enables(|m| raise(&mut m.anisotropy)),
    slot!(extension Iridescence, "iridescence", "Iridescence").enables(|m| raise(&mut m.iridescence)),
    slot!(extension IridescenceThickness, "iridescence-thickness", "Film thickness").has_effect(iridescent),
    slot!(extension SpecularGlossiness, "specular-glossiness", "Specular and gloss").applies(spec_gloss),
];

/// The entry of [`TEXTURE_SLOTS`] for a slot.
pub(crate) fn texture_slot(slot: TextureSlot) -> &'static PropertyDef<Material> {
    TEXTURE_SLOTS.iter().find(|entry| entry.slot() == Some(slot)).expect("the table has every slot")
}

impl PropertyDef<Material> {
    /// The slot that an entry of [`TEXTURE_SLOTS`] stands for.
    pub fn slot(&self) -> Option<TextureSlot> {
        if let PropertyType::Texture(slot) = self.value_type { Some(slot) } else { None }
    }
}

fn put(material: &mut Material, slot: TextureSlot, texture: Option<TextureUse>) {
    match texture {
        Some(texture) => material.textures.insert(slot, texture),
        None => material.textures.remove(&slot),
    };
}

fn raise(factor: &mut f64) {
    if *factor == 0.0 {
        *factor = 1.0;
    }
}

fn raise_color(color: &mut DVec3) {
    if *color == DVec3::ZERO {
        *color = DVec3::ONE;
    }
}

type TextureProperty = PropertyDef<TextureUse>;

const UV_SETS: PropertyType = PropertyType::Choice(&[choice(&["0"], "First"), choice(&["1"], "Second")]);
const WRAPS: PropertyType =
    PropertyType::Choice(&[choice(&["repeat"], "Repeat"), choice(&["mirror"], "Mirror"), choice(&["clamp"], "Clamp")]);
const FILTERS: PropertyType = PropertyType::Choice(&[choice(&["nearest"], "Nearest"), choice(&["linear"], "Linear")]);
const MIPMAPS: PropertyType =
    PropertyType::Choice(&[choice(&["off"], "Off"), choice(&["nearest"], "Nearest"), choice(&["linear"], "Linear")]);
const UV: PropertyType = number(PropertyUnit::Factor, -1e6, 1e6);
const TURN: PropertyType = number(PropertyUnit::Angle, -360.0, 360.0);

const SETTINGS: &[TextureProperty] = &[
    TextureProperty::new("uv-set", "UV set", UV_SETS, field!(|t| t.uv_set, [0, 1])),
    TextureProperty::new("wrap-u", "Wrap U", WRAPS, field!(|t| t.sampler.wrap[0], [Repeat, Mirror, Clamp])),
    TextureProperty::new("wrap-v", "Wrap V", WRAPS, field!(|t| t.sampler.wrap[1], [Repeat, Mirror, Clamp])),
    TextureProperty::new("magnify", "Magnify", FILTERS, field!(|t| t.sampler.magnify, [Nearest, Linear])),
    TextureProperty::new("minify", "Minify", FILTERS, field!(|t| t.sampler.minify, [Nearest, Linear])),
    TextureProperty::new(
        "mipmap",
        "Mipmaps",
        MIPMAPS,
        field!(|t| t.sampler.mipmap, [None, Some(Nearest), Some(Linear)]),
    ),
    TextureProperty::new("offset-u", "Offset U", UV, field!(|t| t.transform.offset.x)),
    TextureProperty::new("offset-v", "Offset V", UV, field!(|t| t.transform.offset.y)),
    TextureProperty::new("rotation", "Rotation", TURN, field!(|t| t.transform.rotation)),
    TextureProperty::new("scale-u", "Scale U", UV, field!(|t| t.transform.scale.x)),
    TextureProperty::new("scale-v", "Scale V", UV, field!(|t| t.transform.scale.y)),
];

impl PropertyOwner for TextureUse {
    type Id = (MaterialId, TextureSlot);

    const PROPERTIES: &'static [TextureProperty] = SETTINGS;

    fn current(scene: &Scene, (material, slot): Self::Id) -> Option<Self> {
        scene.material(material)?.textures.get(&slot).cloned()
    }

    fn source(scene: &Scene, (material, slot): Self::Id) -> Option<Self> {
        scene.source_material(material)?.textures.get(&slot).cloned()
    }

    fn edits(scene: &Scene, changed: Vec<(Self::Id, Self)>) -> Result<Vec<Edit>, Refusal> {
        let mut materials = BTreeMap::new();
        for ((id, slot), texture) in changed {
            if let Some(material) = Material::current(scene, id) {
                materials.entry(id).or_insert(material).textures.insert(slot, texture);
            }
        }
        Material::edits(scene, materials.into_iter().collect())
    }

    fn label(scene: &Scene, (material, _): Self::Id) -> String {
        scene.material_label(material)
    }
}
