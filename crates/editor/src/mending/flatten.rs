//! Removes the groups that only pass a transform down, and hands their names to meshes that have no good one.

use std::collections::HashMap;
use std::sync::Arc;

use maquette_scene::{NodeId, NodeProperties, Scene};

use super::generated_names::{is_derived_from, is_generated};
use super::parent_space::has_other_extensions;
use super::ungroup::{dissolve, removable, why_needed};
use super::workspace::{Workspace, details_edit};
use crate::node_set::NodeSet;
use crate::operations::names::UniqueNames;
use crate::refusal::Outcome;

pub(super) fn flatten(workspace: &mut Workspace<'_>) -> Outcome {
    let scene = workspace.scene();
    let below = workspace.tops().into_iter().flat_map(|top| scene.subtree(top).skip(1));
    let candidates: Vec<NodeId> = below.filter(|&id| is_plain_group(scene, id)).collect();
    let groups = removable(workspace, &candidates);
    if groups.is_empty() && !workspace.has_skipped_any() {
        workspace.document.notify("There is no group to remove");
    }
    let wanted = inherited_names(workspace.scene(), &groups);
    dissolve(workspace, &groups)?;
    let scene = workspace.scene();
    let mut names = UniqueNames::for_stems(scene, wanted.iter().map(|entry| &*entry.1));
    let mut edits = Vec::new();
    for (id, name) in wanted {
        let name = Some(names.unused(&name));
        edits.extend(details_edit(scene, id, NodeProperties { name, ..scene[id].details.clone() }));
    }
    workspace.document.stage(edits)
}

/// Whether the node holds others and means nothing itself.
pub(super) fn is_plain_group(scene: &Scene, id: NodeId) -> bool {
    let details = &scene[id].details;
    let has_extras =
        details.extras.as_deref().is_some_and(|extras| extras.split_whitespace().collect::<String>() != "{}");
    let is_marked =
        has_extras || details.hidden || details.invisible || scene.is_locked(id) || has_other_extensions(scene, id);
    !scene.children(id).is_empty() && scene.mesh(id).is_none() && !is_marked && why_needed(scene, id).is_none()
}

/// The meshes that are to take the nearest good name among the `groups` above them. Parents come first in `groups`.
fn inherited_names(scene: &Scene, groups: &[NodeId]) -> Vec<(NodeId, Arc<str>)> {
    let removed: NodeSet = groups.iter().copied().collect();
    let mut best: HashMap<NodeId, Arc<str>> = HashMap::new();
    let mut wanted = Vec::new();
    for &group in groups {
        let own = scene[group].details.name.clone().filter(|name| !is_generated(Some(name)));
        let Some(name) = own.or_else(|| best.get(&scene.parent(group)?).cloned()) else { continue };
        let children = scene.children(group);
        for &child in children.iter().filter(|&&child| !removed.contains(child) && scene.mesh(child).is_some()) {
            let label = scene[child].name();
            let repeats_parent = children.len() == 1 && label.is_some_and(|label| is_derived_from(label, &name));
            if is_generated(label) || repeats_parent {
                wanted.push((child, name.clone()));
            }
        }
        best.insert(group, name);
    }
    wanted
}
