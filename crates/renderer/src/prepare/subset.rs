//! Geometry made from chosen vertices of another, with all their attributes, joints and morph targets.

use std::ops::Range;

use maquette_scene::{Geometry, MorphTarget};

/// The elements in a range of the indices, and only the vertices that they use.
pub(super) fn of_indices(geometry: &Geometry, range: Range<usize>) -> Geometry {
    // Counted from one, so that the table starts as untouched zero pages.
    let mut renumbered = vec![0_u32; geometry.positions.len()];
    let mut sources = Vec::new();
    let mut indices = geometry.indices[range].to_vec();
    for index in &mut indices {
        let source = *index as usize;
        if renumbered[source] == 0 {
            sources.push(*index);
            renumbered[source] = sources.len() as u32;
        }
        *index = renumbered[source] - 1;
    }
    of_vertices(geometry, &sources, indices)
}

/// Vertex n of the result is vertex `sources[n]` of `geometry`.
pub(crate) fn of_vertices(geometry: &Geometry, sources: &[u32], indices: Vec<u32>) -> Geometry {
    let morph_target = |target: &MorphTarget| MorphTarget {
        positions: gather(&target.positions, sources),
        normals: gather(&target.normals, sources),
        tangents: gather(&target.tangents, sources),
        other_attributes: Vec::new(),
    };
    Geometry {
        topology: geometry.topology,
        indices,
        positions: gather(&geometry.positions, sources),
        normals: gather(&geometry.normals, sources),
        tangents: gather(&geometry.tangents, sources),
        uvs: geometry.uvs.each_ref().map(|set| gather(set, sources)),
        colors: gather(&geometry.colors, sources),
        influences: geometry.influences.iter().map(|set| gather(set, sources)).collect(),
        morph_targets: geometry.morph_targets.iter().map(morph_target).collect(),
        other_attributes: Vec::new(),
    }
}

fn gather<T: Copy>(values: &[T], sources: &[u32]) -> Vec<T> {
    if values.is_empty() { Vec::new() } else { sources.iter().map(|&source| values[source as usize]).collect() }
}
