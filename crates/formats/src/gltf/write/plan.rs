//! Decides each node's index in the output before any text is changed.
//!
//! One placement of each asset *owns* the slots of that asset's nodes. Every other node is appended, and a slot that
//! should have been shown and has no living owner was deleted.

use std::collections::HashMap;

use maquette_scene::{AssetId, NodeId, NodeSource, PlacementId, Scene};

use super::Offsets;
use super::transform::needs_shear_parent;
use crate::gltf::tables::Table;

pub(super) struct Plan {
    /// Every living node, depth first.
    pub(super) nodes: Vec<NodeId>,
    /// Each node's index, by id.
    pub(super) indices: Vec<u32>,
    /// The index of the parent added to hold a node's shear.
    pub(super) shear_parents: HashMap<NodeId, u32>,
    /// How many slots the assets brought; indices from here on are appended.
    pub(super) slots: u32,
    /// How many nodes there are with the appended ones.
    pub(super) total: u32,
    /// The slots of the deleted nodes, in ascending order.
    pub(super) deleted: Vec<u32>,
}

/// The assets that the export needs: the primary one, then the others as the hierarchy first shows them.
pub(super) fn assets(scene: &Scene) -> Vec<AssetId> {
    let placed = scene.walk_all().filter_map(|id| match scene[id].origin {
        NodeSource::Source { placement, .. } | NodeSource::Wrapper(placement) => Some(placement),
        NodeSource::Made(_) => None,
    });
    let assigned = scene.walk_all().flat_map(|id| scene[id].details.assigned_materials());
    let assigned = assigned.filter_map(|id| id.asset().or_else(|| scene.material(id)?.copied_from?.asset()));
    let placed = scene.primary().into_iter().chain(placed).map(|placement| scene.placement(placement).asset);
    let all = placed.chain(assigned).chain(scene.recipe_assets());
    let mut seen = vec![false; scene.assets().count()];
    all.filter(|asset| !std::mem::replace(&mut seen[asset.0 as usize], true)).collect()
}

impl Plan {
    pub(super) fn new(scene: &Scene, offsets: &Offsets, slots: u32) -> Self {
        let mut owners: Vec<Option<PlacementId>> = vec![None; scene.assets().count()];
        if let Some(primary) = scene.primary() {
            owners[scene.placement(primary).asset.0 as usize] = Some(primary);
        }
        let nodes = scene.walk_all().collect();
        let indices = vec![u32::MAX; scene.id_limit()];
        let mut plan = Self { nodes, indices, shear_parents: HashMap::new(), slots, total: slots, deleted: Vec::new() };
        let mut is_claimed = vec![false; slots as usize];
        let mut append = || {
            plan.total += 1;
            plan.total - 1
        };
        for &id in &plan.nodes {
            let slot = match (scene[id].origin, scene.source(id)) {
                // Clips refer to the slot, and must not move scattered copies.
                (NodeSource::Source { placement, .. }, Some((asset, index))) if !scene.is_scattered(id) => {
                    (*owners[asset.0 as usize].get_or_insert(placement) == placement)
                        .then(|| offsets[&asset][Table::Nodes] + index)
                }
                _ => None,
            };
            if let Some(slot) = slot {
                is_claimed[slot as usize] = true;
            }
            plan.indices[id.index()] = slot.unwrap_or_else(&mut append);
            if needs_shear_parent(&scene[id].transform, slot.and(scene.source_node(id)).map(|source| &source.transform))
            {
                plan.shear_parents.insert(id, append());
            }
        }
        for (&asset, offsets) in offsets {
            let shown = shown_nodes(scene, asset).into_iter().map(|index| offsets[Table::Nodes] + index);
            plan.deleted.extend(shown.filter(|&slot| !is_claimed[slot as usize]));
        }
        plan.deleted.sort_unstable();
        plan
    }

    pub(super) fn index(&self, id: NodeId) -> u32 {
        self.indices[id.index()]
    }

    /// The index that the node's parent or scene lists.
    pub(super) fn outer(&self, id: NodeId) -> u32 {
        self.shear_parents.get(&id).copied().unwrap_or(self.index(id))
    }

    /// Whether the node has its source's own slot.
    pub(super) fn is_in_place(&self, id: NodeId) -> bool {
        self.index(id) < self.slots
    }

    /// Deletes more slots, with any nodes that are in them.
    pub(super) fn delete(&mut self, slots: Vec<u32>) {
        self.deleted.extend(slots);
        self.deleted.sort_unstable();
        self.deleted.dedup();
        self.nodes.retain(|id| self.deleted.binary_search(&self.indices[id.index()]).is_err());
    }

    pub(super) fn is_deleted(&self, index: u32) -> bool {
        self.deleted.binary_search(&index).is_ok()
    }
}

/// An import shows only its default scene. Its other nodes are unused data, which is kept.
fn shown_nodes(scene: &Scene, id: AssetId) -> Vec<u32> {
    let asset = scene.asset(id);
    if scene.primary().is_some_and(|primary| scene.placement(primary).asset == id) {
        return (0..asset.nodes.len() as u32).collect();
    }
    let mut shown = asset.default_roots().to_vec();
    let mut done = 0;
    while let Some(&index) = shown.get(done) {
        shown.extend(&asset.nodes[index as usize].children);
        done += 1;
    }
    shown
}
