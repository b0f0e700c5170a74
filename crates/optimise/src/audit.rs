//! What a file costs to download and to draw.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use maquette_formats::raw::media_type;
use maquette_scene::{Asset, Image};
use serde::Serialize;
use serde_json::Value;

use crate::Monitor;
use crate::error::Result;
use crate::json::{index, items};
use crate::materials::{primitive_materials, texture_slots};
use crate::model::{Model, accessor_views, draco_view, primitive_accessors, texture_image};

/// The costs of a file.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The size of the file and its side files.
    pub bytes: u64,
    /// Where those bytes go.
    pub bytes_by_kind: ByteBreakdown,
    /// The size of the vertices, indices and mipmapped textures once they are decoded.
    pub gpu_bytes: u64,
    /// The triangles in the default scene, with every instance.
    pub triangles: u64,
    /// The number of draws: one for each primitive of each node of the default scene.
    pub draws: u64,
    /// The longest side of any image.
    pub image_side: u64,
    /// The images, in the file's order.
    pub images: Vec<ImageAudit>,
    /// The meshes, in the file's order.
    pub meshes: Vec<MeshAudit>,
}

/// A file's bytes by what they hold.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ByteBreakdown {
    /// Image files.
    pub images: u64,
    /// Vertices, indices and morph targets.
    pub meshes: u64,
    /// Keyframes and bind poses.
    pub clips: u64,
    /// The JSON, and whatever else there is.
    pub structure: u64,
}

impl ByteBreakdown {
    /// Each kind's name with its bytes.
    pub fn named(&self) -> [(&'static str, u64); 4] {
        [("images", self.images), ("meshes", self.meshes), ("clips", self.clips), ("structure", self.structure)]
    }
}

/// The costs of one image.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ImageAudit {
    /// The name to show.
    pub name: String,
    /// `PNG`, `JPEG`, `WebP` or `KTX2`, or `missing` if it cannot be read.
    pub format: &'static str,
    /// The width and height, in pixels.
    pub size: [u32; 2],
    /// The size of its file.
    pub bytes: u64,
    /// Its size once decoded, with mipmaps.
    pub gpu_bytes: u64,
    /// The file's meshes that show it.
    #[serde(skip)]
    pub meshes: Vec<usize>,
}

/// The costs of one mesh.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MeshAudit {
    /// The name to show.
    pub name: String,
    /// The triangles of one instance.
    pub triangles: u64,
    /// Its share of the buffer views that it is stored in.
    pub bytes: u64,
    /// The file's nodes that show it.
    #[serde(skip)]
    pub nodes: Vec<u32>,
}

impl Audit {
    /// Audits a glTF file that has been read. `bytes` is its size with its side files.
    pub fn of(asset: Arc<Asset>, bytes: u64, monitor: &Monitor<'_>) -> Result<Self> {
        Ok(Self::of_model(&Model::new(asset, monitor)?, bytes))
    }

    pub(crate) fn of_model(model: &Model, bytes: u64) -> Self {
        let root = &model.root;
        let asset = &model.asset;
        let images = images(model);
        let mut files = HashSet::new();
        let distinct = asset.images.iter().map(|image| image.bytes()).filter(|file| files.insert(file.as_ptr()));
        let image_bytes = distinct.map(|file| file.len() as u64).sum();
        let all_meshes = MeshStorage::of(model, items(&root["meshes"]));
        let samplers = items(&root["animations"]).iter().flat_map(|clip| items(&clip["samplers"]));
        let keys = samplers.flat_map(|sampler| [&sampler["input"], &sampler["output"]]);
        let poses = items(&root["skins"]).iter().map(|skin| &skin["inverseBindMatrices"]);
        let clips = stored_bytes(model, &keys.chain(poses).filter_map(index).collect());
        let structure = bytes.saturating_sub(image_bytes + all_meshes.stored + clips);
        let (triangles, draws) = shown(asset);
        Self {
            bytes,
            bytes_by_kind: ByteBreakdown { images: image_bytes, meshes: all_meshes.stored, clips, structure },
            gpu_bytes: all_meshes.decoded + images.iter().map(|image| image.gpu_bytes).sum::<u64>(),
            triangles,
            draws,
            image_side: images.iter().flat_map(|image| image.size).max().unwrap_or(0).into(),
            images,
            meshes: meshes(model),
        }
    }
}

/// The triangles and the draws of the default scene.
fn shown(asset: &Asset) -> (u64, u64) {
    let mut triangles = 0;
    let mut draws = 0;
    let mut pending = asset.default_roots().to_vec();
    while let Some(node) = pending.pop().map(|index| &asset.nodes[index as usize]) {
        if let Some(mesh) = node.mesh.map(|mesh| &asset.meshes[mesh as usize]) {
            triangles += mesh.triangle_count() as u64 * node.instances.as_ref().map_or(1, |copies| copies.len() as u64);
            draws += mesh.primitives.len() as u64;
        }
        pending.extend(&node.children);
    }
    (triangles, draws)
}

/// The bytes of some meshes, each accessor counted once.
struct MeshStorage {
    stored: u64,
    decoded: u64,
}

impl MeshStorage {
    fn of(model: &Model, meshes: &[Value]) -> Self {
        let primitives = || meshes.iter().flat_map(|mesh| items(&mesh["primitives"]));
        let accessors: BTreeSet<usize> = primitives().flat_map(primitive_accessors).collect();
        let streams: BTreeSet<usize> = primitives().filter_map(draco_view).collect();
        let draco: usize = streams.into_iter().map(|view| model.raw.views[view].stored.len()).sum();
        let decoded = accessors.iter().map(|&accessor| decoded_bytes(model, accessor)).sum();
        Self { stored: draco as u64 + stored_bytes(model, &accessors), decoded }
    }
}

fn decoded_bytes(model: &Model, accessor: usize) -> u64 {
    model.raw.accessors[accessor].as_ref().map_or(0, |raw| raw.bytes.len() as u64)
}

/// Each accessor's share of its views, as they are stored.
fn stored_bytes(model: &Model, accessors: &BTreeSet<usize>) -> u64 {
    let share = |&at: &usize| {
        let accessor = &model.root["accessors"][at];
        let Some(view) = accessor_views(accessor).next().map(|view| &model.raw.views[view]) else { return 0.0 };
        let count = |holder: &Value| holder["count"].as_f64().unwrap_or(0.0);
        let is_only_sparse = accessor["bufferView"].is_null();
        let density = if is_only_sparse { count(&accessor["sparse"]) / count(accessor).max(1.0) } else { 1.0 };
        decoded_bytes(model, at) as f64 * density * view.stored.len() as f64 / view.decoded.len().max(1) as f64
    };
    accessors.iter().map(share).sum::<f64>() as u64
}

fn meshes(model: &Model) -> Vec<MeshAudit> {
    let audit = |(at, mesh): (usize, &Arc<maquette_scene::Mesh>)| MeshAudit {
        name: mesh.name.as_deref().unwrap_or_default().to_owned(),
        triangles: mesh.triangle_count() as u64,
        bytes: MeshStorage::of(model, &items(&model.root["meshes"])[at..=at]).stored,
        nodes: Vec::new(),
    };
    let mut meshes: Vec<_> = model.asset.meshes.iter().enumerate().map(audit).collect();
    for (at, node) in (0..).zip(&model.asset.nodes) {
        node.mesh.into_iter().for_each(|mesh| meshes[mesh as usize].nodes.push(at));
    }
    for (at, mesh) in meshes.iter_mut().enumerate().filter(|(_, mesh)| mesh.name.is_empty()) {
        let of_node = mesh.nodes.iter().find_map(|&node| model.asset.nodes[node as usize].name.as_deref());
        mesh.name = of_node.map_or_else(|| format!("Mesh {at}"), str::to_owned);
    }
    meshes
}

fn images(model: &Model) -> Vec<ImageAudit> {
    let root = &model.root;
    let mut images: Vec<_> = model.asset.images.iter().map(|image| image_audit(image)).collect();
    for (at, mesh) in items(&root["meshes"]).iter().enumerate() {
        let materials = items(&mesh["primitives"]).iter().flat_map(|primitive| primitive_materials(primitive, root));
        let slots = materials.flatten().flat_map(|material| texture_slots(&root["materials"][material]));
        let shown = slots.filter_map(|(_, slot)| texture_image(&root["textures"][index(&slot["index"])?]));
        shown.collect::<BTreeSet<_>>().into_iter().for_each(|image| images[image].meshes.push(at));
    }
    // An embedded image seldom has a name, so it is told apart by its first use.
    for material in items(&root["materials"]) {
        for (key, slot) in texture_slots(material) {
            let image = index(&slot["index"]).and_then(|texture| texture_image(&root["textures"][texture]));
            let Some(at) = image.filter(|&at| images[at].name == format!("Image {at}")) else { continue };
            let owner = material["name"].as_str().map(|name| format!(" of {name}")).unwrap_or_default();
            images[at].name = format!("{}{owner}", slot_label(key));
        }
    }
    images
}

/// A slot's name in words, such as "Base color" for `baseColorTexture`.
fn slot_label(key: &str) -> String {
    let mut label = String::new();
    for letter in key.trim_end_matches("Texture").chars() {
        label.extend(letter.is_ascii_uppercase().then_some(' '));
        label.push(if label.is_empty() { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() });
    }
    label
}

fn image_audit(image: &Image) -> ImageAudit {
    // Basis Universal, which has no `vkFormat`, is transcoded to at most a byte a pixel.
    let is_basis = image.bytes().get(12..16) == Some(&[0; 4]);
    let (format, bytes_per_pixel) = match media_type(image.bytes()) {
        Some("image/png") => ("PNG", 4),
        Some("image/jpeg") => ("JPEG", 4),
        Some("image/webp") => ("WebP", 4),
        Some("image/ktx2") => ("KTX2", if is_basis { 1 } else { 4 }),
        _ => ("missing", 0),
    };
    ImageAudit {
        name: image.label.clone(),
        format,
        size: image.size.unwrap_or_default(),
        bytes: image.bytes().len() as u64,
        gpu_bytes: crate::images::pixel_count(image) * bytes_per_pixel * 4 / 3,
        meshes: Vec::new(),
    }
}
