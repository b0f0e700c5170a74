//! Ray, pointer, box, lasso, face, nearest-vertex and drop queries over a scene.
//!
//! There are two levels of bounding volume hierarchy: a tree for each primitive, shared by its instances and built
//! when first reached or in the background, and refitted trees over the instances. No ray slips between neighbouring
//! triangles, and no tolerance depends on the scene's unit.
//!
//! ```
//! use glam::DVec3;
//! use maquette_geom::Ray;
//! use maquette_picker::Picker;
//! use maquette_scene::{Edit, StableId, Node, Scene, Shape, Transform};
//!
//! let mut scene = Scene::new();
//! let id = scene.reserve_id();
//! let mut cube = Node::made(StableId::random(), "Cube");
//! cube.details.shape = Some(Shape::Cube);
//! scene.apply(vec![Edit::Insert(vec![(id, cube)])])?;
//!
//! let mut picker = Picker::default();
//! let down = Ray::new(DVec3::new(0.0, 10.0, 0.0), DVec3::NEG_Y);
//! let hit = picker.cast(&scene, &down, &|_| true).unwrap();
//! assert_eq!((hit.node, hit.point.y, hit.normal), (id, 0.5, DVec3::Y));
//!
//! // The picker follows edits by itself.
//! scene.apply(vec![Edit::Transform(id, Transform::from_translation(DVec3::X))])?;
//! assert_eq!(picker.cast(&scene, &down, &|_| true), None);
//! # Ok::<(), maquette_scene::EditError>(())
//! ```

#![warn(missing_docs)]

mod build_queue;
mod chunk_bvh;
mod cluster;
mod contact;
mod cut_out;
mod element;
mod face;
mod instance;
mod intersect;
mod mesh_bvh;
mod mesh_bvh_cache;
mod outline;
mod query;
mod scene_bvh;
mod screen_space;
mod section;
mod tree;

use glam::DVec2;
use maquette_geom::{Aabb, Camera, ClipPlanes, Ray};
use maquette_scene::{NodeId, Scene};

use cut_out::AlphaMasks;
use mesh_bvh_cache::MeshBvhCache;
pub use outline::outline_contains;
use query::Query;
pub use query::{Face, Hit, ScreenQuery, Vertex};
use scene_bvh::SceneBvh;

/// Answers spatial questions about a scene's visible nodes, in their present pose.
///
/// Every query first catches up with the scene it is given, and considers only the nodes for which `filter` is true.
/// What the scene's section cuts away does not count. Screen positions and reaches are in points, as [`Camera`]
/// measures them.
#[derive(Debug, Default)]
pub struct Picker {
    meshes: MeshBvhCache,
    tlas: SceneBvh,
    masks: AlphaMasks,
}

impl Picker {
    /// Starts building the trees of large meshes in the background. Cheap enough to call after every change.
    pub fn warm_up(&mut self, scene: &Scene) {
        self.meshes.sync(scene);
        self.meshes.build_queue.start();
    }

    /// Whether no query would have to wait noticeably for a tree. Queries are right either way.
    pub fn is_ready(&mut self, scene: &Scene) -> bool {
        self.sync(scene);
        self.meshes.build_queue.start();
        self.meshes.build_queue.is_nearly_done()
    }

    /// A loose world box round everything visible.
    pub fn bounds(&mut self, scene: &Scene) -> Aabb {
        self.sync(scene);
        self.tlas.bounds()
    }

    /// The first triangle that `ray` meets, from either side.
    pub fn cast(&mut self, scene: &Scene, ray: &Ray, filter: &dyn Fn(NodeId) -> bool) -> Option<Hit> {
        self.query(scene, filter).cast(ray)
    }

    /// Starts a query about what `camera` shows between its clip planes.
    pub fn on_screen<'a>(
        &'a mut self,
        scene: &'a Scene,
        camera: &Camera,
        clip: ClipPlanes,
        filter: &'a dyn Fn(NodeId) -> bool,
    ) -> ScreenQuery<'a> {
        self.sync(scene);
        self.masks.sync(scene);
        ScreenQuery {
            query: self.synced_query(scene, filter),
            camera: *camera,
            clip,
            masks: &self.masks,
            may_wait: true,
        }
    }

    /// [`ScreenQuery::under_pointer`] with no clip planes.
    pub fn under_pointer(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        pointer: DVec2,
        reach_pt: f64,
        filter: &dyn Fn(NodeId) -> bool,
    ) -> Vec<Hit> {
        self.on_screen(scene, camera, ClipPlanes::NONE, filter).under_pointer(pointer, reach_pt)
    }

    /// [`ScreenQuery::first_under_pointer`] with no clip planes.
    pub fn first_under_pointer(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        pointer: DVec2,
        reach_pt: f64,
        filter: &dyn Fn(NodeId) -> bool,
    ) -> Option<Hit> {
        self.on_screen(scene, camera, ClipPlanes::NONE, filter).first_under_pointer(pointer, reach_pt)
    }

    /// [`ScreenQuery::in_rectangle`] with no clip planes.
    pub fn in_rectangle(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        corners: [DVec2; 2],
        filter: &dyn Fn(NodeId) -> bool,
    ) -> Vec<NodeId> {
        self.on_screen(scene, camera, ClipPlanes::NONE, filter).in_rectangle(corners)
    }

    /// [`ScreenQuery::nearest_vertex`] with no clip planes.
    pub fn nearest_vertex(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        pointer: DVec2,
        reach_pt: f64,
        visible_only: bool,
        filter: &dyn Fn(NodeId) -> bool,
    ) -> Option<Vertex> {
        self.on_screen(scene, camera, ClipPlanes::NONE, filter).nearest_vertex(pointer, reach_pt, visible_only)
    }

    /// The `count` nodes whose loose boxes lie nearest to `around`, nearest first.
    pub fn nearest_nodes(
        &mut self,
        scene: &Scene,
        around: &Aabb,
        count: usize,
        filter: &dyn Fn(NodeId) -> bool,
    ) -> Vec<NodeId> {
        self.query(scene, filter).nearest_nodes(around, count)
    }

    /// How far the own geometry of the `falling` nodes can move along -Y before it lands on another node's.
    ///
    /// Zero when it rests on or cuts through something already, and `None` when nothing is beneath it. It slides past
    /// what only touches its sides or top.
    pub fn drop_distance(&mut self, scene: &Scene, falling: &[NodeId], filter: &dyn Fn(NodeId) -> bool) -> Option<f64> {
        self.query(scene, filter).drop_distance(falling)
    }

    /// How far the `falling` nodes must rise for their lowest point to reach the highest floor that cuts them.
    ///
    /// `None` when they have sunk into nothing. What cuts only their upper half is no floor if it faces down, like a
    /// ceiling, or if they stand on something, like a chair whose back clips a table.
    pub fn sinking_depth(&mut self, scene: &Scene, falling: &[NodeId], filter: &dyn Fn(NodeId) -> bool) -> Option<f64> {
        self.query(scene, filter).sinking_depth(falling)
    }

    fn sync(&mut self, scene: &Scene) {
        self.meshes.sync(scene);
        self.tlas.sync(scene, &mut self.meshes);
    }

    fn query<'a>(&'a mut self, scene: &'a Scene, filter: &'a dyn Fn(NodeId) -> bool) -> Query<'a> {
        self.sync(scene);
        self.synced_query(scene, filter)
    }

    fn synced_query<'a>(&'a self, scene: &'a Scene, filter: &'a dyn Fn(NodeId) -> bool) -> Query<'a> {
        let has_lines_or_points = self.meshes.has_lines_or_points();
        Query { scene, tlas: &self.tlas, filter, has_lines_or_points, section: section::section_of(scene) }
    }
}
