//! What materials read of their meshes and images, and how plainly an error in each shows.

mod factors;
mod slots;

use std::collections::BTreeSet;

use glam::{Affine2, Vec2};
use gltf::json::texture::{CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST};
use serde_json::Value;

pub(crate) use self::factors::fold_flat_images;
pub(crate) use self::slots::{AlphaUse, ChannelUse};
use crate::images::ImageStatistics;
use crate::json::{self, get, index, items, members};
use crate::model::texture_image;

/// One texture slot of a material.
pub(crate) struct TextureRead {
    pub(crate) image: usize,
    pub(crate) uv_set: usize,
    pub(crate) texture_from_uv: Affine2,
    /// The wrapping along U and V.
    pub(crate) wraps: [UvWrap; 2],
    /// Whether texels are shown as squares.
    pub(crate) is_nearest: bool,
    pub(crate) channels: ChannelUse,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UvWrap {
    Repeat,
    Mirror,
    Clamp,
}

/// All that one material reads.
pub(crate) struct MaterialReads {
    pub(crate) textures: Vec<TextureRead>,
    /// The sets of texture coordinates, also those of textures without an image that can be read.
    pub(crate) uv_sets: Vec<usize>,
    pub(crate) normals: bool,
    pub(crate) tangents: bool,
    /// The gloss, from 0 for a matt surface to 1 for a mirror, on which every error in a normal shows.
    pub(crate) gloss: f32,
    /// Whether the order of the triangles shows.
    pub(crate) is_blended: bool,
}

impl MaterialReads {
    /// Works out what a material reads. `material` is `null` for glTF's default material.
    pub(crate) fn of(material: &Value, root: &Value, statistics: &[Option<ImageStatistics>]) -> Self {
        let gloss = gloss(material, root, statistics);
        let is_lit = get(material, "extensions/KHR_materials_unlit").is_null();
        let mut reads = Self {
            textures: Vec::new(),
            uv_sets: Vec::new(),
            normals: is_lit,
            tangents: is_lit && !get(material, "extensions/KHR_materials_anisotropy").is_null(),
            gloss,
            is_blended: material["alphaMode"] == "BLEND",
        };
        for (key, slot) in texture_slots(material) {
            let transform = get(slot, "extensions/KHR_texture_transform");
            // A viewer without the extension reads the slot's own set.
            let own_set = index(&slot["texCoord"]).unwrap_or(0);
            let uv_set = index(&transform["texCoord"]).unwrap_or(own_set);
            reads.uv_sets.extend([own_set, uv_set]);
            reads.tangents |= is_lit && matches!(key, "normalTexture" | "clearcoatNormalTexture");
            let texture = slot_texture(slot, root);
            let Some(image) = texture_image(texture) else { continue };
            let sampler = index(&texture["sampler"]).map_or(&Value::Null, |sampler| &root["samplers"][sampler]);
            reads.textures.push(TextureRead {
                image,
                uv_set,
                texture_from_uv: uv_transform(transform),
                wraps: ["wrapS", "wrapT"].map(|key| wrap(&sampler[key])),
                is_nearest: sampler["magFilter"] == NEAREST,
                channels: slots::channel_use(key, slot, material, gloss),
            });
        }
        reads
    }
}

/// The materials that a primitive can show: its own, which may be none, those of its variants, and their LODs.
pub(crate) fn primitive_materials(primitive: &Value, root: &Value) -> BTreeSet<Option<usize>> {
    let mappings = items(get(primitive, "extensions/KHR_materials_variants/mappings"));
    let shown = std::iter::once(primitive).chain(mappings).map(|holder| index(&holder["material"]));
    let lods = |material: usize| items(get(&root["materials"][material], "extensions/MSFT_lod/ids")).iter().map(index);
    shown.clone().chain(shown.flatten().flat_map(lods)).collect()
}

/// Each texture slot of a material, with its key.
pub(crate) fn texture_slots(material: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let extensions = members(&material["extensions"]).map(|member| member.1);
    let holders = [material, &material["pbrMetallicRoughness"]].into_iter().chain(extensions);
    holders.flat_map(members).filter(|(key, _)| key.ends_with("Texture")).map(|(key, slot)| (key.as_str(), slot))
}

fn slot_texture<'a>(slot: &Value, root: &'a Value) -> &'a Value {
    index(&slot["index"]).map_or(&Value::Null, |texture| &root["textures"][texture])
}

fn slot_statistics(slot: &Value, root: &Value, statistics: &[Option<ImageStatistics>]) -> Option<ImageStatistics> {
    *statistics.get(texture_image(slot_texture(slot, root))?)?
}

/// The number at a path, or its default.
fn factor(value: &Value, path: &str, default: f32) -> f32 {
    json::get(value, path).as_f64().map_or(default, |number| number as f32)
}

fn gloss(material: &Value, root: &Value, statistics: &[Option<ImageStatistics>]) -> f32 {
    /// How strong a dielectric's reflection looks beside a metal's.
    const DIELECTRIC: f32 = 0.25;
    let mean = slot_statistics(get(material, "pbrMetallicRoughness/metallicRoughnessTexture"), root, statistics)
        .map_or([1.0; 4], |statistics| statistics.mean.map(|mean| mean / 255.0));
    let spec_gloss = get(material, "extensions/KHR_materials_pbrSpecularGlossiness");
    let (roughness, metallic) = if spec_gloss.is_null() {
        let roughness = factor(material, "pbrMetallicRoughness/roughnessFactor", 1.0) * mean[1];
        (roughness, factor(material, "pbrMetallicRoughness/metallicFactor", 1.0) * mean[2])
    } else {
        (
            1.0 - factor(spec_gloss, "glossinessFactor", 1.0),
            spec_gloss["specularFactor"][1].as_f64().unwrap_or(1.0) as f32,
        )
    };
    let transmission = factor(material, "extensions/KHR_materials_transmission/transmissionFactor", 0.0);
    let coat = factor(material, "extensions/KHR_materials_clearcoat/clearcoatFactor", 0.0);
    let strength = DIELECTRIC + (1.0 - DIELECTRIC) * metallic.max(transmission);
    (strength * (1.0 - roughness).powi(2)).max(coat * DIELECTRIC).clamp(0.0, 1.0)
}

fn uv_transform(transform: &Value) -> Affine2 {
    let pair = |key: &str, default: f64| {
        Vec2::from([0, 1].map(|axis| transform[key][axis].as_f64().unwrap_or(default) as f32))
    };
    Affine2::from_scale_angle_translation(pair("scale", 1.0), -factor(transform, "rotation", 0.0), pair("offset", 0.0))
}

fn wrap(code: &Value) -> UvWrap {
    match code.as_u64().map(|code| code as u32) {
        Some(CLAMP_TO_EDGE) => UvWrap::Clamp,
        Some(MIRRORED_REPEAT) => UvWrap::Mirror,
        _ => UvWrap::Repeat,
    }
}
