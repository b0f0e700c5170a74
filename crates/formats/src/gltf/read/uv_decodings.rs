//! Finds the materials whose texture transforms scale quantised texture coordinates back.
//!
//! glTF does not tell such a transform from tiling, so the whole transform of a material's first texture is taken.

use std::collections::BTreeMap;

use glam::Vec2;
use gltf::json::accessor::FLOAT;
use maquette_scene::{Asset, Primitive, UvTransform};

use crate::gltf::tables::{JsonOutline, Table};
use crate::json::Json;

/// Normalised coordinates that stay below this use too little of their range to be meant as they are.
const MAX_PACKED_COORDINATE: f32 = 0.5;

/// Reads the UV decodings, by material. `is_from_gltfpack` because that tool always packs, even where it uses the whole
/// range.
pub(super) fn read(outline: &JsonOutline<'_>, asset: &Asset, is_from_gltfpack: bool) -> BTreeMap<u32, UvTransform> {
    let mut decodings = BTreeMap::new();
    let is_transformed = |transform: UvTransform| transform != UvTransform::default();
    if !asset
        .materials
        .iter()
        .flat_map(|material| material.textures.values())
        .any(|used| is_transformed(used.transform))
    {
        return decodings;
    }
    for (text, mesh) in outline[Table::Meshes].iter().zip(&asset.meshes) {
        for (text, primitive) in text.get("primitives").items().zip(&mesh.primitives) {
            for index in primitive.material.into_iter().chain(primitive.variants.iter().map(|&(_, material)| material))
            {
                let first = asset.materials.get(index as usize).and_then(|material| material.textures.values().next());
                if let Some(texture) = first.filter(|_| !decodings.contains_key(&index))
                    && is_transformed(texture.transform)
                    && is_packed(outline, text, primitive, texture.uv_set, is_from_gltfpack)
                {
                    decodings.extend(without_rotation(texture.transform).map(|decoding| (index, decoding)));
                }
            }
        }
    }
    decodings
}

fn is_packed(
    outline: &JsonOutline<'_>,
    text: Json<'_>,
    primitive: &Primitive,
    set: u32,
    is_from_gltfpack: bool,
) -> bool {
    let index = text.get("attributes").get(&format!("TEXCOORD_{set}")).index();
    let accessor = index.and_then(|index| outline[Table::Accessors].get(index as usize));
    let Some(accessor) = accessor.filter(|accessor| accessor.get("componentType").index() != Some(FLOAT)) else {
        return false;
    };
    let mut uvs = primitive.geometry.uvs.get(set as usize).into_iter().flatten();
    is_from_gltfpack
        || accessor.get("normalized").text() != "true"
        || uvs.all(|uv| uv.abs().max_element() <= MAX_PACKED_COORDINATE)
}

/// The part of a transform that comes before its rotation. `None` if it cannot be undone.
fn without_rotation(UvTransform { offset, rotation, scale }: UvTransform) -> Option<UvTransform> {
    let offset = Vec2::from_angle(rotation).rotate(offset);
    scale.recip().is_finite().then_some(UvTransform { offset, rotation: 0.0, scale })
}
