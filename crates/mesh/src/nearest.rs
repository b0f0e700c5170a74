//! The triangle, line or point that is nearest to a point.

use glam::{DAffine3, DVec3, Vec3};
use maquette_scene::Geometry;
use rayon::prelude::*;

use crate::gather::corner_count;

/// The element of `geometry` nearest to `point`, and its distance, with the vertices at `positions` transformed by
/// `matrix`. It reads every element, since one query would not repay a tree.
pub fn nearest_element(
    geometry: &Geometry,
    positions: &[Vec3],
    matrix: &DAffine3,
    point: DVec3,
) -> Option<(usize, f64)> {
    let corner = |index: u32| matrix.transform_point3(positions[index as usize].as_dvec3()) - point;
    let elements = geometry.indices.par_chunks_exact(corner_count(geometry.topology)).with_min_len(4096);
    let distances = elements.map(|own| distance_squared([own[0], own[own.len() / 2], own[own.len() - 1]].map(corner)));
    let (element, squared) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)))?;
    Some((element, squared.sqrt()))
}

/// The squared distance from the origin to a triangle, which may have no area.
fn distance_squared([a, b, c]: [DVec3; 3]) -> f64 {
    let normal = (b - a).cross(c - a);
    let sides = [[a, b], [b, c], [c, a]];
    if sides.iter().all(|[from, to]| from.cross(*to).dot(normal) > 0.0) {
        return a.dot(normal).powi(2) / normal.length_squared();
    }
    let to_side = |[from, to]: [DVec3; 2]| {
        let share = -from.dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
        from.lerp(to, share.clamp(0.0, 1.0)).length_squared()
    };
    sides.into_iter().map(to_side).fold(f64::INFINITY, f64::min)
}
