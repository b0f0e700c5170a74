//! Joins whole meshes: decides which primitives merge, and lines up their morph targets.

use std::sync::Arc;

use foldhash::HashMap;
use maquette_scene::{AssetId, DerivedMesh, Geometry, JoinedMesh, Mesh, MeshRecipe, Primitive, Topology};
use rayon::prelude::*;

use crate::gather::with_geometry;
use crate::join::{JoinInput, join};

/// The most memory that one joined mesh may take. A short recipe could otherwise double a mesh again and again.
const MAX_JOINED_BYTES: usize = 2 << 30;

/// A join that was refused before it began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the joined mesh would take more than the limit of {} GiB", MAX_JOINED_BYTES >> 30)]
#[non_exhaustive]
pub struct JoinTooLarge;

/// A joined mesh, and where its primitives came from.
#[derive(Debug)]
#[non_exhaustive]
pub struct JoinedResult {
    /// The mesh.
    pub derived: DerivedMesh,
    /// For each primitive, the one whose materials it has, as a position in the join and an index.
    pub origins: Vec<[u32; 2]>,
}

/// What primitives must share to be merged, besides their topology.
#[derive(PartialEq, Eq, Hash)]
enum PrimitiveAppearance<'a> {
    /// The material that was assigned to this primitive.
    Assigned([u32; 2]),
    /// A material and variants of a file. glTF's default material belongs to none.
    InFile(Option<AssetId>, Option<u32>, &'a [(u32, u32)]),
}

/// The primitives that become one.
struct MergedPrimitive<'a> {
    origin: [u32; 2],
    is_assigned: bool,
    inputs: Vec<JoinInput<'a>>,
}

/// Joins `meshes`, which are the results of the recipes of `parts`.
pub(crate) fn join_meshes(
    recipe: Arc<MeshRecipe>,
    parts: &[JoinedMesh],
    meshes: &[DerivedMesh],
) -> Result<JoinedResult, JoinTooLarge> {
    let mut weights = Vec::new();
    let mut first_targets = Vec::new();
    let mut mesh_sources = Vec::new();
    for (position, derived) in meshes.iter().enumerate() {
        let count = derived.mesh.morph_target_count();
        first_targets.push(weights.len());
        weights.extend(derived.mesh.weights.iter().copied().chain(std::iter::repeat(0.0)).take(count));
        if position == 0 || count > 0 {
            mesh_sources.extend(&derived.mesh_sources);
        }
    }
    let geometries = meshes.iter().flat_map(|derived| &derived.mesh.primitives).map(|primitive| &primitive.geometry);
    // Every vertex gets an offset for every target.
    let added =
        |geometry: &Geometry| size_of_val(&*geometry.positions) * (weights.len() - geometry.morph_targets.len());
    if geometries.map(|geometry| geometry.size_in_bytes() + added(geometry)).sum::<usize>() > MAX_JOINED_BYTES {
        return Err(JoinTooLarge);
    }
    let merges = find_merges(parts, meshes, &first_targets);
    let origins: Vec<[u32; 2]> = merges.iter().map(|merge| merge.origin).collect();
    let primitives = merges.par_iter().map(|MergedPrimitive { origin: [part, index], inputs, .. }| {
        with_geometry(&meshes[*part as usize].mesh.primitives[*index as usize], join(inputs, weights.len()))
    });
    let name = meshes.first().and_then(|first| first.mesh.name.clone());
    let source = |&[part, index]: &[u32; 2]| meshes[part as usize].primitive_sources[index as usize];
    let derived = DerivedMesh {
        recipe,
        mesh: Arc::new(Mesh { name, primitives: primitives.collect(), weights }),
        primitive_sources: origins.iter().map(source).collect(),
        mesh_sources,
        is_incomplete: meshes.iter().any(|mesh| mesh.is_incomplete),
    };
    Ok(JoinedResult { derived, origins })
}

fn find_merges<'a>(
    parts: &'a [JoinedMesh],
    meshes: &'a [DerivedMesh],
    first_targets: &[usize],
) -> Vec<MergedPrimitive<'a>> {
    let primitive = |[part, index]: [u32; 2]| meshes.get(part as usize)?.mesh.primitives.get(index as usize);
    let merged_into: HashMap<[u32; 2], [u32; 2]> = (0..)
        .zip(parts)
        .flat_map(|(part, joined)| joined.merged_into.iter().map(move |&(index, other)| ([part, index], other)))
        .collect();
    let mut positions: HashMap<(Topology, PrimitiveAppearance<'_>), usize> = HashMap::default();
    let mut merges: Vec<MergedPrimitive<'_>> = Vec::new();
    for (part, (joined, derived)) in parts.iter().zip(meshes).enumerate() {
        for (index, own) in (0..).zip(&derived.mesh.primitives).filter(|entry| !entry.1.geometry.indices.is_empty()) {
            let place = [part as u32, index];
            let (origin, Primitive { material, variants, .. }) =
                merged_into.get(&place).and_then(|&other| Some((other, primitive(other)?))).unwrap_or((place, own));
            let is_assigned = merged_into.contains_key(&origin);
            let source = meshes[origin[0] as usize].primitive_sources[origin[1] as usize];
            let asset = source.filter(|_| material.is_some() || !variants.is_empty()).map(|source| source.0.asset);
            let appearance = if is_assigned {
                PrimitiveAppearance::Assigned(origin)
            } else {
                PrimitiveAppearance::InFile(asset, *material, variants)
            };
            let position = *positions.entry((own.geometry.topology, appearance)).or_insert(merges.len());
            if position == merges.len() {
                merges.push(MergedPrimitive { origin, is_assigned, inputs: Vec::new() });
            }
            let first_target = first_targets[part];
            merges[position].inputs.push(JoinInput { geometry: &own.geometry, matrix: &joined.matrix, first_target });
        }
    }
    // Assignments go by index, so those primitives come first, where a source's new materials cannot shift them.
    merges.sort_by_key(|merge| !merge.is_assigned);
    merges
}
