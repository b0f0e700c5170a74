//! New normals by angle. The corners round a vertex that no sharp edge divides form a fan, and share the mean of their
//! triangles' normals, weighted by the corners' angles (Thürmer and Wüthrich 1998).

use glam::{Vec3, Vec4};
use maquette_scene::{Geometry, Mesh};

use crate::disjoint_sets::DisjointSets;
use crate::gather::{compact, map_primitives, split_vertices};
use crate::surface::{Surface, face_normal, next_corner};
use crate::weld::welded_indices;

/// An edge with more triangles than this is sharp, which bounds the pairs that are tried.
const MAX_EDGE_TRIANGLES: usize = 8;
/// Lets triangles that are coplanar but for rounding share a normal at an angle of zero.
const COSINE_TOLERANCE: f32 = 1e-6;
/// Below this, two triangles are the two sides of a sheet, whose normals would cancel.
const MIN_COSINE: f32 = -0.999;

/// Makes new normals that are smooth across the edges that bend by no more than `angle` radians.
pub(crate) fn smooth(mesh: &Mesh, angle: f64) -> Mesh {
    let surface = Surface::new(mesh);
    let (fans, fan_count) = find_fans(&surface, angle);
    let normals = fan_normals(&surface, &surface.positions, &fans, fan_count);
    let morphed: Vec<Option<Vec<Vec3>>> = (0..mesh.morph_target_count())
        .map(|target| Some(fan_normals(&surface, &morphed_positions(mesh, target)?, &fans, fan_count)))
        .collect();
    map_primitives(mesh, |primitive, old| {
        let fans = Some(&fans[surface.corners_of(primitive)]).filter(|fans| !fans.is_empty())?;
        let (mut new, vertex_fans) = split_vertices(old, &old.indices, fans);
        new.normals = vertex_fans.iter().map(|&fan| normals[fan as usize]).collect();
        for (target, morphed) in new.morph_targets.iter_mut().zip(&morphed) {
            let offsets = |morphed: &Vec<Vec3>| {
                vertex_fans.iter().map(|&fan| morphed[fan as usize] - normals[fan as usize]).collect()
            };
            target.normals = morphed.as_ref().map(offsets).unwrap_or_default();
        }
        straighten_tangents(&mut new);
        Some(compact(&new, welded_indices(&new)))
    })
}

/// The fan of each corner, and how many there are.
fn find_fans(surface: &Surface, angle: f64) -> (Vec<u32>, usize) {
    let min_cosine = (angle.clamp(0.0, std::f64::consts::PI).cos() as f32 - COSINE_TOLERANCE).max(MIN_COSINE);
    let normals: Vec<Vec3> = surface.triangles(&surface.positions).map(face_normal).collect();
    let mut fans = DisjointSets::new(surface.corners.len());
    surface.for_each_shared_edge(|edges| {
        let edges = if edges.len() > MAX_EDGE_TRIANGLES { &[] } else { edges };
        for (position, &a) in edges.iter().enumerate() {
            for &b in edges[..position].iter().filter(|&&b| surface.are_opposed(a, b)) {
                if normals[a as usize / 3].dot(normals[b as usize / 3]) >= min_cosine {
                    fans.union(a, next_corner(b));
                    fans.union(next_corner(a), b);
                }
            }
        }
    });
    fans.into_labels()
}

fn fan_normals(surface: &Surface, positions: &[Vec3], fans: &[u32], fan_count: usize) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; fan_count];
    for (triangle, fans) in surface.triangles(positions).zip(fans.as_chunks::<3>().0) {
        let normal = face_normal(triangle);
        let sides = [0, 1, 2].map(|corner| (triangle[(corner + 1) % 3] - triangle[corner]).normalize_or_zero());
        for (corner, &fan) in fans.iter().enumerate() {
            let angle = (-sides[corner].dot(sides[(corner + 2) % 3])).clamp(-1.0, 1.0).acos();
            sums[fan as usize] += normal * angle.max(f32::EPSILON);
        }
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
}

/// The positions of all primitives with one morph target at full weight. `None` if it moves nothing.
fn morphed_positions(mesh: &Mesh, target: usize) -> Option<Vec<Vec3>> {
    let mut positions = Vec::with_capacity(mesh.vertex_count());
    let mut moves = false;
    for geometry in mesh.primitives.iter().map(|primitive| &primitive.geometry) {
        let first = positions.len();
        positions.extend_from_slice(&geometry.positions);
        let offsets = geometry.morph_targets.get(target).map_or(&[][..], |target| &target.positions);
        positions[first..].iter_mut().zip(offsets).for_each(|(position, offset)| *position += *offset);
        moves |= !offsets.is_empty();
    }
    moves.then_some(positions)
}

/// Makes the tangents perpendicular to the new normals.
fn straighten_tangents(geometry: &mut Geometry) {
    for (tangent, normal) in geometry.tangents.iter_mut().zip(&geometry.normals) {
        let direction = tangent.truncate().reject_from_normalized(*normal);
        *tangent = Vec4::from((direction.normalize_or(normal.any_orthonormal_vector()), tangent.w));
    }
}
