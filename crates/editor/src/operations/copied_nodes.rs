//! Copies of subtrees, for duplicating, arrays and the clipboard.
//!
//! The copies refer to assets and not to their scene, so they can be pasted after their originals are gone, or into
//! another scene. Copies share meshes: they are new placements of the same assets.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glam::DAffine3;
use maquette_scene::{
    AssetId, DerivedMesh, Edit, MeshRecipe, Node, NodeId, NodeSource, ParentLink, PlacementId, Scene, Scope, StableId,
};

use super::copied_assets::{CopiedAssets, PastedIds};
use super::copied_clips::CopiedClips;
use super::names::UniqueNames;
use super::node_limit::require_room;
use super::offset_parent::{is_animated, new_offset_parent, offset_parent, with_offset_parent};
use super::order::in_outliner_order;
use super::rigid_groups::RigidGroups;
use crate::refusal::Outcome;

#[derive(Clone, Debug)]
pub(crate) struct ClipboardNodes {
    /// The copied nodes with the ids that they had, parents first.
    nodes: Vec<(NodeId, Node)>,
    roots: HashMap<NodeId, Root>,
    /// The nodes whose copies get numbered names: the roots, and the nodes that they are offset parents of.
    renamed: HashSet<NodeId>,
    placements: BTreeMap<PlacementId, (AssetId, Scope)>,
    assets: CopiedAssets,
    clips: CopiedClips,
    /// How many nodes one copy adds to the count that is limited.
    node_count: usize,
    selected: Vec<NodeId>,
}

#[derive(Clone, Debug)]
struct Root {
    parent_world: DAffine3,
    is_animated: bool,
}

impl Root {
    /// Gives a copy at the top level what its parent gave the original. An animated one needs an offset parent for
    /// that.
    fn keep_in_place(&self, scene: &mut Scene, node: &mut Node) -> Option<(NodeId, Node)> {
        if self.parent_world == DAffine3::IDENTITY {
            return None;
        }
        if !self.is_animated {
            node.transform = node.transform.transformed_by(&self.parent_world);
            return None;
        }
        let id = scene.reserve_id();
        let mut group = new_offset_parent(node.name().unwrap_or("Node"));
        group.transform = group.transform.transformed_by(&self.parent_world);
        group.slot = std::mem::replace(&mut node.slot, ParentLink { parent: Some(id), ..ParentLink::default() });
        Some((id, group))
    }
}

/// Where copies go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Destination {
    BesideOriginals,
    TopLevel,
    /// The top level of another document than the one that they were copied from.
    OtherDocument,
    /// The top level, under the same names, for scenes of the file that the originals are leaving.
    OtherScenes,
}

impl ClipboardNodes {
    /// The subtrees of `selected`, with their offset parents and the whole of any character among them.
    pub(crate) fn capture(scene: &Scene, selected: &[NodeId]) -> Self {
        let tops = RigidGroups::new(scene, selected).roots_with_skinned(scene);
        let roots = in_outliner_order(scene, tops.iter().map(|&id| with_offset_parent(scene, id)).collect());
        let renamed = roots.iter().copied().chain(tops.into_iter().filter(|&id| offset_parent(scene, id).is_some()));
        let nodes: Vec<_> =
            roots.iter().flat_map(|&root| scene.subtree(root)).map(|id| (id, scene[id].clone())).collect();
        let placements = scopes(scene, &nodes);
        let recipes = nodes.iter().filter_map(|(_, node)| Some(&node.details.mesh.as_ref()?.recipe));
        let placed = placements.values().map(|placement| placement.0).chain(MeshRecipe::assets(recipes)).collect();
        let assigned = nodes.iter().flat_map(|(_, node)| node.details.assigned_materials()).collect();
        let in_scopes: usize = placements.values().map(|(asset, scope)| scope.node_count(scene.asset(*asset))).sum();
        let made = nodes.iter().filter(|(_, node)| !matches!(node.origin, NodeSource::Source { .. })).count();
        let root =
            |&id: &NodeId| (id, Root { parent_world: scene.parent_world(id), is_animated: is_animated(scene, id) });
        Self {
            assets: CopiedAssets::capture(scene, placed, &assigned),
            clips: CopiedClips::capture(scene, &nodes),
            node_count: in_scopes + made,
            roots: roots.iter().map(root).collect(),
            renamed: renamed.collect(),
            selected: selected.to_vec(),
            placements,
            nodes,
        }
    }

    pub(crate) fn node_count(&self) -> usize {
        self.node_count
    }

    /// The edits that add `count` copies, and for each the copies of the selected nodes.
    pub(crate) fn copies(
        &self,
        scene: &mut Scene,
        count: usize,
        destination: Destination,
    ) -> Outcome<(Vec<Edit>, Vec<Vec<NodeId>>)> {
        require_room(scene, self.node_count.saturating_mul(count))?;
        let renamed = self.nodes.iter().filter(|(id, _)| self.renamed.contains(id));
        let mut names = UniqueNames::for_stems(scene, renamed.filter_map(|(_, node)| node.name()));
        let is_same_document = destination != Destination::OtherDocument;
        let (pasted, mut edits) = self.assets.restore(scene, is_same_document);
        let clips = self.clips.restore(scene, &pasted, is_same_document, &mut edits);
        let mut next_slots: HashMap<Option<NodeId>, ParentLink> = HashMap::new();
        let mut inserted = Vec::with_capacity(self.nodes.len() * count);
        let mut selections = Vec::new();
        for _ in 0..count {
            let mut placements = BTreeMap::new();
            for (&old, (asset, scope)) in &self.placements {
                placements.insert(old, scene.add_placement(StableId::random(), pasted.asset(*asset), scope.clone()));
            }
            let mut new_ids: HashMap<NodeId, NodeId> = HashMap::with_capacity(self.nodes.len());
            for (old_id, original) in &self.nodes {
                let (id, mut node) = clone_with_new_id(scene, original, &placements, &pasted);
                new_ids.insert(*old_id, id);
                clips.relink(&mut node);
                edits.extend(self.clips.choice_edit(scene, &clips, *old_id, node.origin));
                node.details.file_scenes = None;
                if self.renamed.contains(old_id)
                    && destination != Destination::OtherScenes
                    && let Some(name) = &mut node.details.name
                {
                    *name = names.unused(name);
                }
                let Some(root) = self.roots.get(old_id) else {
                    node.slot.parent = node.slot.parent.map(|parent| new_ids[&parent]);
                    inserted.push((id, node));
                    continue;
                };
                let parent = node.slot.parent.filter(|_| destination == Destination::BesideOriginals);
                let next = next_slots.entry(parent).or_insert_with(|| scene.last_slot(parent));
                node.slot = *next;
                next.order += 1.0;
                if destination == Destination::OtherScenes && node.slot.parent == original.slot.parent {
                    node.slot.order = original.slot.order;
                }
                if destination != Destination::BesideOriginals {
                    inserted.extend(root.keep_in_place(scene, &mut node));
                }
                inserted.push((id, node));
            }
            selections.push(self.selected.iter().filter_map(|id| new_ids.get(id).copied()).collect());
        }
        if pasted.renumbers_assets() {
            DerivedMesh::renumber_assets(inserted.iter_mut().map(|entry| &mut entry.1.details), |asset| {
                pasted.asset(asset)
            });
        }
        edits.push(Edit::Insert(inserted));
        Ok((edits, selections))
    }
}

/// A node's copy with its new id and origin, and its old slot.
fn clone_with_new_id(
    scene: &mut Scene,
    original: &Node,
    placements: &BTreeMap<PlacementId, PlacementId>,
    pasted: &PastedIds,
) -> (NodeId, Node) {
    let (origin, reserved) = match original.origin {
        NodeSource::Made(_) => (NodeSource::Made(StableId::random()), None),
        NodeSource::Wrapper(old) => (NodeSource::Wrapper(placements[&old]), scene.placement(placements[&old]).wrapper),
        NodeSource::Source { placement, index } => {
            let placement = placements[&placement];
            (NodeSource::Source { placement, index }, scene.placement(placement).node_id(index))
        }
    };
    let mut node = Node { origin, ..original.clone() };
    for (_, material) in &mut node.details.materials {
        *material = pasted.material(*material);
    }
    if let Some(rig) = node.details.rig.as_mut().filter(|rig| rig.deformer.is_some()).map(Arc::make_mut) {
        rig.deformer = rig.deformer.map(|(placement, index)| (placements[&placement], index));
    }
    (reserved.unwrap_or_else(|| scene.reserve_id()), node)
}

/// For each placement that `nodes` come from, the least scope that holds them.
fn scopes(scene: &Scene, nodes: &[(NodeId, Node)]) -> BTreeMap<PlacementId, (AssetId, Scope)> {
    let origins: HashSet<NodeSource> = nodes.iter().map(|(_, node)| node.origin).collect();
    let mut scopes = BTreeMap::new();
    for (_, node) in nodes {
        let (NodeSource::Source { placement, .. } | NodeSource::Wrapper(placement)) = node.origin else { continue };
        let asset = scene.placement(placement).asset;
        let is_wrapped = || origins.contains(&NodeSource::Wrapper(placement));
        let (_, scope) = scopes
            .entry(placement)
            .or_insert_with(|| (asset, if is_wrapped() { Scope::Wrapped } else { Scope::Subtrees(Vec::new()) }));
        if let (Scope::Subtrees(roots), NodeSource::Source { index, .. }) = (scope, node.origin) {
            let parent = |index: &u32| scene.asset(asset).nodes[*index as usize].parent;
            if !std::iter::successors(parent(&index), parent)
                .any(|index| origins.contains(&NodeSource::Source { placement, index }))
            {
                roots.push(index);
            }
        }
    }
    // A part may be copied without the node whose morph weights it follows.
    for (placement, _) in nodes.iter().filter_map(|(_, node)| node.details.rig.as_ref()?.deformer) {
        scopes.entry(placement).or_insert((scene.placement(placement).asset, Scope::Subtrees(Vec::new())));
    }
    scopes
}
