//! Changing the parents of nodes. Nothing moves in the world, and the nodes keep their order.

use std::collections::HashSet;

use glam::DAffine3;
use maquette_geom::invert;
use maquette_scene::{Edit, EditError, Node, NodeId, Scene, Transform};

use super::file_scenes::{
    copy_into_scenes, has_several_scenes, leaving_scenes, scene_edits, scene_names, scenes_showing,
};
use super::motion::tidied;
use super::offset_parent::{is_animated, new_offset_parent, with_offset_parent, wrap};
use super::order::{in_outliner_order, make_room};
use super::rigid_groups::RigidGroups;
use crate::document::Document;
use crate::document::step_label::describe_nodes;
use crate::refusal::{Outcome, Refusal, require};

const CYCLE: &str = "a node cannot be the parent of one of its own ancestors";

/// Implements [`crate::Editor::reparent`].
pub(crate) fn reparent(
    document: &mut Document,
    nodes: &[NodeId],
    parent: Option<NodeId>,
    before: Option<NodeId>,
) -> Outcome {
    require_reparentable(&document.scene, nodes, parent)?;
    let is_reorder = nodes.iter().all(|&id| document.scene.parent(with_offset_parent(&document.scene, id)) == parent);
    document.transact(if is_reorder { "Reorder" } else { "Parent" }, |document| {
        let nodes = match parent {
            Some(parent) if !is_reorder => with_characters(&document.scene, nodes, parent),
            _ => document.scene.topmost(nodes),
        };
        stage_reparent(document, nodes, parent, before)
    })
}

/// Implements [`crate::Editor::reparent_refusal`].
pub(crate) fn reparent_refusal(document: &Document, nodes: &[NodeId], parent: Option<NodeId>) -> Option<Refusal> {
    require_reparentable(&document.scene, nodes, parent).err()
}

pub(crate) fn require_parentable(document: &Document) -> Outcome {
    let [_, .., active] = *document.selection.nodes() else {
        return Err(Refusal::new("select the children first, then their parent"));
    };
    require(!document.scene.ancestors(active).any(|id| document.selection.contains(id)), CYCLE)
}

pub(crate) fn parent_to_active(document: &mut Document) -> Outcome {
    let selected = document.selection.snapshot();
    let Some((&parent, children)) = selected.split_last() else { return Ok(()) };
    let is_new = |id: &NodeId| {
        ![*id, with_offset_parent(&document.scene, *id)].iter().any(|&id| document.scene.parent(id) == Some(parent))
    };
    let new_children: Vec<NodeId> = children.iter().copied().filter(is_new).collect();
    reparent(document, &new_children, Some(parent), None)
}

pub(crate) fn unparent(document: &mut Document) -> Outcome {
    let has_parent = |id: &NodeId| document.scene.parent(with_offset_parent(&document.scene, *id)).is_some();
    let nested: Vec<NodeId> = document.selection.nodes().iter().copied().filter(has_parent).collect();
    if nested.is_empty() {
        document.notify("The selection is at the top level already");
    }
    require_reparentable(&document.scene, &nested, None)?;
    document.transact("Unparent", |document| stage_reparent(document, nested, None, None))
}

fn stage_reparent(
    document: &mut Document,
    nodes: Vec<NodeId>,
    parent: Option<NodeId>,
    before: Option<NodeId>,
) -> Outcome {
    let nodes = in_outliner_order(&document.scene, nodes);
    let become_roots = if parent.is_none() && has_several_scenes(&document.scene) { &nodes[..] } else { &[] };
    let scenes: Vec<_> = become_roots.iter().map(|&id| scenes_showing(&document.scene, id)).collect();
    stage_in_rest_pose(document, |document| reparenting_edits(document, &nodes, parent, before))?;
    let scene = &document.scene;
    let roots = become_roots.iter().map(|&id| with_offset_parent(scene, id));
    document.stage(roots.zip(scenes).flat_map(|(root, scenes)| scene_edits(scene, root, &scenes)).collect())
}

/// Stages the edits that `plan` makes in the rest pose. That pose is what is saved, so it is what must not move.
pub(crate) fn stage_in_rest_pose(
    document: &mut Document,
    plan: impl FnOnce(&mut Document) -> Outcome<Vec<Edit>>,
) -> Outcome {
    let pose = document.scene.suspend_pose();
    let edits = plan(document);
    document.scene.resume_pose(pose);
    document.stage(edits?)
}

pub(crate) fn reparenting_edits(
    document: &mut Document,
    nodes: &[NodeId],
    parent: Option<NodeId>,
    before: Option<NodeId>,
) -> Outcome<Vec<Edit>> {
    let outer = |&id: &NodeId| {
        Some(with_offset_parent(&document.scene, id)).filter(|&outer| Some(outer) != parent).unwrap_or(id)
    };
    let mut nodes: Vec<NodeId> = nodes.iter().map(outer).collect();
    nodes.dedup();
    let Some((slots, mut edits)) = make_room(&document.scene, &nodes, parent, before) else { return Ok(Vec::new()) };
    for (scenes, leaving) in parent.map(|parent| leaving_scenes(&document.scene, &nodes, parent)).unwrap_or_default() {
        edits.extend(copy_into_scenes(&mut document.scene, &leaving, &scenes)?);
        let names = scene_names(&document.scene, &scenes);
        let what = describe_nodes(&document.scene, &leaving);
        document.notify(format!("The new parent is not in {names}, so a copy of {what} stays there"));
    }
    let scene = &mut document.scene;
    for (id, slot) in nodes.into_iter().zip(slots) {
        if scene.parent(id) == parent {
            edits.push(Edit::Place(id, slot));
            continue;
        }
        let delta = parent_from_world(scene, parent)? * scene.parent_world(id);
        if is_animated(scene, id) {
            let transform = tidied(&Transform::IDENTITY.transformed_by(&delta), &Transform::IDENTITY);
            let group = Node { slot, transform, ..new_offset_parent(&scene.label(id)) };
            edits.extend(wrap(id, scene.reserve_id(), group));
        } else {
            let old = scene[id].transform;
            edits.extend([Edit::Place(id, slot), Edit::Transform(id, tidied(&old.transformed_by(&delta), &old))]);
        }
    }
    Ok(edits)
}

pub(crate) fn require_reparentable(scene: &Scene, nodes: &[NodeId], parent: Option<NodeId>) -> Outcome {
    if !nodes.iter().chain(&parent).all(|&id| scene.contains(id)) {
        return Err(EditError::NoSuchNode.into());
    }
    let above: HashSet<NodeId> = parent.into_iter().flat_map(|parent| scene.lineage(parent)).collect();
    require(!nodes.iter().any(|id| above.contains(id)), CYCLE)?;
    let changes_parent = |id: &NodeId| scene.parent(with_offset_parent(scene, *id)) != parent;
    let leaving: Vec<NodeId> = nodes.iter().copied().filter(changes_parent).collect();
    let Some(joint) = joint_torn_from_skeleton(scene, &leaving, parent) else { return Ok(()) };
    let name = scene.label(joint);
    Err(Refusal::new(format!("{name} is a joint, and cannot leave its skeleton for another parent")))
}

/// The topmost of `nodes`, and the rest of their characters where a part left behind would not follow `parent`:
/// when a clip moves the parent, or it is in fewer scenes.
fn with_characters(scene: &Scene, nodes: &[NodeId], parent: NodeId) -> Vec<NodeId> {
    let above: HashSet<NodeId> = scene.lineage(parent).collect();
    if above.iter().any(|&id| is_animated(scene, id)) || !leaving_scenes(scene, nodes, parent).is_empty() {
        let whole = RigidGroups::new(scene, nodes).roots_with_skinned(scene);
        if !whole.iter().any(|id| above.contains(id)) {
            return whole;
        }
    }
    scene.topmost(nodes)
}

pub(crate) fn parent_from_world(scene: &Scene, parent: Option<NodeId>) -> Outcome<DAffine3> {
    let Some(parent) = parent else { return Ok(DAffine3::IDENTITY) };
    let refusal = || Refusal::new(format!("{} has a zero scale, so it cannot be a parent", scene.label(parent)));
    invert(&scene.world(parent)).ok_or_else(refusal)
}

/// A joint that the move would part from the rest of its skin, if any. glTF wants a skin's joints under one root.
fn joint_torn_from_skeleton(scene: &Scene, leaving: &[NodeId], parent: Option<NodeId>) -> Option<NodeId> {
    scene.skinned_nodes().next()?;
    let leaving: HashSet<NodeId> = leaving.iter().copied().collect();
    let top = |joint: NodeId| scene.lineage(joint).find(|id| leaving.contains(id));
    scene.skinned_nodes().map(|skinned| scene.joints(skinned)).find_map(|joints| {
        let first = joints.iter().copied().find(|&joint| top(joint).is_some())?;
        let stay_together =
            joints.iter().all(|&joint| top(joint).is_some() && (parent.is_some() || top(joint) == top(first)));
        (!stay_together && !parent.is_some_and(|parent| joints.contains(&parent))).then_some(first)
    })
}
