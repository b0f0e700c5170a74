//! Finding the height at which a piece rests.

use glam::DVec3;
use maquette_geom::Ray;
use maquette_scene::{NodeId, Scene};

use super::layers::holds_scattered_copies;
use crate::document::Document;
use crate::node_set::NodeSet;

/// Whether pieces rest on the node: it is neither one of the `ghosts` nor scattered, as grass is.
pub(crate) fn is_support(scene: &Scene, ghosts: &NodeSet, id: NodeId) -> bool {
    !ghosts.contains(id) && !holds_scattered_copies(scene, id)
}

/// `point`, moved to the highest surface that is at most `climb` above it. With none, it goes down to the ground, or
/// stays if it is below that.
pub(crate) fn rested(document: &mut Document, ghosts: &NodeSet, point: DVec3, climb: f64) -> DVec3 {
    let Document { scene, picker, .. } = document;
    let margin = 1e-6 * (1.0 + point.y.abs());
    let ray = Ray::new(point + DVec3::Y * (climb + margin), DVec3::NEG_Y);
    let hit = picker.cast(scene, &ray, &|id| is_support(scene, ghosts, id));
    point.with_y(hit.map_or(point.y.min(0.0), |hit| hit.point.y))
}
