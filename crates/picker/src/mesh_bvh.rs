//! The bottom level (BLAS): one primitive's elements and their tree, which is built when first needed.

use std::sync::{Arc, OnceLock};

use glam::{DAffine3, Vec3};
use maquette_geom::Aabb;
use maquette_scene::{Geometry, Primitive, Topology};

use crate::cluster::{Cluster, MAX_ELEMENTS};
use crate::element::Element;
use crate::tree::{Bounds, Members, Quad, Ranks, Tree};

#[derive(Debug)]
pub(crate) struct MeshBvh {
    geometry: Arc<Geometry>,
    /// Positions that replace the geometry's own.
    pose: Option<Vec<Vec3>>,
    pub(crate) bounds: Aabb,
    tree: OnceLock<Tree>,
}

impl MeshBvh {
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
        let (indices, positions, count) = (&self.geometry.indices, self.positions(), self.corner_count());
        let corners = |element: u32| {
            let own = &indices[element as usize * count..][..count];
            [own[0], own[count / 2], own[count - 1]]
        };
        let point = |index: u32| Bounds::point(positions[index as usize]);
        let bounds = |element| {
            let [a, b, c] = corners(element);
            point(a).union(point(b)).union(point(c))
        };
        let pack = |elements: Members, words: &mut _| Cluster::pack(elements.map(corners), count, positions, words);
        self.tree.get_or_init(|| Tree::build(self.element_count(), MAX_ELEMENTS, bounds, pack).in_huge_pages())
    }

    /// [`Tree::search`] over the clusters, in mesh space.
    pub(crate) fn search(
        &self,
        limit: f64,
        rank: impl Fn(&Quad) -> Ranks,
        mut visit: impl FnMut(Cluster, f64) -> f64,
    ) -> f64 {
        self.tree().search(limit, rank, |leaf, limit| visit(Cluster::unpack(leaf), limit))
    }

    /// Like [`MeshBvh::search`], over elements brought into another space and ranked by their boxes there.
    /// The matrix may be singular.
    pub(crate) fn search_in(
        &self,
        space_from_mesh: &DAffine3,
        limit: f64,
        rank: impl Fn(&Aabb) -> f64,
        mut visit: impl FnMut(Element, f64) -> f64,
    ) -> f64 {
        let mut visit = |element: Element, limit| {
            let element = element.transformed(space_from_mesh);
            if rank(&element.bounds()) < limit { visit(element, limit) } else { limit }
        };
        self.search(limit, Quad::ranking_in(space_from_mesh, &rank), |cluster, limit| cluster.visit(limit, &mut visit))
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
