//! The lower level: one primitive's elements and their tree, which is built when first needed.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec3, Vec3};
use maquette_geom::Aabb;
use maquette_scene::{Geometry, Primitive, Topology};

use crate::tree::{Bounds, Quad, Tree};

const ELEMENTS_PER_LEAF: usize = 4;

/// The corners of a point, a line or a triangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    corners: [DVec3; 3],
    count: usize,
}

impl Element {
    pub(crate) fn transformed(self, matrix: &DAffine3) -> Self {
        Self { corners: self.corners.map(|corner| matrix.transform_point3(corner)), ..self }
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
    tree: OnceLock<Tree>,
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
    pub(crate) fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| {
            Tree::build(self.element_count(), ELEMENTS_PER_LEAF, |element| {
                let [a, b, c] = self.corners(element).map(Bounds::point);
                a.union(b).union(c)
            })
        })
    }

    /// [`Tree::search`] over the elements, in mesh space.
    pub(crate) fn search(
        &self,
        limit: f64,
        rank: impl Fn(&Quad) -> [f64; 4],
        mut visit: impl FnMut(Element, f64) -> f64,
    ) -> f64 {
        self.tree().search(limit, &rank, &mut |element, limit| {
            let corners = self.corners(element).map(|corner| corner.as_dvec3());
            visit(Element { corners, count: self.corner_count() }, limit)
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

    /// A point or a line repeats its last corner.
    #[inline]
    fn corners(&self, element: u32) -> [Vec3; 3] {
        let (positions, count) = (self.pose.as_ref().unwrap_or(&self.geometry.positions), self.corner_count());
        let corner =
            |at: usize| positions[self.geometry.indices[element as usize * count + at.min(count - 1)] as usize];
        [corner(0), corner(1), corner(2)]
    }
}
