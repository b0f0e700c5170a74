//! Puts the encoded parts and the source's JSON together as a GLB file.

mod accessors;
mod extension_lists;
mod meshes;
mod prune;
mod streams;
mod tidy;
mod views;

use std::collections::HashSet;

use bytes::Bytes;
use gltf::binary::{Glb, Header};
use maquette_formats::raw::media_type;
use serde_json::Value;

use self::accessors::AccessorTable;
pub(crate) use self::meshes::ShapeOutput;
pub(crate) use self::prune::{IndexMaps, blank_unused};
use self::streams::{Stream, StreamRole};
use crate::Monitor;
use crate::clips::ReducedSampler;
use crate::column::Grid;
use crate::error::{Result, encode_error};
use crate::geometry::{Codec, UniqueMeshes};
use crate::json::{self, index, items};
use crate::model::{BASISU, Model, WEBP, texture_image};

/// All that goes into a file.
pub(crate) struct Parts<'a> {
    pub(crate) model: &'a Model,
    /// The source's JSON after analysis.
    pub(crate) root: &'a Value,
    pub(crate) codec: Codec,
    /// Whether nothing may be rounded.
    pub(crate) is_lossless: bool,
    pub(crate) shapes: &'a UniqueMeshes,
    pub(crate) shape_outputs: &'a [ShapeOutput],
    /// The reduced samplers, by clip and sampler. Empty to copy them.
    pub(crate) samplers: &'a [Vec<Option<ReducedSampler>>],
    /// The new file of each image that has one.
    pub(crate) images: &'a [Option<Bytes>],
}

/// A finished file.
pub(crate) struct GlbFile {
    pub(crate) bytes: Vec<u8>,
    pub(crate) indices: IndexMaps,
}

pub(crate) fn write(parts: &Parts<'_>, monitor: &Monitor<'_>) -> Result<GlbFile> {
    let model = parts.model;
    let mut root = parts.root.clone();
    let mut table = AccessorTable::new(model, parts.codec);
    write_images(&mut root, parts, &mut table);
    meshes::write_meshes(&mut root, parts, &mut table);
    write_samplers(&mut root, parts, &mut table);
    for site in ["skins/*/inverseBindMatrices", "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*"] {
        json::visit_mut(&mut root, site, &mut |reference| table.rewrite_exactly(reference));
    }
    json::visit_mut(&mut root, "extensions/EXT_lights_ies/lights/*/bufferView", &mut |view| table.views.copy(view));
    monitor.check()?;
    let binary = table.finish(&mut root)?;
    tidy::tidy(&mut root, parts.is_lossless);
    let indices = prune::prune(&mut root, model);
    extension_lists::update(&mut root, model);
    Ok(GlbFile { bytes: glb(model, &root, &binary)?, indices })
}

/// Leaves each texture one image, under the key that its format needs, and stores the images that are still used.
fn write_images(root: &mut Value, parts: &Parts<'_>, table: &mut AccessorTable<'_>) {
    let model = parts.model;
    let file = |image: usize| parts.images[image].as_deref().unwrap_or(model.asset.images[image].bytes());
    json::visit_mut(root, "textures/*", &mut |texture| {
        let Some(image) = texture_image(texture).filter(|&image| !file(image).is_empty()) else { return };
        json::remove(texture, "source");
        for extension in [WEBP, BASISU, "EXT_texture_avif"] {
            json::remove(texture, &format!("extensions/{extension}"));
        }
        match media_type(file(image)) {
            Some("image/webp") => json::set(texture, &format!("extensions/{WEBP}/source"), image),
            Some("image/ktx2") => json::set(texture, &format!("extensions/{BASISU}/source"), image),
            _ => json::set(texture, "source", image),
        }
    });
    let used: HashSet<usize> = prune::referenced(root, "images");
    for image in (0..items(&root["images"]).len()).filter(|image| model.keeps_indices() || used.contains(image)) {
        let element = &mut root["images"][image];
        match media_type(file(image)) {
            Some(media_type) => {
                let view = table.views.add(file(image), index(&element["bufferView"]));
                json::remove(element, "uri");
                json::set(element, "bufferView", view);
                json::set(element, "mimeType", media_type);
            }
            None => json::visit_mut(element, "bufferView", &mut |view| table.views.copy(view)),
        }
    }
}

fn write_samplers(root: &mut Value, parts: &Parts<'_>, table: &mut AccessorTable<'_>) {
    for clip in 0..items(&root["animations"]).len() {
        let mut reduced = parts.samplers.get(clip).into_iter().flatten();
        json::visit_mut(&mut root["animations"][clip], "samplers/*", &mut |sampler| match reduced.next() {
            Some(Some(ReducedSampler { times, values, grid })) => {
                let times = Stream::new(times, Grid::Exact, StreamRole::Other, parts.codec).with_bounds(times);
                table.rewrite(&mut sampler["input"], times);
                table.rewrite(&mut sampler["output"], Stream::new(values, *grid, StreamRole::Other, parts.codec));
            }
            _ => ["input", "output"]
                .into_iter()
                .for_each(|key| json::visit_mut(sampler, key, &mut |old| table.copy(old))),
        });
    }
}

fn glb(model: &Model, root: &Value, binary: &[u8]) -> Result<Vec<u8>> {
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    let bin = (!binary.is_empty()).then_some(binary.into());
    let glb = Glb { header, json: model.verbatim.write(root)?.into(), bin };
    let mut bytes = glb.to_vec().map_err(|cause| encode_error("the file", cause))?;
    for (kind, chunk) in &model.raw.other_chunks {
        bytes.extend([chunk.len().next_multiple_of(4) as u32, *kind].into_iter().flat_map(u32::to_le_bytes));
        bytes.extend_from_slice(chunk);
        bytes.resize(bytes.len().next_multiple_of(4), 0);
    }
    let length =
        u32::try_from(bytes.len()).map_err(|_| encode_error("the file", "a .glb cannot hold more than 4 GiB"))?;
    bytes[std::mem::offset_of!(Header, length)..][..4].copy_from_slice(&length.to_le_bytes());
    Ok(bytes)
}
