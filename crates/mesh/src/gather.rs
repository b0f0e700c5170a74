//! Makes geometry from some vertices of another. It lists every attribute, so the other algorithms need not.

use std::sync::Arc;

use foldhash::HashMap;
use maquette_scene::{Geometry, Mesh, MorphTarget, Primitive, Topology, VertexAttribute};
use rayon::prelude::*;

/// Marks an entry of a table that has no value yet.
pub(crate) const UNSET: u32 = u32::MAX;

/// How many indices make one point, line or triangle.
pub(crate) fn corner_count(topology: Topology) -> usize {
    match topology {
        Topology::Points => 1,
        Topology::Lines => 2,
        Topology::Triangles => 3,
    }
}

/// Geometry whose vertices are these rows of `source`. `indices` count within `rows`.
pub(crate) fn gather(source: &Geometry, rows: &[u32], indices: Vec<u32>) -> Geometry {
    let target = |target: &MorphTarget| MorphTarget {
        positions: pick(&target.positions, rows),
        normals: pick(&target.normals, rows),
        tangents: pick(&target.tangents, rows),
        other_attributes: pick_others(&target.other_attributes, rows),
    };
    Geometry {
        topology: source.topology,
        indices,
        positions: pick(&source.positions, rows),
        normals: pick(&source.normals, rows),
        tangents: pick(&source.tangents, rows),
        uvs: source.uvs.each_ref().map(|set| pick(set, rows)),
        colors: pick(&source.colors, rows),
        influences: source.influences.iter().map(|set| pick(set, rows)).collect(),
        morph_targets: source.morph_targets.iter().map(target).collect(),
        other_attributes: pick_others(&source.other_attributes, rows),
    }
}

fn pick<T: Copy>(values: &[T], rows: &[u32]) -> Vec<T> {
    if values.is_empty() { Vec::new() } else { rows.iter().map(|&row| values[row as usize]).collect() }
}

fn pick_others(attributes: &[VertexAttribute], rows: &[u32]) -> Vec<VertexAttribute> {
    let pick = |attribute: &VertexAttribute| {
        let VertexAttribute { name, width, values, integer_type } = attribute;
        let values = rows.iter().flat_map(|&row| &values[row as usize * width..][..*width]).copied().collect();
        VertexAttribute { name: name.clone(), width: *width, values, integer_type: *integer_type }
    };
    attributes.iter().map(pick).collect()
}

/// Geometry with these indices into `source` and only the vertices that they use, in the order of first use.
pub(crate) fn compact(source: &Geometry, mut indices: Vec<u32>) -> Geometry {
    let mut rows = Vec::new();
    let mut renumber = |index: &mut u32, new: &mut u32| {
        if *new == UNSET {
            *new = rows.len() as u32;
            rows.push(*index);
        }
        *index = *new;
    };
    // A table for the whole source would make cutting it into thousands of pieces take quadratic time.
    if indices.len() * 64 < source.positions.len() {
        let mut table = HashMap::default();
        for index in &mut indices {
            let new = table.entry(*index).or_insert(UNSET);
            renumber(index, new);
        }
    } else {
        let mut table = vec![UNSET; source.positions.len()];
        for index in &mut indices {
            let new = &mut table[*index as usize];
            renumber(index, new);
        }
    }
    gather(source, &rows, indices)
}

/// Gives the corners of a vertex a copy of it for each of their `classes`. Returns the class of each new vertex too.
pub(crate) fn split_vertices(source: &Geometry, indices: &[u32], classes: &[u32]) -> (Geometry, Vec<u32>) {
    let mut first_copies = vec![UNSET; source.positions.len()];
    let mut other_copies = HashMap::default();
    let mut rows = Vec::new();
    let mut vertex_classes = Vec::new();
    let mut new_indices = Vec::with_capacity(indices.len());
    for (&row, &class) in indices.iter().zip(classes) {
        let first = &mut first_copies[row as usize];
        let is_first = *first == UNSET || vertex_classes[*first as usize] == class;
        let copy = if is_first { first } else { other_copies.entry((row, class)).or_insert(UNSET) };
        if *copy == UNSET {
            *copy = rows.len() as u32;
            rows.push(row);
            vertex_classes.push(class);
        }
        new_indices.push(*copy);
    }
    (gather(source, &rows, new_indices), vertex_classes)
}

/// A primitive with the materials of `old` and other geometry.
pub(crate) fn with_geometry(old: &Primitive, geometry: Geometry) -> Primitive {
    Primitive { variants: old.variants.clone(), ..Primitive::new(Arc::new(geometry), old.material) }
}

/// A mesh with the name and weights of `old` and other primitives.
pub(crate) fn with_primitives(old: &Mesh, primitives: Vec<Primitive>) -> Mesh {
    Mesh { name: old.name.clone(), primitives, weights: old.weights.clone() }
}

/// Changes the primitives in parallel. `change` is given each one's index, and returns `None` to leave it as it is.
pub(crate) fn map_primitives(mesh: &Mesh, change: impl Fn(usize, &Geometry) -> Option<Geometry> + Sync) -> Mesh {
    let changed = mesh.primitives.par_iter().enumerate().map(|(index, old)| {
        let new = (!old.geometry.indices.is_empty()).then(|| change(index, &old.geometry)).flatten();
        new.map_or_else(|| old.clone(), |geometry| with_geometry(old, geometry))
    });
    with_primitives(mesh, changed.collect())
}
