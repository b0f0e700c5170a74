//! Snapping a move to geometry: which point of the selection lands on the target under the pointer.

use glam::{DQuat, DVec3, Vec3};
use maquette_geom::Aabb;
use maquette_gizmo::{Constraint, GizmoConfig, SnapTarget};
use maquette_scene::{NodeId, Scene};

use super::base_point::BasePoint;
use super::drag::TransformDrag;
use crate::context::Context;
use crate::document::Document;
use crate::document::anchor::local_axes;
use crate::node_set::NodeSet;
use crate::snap_modes::SnapModes;
use crate::tools::snapping::{SnapHit, find_snap};

/// A pivot this near to the box round the geometry, as a share of its size, counts as inside.
const GRIP_MARGIN: f64 = 0.05;

/// What is known of the moving geometry as it stood at the start. Each part is found when first needed.
#[derive(Debug, Default)]
pub(super) struct SnapSource {
    moving: Option<NodeSet>,
    vertex: Option<DVec3>,
    shape: Option<MovingShape>,
}

#[derive(Debug)]
struct MovingShape {
    /// Every vertex, from the pivot.
    points: Vec<Vec3>,
    /// What comes over the pointer: the pivot, or the middle where the pivot lies outside, as in many downloads.
    grip: DVec3,
    up: DVec3,
    /// The last direction asked for, and how far the shape reaches that way.
    reach: (DVec3, f64),
}

impl MovingShape {
    fn new(scene: &Scene, nodes: impl Iterator<Item = NodeId>, pivot: DVec3, up: DVec3) -> Self {
        let mut points = Vec::new();
        for id in nodes.filter(|&id| scene.is_visible(id)) {
            scene.for_each_vertex(id, |point| points.push((point - pivot).as_vec3()));
        }
        let bounds = Aabb::from_points(points.iter().map(|point| point.as_dvec3()));
        let outside = bounds.min.max(-bounds.max).max_element();
        let is_far = !bounds.is_empty() && outside > bounds.size().max_element() * GRIP_MARGIN;
        Self { points, grip: if is_far { bounds.centre() } else { DVec3::ZERO }, up, reach: (DVec3::ZERO, 0.0) }
    }

    fn reach(&mut self, direction: DVec3) -> f64 {
        if self.reach.0 != direction {
            let farthest = self.points.iter().map(|point| point.as_dvec3().dot(direction)).reduce(f64::max);
            self.reach = (direction, farthest.unwrap_or(0.0));
        }
        self.reach.1
    }
}

impl TransformDrag {
    pub(super) fn geometry_target(&mut self, context: &mut Context, modes: SnapModes) -> Option<SnapTarget> {
        let moving = self.source.moving.get_or_insert_with(|| self.targets.nodes(&context.document.scene).collect());
        self.snap_hit = find_snap(context, modes, &|id| !moving.contains(id));
        let SnapHit { point: to, normal, .. } = self.snap_hit?;
        Some(match (self.base, normal) {
            (BasePoint::Picked(from), Some(normal)) => SnapTarget::Surface { from, to, normal, tilt: None },
            (BasePoint::Picked(from), None) => SnapTarget::Vertex { from, to },
            (_, Some(normal)) => self.resting_target(context, to, normal),
            (_, None) => SnapTarget::Vertex { from: self.start_vertex(&mut context.document), to },
        })
    }

    /// The moving vertex that was nearest the pointer at the start, or else the pivot.
    fn start_vertex(&mut self, document: &mut Document) -> DVec3 {
        let SnapSource { moving, vertex, .. } = &mut self.source;
        *vertex.get_or_insert_with(|| {
            document.clear_preview();
            let moves = |id: NodeId| moving.as_ref().is_some_and(|moving| moving.contains(id));
            let GizmoConfig { camera, pivot, .. } = self.config;
            let nearest = document.picker.nearest_vertex(
                &document.scene,
                &camera,
                self.start_pointer,
                f64::INFINITY,
                false,
                &moves,
            );
            nearest.map_or(pivot, |vertex| vertex.position)
        })
    }

    /// The target that rests the moving geometry on a surface.
    fn resting_target(&mut self, context: &mut Context, to: DVec3, normal: DVec3) -> SnapTarget {
        let document = &mut context.document;
        let shape = self.source.shape.get_or_insert_with(|| {
            document.clear_preview();
            let scene = &document.scene;
            let up = document.selection.active().map_or(DVec3::Y, |active| upright_axis(scene, active));
            MovingShape::new(scene, self.targets.nodes(scene), self.config.pivot, up)
        });
        let aligns =
            context.session.settings.snap.align_to_normal && self.manipulation.constraint() == Constraint::Free;
        let tilt = aligns.then(|| DQuat::from_rotation_arc(shape.up, normal));
        let depth = shape.reach(if tilt.is_some() { -shape.up } else { -normal });
        let aside = (tilt.unwrap_or_default() * shape.grip).reject_from_normalized(normal);
        SnapTarget::Surface { from: self.config.pivot + aside - normal * depth, to, normal, tilt }
    }
}

/// The world direction of the node's own axis that points up in its file, which for a Z-up download is not Y.
fn upright_axis(scene: &Scene, id: NodeId) -> DVec3 {
    let in_file = scene.source(id).map_or(DQuat::IDENTITY, |(asset, index)| {
        let nodes = &scene.asset(asset).nodes;
        let chain = std::iter::successors(Some(&nodes[index as usize]), |node| Some(&nodes[node.parent? as usize]));
        chain.fold(DQuat::IDENTITY, |below, node| node.transform.rotation * below)
    });
    let up = in_file.conjugate() * DVec3::Y;
    let axis = up.abs().max_position();
    local_axes(scene, id).col(axis) * up[axis].signum()
}
