//! Finds the vertices and surfaces that a move snaps to. Only this part of a drag touches the BVH.

use glam::{DQuat, DVec3, Vec3};
use maquette_geom::Aabb;
use maquette_gizmo::{Constraint, GizmoConfig, SnapTarget};
use maquette_scene::{NodeId, Scene};

use super::drag::TransformDrag;
use crate::SnapMode;
use crate::context::Context;
use crate::document::Document;
use crate::document::anchor::local_axes;
use crate::input::pick::ground_under;
use crate::node_set::NodeSet;

/// A pivot this near to the box round the geometry, as a share of its size, counts as inside.
const GRIP_MARGIN: f64 = 0.05;

/// What is known of the moving geometry as it stood at the start. Each part is found when first needed.
#[derive(Debug, Default)]
pub(super) struct SnapSource {
    moving: NodeSet,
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
    pub(super) fn geometry_target(&mut self, context: &mut Context, mode: SnapMode) -> Option<SnapTarget> {
        self.prepare_source(context, mode);
        let pointer = context.pointer();
        let aligns = context.session.settings.snap.align_to_normal;
        let ground = ground_under(context, pointer).map(|point| (point, DVec3::Y));
        let SnapSource { moving, vertex, shape } = &mut self.source;
        let stays = |id: NodeId| !moving.contains(id);
        let query = context.on_screen(&stays);
        if mode == SnapMode::Vertex {
            let target = query.nearest_vertex(pointer, f64::INFINITY, true)?;
            return Some(SnapTarget::Vertex { from: (*vertex)?, to: target.position });
        }
        let (to, normal) = query.first_under_pointer(pointer, 0.0).map(|hit| (hit.point, hit.normal)).or(ground)?;
        let shape = shape.as_mut()?;
        let is_free = self.manipulation.constraint() == Constraint::Free;
        let tilt = (aligns && is_free).then(|| DQuat::from_rotation_arc(shape.up, normal));
        let depth = shape.reach(if tilt.is_some() { -shape.up } else { -normal });
        let aside = (tilt.unwrap_or_default() * shape.grip).reject_from_normalized(normal);
        Some(SnapTarget::Surface { from: self.config.pivot + aside - normal * depth, to, normal, tilt })
    }

    /// Finds what `mode` needs to know of the moving geometry, with that put back at its start.
    fn prepare_source(&mut self, context: &mut Context, mode: SnapMode) {
        let source = &mut self.source;
        if if mode == SnapMode::Vertex { source.vertex.is_some() } else { source.shape.is_some() } {
            return;
        }
        context.document.clear_preview();
        let Document { scene, picker, selection, .. } = &mut context.document;
        let GizmoConfig { camera, pivot, .. } = self.config;
        source.moving = self.targets.nodes(scene).collect();
        if mode == SnapMode::Vertex {
            let moves = |id: NodeId| source.moving.contains(id);
            let nearest = picker.nearest_vertex(scene, &camera, self.start_pointer, f64::INFINITY, false, &moves);
            source.vertex = Some(nearest.map_or(pivot, |vertex| vertex.position));
        } else {
            let up = selection.active().map_or(DVec3::Y, |active| upright_axis(scene, active));
            source.shape = Some(MovingShape::new(scene, self.targets.nodes(scene), pivot, up));
        }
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
