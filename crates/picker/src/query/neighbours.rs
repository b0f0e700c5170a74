//! The nodes that lie nearest to a box.

use glam::{DAffine3, DVec3};
use maquette_geom::Aabb;
use maquette_scene::NodeId;

use super::Query;
use crate::tree::MISS;

impl Query<'_> {
    pub(crate) fn nearest_nodes(&self, around: &Aabb, count: usize) -> Vec<NodeId> {
        let gap = |bounds: &Aabb| (bounds.min - around.max).max(around.min - bounds.max).max(DVec3::ZERO).length();
        let mut nearest: Vec<(f64, NodeId)> = Vec::new();
        self.search_in(&DAffine3::IDENTITY, MISS, gap, |instance, world_from_mesh, limit| {
            let distance = gap(&instance.bvh.bounds.transformed(world_from_mesh));
            if distance >= limit || nearest.iter().any(|entry| entry.1 == instance.node && entry.0 <= distance) {
                return limit;
            }
            // The search is depth first, so a node's nearest primitive or instance may come after a farther one.
            nearest.retain(|entry| entry.1 != instance.node);
            nearest.insert(nearest.partition_point(|entry| entry.0 <= distance), (distance, instance.node));
            nearest.truncate(count);
            nearest.last().filter(|_| nearest.len() == count).map_or(limit, |farthest| farthest.0)
        });
        nearest.into_iter().map(|entry| entry.1).collect()
    }
}
