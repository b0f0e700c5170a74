//! Decodes each distinct geometry once, in parallel, and assembles the meshes from them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use maquette_scene::{Mesh, Primitive};
use rayon::prelude::*;

use super::accessor::{Data, in_order};
use super::geometry::{PrimitiveKey, read_geometry};
use crate::OpenOptions;
use crate::error::Fallible;
use crate::gltf::extensions::PRIMITIVE_VARIANTS;
use crate::gltf::tables::Table;
use crate::json::Json;

pub(super) fn read_meshes(data: &Data<'_>, options: &OpenOptions<'_>) -> Fallible<Vec<Arc<Mesh>>> {
    let meshes = &data.reader.outline[Table::Meshes];
    let keys: Vec<Vec<PrimitiveKey<'_>>> =
        meshes.par_iter().map(|mesh| mesh.get("primitives").items().map(PrimitiveKey::new).collect()).collect();

    let mut distinct = Vec::new();
    let mut positions = HashMap::<PrimitiveKey<'_>, usize>::new();
    let mut users = HashMap::<Json<'_>, usize>::new();
    for (mesh, keys) in keys.iter().enumerate() {
        for (primitive, &key) in keys.iter().enumerate() {
            positions.entry(key).or_insert_with(|| {
                *users.entry(key.attributes.get("POSITION")).or_default() += 1;
                distinct.push((key, mesh, primitive));
                distinct.len() - 1
            });
        }
    }
    let done = AtomicUsize::new(0);
    let decoded = in_order(distinct.par_iter().map(|&(key, mesh, primitive)| {
        let before = done.fetch_add(1, Ordering::Relaxed);
        if before.is_multiple_of(distinct.len().div_ceil(50)) {
            options.report_progress(before as f32 / distinct.len() as f32)?;
        }
        options.check_cancelled()?;
        let place = format!("meshes[{mesh}].primitives[{primitive}]");
        let geometry = read_geometry(data, key, users[&key.attributes.get("POSITION")] > 1, &place)?;
        Ok(Primitive::new(Arc::new(geometry), None))
    }))?;

    let assemble = |(mesh, keys): (&Json<'_>, Vec<PrimitiveKey<'_>>)| {
        let primitives = mesh.get("primitives").items().zip(keys).map(|(primitive, key)| Primitive {
            material: primitive.get("material").index(),
            variants: variants(primitive),
            ..decoded[positions[&key]].clone()
        });
        Arc::new(Mesh {
            name: super::name(*mesh),
            primitives: primitives.collect(),
            weights: weights(mesh.get("weights")),
        })
    };
    Ok(meshes.par_iter().zip(keys).map(assemble).collect())
}

/// Reads the names of each mesh's morph targets. glTF has no place for them, so exporters agree on this custom
/// property.
pub(super) fn morph_target_names(meshes: &[Json<'_>]) -> BTreeMap<u32, Vec<Arc<str>>> {
    let names = |mesh: &Json<'_>| {
        mesh.get("extras/targetNames").items().map(|name| name.string().unwrap_or_default().into()).collect()
    };
    let named = (0..).zip(meshes).filter(|(_, mesh)| mesh.text().contains("targetNames"));
    named.map(|(index, mesh)| (index, names(mesh))).collect()
}

pub(super) fn weights(list: Json<'_>) -> Vec<f32> {
    list.items()
        .map(|weight| weight.number().map(|weight| weight as f32).filter(|weight| weight.is_finite()).unwrap_or(0.0))
        .collect()
}

fn variants(primitive: Json<'_>) -> Vec<(u32, u32)> {
    let pairs = primitive.get(PRIMITIVE_VARIANTS).get("mappings").items().flat_map(|mapping| {
        let material = mapping.get("material").index();
        mapping.get("variants").items().filter_map(move |variant| variant.index().zip(material))
    });
    pairs.collect()
}
