//! Whether two meshes are the same, so that nodes can share one.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use maquette_scene::{Geometry, Mesh};

/// How far two vertices may be apart, as a share of their mesh's size. Copies that were separated from one mesh, and
/// moved to their own origins, differ by the rounding of where they stood.
const MAX_DISTANCE: f64 = 2e-5;

/// A hash that [equal](are_equal) meshes share, so that few pairs need comparing.
pub fn fingerprint(mesh: &Mesh) -> u64 {
    let size = mesh.bounds().size();
    // The odd numbers keep round sizes away from the edges between steps.
    let steps = size.to_array().map(|side| ((side + size.length() * 0.1).ln() * 37.3 + 0.31) as i64);
    let indices: Vec<&[u32]> = mesh.primitives.iter().map(|primitive| &primitive.geometry.indices[..]).collect();
    FixedState::with_seed(0).hash_one((steps, indices))
}

/// Whether two meshes have the same geometry and morph weights. Names and materials are not compared.
pub fn are_equal(a: &Mesh, b: &Mesh) -> bool {
    let tolerance = (a.bounds().size().length() * MAX_DISTANCE) as f32;
    let mut pairs = a.primitives.iter().zip(&b.primitives);
    a.weights == b.weights
        && a.primitives.len() == b.primitives.len()
        && pairs.all(|(a, b)| is_same_geometry(&a.geometry, &b.geometry, tolerance))
}

fn is_same_geometry(a: &Geometry, b: &Geometry, tolerance: f32) -> bool {
    let Geometry {
        topology,
        indices,
        positions,
        normals,
        tangents,
        uvs,
        colors,
        influences,
        morph_targets,
        other_attributes,
    } = a;
    positions.len() == b.positions.len()
        && positions.iter().zip(&b.positions).all(|(a, b)| a.abs_diff_eq(*b, tolerance))
        && (topology, indices, normals, tangents, uvs) == (&b.topology, &b.indices, &b.normals, &b.tangents, &b.uvs)
        && (colors, influences, morph_targets) == (&b.colors, &b.influences, &b.morph_targets)
        && *other_attributes == b.other_attributes
}
