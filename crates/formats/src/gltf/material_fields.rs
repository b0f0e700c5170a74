//! Where each value of a material is in glTF. Reading and writing share these tables, so they cannot disagree.

use std::slice::from_mut;

use gltf::json::texture;
use maquette_scene::{AlphaMode, Filter, Material, TextureSlot, Wrap};

pub(super) const SPEC_GLOSS: &str = "extensions/KHR_materials_pbrSpecularGlossiness";
pub(super) const UNLIT: &str = "extensions/KHR_materials_unlit";
pub(super) const UV_TRANSFORM: &str = "extensions/KHR_texture_transform";

/// One number, or a list of them.
type Numbers = fn(&mut Material) -> &mut [f64];

macro_rules! extension {
    ($name:literal, $key:literal) => {
        concat!("extensions/KHR_materials_", $name, "/", $key)
    };
}

/// Each numeric value's path. A spec-gloss material keeps its base colour in another place, and has two values more.
pub(super) fn numbers(is_spec_gloss: bool) -> impl Iterator<Item = (&'static str, Numbers)> {
    let metal_rough: &[(&str, Numbers)] = &[("pbrMetallicRoughness/baseColorFactor", |m| m.base_color.as_mut())];
    let spec_gloss: &[(&str, Numbers)] = &[
        (extension!("pbrSpecularGlossiness", "diffuseFactor"), |m| m.base_color.as_mut()),
        (extension!("pbrSpecularGlossiness", "specularFactor"), |m| &mut specular_glossiness(m)[..3]),
        (extension!("pbrSpecularGlossiness", "glossinessFactor"), |m| &mut specular_glossiness(m)[3..]),
    ];
    (if is_spec_gloss { spec_gloss } else { metal_rough }).iter().chain(NUMBERS).copied()
}

fn specular_glossiness(material: &mut Material) -> &mut [f64; 4] {
    material.specular_glossiness.get_or_insert(glam::DVec4::ONE).as_mut()
}

const NUMBERS: &[(&str, Numbers)] = &[
    ("pbrMetallicRoughness/metallicFactor", |m| from_mut(&mut m.metallic)),
    ("pbrMetallicRoughness/roughnessFactor", |m| from_mut(&mut m.roughness)),
    ("emissiveFactor", |m| m.emissive.as_mut()),
    ("normalTexture/scale", |m| from_mut(&mut m.normal_scale)),
    ("occlusionTexture/strength", |m| from_mut(&mut m.occlusion_strength)),
    ("alphaCutoff", |m| from_mut(&mut m.alpha_cutoff)),
    (extension!("emissive_strength", "emissiveStrength"), |m| from_mut(&mut m.emissive_strength)),
    (extension!("ior", "ior"), |m| from_mut(&mut m.ior)),
    (extension!("specular", "specularFactor"), |m| from_mut(&mut m.specular)),
    (extension!("specular", "specularColorFactor"), |m| m.specular_color.as_mut()),
    (extension!("clearcoat", "clearcoatFactor"), |m| from_mut(&mut m.clearcoat)),
    (extension!("clearcoat", "clearcoatRoughnessFactor"), |m| from_mut(&mut m.clearcoat_roughness)),
    (extension!("clearcoat", "clearcoatNormalTexture/scale"), |m| from_mut(&mut m.clearcoat_normal_scale)),
    (extension!("sheen", "sheenColorFactor"), |m| m.sheen_color.as_mut()),
    (extension!("sheen", "sheenRoughnessFactor"), |m| from_mut(&mut m.sheen_roughness)),
    (extension!("transmission", "transmissionFactor"), |m| from_mut(&mut m.transmission)),
    (extension!("volume", "thicknessFactor"), |m| from_mut(&mut m.thickness)),
    (extension!("volume", "attenuationColor"), |m| m.attenuation_color.as_mut()),
    (extension!("volume", "attenuationDistance"), |m| from_mut(&mut m.attenuation_distance)),
    (extension!("anisotropy", "anisotropyStrength"), |m| from_mut(&mut m.anisotropy)),
    (extension!("anisotropy", "anisotropyRotation"), |m| from_mut(&mut m.anisotropy_rotation)),
    (extension!("iridescence", "iridescenceFactor"), |m| from_mut(&mut m.iridescence)),
    (extension!("iridescence", "iridescenceIor"), |m| from_mut(&mut m.iridescence_ior)),
    (extension!("iridescence", "iridescenceThicknessMinimum"), |m| &mut m.iridescence_thickness[..1]),
    (extension!("iridescence", "iridescenceThicknessMaximum"), |m| &mut m.iridescence_thickness[1..]),
    (extension!("dispersion", "dispersion"), |m| from_mut(&mut m.dispersion)),
    (extension!("diffuse_transmission", "diffuseTransmissionFactor"), |m| from_mut(&mut m.diffuse_transmission)),
    (extension!("diffuse_transmission", "diffuseTransmissionColorFactor"), |m| m.diffuse_transmission_color.as_mut()),
];

/// Each texture slot's path.
pub(super) fn textures(is_spec_gloss: bool) -> impl Iterator<Item = (TextureSlot, &'static str)> {
    let base = if is_spec_gloss {
        extension!("pbrSpecularGlossiness", "diffuseTexture")
    } else {
        "pbrMetallicRoughness/baseColorTexture"
    };
    let glossiness = extension!("pbrSpecularGlossiness", "specularGlossinessTexture");
    let glossiness = is_spec_gloss.then_some((TextureSlot::SpecularGlossiness, glossiness));
    [(TextureSlot::BaseColor, base)].into_iter().chain(glossiness).chain(TEXTURES.iter().copied())
}

const TEXTURES: &[(TextureSlot, &str)] = &[
    (TextureSlot::MetallicRoughness, "pbrMetallicRoughness/metallicRoughnessTexture"),
    (TextureSlot::Normal, "normalTexture"),
    (TextureSlot::Occlusion, "occlusionTexture"),
    (TextureSlot::Emissive, "emissiveTexture"),
    (TextureSlot::Specular, extension!("specular", "specularTexture")),
    (TextureSlot::SpecularColor, extension!("specular", "specularColorTexture")),
    (TextureSlot::Clearcoat, extension!("clearcoat", "clearcoatTexture")),
    (TextureSlot::ClearcoatRoughness, extension!("clearcoat", "clearcoatRoughnessTexture")),
    (TextureSlot::ClearcoatNormal, extension!("clearcoat", "clearcoatNormalTexture")),
    (TextureSlot::SheenColor, extension!("sheen", "sheenColorTexture")),
    (TextureSlot::SheenRoughness, extension!("sheen", "sheenRoughnessTexture")),
    (TextureSlot::Transmission, extension!("transmission", "transmissionTexture")),
    (TextureSlot::Thickness, extension!("volume", "thicknessTexture")),
    (TextureSlot::Anisotropy, extension!("anisotropy", "anisotropyTexture")),
    (TextureSlot::Iridescence, extension!("iridescence", "iridescenceTexture")),
    (TextureSlot::IridescenceThickness, extension!("iridescence", "iridescenceThicknessTexture")),
    (TextureSlot::DiffuseTransmission, extension!("diffuse_transmission", "diffuseTransmissionTexture")),
    (TextureSlot::DiffuseTransmissionColor, extension!("diffuse_transmission", "diffuseTransmissionColorTexture")),
];

/// The extensions whose specifications exclude an unlit material. All but the last two exclude spec-gloss as well.
const LIT_EXTENSIONS: [&str; 12] = [
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_volume",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
];

/// The extensions that a material with this shading model may not have.
pub(super) fn excluded_extensions(material: &Material) -> &'static [&'static str] {
    match (material.unlit, material.specular_glossiness) {
        (true, _) => &LIT_EXTENSIONS,
        (false, Some(_)) => &LIT_EXTENSIONS[..LIT_EXTENSIONS.len() - 2],
        (false, None) => &[],
    }
}

pub(super) const ALPHA_MODES: [(&str, AlphaMode); 3] =
    [("OPAQUE", AlphaMode::Opaque), ("MASK", AlphaMode::Mask), ("BLEND", AlphaMode::Blend)];

pub(super) const WRAPS: [(u32, Wrap); 3] =
    [(texture::REPEAT, Wrap::Repeat), (texture::MIRRORED_REPEAT, Wrap::Mirror), (texture::CLAMP_TO_EDGE, Wrap::Clamp)];

/// A filter within one level of detail, and between levels.
pub(super) const FILTERS: [(u32, (Filter, Option<Filter>)); 6] = [
    (texture::NEAREST, (Filter::Nearest, None)),
    (texture::LINEAR, (Filter::Linear, None)),
    (texture::NEAREST_MIPMAP_NEAREST, (Filter::Nearest, Some(Filter::Nearest))),
    (texture::LINEAR_MIPMAP_NEAREST, (Filter::Linear, Some(Filter::Nearest))),
    (texture::NEAREST_MIPMAP_LINEAR, (Filter::Nearest, Some(Filter::Linear))),
    (texture::LINEAR_MIPMAP_LINEAR, (Filter::Linear, Some(Filter::Linear))),
];

/// What a code in one of the tables above stands for.
pub(super) fn meaning<C: PartialEq, M: Copy>(table: &[(C, M)], code: Option<C>) -> Option<M> {
    table.iter().find(|entry| Some(&entry.0) == code.as_ref()).map(|entry| entry.1)
}

/// The code that stands for `meaning` in one of the tables above.
pub(super) fn code<C: Copy, M: PartialEq>(table: &[(C, M)], meaning: M) -> C {
    table.iter().find(|entry| entry.1 == meaning).unwrap_or(&table[0]).0
}

/// The nearest value to `value` that glTF allows at a path of [`numbers`].
pub(super) fn allowed(path: &str, value: f64) -> f64 {
    match path.rsplit('/').next().unwrap_or_default() {
        "scale" | "anisotropyRotation" => value,
        "ior" if value == 0.0 => value,
        "ior" | "iridescenceIor" => value.max(1.0),
        "attenuationDistance" => value.max(1e-9),
        "alphaCutoff" | "emissiveStrength" | "specularColorFactor" | "thicknessFactor" => value.max(0.0),
        "iridescenceThicknessMinimum" | "iridescenceThicknessMaximum" => value.max(0.0),
        _ => value.clamp(0.0, 1.0),
    }
}
