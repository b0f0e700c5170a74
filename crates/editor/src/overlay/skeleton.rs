//! The skeletons of the selected characters.

use std::collections::BTreeSet;

use glam::DVec2;
use maquette_geom::{Color, Shapes};
use maquette_scene::{NodeId, Scene};

use super::{ACTIVE, INK, SELECTED};
use crate::context::Context;
use crate::document::Document;

const BONE: Color = Color::hex(0xb9_d7_f2);
/// More joints than this would only hide the scene.
const MAX_JOINTS: usize = 3000;
/// How near the pointer must come to a joint.
const JOINT_REACH_PT: f64 = 7.0;

/// The joints of the visible skinned meshes for which `is_wanted` holds.
pub(crate) fn joints_of(scene: &Scene, is_wanted: impl Fn(NodeId) -> bool) -> BTreeSet<NodeId> {
    let mut joints = BTreeSet::new();
    for skinned in scene.skinned_nodes().filter(|&id| scene.is_visible(id) && is_wanted(id)) {
        joints.extend(scene.joints(skinned));
        if joints.len() > MAX_JOINTS {
            break;
        }
    }
    joints
}

/// The joints of the characters that are selected, are in a selected group, or have a joint selected.
pub(crate) fn selected_skeletons(document: &Document) -> BTreeSet<NodeId> {
    let Document { scene, selection, .. } = document;
    if selection.is_empty() || scene.skinned_nodes().next().is_none() {
        return BTreeSet::new();
    }
    let deformed: BTreeSet<NodeId> =
        selection.nodes().iter().take(MAX_JOINTS).flat_map(|&id| scene.skinned_by(id)).collect();
    joints_of(scene, |id| deformed.contains(&id) || scene.lineage(id).any(|above| selection.contains(above)))
}

/// The joints near the pointer, nearest first.
pub(crate) fn joints_under(context: &Context, joints: &BTreeSet<NodeId>, pointer: DVec2, reach_pt: f64) -> Vec<NodeId> {
    let camera = context.camera();
    let distance =
        |&id: &NodeId| Some((id, camera.project(context.document.scene.world(id).translation)?.distance(pointer)));
    let mut near: Vec<(NodeId, f64)> = joints.iter().filter_map(distance).filter(|joint| joint.1 <= reach_pt).collect();
    near.sort_by(|a, b| a.1.total_cmp(&b.1));
    near.into_iter().map(|joint| joint.0).collect()
}

/// The drawn joints that a click here would mean.
pub(crate) fn pickable_joints(context: &Context, pointer: DVec2) -> Vec<NodeId> {
    if !context.display().icons {
        return Vec::new();
    }
    let mut joints = joints_under(context, &selected_skeletons(&context.document), pointer, JOINT_REACH_PT);
    joints.retain(|&id| !context.document.scene.is_locked(id));
    joints
}

/// Draws each joint as a dot, with a bone from its parent. A bone has its parent's colour, as that is what turns it.
pub(crate) fn paint_skeleton(
    document: &Document,
    joints: &BTreeSet<NodeId>,
    hovered: Option<NodeId>,
    shapes: &mut Shapes,
) {
    let Document { scene, selection, .. } = document;
    let color = |id: NodeId| match selection.contains(id) {
        true if selection.active() == Some(id) => ACTIVE,
        true => SELECTED,
        false if hovered == Some(id) => Color::WHITE,
        false => BONE,
    };
    let position = |id: NodeId| scene.world(id).translation;
    let bones =
        || joints.iter().filter_map(|&id| Some((scene.parent(id).filter(|parent| joints.contains(parent))?, id)));
    bones().for_each(|(parent, id)| shapes.line(position(parent), position(id), 3.25, INK.faded(0.7)));
    bones().for_each(|(parent, id)| shapes.line(position(parent), position(id), 1.5, color(parent).faded(0.9)));
    for &id in joints {
        let radius = if hovered == Some(id) { 4.5 } else { 2.75 };
        shapes.dot(position(id), radius + 1.0, INK);
        shapes.dot(position(id), radius, color(id));
    }
}
