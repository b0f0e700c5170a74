//! Finds the vertices and surfaces that a move snaps to. Only this part of a drag touches the BVH.

use glam::{DQuat, DVec3, Vec3};
use maquette_geom::Aabb;
use maquette_gizmo::{Constraint, SnapTarget};
use maquette_scene::{NodeId, Scene};

use super::Gesture;
use crate::node_set::NodeSet;
use crate::operations::local_axes;
use crate::{Editor, SnapMode};

/// A pivot this near to the box round the geometry, as a share of its size, counts as inside.
const GRIP_MARGIN: f64 = 0.05;

/// What is known of the moving geometry as it stood at the start. Each part is found when first needed.
#[derive(Debug, Default)]
pub(super) struct SnapSource {
    moving: NodeSet,
    vertex: Option<DVec3>,
    body: Option<Body>,
}

#[derive(Debug)]
struct Body {
    /// Every vertex, from the pivot.
    points: Vec<Vec3>,
    /// What comes over the pointer: the pivot, or the middle where the pivot lies outside, as in many downloads.
    grip: DVec3,
    up: DVec3,
    /// The last direction asked for, and how far the body reaches that way.
    reach: (DVec3, f64),
}

impl Body {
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

impl Editor {
    pub(super) fn geometry_target(&mut self, mode: SnapMode) -> Option<SnapTarget> {
        self.survey_source(mode);
        let (camera, pointer, aligns) = (self.camera(), self.pointer(), self.settings.snap.align_to_normal);
        let clip = self.clip_planes();
        let ground = self.ground_under(pointer).map(|point| (point, DVec3::Y));
        let Gesture::Transform(gesture) = &mut self.gesture else { return None };
        let SnapSource { moving, vertex, body } = &mut gesture.source;
        let stays = |id: NodeId| !moving.contains(id);
        let query = self.picker.on_screen(&self.scene, &camera, clip, &stays);
        if mode == SnapMode::Vertex {
            let target = query.nearest_vertex(pointer, f64::INFINITY, true)?;
            return Some(SnapTarget::Vertex { from: (*vertex)?, to: target.position });
        }
        let hit = query.first_under_pointer(pointer, 0.0);
        let ((to, normal), body) = (hit.map(|hit| (hit.point, hit.normal)).or(ground)?, body.as_mut()?);
        let is_free = gesture.manipulation.constraint() == Constraint::Free;
        let tilt = (aligns && is_free).then(|| DQuat::from_rotation_arc(body.up, normal));
        let depth = body.reach(if tilt.is_some() { -body.up } else { -normal });
        let aside = (tilt.unwrap_or_default() * body.grip).reject_from_normalized(normal);
        Some(SnapTarget::Surface { from: gesture.setup.pivot + aside - normal * depth, to, normal, tilt })
    }

    fn survey_source(&mut self, mode: SnapMode) {
        let is_known = |source: &SnapSource| {
            if mode == SnapMode::Vertex { source.vertex.is_some() } else { source.body.is_some() }
        };
        if self.transform_gesture().is_none_or(|gesture| is_known(&gesture.source)) {
            return;
        }
        self.clear_preview();
        let up = self.selection.active().map_or(DVec3::Y, |active| upright_axis(&self.scene, active));
        let (Gesture::Transform(gesture), scene) = (&mut self.gesture, &self.scene) else { return };
        let (source, setup) = (&mut gesture.source, gesture.setup);
        source.moving = gesture.targets.nodes(scene).collect();
        if mode == SnapMode::Vertex {
            let moves = |id: NodeId| source.moving.contains(id);
            let nearest =
                self.picker.nearest_vertex(scene, &setup.camera, gesture.start_pointer, f64::INFINITY, false, &moves);
            source.vertex = Some(nearest.map_or(setup.pivot, |vertex| vertex.position));
        } else {
            source.body = Some(Body::new(scene, gesture.targets.nodes(scene), setup.pivot, up));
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
