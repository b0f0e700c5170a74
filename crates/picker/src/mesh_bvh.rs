//! The bottom level (BLAS): one primitive's elements and their tree, which is built when first needed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use glam::{DAffine3, Vec3};
use maquette_geom::Aabb;
use maquette_scene::{Geometry, Primitive, Topology};

use crate::cluster::{Cluster, MAX_ELEMENTS};
use crate::element::Element;
use crate::face::FaceCache;
use crate::tree::{Bounds, MISS, Members, Quad, Ranks, STOP, Tree};

#[derive(Debug)]
pub(crate) struct MeshBvh {
    geometry: Arc<Geometry>,
    /// Positions that replace the geometry's own.
    pose: Option<Vec<Vec3>>,
    pub(crate) bounds: Aabb,
    tree: OnceLock<Tree>,
    /// A tree whose leaves are element numbers, which clusters do not keep. Only masked materials need it.
    element_tree: OnceLock<Tree>,
    is_element_tree_started: AtomicBool,
    pub(crate) faces: FaceCache,
}

impl MeshBvh {
    pub(crate) fn at_rest(primitive: &Primitive) -> Self {
        Self {
            geometry: primitive.geometry.clone(),
            pose: None,
            bounds: primitive.bounds,
            tree: OnceLock::new(),
            element_tree: OnceLock::new(),
            is_element_tree_started: AtomicBool::new(false),
            faces: FaceCache::default(),
        }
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
        let indices = &self.geometry.indices;
        let positions = self.positions();
        let count = self.corner_count();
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

    pub(crate) fn geometry(&self) -> &Arc<Geometry> {
        &self.geometry
    }

    /// The vertex numbers of a triangle that a search has visited.
    pub(crate) fn vertices_of(&self, triangle: &Element) -> Option<[usize; 3]> {
        let wanted = triangle.bounds();
        let rank = |bounds: &Aabb| if bounds.intersects(&wanted) { 0.0 } else { MISS };
        let mut found = None;
        self.element_tree().search(MISS, Quad::ranking_in(&DAffine3::IDENTITY, rank), |leaf, limit| {
            let is_it =
                |vertices: &[usize; 3]| vertices.map(|vertex| self.positions()[vertex].as_dvec3()) == **triangle;
            found = leaf.iter().map(|&element| self.triangle_vertices(element)).find(is_it);
            if found.is_some() { STOP } else { limit }
        });
        found
    }

    /// Starts building the tree of [`MeshBvh::vertices_of`] in the background, and says whether it is there.
    pub(crate) fn prepare_element_tree(self: &Arc<Self>) -> bool {
        if !self.is_element_tree_started.swap(true, Ordering::Relaxed) {
            let bvh = self.clone();
            _ = std::thread::Builder::new().name("picker".into()).spawn(move || _ = bvh.element_tree());
        }
        self.element_tree.get().is_some()
    }

    fn element_tree(&self) -> &Tree {
        let bounds = |element: u32| {
            let corners = self.triangle_vertices(element).map(|vertex| Bounds::point(self.positions()[vertex]));
            corners.into_iter().fold(Bounds::EMPTY, Bounds::union)
        };
        let pack = |elements: Members, words: &mut Vec<u32>| {
            words.extend(elements.clone());
            elements.map(bounds).fold(Bounds::EMPTY, Bounds::union)
        };
        self.element_tree.get_or_init(|| Tree::build(self.geometry.triangle_count(), MAX_ELEMENTS, bounds, pack))
    }

    fn triangle_vertices(&self, element: u32) -> [usize; 3] {
        std::array::from_fn(|corner| self.geometry.indices[element as usize * 3 + corner] as usize)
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
