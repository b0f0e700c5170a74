//! What framing must keep in view. Vertices fit a picture far better than a box, so they are used while few.

use std::sync::Arc;

use glam::DVec3;
use maquette_geom::Aabb;
use maquette_scene::{NodeId, Scene};

const MAX_VERTICES: usize = 300_000;
const WHOLE_FILL: f64 = 0.85;
/// A part is framed with some of its surroundings, where it may be moved to.
const PART_FILL: f64 = 0.66;

#[derive(Clone, Debug)]
pub(crate) struct FramingBounds {
    pub(super) centre: DVec3,
    pub(super) outline: Vec<DVec3>,
    /// The share of the view that it fills.
    pub(super) fill: f64,
}

impl FramingBounds {
    /// Everything in the shown scene.
    pub(super) fn of_scene(scene: &Scene) -> Option<Arc<Self>> {
        Self::of(scene, scene.walk()).map(Arc::new)
    }

    /// The selected nodes and what is under them, or with no selection the whole scene.
    pub(super) fn of_selection(scene: &Scene, selection: &[NodeId]) -> Option<Arc<Self>> {
        let roots = scene.topmost(selection);
        if roots.is_empty() {
            return Self::of_scene(scene);
        }
        let subject = Self::of(scene, roots.iter().flat_map(|&root| scene.subtree(root)))?;
        Some(Arc::new(Self { fill: PART_FILL, ..subject }))
    }

    /// The geometry of `nodes`, or without any their origins. Hidden ones count only if all are hidden.
    fn of(scene: &Scene, nodes: impl Iterator<Item = NodeId>) -> Option<Self> {
        let (visible, hidden): (Vec<NodeId>, Vec<NodeId>) = nodes.partition(|&id| scene.is_visible(id));
        let nodes = if visible.is_empty() { hidden } else { visible };
        let mut vertices = 0;
        let are_few = nodes.iter().all(|&id| {
            vertices += scene.mesh(id).map_or(0, |mesh| mesh.vertex_count() * scene.instance_count(id));
            vertices <= MAX_VERTICES
        });
        let mut outline = Vec::new();
        if are_few {
            nodes.iter().for_each(|&id| scene.for_each_vertex(id, |point| outline.push(point)));
        } else {
            outline.extend(nodes.iter().fold(Aabb::EMPTY, |all, &id| all.union(scene.loose_bounds(id))).corners());
        }
        if outline.is_empty() {
            outline.extend(nodes.iter().map(|&id| scene.world(id).translation));
        }
        let bounds = Aabb::from_points(outline.iter().copied());
        if bounds.size() == DVec3::ZERO {
            outline = Aabb::new(bounds.min - 1.0, bounds.max + 1.0).corners().to_vec();
        }
        bounds.size().length().is_finite().then(|| Self { centre: bounds.centre(), outline, fill: WHOLE_FILL })
    }
}
