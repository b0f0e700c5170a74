//! The triangles of all a mesh's primitives as one surface, connected by position across seams and materials.

use std::ops::Range;

use glam::Vec3;
use maquette_scene::{Mesh, Topology};

use crate::disjoint_sets::Groups;
use crate::weld::position_ids;

/// A mesh's triangles with their adjacency. A corner's number also names the half-edge that leaves it.
pub(crate) struct Surface {
    /// The positions of each primitive in turn.
    pub(crate) positions: Vec<Vec3>,
    /// The vertex of each corner.
    pub(crate) corners: Vec<u32>,
    /// For each corner, the first vertex that is in the same place as its own.
    places: Vec<u32>,
    /// The first corner of each primitive, and the end of the last.
    starts: Vec<usize>,
}

/// The next corner of the same triangle.
#[inline]
pub(crate) fn next_corner(corner: u32) -> u32 {
    if corner % 3 == 2 { corner - 2 } else { corner + 1 }
}

impl Surface {
    pub(crate) fn new(mesh: &Mesh) -> Self {
        let mut positions = Vec::new();
        let mut corners = Vec::new();
        let mut starts = vec![0];
        for geometry in mesh.primitives.iter().map(|primitive| &primitive.geometry) {
            let first = positions.len() as u32;
            positions.extend_from_slice(&geometry.positions);
            if geometry.topology == Topology::Triangles {
                corners.extend(geometry.indices.iter().map(|index| first + index));
            }
            starts.push(corners.len());
        }
        let ids = position_ids(&positions);
        let places = corners.iter().map(|&vertex| ids[vertex as usize]).collect();
        Self { positions, corners, places, starts }
    }

    /// The corners of one primitive; empty for points and lines.
    pub(crate) fn corners_of(&self, primitive: usize) -> Range<usize> {
        self.starts[primitive]..self.starts[primitive + 1]
    }

    /// Each triangle's corners, with the vertices at `positions`.
    pub(crate) fn triangles<'a>(&'a self, positions: &'a [Vec3]) -> impl Iterator<Item = [Vec3; 3]> + 'a {
        self.corners.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|vertex| positions[vertex as usize]))
    }

    /// Whether two half-edges of one edge run opposite ways, as they do when their triangles face the same side.
    pub(crate) fn are_opposed(&self, a: u32, b: u32) -> bool {
        self.places[a as usize] != self.places[b as usize]
    }

    /// Visits the half-edges of each edge that has more than one.
    pub(crate) fn for_each_shared_edge(&self, mut visit: impl FnMut(&[u32])) {
        let ends = |edge: u32| [edge, next_corner(edge)].map(|corner| self.places[corner as usize]);
        let lower_ends: Vec<u32> = (0..self.corners.len() as u32).map(ends).map(|[a, b]| a.min(b)).collect();
        let by_lower_end = Groups::new(&lower_ends, self.positions.len());
        let upper_end = |edge: &u32| {
            let [a, b] = ends(*edge);
            a.max(b)
        };
        let mut edges = Vec::new();
        for vertex in 0..self.positions.len() {
            edges.clear();
            edges.extend(by_lower_end.get(vertex).iter().filter(|edge| upper_end(edge) as usize != vertex));
            edges.sort_by_key(upper_end);
            edges.chunk_by(|a, b| upper_end(a) == upper_end(b)).filter(|shared| shared.len() > 1).for_each(&mut visit);
        }
    }
}

/// The normal of a triangle, or zero for one without area. Its size does not matter.
#[inline]
pub(crate) fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero().as_vec3()
}
