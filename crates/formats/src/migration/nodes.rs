//! Merges the nodes that were changed, added or removed since an export into the rebased scene.

use std::collections::{HashMap, HashSet};

use maquette_scene::{Edit, EditError, Node, NodeId, NodeMap, NodeProperties, ParentLink, Scene};

use super::added::reserve_added_nodes;
use super::rebase::Rebase;
use crate::document;

/// Makes the hierarchy of `scene`, a copy of the rebased one, that of `edited`. Returns where each node went.
pub(super) fn merge(rebase: &Rebase, edited: &Scene, scene: &mut Scene) -> Result<NodeMap, EditError> {
    let to_exported = NodeMap::by_origin(edited, &rebase.exported, document::follow_node);
    let existing = to_exported.then(&rebase.nodes);
    let mut added = reserve_added_nodes(rebase, edited, &existing, scene);
    let nodes = NodeMap::new(edited, |id| existing.get(id).or_else(|| Some(added.get(&id)?.0)));
    let written = rebase.exported.walk_all().filter_map(|id| rebase.nodes.get(id)).collect();
    let merger = NodeMigrator { rebase, edited, to_exported, existing, nodes, written };
    let orders = merger.new_orders();

    // Parents come first, so no node is ever placed below itself. Removals wait until what they hold has moved out.
    let mut edits = Vec::new();
    let mut removals = merger.removals();
    for id in edited.walk_all() {
        let parent = edited.parent(id).and_then(|parent| merger.nodes.get(parent));
        let slot = orders.get(&id).map(|&order| ParentLink { parent, order, ..edited[id].slot });
        match added.remove(&id) {
            Some((new, node)) => edits.push(Edit::Insert(vec![(new, Node { slot: slot.unwrap_or_default(), ..node })])),
            None => merger.update(id, slot, &mut edits, &mut removals),
        }
    }
    edits.extend(removals);
    scene.apply(edits)?;
    Ok(merger.nodes)
}

struct NodeMigrator<'a> {
    rebase: &'a Rebase,
    edited: &'a Scene,
    to_exported: NodeMap,
    /// The map from `edited` to the rebased scene, for the nodes that are in the new file.
    existing: NodeMap,
    /// `existing`, and the added nodes too.
    nodes: NodeMap,
    /// The rebased nodes that stand for an exported one. The export made the others.
    written: HashSet<NodeId>,
}

impl NodeMigrator<'_> {
    /// The parent that the export gave a rebased node to hold its shear, or else the node itself.
    fn outer(&self, id: NodeId) -> NodeId {
        let rebased = &self.rebase.rebased;
        rebased
            .parent(id)
            .filter(|&parent| !self.written.contains(&parent) && rebased.children(parent).len() == 1)
            .unwrap_or(id)
    }

    /// The rebased order of a node that is where it was at the export.
    fn kept_order(&self, id: NodeId) -> Option<f64> {
        let slot = self.edited[id].slot;
        let parent = match slot.parent {
            Some(parent) => Some(self.to_exported.get(parent)?),
            None => None,
        };
        let is_in_place = self.rebase.exported[self.to_exported.get(id)?].slot == ParentLink { parent, ..slot };
        let outer = self.outer(self.existing.get(id)?);
        is_in_place.then(|| self.rebase.rebased[outer].slot.order)
    }

    /// An order for each moved or added node, between those of the siblings that stayed.
    fn new_orders(&self) -> HashMap<NodeId, f64> {
        let mut orders = HashMap::new();
        for parent in self.edited.walk_all().map(Some).chain([None]) {
            let mut previous = None;
            for run in self.edited.siblings_under(parent).split_inclusive(|&id| self.kept_order(id).is_some()) {
                let next = run.last().and_then(|&last| self.kept_order(last));
                let moved = &run[..run.len() - usize::from(next.is_some())];
                let gaps = moved.len() as f64 + 1.0;
                let start = previous.unwrap_or(next.map_or(-1.0, |next| next - gaps));
                let step = next.filter(|&next| next > start).map_or(1.0, |next| (next - start) / gaps);
                orders.extend(moved.iter().zip(1..).map(|(&id, place)| (id, start + step * f64::from(place))));
                previous = next;
            }
        }
        orders
    }

    fn removals(&self) -> Vec<Edit> {
        let exported = &self.rebase.exported;
        let alive: HashSet<NodeId> = self.edited.walk_all().filter_map(|id| self.to_exported.get(id)).collect();
        let is_top = |id: NodeId| exported.parent(id).is_none_or(|parent| alive.contains(&parent));
        let removed = exported.walk_all().filter(|&id| !alive.contains(&id) && is_top(id));
        removed.filter_map(|id| self.rebase.nodes.get(id)).map(|id| Edit::Remove(self.outer(id))).collect()
    }

    /// Adds the edits for a node that is in the new file. `slot` is its new place, if it has moved.
    fn update(&self, id: NodeId, slot: Option<ParentLink>, edits: &mut Vec<Edit>, removals: &mut Vec<Edit>) {
        let (Some(old), Some(new)) = (self.to_exported.get(id), self.existing.get(id)) else { return };
        let Rebase { exported, rebased, .. } = self.rebase;
        let node = &self.edited[id];
        let outer = self.outer(new);
        let is_transformed = node.transform != exported[old].transform;
        if is_transformed && outer != new {
            // The node takes its whole transform back from the parent that held the shear.
            edits.push(Edit::Place(new, slot.unwrap_or(rebased[outer].slot)));
            removals.insert(0, Edit::Remove(outer));
        } else {
            edits.extend(slot.map(|slot| Edit::Place(outer, slot)));
        }
        edits.extend(is_transformed.then_some(Edit::Transform(new, node.transform)));
        if node.details != exported[old].details {
            let details = merged_details(&exported[old].details, &node.details, &rebased[new].details);
            edits.push(Edit::Details(new, Box::new(details)));
        }
    }
}

/// `rebased` with the changes from `exported` to `edited`. Meshes, rigs and materials are merged later.
pub(super) fn merged_details(
    exported: &NodeProperties,
    edited: &NodeProperties,
    rebased: &NodeProperties,
) -> NodeProperties {
    fn merged<T: Clone + PartialEq>(exported: &T, edited: &T, rebased: &T) -> T {
        if edited == exported { rebased.clone() } else { edited.clone() }
    }
    NodeProperties {
        name: merged(&exported.name, &edited.name, &rebased.name),
        hidden: edited.hidden,
        invisible: edited.invisible,
        locked: edited.locked,
        shape: merged(&exported.shape, &edited.shape, &rebased.shape),
        instances: merged(&exported.instances, &edited.instances, &rebased.instances),
        mesh: None,
        rig: None,
        light: merged(&exported.light, &edited.light, &rebased.light),
        lens: merged(&exported.lens, &edited.lens, &rebased.lens),
        extras: merged(&exported.extras, &edited.extras, &rebased.extras),
        materials: Vec::new(),
        variant_materials: Default::default(),
        tracks: Default::default(),
        weights: merged(&exported.weights, &edited.weights, &rebased.weights),
        file_scenes: merged(&exported.file_scenes, &edited.file_scenes, &rebased.file_scenes),
    }
}
