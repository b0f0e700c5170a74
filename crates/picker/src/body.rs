//! The lower level: one primitive's elements and their tree, which is built when first needed.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec3, Vec3};
use maquette_geom::Aabb;
use maquette_scene::{Geometry, Primitive, Topology};

use crate::tree::{Bounds, Quad, STOP, Tree};

const ELEMENTS_PER_LEAF: usize = 12;

/// An element's vertex indices. A point or a line repeats its last.
type Corners = [u32; 3];

/// The corners of a point, a line or a triangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    corners: [DVec3; 3],
    count: usize,
}

impl Element {
    #[inline]
    pub(crate) fn transformed(self, matrix: &DAffine3) -> Self {
        let corner = |at: usize| matrix.transform_point3(self.corners[at]);
        Self { corners: [corner(0), corner(1), corner(2)], ..self }
    }

    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::from_points(self.iter().copied())
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let count = if self.count == 3 { 3 } else { self.count - 1 };
        (0..count).map(|at| [self.corners[at], self.corners[(at + 1) % 3]])
    }
}

impl Deref for Element {
    type Target = [DVec3];

    #[inline]
    fn deref(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }
}

#[derive(Debug)]
pub(crate) struct Body {
    geometry: Arc<Geometry>,
    /// Positions that replace the geometry's own.
    pose: Option<Vec<Vec3>>,
    pub(crate) bounds: Aabb,
    tree: OnceLock<Tree<Corners>>,
}

impl Body {
    pub(crate) fn at_rest(primitive: &Primitive) -> Self {
        Self { geometry: primitive.geometry.clone(), pose: None, bounds: primitive.bounds, tree: OnceLock::new() }
    }

    pub(crate) fn posed(primitive: &Primitive, posed: Geometry) -> Self {
        Self { bounds: posed.bounds(), pose: Some(posed.positions), ..Self::at_rest(primitive) }
    }

    pub(crate) fn is_surface(&self) -> bool {
        self.geometry.topology == Topology::Triangles
    }

    pub(crate) fn element_count(&self) -> usize {
        self.geometry.indices.len() / self.corner_count()
    }

    pub(crate) fn has_tree(&self) -> bool {
        self.tree.get().is_some()
    }

    /// Builds the tree, or waits for the thread that is building it.
    pub(crate) fn tree(&self) -> &Tree<Corners> {
        let (indices, positions, count) = (&self.geometry.indices, self.positions(), self.corner_count());
        let corners = |element: u32| {
            let own = &indices[element as usize * count..][..count];
            [own[0], own[count / 2], own[count - 1]]
        };
        let point = |index: u32| Bounds::point(positions[index as usize]);
        let bounds = |[a, b, c]: Corners| point(a).union(point(b)).union(point(c));
        self.tree.get_or_init(|| Tree::build(self.element_count(), ELEMENTS_PER_LEAF, corners, bounds))
    }

    /// [`Tree::search`] over the elements, in mesh space.
    pub(crate) fn search(
        &self,
        limit: f64,
        rank: impl Fn(&Quad) -> [f64; 4],
        mut visit: impl FnMut(Element, f64) -> f64,
    ) -> f64 {
        let (positions, count) = (self.positions(), self.corner_count());
        self.tree().search(limit, &rank, &mut |leaf, limit| {
            // Fetching the whole leaf before testing any of it lets the cache misses overlap.
            let mut fetched = [[Vec3::ZERO; 3]; ELEMENTS_PER_LEAF];
            for (corner, &index) in fetched.as_flattened_mut().iter_mut().zip(leaf.as_flattened()) {
                *corner = positions[index as usize];
            }
            fetched[..leaf.len()].iter().fold(limit, |limit, [a, b, c]| {
                let corners = [a.as_dvec3(), b.as_dvec3(), c.as_dvec3()];
                if limit == STOP { STOP } else { visit(Element { corners, count }, limit) }
            })
        })
    }

    /// Like [`Body::search`], with boxes and elements brought into another space. The matrix may be singular.
    pub(crate) fn search_in(
        &self,
        space_from_mesh: &DAffine3,
        limit: f64,
        rank: impl Fn(&Aabb) -> f64,
        mut visit: impl FnMut(Element, f64) -> f64,
    ) -> f64 {
        self.search(
            limit,
            |boxes| boxes.rank_each(|bounds| rank(&bounds.transformed(space_from_mesh))),
            |element, limit| visit(element.transformed(space_from_mesh), limit),
        )
    }

    fn corner_count(&self) -> usize {
        match self.geometry.topology {
            Topology::Points => 1,
            Topology::Lines => 2,
            Topology::Triangles => 3,
        }
    }

    fn positions(&self) -> &[Vec3] {
        self.pose.as_ref().unwrap_or(&self.geometry.positions)
    }
}
