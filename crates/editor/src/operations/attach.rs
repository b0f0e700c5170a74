//! Attaching props to joints.

use glam::DVec3;
use maquette_scene::{Edit, NodeId, Scene, Transform};

use super::delete::outermost_wrapper;
use super::hierarchy::{reparenting_edits, require_reparentable};
use super::offset_parent::with_offset_parent;
use super::rigid_groups::bounds_of;
use crate::document::Document;
use crate::refusal::{Outcome, Refusal, require};

pub(crate) fn require_attachable(document: &Document) -> Outcome {
    document.require_selection()?;
    require(document.scene.skinned_nodes().next().is_some(), "the scene has no skeleton")
}

/// The joint of this name that is nearest to the selection, since characters share their joints' names.
pub(crate) fn joint_named(document: &Document, name: &str) -> Outcome<NodeId> {
    let scene = &document.scene;
    let near = document.selection.active().map_or(DVec3::ZERO, |id| scene.world(id).translation);
    let joints = scene.skinned_nodes().flat_map(|id| scene.joints(id));
    let named = joints.filter(|&id| scene.is_shown(id) && scene.label(id) == name);
    let distance = |id: &NodeId| scene.world(*id).translation.distance(near);
    named
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .ok_or_else(|| Refusal::new(format!("no joint is named \"{name}\"")))
}

/// Parents the selection to a joint in the pose that is shown. A prop that is at the joint stays where it is, and one
/// that is elsewhere goes there.
pub(crate) fn attach(document: &mut Document, joint: NodeId) -> Outcome {
    let tops = document.scene.topmost(&document.require_movable()?);
    let props: Vec<NodeId> = tops.into_iter().map(|id| outermost_wrapper(&document.scene, id)).collect();
    require_reparentable(&document.scene, &props, Some(joint))?;
    let scene = &document.scene;
    let is_own_skeleton = |skinned: NodeId| scene.lineage(skinned).any(|id| props.contains(&id));
    require(!scene.skinned_by(joint).any(is_own_skeleton), "a character cannot be attached to its own joint")?;
    let far: Vec<NodeId> = props.iter().copied().filter(|&id| !is_at(scene, id, joint)).collect();
    document.transact("Attach", |document| {
        let edits = reparenting_edits(document, &props, Some(joint), None)?;
        document.stage(edits)?;
        let scene = &document.scene;
        let to_joint = |id: NodeId| {
            let outer = with_offset_parent(scene, id);
            let own = scene[outer].transform;
            let inner = if outer == id { DVec3::ZERO } else { scene.posed_transform(id).translation };
            Edit::Transform(outer, Transform { translation: -own.matrix().transform_vector3(inner), ..own })
        };
        document.stage(far.into_iter().map(to_joint).collect())
    })
}

/// Whether the joint is within half the prop's size of it.
fn is_at(scene: &Scene, prop: NodeId, joint: NodeId) -> bool {
    let bounds = bounds_of(scene, &[prop]);
    let point = scene.world(joint).translation;
    point.max(bounds.min).min(bounds.max).distance(point) <= 0.5 * (bounds.max - bounds.min).max_element()
}
