//! Removing groups. What they held takes their places, and nothing moves in the world.

use std::collections::HashMap;

use glam::DAffine3;
use maquette_scene::{Edit, NodeId, ParentLink, Property, Scene};

use super::parent_space::{Similarity, in_new_parent, node_edits};
use super::workspace::Workspace;
use crate::node_set::NodeSet;
use crate::operations::file_scenes::{has_several_scenes, scene_edits};
use crate::operations::offset_parent::is_animated;
use crate::operations::ranges::has_light_or_camera;
use crate::refusal::Outcome;

pub(super) fn ungroup(workspace: &mut Workspace<'_>) -> Outcome {
    let selected = workspace.document.movable_selection();
    let mut candidates = Vec::new();
    for &id in &selected {
        match why_needed(workspace.scene(), id) {
            _ if workspace.scene().children(id).is_empty() => {}
            _ if workspace.scene().mesh(id).is_some() => workspace.skip(id, "a mesh is more than a group"),
            Some(reason) => workspace.skip(id, reason),
            None => candidates.push(id),
        }
    }
    let groups = removable(workspace, &candidates);
    if groups.is_empty() && !workspace.has_skipped_any() {
        workspace.document.notify("No group is selected");
    }
    let lifted = dissolve(workspace, &groups)?;
    let scene = workspace.scene();
    let kept = selected.into_iter().filter(|&id| scene.contains(id));
    let selection: Vec<NodeId> = kept.chain(lifted).collect();
    workspace.document.selection.set(&selection);
    Ok(())
}

/// Why a node without a mesh cannot go, if it cannot.
pub(super) fn why_needed(scene: &Scene, id: NodeId) -> Option<&'static str> {
    if scene.is_joint(id) {
        Some("a skin needs its joints")
    } else if is_animated(scene, id) || scene.is_driven(id, Property::Visible) {
        Some("a clip needs the nodes that it drives")
    } else {
        has_light_or_camera(scene, id).then_some("a light or a camera is more than a group")
    }
}

/// `candidates` without the groups whose uneven scale would reach an animated node. Those are reported.
pub(super) fn removable(workspace: &mut Workspace<'_>, candidates: &[NodeId]) -> Vec<NodeId> {
    let scene = workspace.scene();
    let is_candidate: NodeSet = candidates.iter().copied().collect();
    let mut is_above_animated = NodeSet::default();
    for &group in candidates.iter().filter(|&&group| scene.children(group).iter().any(|&id| is_animated(scene, id))) {
        is_above_animated.insert_path(scene.lineage(group).take_while(|&above| is_candidate.contains(above)));
    }
    let is_even = |id: NodeId| Similarity::of(scene[id].transform.matrix().matrix3).is_some();
    let (groups, left): (Vec<_>, Vec<_>) =
        candidates.iter().partition(|&&id| !is_above_animated.contains(id) || is_even(id));
    left.into_iter().for_each(|id| workspace.skip(id, "an uneven scale cannot pass into a clip"));
    groups
}

/// A node that a removed group held.
struct ReparentedNode {
    id: NodeId,
    /// The matrix from its old parent's space to its new one's.
    change: DAffine3,
    is_hidden: bool,
    is_invisible: bool,
}

/// Removes [`removable`] groups, and returns the nodes that took their places.
pub(super) fn dissolve(workspace: &mut Workspace<'_>, groups: &[NodeId]) -> Outcome<Vec<NodeId>> {
    let scene = workspace.scene();
    let removed: NodeSet = groups.iter().copied().collect();
    let tops = groups.iter().copied().filter(|&id| !scene.parent(id).is_some_and(|parent| removed.contains(parent)));
    let mut orders = HashMap::new();
    let mut edits = Vec::new();
    let mut removals = Vec::new();
    let mut all = Vec::new();
    let mut new_roots = Vec::new();
    for top in tops {
        let slot = scene[top].slot;
        let siblings: &Vec<f64> = orders
            .entry(slot.parent)
            .or_insert_with(|| scene.siblings_under(slot.parent).iter().map(|&id| scene[id].slot.order).collect());
        let lifted = contents(scene, top, &removed);
        let next = siblings.get(siblings.partition_point(|&order| order <= slot.order));
        let step = next.map_or(1.0, |next| (next - slot.order) / lifted.len() as f64);
        for (ReparentedNode { id, change, is_hidden, is_invisible }, position) in lifted.into_iter().zip(0..) {
            let mut details = scene[id].details.clone();
            details.hidden |= is_hidden;
            details.invisible |= is_invisible;
            let transform = in_new_parent(scene, id, &change, &mut details);
            edits.push(Edit::Place(id, ParentLink { order: slot.order + step * f64::from(position), ..slot }));
            edits.extend(node_edits(scene, id, transform, details));
            new_roots
                .extend((slot.parent.is_none() && has_several_scenes(scene)).then(|| (id, scene.scenes_of_root(top))));
            all.push(id);
        }
        removals.push(Edit::Remove(top));
    }
    edits.extend(removals);
    workspace.document.stage(edits)?;
    let scene = workspace.scene();
    let edits = new_roots.iter().flat_map(|(id, scenes)| scene_edits(scene, *id, scenes)).collect();
    workspace.document.stage(edits)?;
    Ok(all)
}

/// The nearest descendants of `top` that stay, in order.
fn contents(scene: &Scene, top: NodeId, removed: &NodeSet) -> Vec<ReparentedNode> {
    let mut lifted = Vec::new();
    let mut stack = vec![ReparentedNode { id: top, change: DAffine3::IDENTITY, is_hidden: false, is_invisible: false }];
    while let Some(entry) = stack.pop() {
        if !removed.contains(entry.id) {
            lifted.push(entry);
            continue;
        }
        let group = &scene[entry.id];
        let change = entry.change * group.transform.matrix();
        let is_hidden = entry.is_hidden || group.details.hidden;
        let is_invisible = entry.is_invisible || group.details.invisible;
        stack.extend(scene.children(entry.id).iter().rev().map(|&id| ReparentedNode {
            id,
            change,
            is_hidden,
            is_invisible,
        }));
    }
    lifted
}
