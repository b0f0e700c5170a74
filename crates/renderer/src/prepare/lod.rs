//! Levels of detail: shorter index lists over the same vertices, each with how far it strays from the full mesh.
//!
//! Normals, colours and texture coordinates count towards that error, and open borders never move, so neighbouring
//! meshes and the parts of a large one stay joined.

use std::ops::Range;

use maquette_scene::Geometry;
use meshopt::{SimplifyOptions, VertexDataAdapter};

/// How many LODs `Batch` in `cull.wesl` has room for.
pub(crate) const MAX_LODS: usize = 11;
const MIN_TRIANGLES: usize = 8;
const SHRINKAGE: f32 = 0.42;

#[derive(Clone, Debug)]
pub(crate) struct Lod {
    pub(crate) indices: Range<u32>,
    /// How far it strays from the full mesh, in the mesh's own units.
    pub(crate) error: f32,
}

pub(crate) fn can_simplify(triangles: u64) -> bool {
    triangles >= 4 * MIN_TRIANGLES as u64
}

/// Adds levels after the full one, as long as each is worth having. Together they take no more room than it does.
pub(super) fn append_coarser(geometry: &Geometry, indices: &mut Vec<u32>, lods: &mut Vec<Lod>) {
    let Ok(positions) = VertexDataAdapter::new(bytemuck::cast_slice(&geometry.positions), 12, 0) else { return };
    let (attributes, weights) = weighted_attributes(geometry);
    let unlocked = vec![false; geometry.positions.len()];
    let options = SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive;
    let mut finer = lods[0].clone();
    while lods.len() < MAX_LODS && finer.indices.len() > MIN_TRIANGLES * 3 {
        let target = ((finer.indices.len() as f32 * SHRINKAGE) as usize / 3).max(MIN_TRIANGLES) * 3;
        let mut error = 0.0;
        let mut coarser = meshopt::simplify_with_attributes_and_locks(
            &indices[finer.indices.start as usize..],
            &positions,
            &attributes,
            &weights,
            size_of_val(weights.as_slice()),
            &unlocked,
            target,
            f32::MAX,
            options,
            Some(&mut error),
        );
        let has_room = indices.len() + coarser.len() <= 2 * geometry.indices.len();
        if coarser.is_empty() || coarser.len() * 4 > finer.indices.len() * 3 || !has_room {
            break;
        }
        meshopt::optimize_vertex_cache_in_place(&mut coarser, geometry.positions.len());
        indices.extend(coarser);
        finer = Lod { indices: finer.indices.end..indices.len() as u32, error: finer.error.hypot(error) };
        lods.push(finer.clone());
    }
}

/// The attributes that the mesh has, vertex by vertex, and a weight for each number.
fn weighted_attributes(geometry: &Geometry) -> (Vec<f32>, Vec<f32>) {
    let all: [(&[f32], usize, f32); 4] = [
        (bytemuck::cast_slice(&geometry.normals), 3, 0.25),
        (bytemuck::cast_slice(&geometry.colors), 4, 2.0),
        (bytemuck::cast_slice(&geometry.uvs[0]), 2, 16.0),
        (bytemuck::cast_slice(&geometry.uvs[1]), 2, 16.0),
    ];
    let present = || all.iter().filter(|(values, ..)| !values.is_empty());
    let of_vertex = |vertex: usize| present().flat_map(move |&(values, width, _)| &values[vertex * width..][..width]);
    let values =
        (0..geometry.positions.len()).flat_map(of_vertex).map(|&value| if value.is_finite() { value } else { 0.0 });
    (values.collect(), present().flat_map(|&(_, width, weight)| vec![weight; width]).collect())
}

#[cfg(test)]
mod tests {
    use maquette_scene::Shape;

    use super::*;

    #[test]
    fn each_level_of_a_sphere_is_smaller_and_owns_up_to_its_error() {
        let sphere = &Shape::Sphere.mesh().primitives[0].geometry;
        let mut indices = sphere.indices.clone();
        let mut lods = vec![Lod { indices: 0..indices.len() as u32, error: 0.0 }];
        append_coarser(sphere, &mut indices, &mut lods);
        assert!(lods.len() >= 4, "{lods:?}");
        for pair in lods.windows(2) {
            assert!(pair[1].indices.len() < pair[0].indices.len() && pair[1].error > pair[0].error);
            let triangles = indices[pair[1].indices.start as usize..pair[1].indices.end as usize].chunks(3);
            let centre =
                |triangle: &[u32]| triangle.iter().map(|&at| sphere.positions[at as usize] / 3.0).sum::<glam::Vec3>();
            let deepest = triangles.map(|triangle| 0.5 - centre(triangle).length()).fold(0.0, f32::max);
            assert!(deepest < 2.0 * pair[1].error, "{deepest} against {}", pair[1].error);
        }
    }
}
