//! What every query starts from: an up-to-date TLAS, its scene, and the caller's filter.

mod cast;
mod drop;
mod features;
mod neighbours;
mod pointer;
mod region;
mod sinking;
mod vertex;

use glam::{DAffine3, DVec3};
use maquette_geom::{Aabb, Camera, ClipPlanes};
use maquette_scene::{NodeId, Scene};

use crate::cut_out::AlphaMasks;
use crate::instance::BvhInstance;
use crate::scene_bvh::SceneBvh;
use crate::tree::{Quad, Ranks, Tree};

pub use cast::Hit;
pub use features::Face;
pub use vertex::Vertex;

#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) tlas: &'a SceneBvh,
    pub(crate) filter: &'a dyn Fn(NodeId) -> bool,
    pub(crate) has_lines_or_points: bool,
    /// The box outside which geometry does not count.
    pub(crate) section: Option<Aabb>,
}

/// A query about what a camera shows, made by [`crate::Picker::on_screen`].
#[derive(Clone, Copy)]
pub struct ScreenQuery<'a> {
    pub(crate) query: Query<'a>,
    pub(crate) camera: Camera,
    pub(crate) clip: ClipPlanes,
    pub(crate) masks: &'a AlphaMasks,
    /// Whether it may wait for a texture to be decoded.
    pub(crate) may_wait: bool,
}

impl ScreenQuery<'_> {
    /// The same query for hovering: a masked material counts as solid until its texture is decoded in the background.
    pub fn without_waiting(self) -> Self {
        Self { may_wait: false, ..self }
    }
}

impl Query<'_> {
    /// Whether the section leaves a point.
    fn keeps(&self, point: DVec3) -> bool {
        self.section.is_none_or(|section| section.including(point) == section)
    }

    /// The section in a space that is only shifted from the world.
    fn section_in(&self, from_world: &DAffine3) -> Option<Aabb> {
        self.section
            .map(|section| Aabb::new(section.min + from_world.translation, section.max + from_world.translation))
    }

    /// [`Tree::search`] over the instances that pass the filter. `ranking` makes the rank function for one tree.
    fn search<R: Fn(&Quad) -> Ranks>(
        &self,
        limit: f64,
        ranking: impl Fn(&Tree) -> R,
        mut visit: impl FnMut(&BvhInstance, f64) -> f64,
    ) -> f64 {
        let mut visit = |instance: &BvhInstance, limit| {
            let bounds = || instance.bvh.bounds.transformed(&instance.world_from_mesh(self.scene));
            if self.section.is_none_or(|section| section.intersects(&bounds())) {
                visit(instance, limit)
            } else {
                limit
            }
        };
        self.tlas.layers().iter().fold(limit, |limit, layer| {
            layer.tree().search(limit, ranking(layer.tree()), |leaf, limit| match layer.instance(leaf[0]) {
                Some(instance) if (self.filter)(instance.node) => match &instance.chunk {
                    Some(chunk) => chunk
                        .tree()
                        .search(limit, ranking(chunk.tree()), |leaf, limit| visit(&instance.member(leaf[0]), limit)),
                    None => visit(instance, limit),
                },
                _ => limit,
            })
        })
    }

    /// Like [`Query::search`], with boxes brought into another space. `visit` also gets the space-from-mesh matrix.
    fn search_in(
        &self,
        space_from_world: &DAffine3,
        limit: f64,
        rank: impl Fn(&Aabb) -> f64,
        mut visit: impl FnMut(&BvhInstance, &DAffine3, f64) -> f64,
    ) -> f64 {
        let rank = Quad::ranking_in(space_from_world, rank);
        self.search(
            limit,
            |_| &rank,
            |instance, limit| visit(instance, &(*space_from_world * instance.world_from_mesh(self.scene)), limit),
        )
    }
}
