//! Finds the vertices that are in one place, and merges those that are equal in every attribute.

use bytemuck::cast_slice;
use foldhash::{HashMap, HashMapExt};
use glam::Vec3;
use maquette_scene::Geometry;
use meshopt::VertexDataAdapter;

use crate::vertex_hashes::VertexHashes;

/// Positions as meshoptimizer reads them.
pub(crate) fn vertex_data(positions: &[Vec3]) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(cast_slice(positions), size_of::<Vec3>(), 0).expect("the stride is that of the elements")
}

/// For each position, the index of the first that equals it.
pub(crate) fn position_ids(positions: &[Vec3]) -> Vec<u32> {
    if positions.is_empty() { Vec::new() } else { meshopt::generate_position_remap(&vertex_data(positions)) }
}

/// The geometry's indices, with the first of each set of equal vertices in place of the others.
pub(crate) fn welded_indices(geometry: &Geometry) -> Vec<u32> {
    let VertexHashes(hashes) = VertexHashes::new(geometry);
    let mut firsts = HashMap::with_capacity(hashes.len());
    let mut welded = Vec::with_capacity(hashes.len());
    for (vertex, hash) in (0..).zip(hashes) {
        welded.push(*firsts.entry(hash).or_insert(vertex));
    }
    geometry.indices.iter().map(|&index| welded[index as usize]).collect()
}
