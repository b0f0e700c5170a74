//! Fewer triangles, by meshoptimizer's edge collapses (Garland and Heckbert 1997). Vertices are only removed, so those
//! that stay keep every attribute exactly. Borders do not move, and so primitives still meet.

use glam::Vec2;
use maquette_scene::{Geometry, Mesh, Topology};
use meshopt::{SimplifyOptions, SimplifyVertex};

use crate::gather::{compact, map_primitives};
use crate::vertex_hashes::VertexHashes;
use crate::weld::{position_ids, vertex_data, welded_indices};

/// How much a change of normal counts beside a move by the size of the mesh.
const NORMAL_WEIGHT: f32 = 0.1;
const COLOR_WEIGHT: f32 = 0.5;
/// How much a change by the whole range of the texture coordinates counts.
const UV_WEIGHT: f32 = 1.0;
/// A result that has this many times the wanted triangles was held back by its hard edges.
const MAX_EXCESS: f64 = 1.05;

/// Keeps about `ratio` of the triangles of each primitive.
pub(crate) fn simplify(mesh: &Mesh, ratio: f64) -> Mesh {
    map_primitives(mesh, |_, geometry| {
        let wanted = (geometry.triangle_count() as f64 * ratio).round().max(1.0) as usize * 3;
        let has_work = geometry.topology == Topology::Triangles && wanted < geometry.indices.len();
        let indices = has_work.then(|| collapse_edges(geometry, wanted))?;
        (indices.len() < geometry.indices.len()).then(|| compact(geometry, indices))
    })
}

fn collapse_edges(original: &Geometry, wanted: usize) -> Vec<u32> {
    let (attributes, weights) = weighted_attributes(original);
    let is_deformed = !original.influences.is_empty() || !original.morph_targets.is_empty();
    // Even triangles bend better.
    let evenness = if is_deformed { SimplifyOptions::RegularizeLight } else { SimplifyOptions::None };
    let run = |indices: &[u32], wanted: usize, flags: &[SimplifyVertex], options: SimplifyOptions| {
        meshopt::simplify_with_attributes_and_locks(
            indices,
            &vertex_data(&original.positions),
            &attributes,
            &weights,
            size_of_val(&*weights),
            flags,
            wanted.min(indices.len()),
            f32::MAX,
            options | evenness | SimplifyOptions::LockBorder,
            None,
        )
    };
    // A small closed shape can collapse to nothing, so the aim is raised until something is left.
    let run_keeping_some = |indices: &[u32], flags: &[SimplifyVertex], options: SimplifyOptions| {
        let aims = std::iter::successors(Some(wanted), |aim| Some(aim * 2)).take_while(|&aim| aim < indices.len());
        let mut results = aims.map(|aim| run(indices, aim, flags, options));
        results.find(|result| !result.is_empty()).unwrap_or_else(|| indices.to_vec())
    };
    let welded = welded_indices(original);
    // The simplifier takes unused vertices for seams unless it is told that there are some.
    let sparse = if welded == original.indices { SimplifyOptions::None } else { SimplifyOptions::Sparse };
    let strict = run_keeping_some(&welded, &vec![SimplifyVertex::None; original.positions.len()], sparse);
    if strict.len() as f64 <= wanted as f64 * MAX_EXCESS {
        return strict;
    }
    run_keeping_some(&strict, &protected_seams(original), SimplifyOptions::Sparse | SimplifyOptions::Permissive)
}

/// The values of each vertex in turn whose change is to count as error, and the weight of each.
fn weighted_attributes(geometry: &Geometry) -> (Vec<f32>, Vec<f32>) {
    let Geometry { normals, colors, uvs: [uvs, _], .. } = geometry;
    let (min, max) = uvs.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &uv| (min.min(uv), max.max(uv)));
    let uv_weight = UV_WEIGHT / (max - min).max_element().max(1e-6);
    let kinds = [(normals.len(), 3, NORMAL_WEIGHT), (colors.len(), 4, COLOR_WEIGHT), (uvs.len(), 2, uv_weight)];
    let present = kinds.into_iter().filter(|kind| kind.0 > 0);
    let weights: Vec<f32> = present.flat_map(|(_, width, weight)| std::iter::repeat_n(weight, width)).collect();
    let mut values = Vec::with_capacity(weights.len() * geometry.positions.len());
    for vertex in 0..geometry.positions.len() {
        values.extend(normals.get(vertex).into_iter().flat_map(|normal| normal.to_array()));
        values.extend(colors.get(vertex).into_iter().flat_map(|color| color.to_array()));
        values.extend(uvs.get(vertex).into_iter().flat_map(|uv| uv.to_array()));
    }
    (values, weights)
}

/// Marks the places where anything but the shading jumps, so that only hard edges may be crossed.
fn protected_seams(geometry: &Geometry) -> Vec<SimplifyVertex> {
    let VertexHashes(hashes) = VertexHashes::without_shading(geometry);
    let places = position_ids(&geometry.positions);
    let mut is_seam = vec![false; places.len()];
    places.iter().zip(&hashes).for_each(|(&first, hash)| is_seam[first as usize] |= *hash != hashes[first as usize]);
    let flag = |first: u32| if is_seam[first as usize] { SimplifyVertex::Protect } else { SimplifyVertex::None };
    places.into_iter().map(flag).collect()
}
