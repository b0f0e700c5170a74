//! Materials, read through the table of fields.

use std::sync::Arc;

use glam::{DVec2, DVec4, Vec2};
use maquette_scene::{Image, Material, Sampler, TextureUse, UvTransform};

use super::Reader;
use crate::ProblemKind;
use crate::gltf::material_fields::{self as fields, meaning};
use crate::gltf::tables::{Table, TableLocation};
use crate::json::Json;

pub(super) fn read_materials(reader: &Reader<'_>, images: &[Arc<Image>]) -> Vec<Arc<Material>> {
    let materials = reader.outline[Table::Materials].iter().enumerate();
    materials.map(|(index, &text)| Arc::new(material(reader, images, text, Table::Materials.at(index)))).collect()
}

fn material(reader: &Reader<'_>, images: &[Arc<Image>], text: Json<'_>, place: TableLocation) -> Material {
    let is_spec_gloss = text.get(fields::SPEC_GLOSS).exists();
    let alpha_mode = meaning(&fields::ALPHA_MODES, text.get("alphaMode").string().as_deref());
    if alpha_mode.is_none() && text.get("alphaMode").exists() {
        reader.wrong_value(place, "its alphaMode is not OPAQUE, MASK or BLEND, so it is shown opaque");
    }
    let mut material = Material {
        name: super::name(text),
        alpha_mode: alpha_mode.unwrap_or_default(),
        double_sided: text.get("doubleSided").is_true(),
        unlit: text.get(fields::UNLIT).exists(),
        specular_glossiness: is_spec_gloss.then_some(DVec4::ONE),
        ..Material::default()
    };
    for (path, field) in fields::numbers(is_spec_gloss) {
        let value = text.get(path);
        if !value.exists() {
            continue;
        }
        let is_list = value.text().starts_with('[');
        let numbers: Vec<Option<f64>> =
            if is_list { value.items().map(Json::number).collect() } else { vec![value.number()] };
        let field = field(&mut material);
        if numbers.len() != field.len() || numbers.contains(&None) {
            reader.wrong_value(format!("{place}.{}", path.replace('/', ".")), "it is not the right count of numbers");
        }
        for (field, number) in field.iter_mut().zip(numbers) {
            *field = number.unwrap_or(*field);
        }
    }
    for (slot, path) in fields::textures(is_spec_gloss) {
        let Some(texture) = texture(reader, images, text.get(path)) else { continue };
        if texture.uv_set > 1 {
            reader.problems.note(ProblemKind::NotShown, place, "only the first two UV sets are shown");
        }
        material.textures.insert(slot, texture);
    }
    material
}

fn texture(reader: &Reader<'_>, images: &[Arc<Image>], info: Json<'_>) -> Option<TextureUse> {
    let texture = reader.outline[Table::Textures][info.get("index").whole()?];
    let sources = ["extensions/KHR_texture_basisu/source", "extensions/EXT_texture_webp/source", "source"];
    let candidates = sources.iter().filter_map(|path| texture.get(path).whole()).map(|index| &images[index]);
    let sampler = texture.get("sampler").whole().map(|index| sampler(reader.outline[Table::Samplers][index]));
    let transform = info.get(fields::UV_TRANSFORM);
    // These are held in 32 bits, where a finite number may not be.
    let pair =
        |key| transform.get(key).numbers().map(|pair| DVec2::from(pair).as_vec2()).filter(|pair| pair.is_finite());
    let rotation = transform.get("rotation").number().map(|angle| angle as f32).filter(|angle| angle.is_finite());
    Some(TextureUse {
        image: candidates.min_by_key(|image| image.size.is_none())?.clone(),
        sampler: sampler.unwrap_or_default(),
        uv_set: transform.get("texCoord").index().or(info.get("texCoord").index()).unwrap_or(0),
        transform: UvTransform {
            offset: pair("offset").unwrap_or(Vec2::ZERO),
            rotation: rotation.unwrap_or(0.0),
            scale: pair("scale").unwrap_or(Vec2::ONE),
        },
    })
}

fn sampler(text: Json<'_>) -> Sampler {
    let default = Sampler::default();
    let filter = |key| meaning(&fields::FILTERS, text.get(key).index());
    let (minify, mipmap) = filter("minFilter").unwrap_or((default.minify, default.mipmap));
    Sampler {
        wrap: ["wrapS", "wrapT"].map(|key| meaning(&fields::WRAPS, text.get(key).index()).unwrap_or_default()),
        magnify: filter("magFilter").map_or(default.magnify, |filter| filter.0),
        minify,
        mipmap,
    }
}
