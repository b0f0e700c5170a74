//! The factors, colours and flags of a material. Its textures are in `texture.rs`.

use glam::{DVec3, DVec4};
use maquette_geom::round_significant;
use maquette_scene::AlphaMode::{Blend, Mask, Opaque};
use maquette_scene::{Edit, Material, MaterialId, Scene, TextureSlot};

use super::PropertyType::{Color, Text, Toggle};
use super::value::{Accessor, field};
use super::value_type::{DISTANCE, FRACTION, choice, number};
use super::{NumberType, PropertyDef, PropertyOwner, PropertyType, PropertyUnit, ensure};
use crate::Refusal;

type MaterialProperty = PropertyDef<Material>;

const ALPHA_MODES: PropertyType =
    PropertyType::Choice(&[choice(&["opaque"], "Opaque"), choice(&["mask"], "Mask"), choice(&["blend"], "Blend")]);
const STRENGTH: PropertyType = number(PropertyUnit::Other("×"), 0.0, 1e9);
const NORMAL_SCALE: PropertyType = number(PropertyUnit::Factor, -100.0, 100.0);
const IOR: PropertyType = number(PropertyUnit::Factor, 1.0, 10.0);
const DISPERSION: PropertyType = number(PropertyUnit::Factor, 0.0, 20.0);
const THICKNESS: PropertyType = number(PropertyUnit::MeshUnits, 0.0, 1e9);
const DEPTH: PropertyType = PropertyType::Number(NumberType { max: f64::INFINITY, ..DISTANCE });
const TURN: PropertyType = number(PropertyUnit::Angle, -360.0, 360.0);
const NANOMETRES: PropertyType = number(PropertyUnit::Other(" nm"), 0.0, 1e9);

const MATERIAL: &[MaterialProperty] = &[
    MaterialProperty::new("name", "Name", Text, field!(|m| m.name)).listed_if(|_| false),
    MaterialProperty::new(
        "color",
        "Base colour",
        Color,
        field!(|m| m.base_color.truncate(), |rgb| set_rgb(&mut m.base_color, rgb)),
    ),
    MaterialProperty::new("reflection", "Specular", Color, REFLECTION).applies(spec_gloss),
    MaterialProperty::new("glossiness", "Glossiness", FRACTION, GLOSSINESS).applies(spec_gloss),
    MaterialProperty::new("metallic", "Metallic", FRACTION, field!(|m| m.metallic)).applies(metal_rough),
    MaterialProperty::new(
        "roughness",
        "Roughness",
        FRACTION,
        field!(|m| roughness(m), |value| set_roughness(m, value)),
    )
    .applies(lit)
    .listed_if(|m| m.specular_glossiness.is_none()),
    MaterialProperty::new("emissive", "Emission", Color, field!(|m| m.emissive)).applies(lit),
    MaterialProperty::new("emissive-strength", "Emission strength", STRENGTH, field!(|m| m.emissive_strength))
        .applies(lit)
        .has_effect(|m| ensure(m.emissive != DVec3::ZERO, "emissive")),
    MaterialProperty::new("alpha-mode", "Alpha", ALPHA_MODES, field!(|m| m.alpha_mode, [Opaque, Mask, Blend])),
    MaterialProperty::new("alpha", "Opacity", FRACTION, field!(|m| m.base_color.w))
        .listed_if(|m| m.alpha_mode != Opaque)
        .enables(blend_if_translucent),
    MaterialProperty::new("alpha-cutoff", "Cutoff", FRACTION, field!(|m| m.alpha_cutoff))
        .listed_if(|m| m.alpha_mode == Mask)
        .enables(|m| m.alpha_mode = Mask),
    MaterialProperty::new("double-sided", "Double-sided", Toggle, field!(|m| m.double_sided)),
    MaterialProperty::new("normal-scale", "Normal scale", NORMAL_SCALE, field!(|m| m.normal_scale))
        .advanced()
        .applies(|m| lit(m).and(textured(m, TextureSlot::Normal))),
    MaterialProperty::new("occlusion", "Occlusion", FRACTION, field!(|m| m.occlusion_strength))
        .advanced()
        .applies(|m| lit(m).and(textured(m, TextureSlot::Occlusion))),
    MaterialProperty::new("unlit", "Unlit", Toggle, field!(|m| m.unlit))
        .advanced()
        .listed_if(|m| m.unlit || m.specular_glossiness.is_none())
        .valid_if(|m| ensure(!m.unlit || m.specular_glossiness.is_none(), "a spec-gloss material cannot be unlit")),
    extension("ior", "IOR", IOR, field!(|m| m.ior)),
    extension("specular", "Specular", FRACTION, field!(|m| m.specular)),
    extension("specular-color", "Specular tint", Color, field!(|m| m.specular_color)),
    extension("clearcoat", "Clearcoat", FRACTION, field!(|m| m.clearcoat)),
    extension("clearcoat-roughness", "Clearcoat roughness", FRACTION, field!(|m| m.clearcoat_roughness))
        .has_effect(|m| ensure(m.clearcoat > 0.0, "clearcoat")),
    extension("clearcoat-normal-scale", "Clearcoat normal scale", NORMAL_SCALE, field!(|m| m.clearcoat_normal_scale))
        .applies(|m| metal_rough(m).and(textured(m, TextureSlot::ClearcoatNormal)))
        .listed_if(|_| false),
    extension("sheen", "Sheen", Color, field!(|m| m.sheen_color)),
    extension("sheen-roughness", "Sheen roughness", FRACTION, field!(|m| m.sheen_roughness))
        .has_effect(|m| ensure(m.sheen_color != DVec3::ZERO, "sheen")),
    extension("transmission", "Transmission", FRACTION, field!(|m| m.transmission)),
    extension("thickness", "Thickness", THICKNESS, field!(|m| m.thickness)).has_effect(transmits),
    extension("attenuation-color", "Attenuation colour", Color, field!(|m| m.attenuation_color)).has_effect(transmits),
    extension("attenuation-distance", "Attenuation distance", DEPTH, field!(|m| m.attenuation_distance))
        .has_effect(transmits),
    extension("dispersion", "Dispersion", DISPERSION, field!(|m| m.dispersion))
        .has_effect(|m| transmits(m).and(ensure(m.thickness > 0.0, "thickness"))),
    extension("diffuse-transmission", "Translucency", FRACTION, field!(|m| m.diffuse_transmission)),
    extension("diffuse-transmission-color", "Translucent tint", Color, field!(|m| m.diffuse_transmission_color))
        .has_effect(translucent),
    extension("anisotropy", "Anisotropy", FRACTION, field!(|m| m.anisotropy)),
    extension("anisotropy-rotation", "Anisotropy rotation", TURN, field!(|m| m.anisotropy_rotation))
        .has_effect(|m| ensure(m.anisotropy > 0.0, "anisotropy")),
    extension("iridescence", "Iridescence", FRACTION, field!(|m| m.iridescence)),
    extension("iridescence-thickness", "Film thickness", NANOMETRES, field!(|m| m.iridescence_thickness[1]))
        .has_effect(iridescent),
    extension("iridescence-min-thickness", "Thinnest film", NANOMETRES, field!(|m| m.iridescence_thickness[0]))
        .has_effect(|m| ensure(m.textures.contains_key(&TextureSlot::IridescenceThickness), "a thickness texture"))
        .listed_if(|_| false),
    extension("iridescence-ior", "Film IOR", IOR, field!(|m| m.iridescence_ior))
        .has_effect(iridescent)
        .listed_if(|_| false),
];

const REFLECTION: Accessor<Material> = field!(|m| m.specular_glossiness.map(DVec4::truncate), |rgb: DVec3| {
    set_rgb(m.specular_glossiness.as_mut()?, rgb)
});
const GLOSSINESS: Accessor<Material> =
    field!(|m| m.specular_glossiness.map(|values| values.w), |value: f64| m.specular_glossiness.as_mut()?.w = value);

/// A value of a `KHR_materials_*` extension. Those must not be used with the unlit or the spec-gloss model.
const fn extension(
    name: &'static str,
    label: &'static str,
    value_type: PropertyType,
    field: Accessor<Material>,
) -> MaterialProperty {
    MaterialProperty::new(name, label, value_type, field).advanced().applies(metal_rough)
}

pub(super) fn lit(material: &Material) -> Result<(), &'static str> {
    ensure(!material.unlit, "an unlit material")
}

pub(super) fn metal_rough(material: &Material) -> Result<(), &'static str> {
    lit(material).and(ensure(material.specular_glossiness.is_none(), "a spec-gloss material"))
}

pub(super) fn spec_gloss(material: &Material) -> Result<(), &'static str> {
    lit(material).and(ensure(material.specular_glossiness.is_some(), "a metal-rough material"))
}

fn textured(material: &Material, slot: TextureSlot) -> Result<(), &'static str> {
    ensure(material.textures.contains_key(&slot), "a material without that texture")
}

pub(super) fn transmits(material: &Material) -> Result<(), &'static str> {
    ensure(material.transmission > 0.0, "transmission")
}

pub(super) fn translucent(material: &Material) -> Result<(), &'static str> {
    ensure(material.diffuse_transmission > 0.0, "translucency")
}

pub(super) fn iridescent(material: &Material) -> Result<(), &'static str> {
    ensure(material.iridescence > 0.0, "iridescence")
}

fn set_rgb(color: &mut DVec4, rgb: DVec3) {
    *color = rgb.extend(color.w);
}

/// A spec-gloss material holds its roughness as glossiness, which is one minus it.
fn roughness(material: &Material) -> f64 {
    material.specular_glossiness.map_or(material.roughness, |values| round_significant(1.0 - values.w))
}

fn set_roughness(material: &mut Material, roughness: f64) {
    match &mut material.specular_glossiness {
        Some(values) => values.w = round_significant(1.0 - roughness),
        None => material.roughness = roughness,
    }
}

fn blend_if_translucent(material: &mut Material) {
    if material.alpha_mode == Opaque && material.base_color.w < 1.0 {
        material.alpha_mode = Blend;
    }
}

impl PropertyOwner for Material {
    type Id = MaterialId;

    const PROPERTIES: &'static [MaterialProperty] = MATERIAL;

    fn current(scene: &Scene, id: MaterialId) -> Option<Self> {
        scene.material(id).map(|material| Self::clone(material))
    }

    fn source(scene: &Scene, id: MaterialId) -> Option<Self> {
        scene.source_material(id).map(|material| Self::clone(material))
    }

    fn edits(scene: &Scene, changed: Vec<(MaterialId, Self)>) -> Result<Vec<Edit>, Refusal> {
        Ok(changed.into_iter().map(|(id, material)| scene.material_edit(id, material)).collect())
    }

    fn label(scene: &Scene, id: MaterialId) -> String {
        scene.material_label(id)
    }
}
