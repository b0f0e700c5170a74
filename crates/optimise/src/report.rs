//! An optimised file, and how its parts compare with the source's.

use std::collections::HashMap;
use std::sync::Arc;

use maquette_scene::Asset;
use serde::Serialize;

use crate::json::items;
use crate::model::{DRACO, MESHOPT, Model};
use crate::write::GlbFile;
use crate::{Audit, ImageAudit, MeshAudit};

/// What [`crate::Optimiser::run`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Optimised {
    /// The file.
    pub glb: Vec<u8>,
    /// The file as it decodes, for showing it.
    pub asset: Arc<Asset>,
    /// What the file holds.
    pub audit: Audit,
    /// `"Draco"` or `"meshopt"`, if the file uses one.
    pub geometry: Option<&'static str>,
    /// Whether triangles had to be removed to reach the size that was asked for.
    pub simplified_to_fit: bool,
    /// The extensions that a viewer must have.
    pub extensions_required: Vec<String>,
    /// Each of the source's images, before and after.
    pub images: Vec<BeforeAfter<ImageAudit>>,
    /// Each of the source's meshes, before and after.
    pub meshes: Vec<BeforeAfter<MeshAudit>>,
}

/// An image or a mesh before and after.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BeforeAfter<T> {
    /// What [`maquette_scene::OptimiseSettings`] knows it by.
    pub key: String,
    /// The value in the source.
    pub before: T,
    /// The value in the optimised file, or `None` if nothing used it or it became a factor.
    pub after: Option<T>,
}

impl Optimised {
    /// Compares the optimised file with its source. `model` is the decoded `file`.
    pub(crate) fn new(file: GlbFile, model: &Model, before: &Audit, keys: &Keys, simplified_to_fit: bool) -> Self {
        fn compare<T: Clone>(
            keys: &[String],
            before: &[T],
            after: &[T],
            new_index: impl Fn(usize) -> Option<usize>,
        ) -> Vec<BeforeAfter<T>> {
            let comparison = |(at, (key, before)): (usize, (&String, &T))| BeforeAfter {
                key: key.clone(),
                before: before.clone(),
                after: new_index(at).and_then(|new| after.get(new)).cloned(),
            };
            keys.iter().zip(before).enumerate().map(comparison).collect()
        }
        let audit = Audit::of_model(model, file.bytes.len() as u64);
        let codecs = [(DRACO, "Draco"), (MESHOPT[0], "meshopt"), (MESHOPT[1], "meshopt")];
        let required = items(&model.root["extensionsRequired"]).iter().filter_map(|name| name.as_str());
        Self {
            images: compare(&keys.images, &before.images, &audit.images, |old| file.indices.get("images", old)),
            meshes: compare(&keys.meshes, &before.meshes, &audit.meshes, |old| file.indices.get("meshes", old)),
            geometry: codecs.into_iter().find(|codec| model.uses(codec.0)).map(|codec| codec.1),
            extensions_required: required.map(str::to_owned).collect(),
            glb: file.bytes,
            asset: model.asset.clone(),
            audit,
            simplified_to_fit,
        }
    }
}

/// What overrides call each image and mesh. An index would not do, since it changes with the selection.
pub(crate) struct Keys {
    pub(crate) images: Vec<String>,
    pub(crate) meshes: Vec<String>,
}

impl Keys {
    pub(crate) fn of(model: &Model) -> Self {
        let image_hash = |image: usize| blake3::hash(model.asset.images[image].bytes());
        let mesh_hash = |mesh: usize| {
            let mut hasher = blake3::Hasher::new();
            for primitive in &model.asset.meshes[mesh].primitives {
                hasher.update(bytemuck::cast_slice(&primitive.geometry.positions));
            }
            hasher.finalize()
        };
        Self { images: keys(model, "images", image_hash), meshes: keys(model, "meshes", mesh_hash) }
    }
}

fn keys(model: &Model, table: &str, hash: impl Fn(usize) -> blake3::Hash) -> Vec<String> {
    let names =
        || items(&model.root[table]).iter().map(|element| element["name"].as_str().filter(|name| !name.is_empty()));
    let mut counts = HashMap::<_, usize>::new();
    names().for_each(|name| *counts.entry(name).or_default() += 1);
    let key = |(at, name): (usize, Option<&str>)| match name.filter(|_| counts[&name] == 1) {
        Some(name) => name.to_owned(),
        None => format!("#{}", &hash(at).to_hex()[..12]),
    };
    names().enumerate().map(key).collect()
}
