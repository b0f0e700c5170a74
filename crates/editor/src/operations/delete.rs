//! Deleting, which takes along the groups and skeletons that existed only for what is deleted.

use std::collections::HashMap;

use maquette_scene::{Edit, NodeId, NodeSource, Scene};

use super::offset_parent::{is_marked_as_offset_parent, with_offset_parent};
use super::ranges::has_light_or_camera;
use crate::document::Document;
use crate::node_set::NodeSet;
use crate::refusal::{Outcome, Refusal, require};

pub(crate) fn require_deletable(document: &Document) -> Outcome {
    document.require_selection()?;
    let scene = &document.scene;
    let goes = |id: NodeId| scene.lineage(id).any(|id| document.selection.contains(id));
    for skinned in scene.skinned_nodes().filter(|&skinned| !goes(skinned)) {
        if let Some(joint) = scene.joints(skinned).into_iter().find(|&joint| goes(joint)) {
            return Err(Refusal::new(format!("{} is a joint in use by {}", scene.label(joint), scene.label(skinned))));
        }
    }
    Ok(())
}

pub(crate) fn delete(document: &mut Document) -> Outcome {
    let tops = document.scene.topmost(document.selection.nodes());
    require(!tops.iter().any(|&id| document.scene.is_locked(id)), "the selection is locked")?;
    document.edit("Delete", removals(&document.scene, &tops, |_| false))
}

/// The edits that remove these subtrees and what only they needed. `is_needed` keeps a parent that is left empty.
pub(crate) fn removals(scene: &Scene, tops: &[NodeId], is_needed: impl Fn(NodeId) -> bool) -> Vec<Edit> {
    let mut roots: Vec<NodeId> = tops.iter().map(|&id| outermost_wrapper(scene, id)).collect();
    if scene.skinned_nodes().next().is_some() {
        let skeletons = unused_skeletons(scene, &roots);
        roots = scene.topmost(&[&roots[..], &skeletons].concat());
        roots.extend(emptied_parents(scene, &roots, &skeletons, is_needed));
        roots = scene.topmost(&roots);
    }
    roots.into_iter().map(Edit::Remove).collect()
}

/// The node with its offset parent and, if it is all of an import, the wrapper. A click selects the node, but the
/// artist means the piece.
pub(crate) fn outermost_wrapper(scene: &Scene, id: NodeId) -> NodeId {
    let outer = with_offset_parent(scene, id);
    let holds_only_it = |parent: &NodeId| match (scene[*parent].origin, scene[id].origin) {
        (NodeSource::Wrapper(wrapped), NodeSource::Source { placement, .. }) => {
            wrapped == placement && scene.children(*parent).len() == 1
        }
        _ => false,
    };
    scene.parent(outer).filter(holds_only_it).unwrap_or(outer)
}

/// The top joints of the skinned meshes in `roots`, where no other mesh is bound to the skeleton or attached to it.
fn unused_skeletons(scene: &Scene, roots: &[NodeId]) -> Vec<NodeId> {
    let deleted = || roots.iter().flat_map(|&root| scene.subtree(root));
    let is_deleted: NodeSet = deleted().collect();
    let joints: Vec<NodeId> = deleted().flat_map(|id| scene.joints(id)).collect();
    let is_in_use = |id: NodeId| {
        let is_attached = !is_disposable_when_empty(scene, id);
        !is_deleted.contains(id) && (is_attached || scene.skinned_by(id).any(|mesh| !is_deleted.contains(mesh)))
    };
    let mut tops = scene.topmost(&joints);
    tops.retain(|&top| !is_deleted.contains(top) && !scene.subtree(top).any(is_in_use));
    tops
}

/// The groups above `skeletons`, such as an armature, that hold nothing once `roots` are gone.
fn emptied_parents(
    scene: &Scene,
    roots: &[NodeId],
    skeletons: &[NodeId],
    is_needed: impl Fn(NodeId) -> bool,
) -> Vec<NodeId> {
    let mut is_above_skeleton = NodeSet::default();
    for &skeleton in skeletons {
        is_above_skeleton.insert_path(scene.ancestors(skeleton));
    }
    let mut lost_children: HashMap<NodeId, usize> = HashMap::new();
    let mut emptied = Vec::new();
    let mut gone = roots.to_vec();
    while let Some(id) = gone.pop() {
        let Some(parent) = scene.parent(id).filter(|&parent| is_above_skeleton.contains(parent)) else { continue };
        let lost = lost_children.entry(parent).or_default();
        *lost += 1;
        let is_unused = || is_disposable_when_empty(scene, parent) && scene.skinned_by(parent).next().is_none();
        if *lost == scene.children(parent).len() && is_unused() && !is_needed(parent) {
            emptied.push(parent);
            gone.push(parent);
        }
    }
    emptied
}

/// Whether the node shows nothing, and the artist neither made nor locked it.
fn is_disposable_when_empty(scene: &Scene, id: NodeId) -> bool {
    let node = &scene[id];
    let is_artists = matches!(node.origin, NodeSource::Made(_)) && !is_marked_as_offset_parent(node);
    let shows_something = scene.mesh(id).is_some() || has_light_or_camera(scene, id);
    !(is_artists || shows_something || scene.is_locked(id))
}
