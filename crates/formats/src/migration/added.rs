//! Finds a source in the rebased scene for each node that was added since an export.

use std::collections::{BTreeMap, HashMap, HashSet};

use maquette_scene::{Node, NodeId, NodeMap, NodeProperties, NodeSource, PlacementId, Scene, Scope, StableId};

use super::nodes::merged_details;
use super::rebase::{NEW_FILE, Rebase};

/// Gives each node that the new file lacks an id in `scene`, and the node to insert there but for its slot.
pub(super) fn reserve_added_nodes(
    rebase: &Rebase,
    edited: &Scene,
    existing: &NodeMap,
    scene: &mut Scene,
) -> HashMap<NodeId, (NodeId, Node)> {
    let mut added = HashMap::new();
    let mut placements: BTreeMap<PlacementId, Vec<NodeId>> = BTreeMap::new();
    for id in edited.walk_all().filter(|&id| existing.get(id).is_none()) {
        match edited[id].origin {
            NodeSource::Made(_) => {
                added.insert(id, (scene.reserve_id(), with_origin(&edited[id], edited[id].origin)));
            }
            NodeSource::Source { placement, .. } | NodeSource::Wrapper(placement) => {
                placements.entry(placement).or_default().push(id);
            }
        }
    }
    for (placement, ids) in placements {
        match exported_originals(rebase, edited, placement, &ids) {
            Some(originals) => added.extend(copy_from_new_file(rebase, edited, placement, &ids, &originals, scene)),
            None => added.extend(copy_placement(edited, placement, &ids, scene)),
        }
    }
    added
}

fn with_origin(node: &Node, origin: NodeSource) -> Node {
    Node {
        origin,
        details: NodeProperties {
            materials: Vec::new(),
            variant_materials: Default::default(),
            mesh: None,
            rig: None,
            ..node.details.clone()
        },
        ..*node
    }
}

/// For each source node among `ids`, an exported node with the same source. They all come from one placement, so that
/// a skin finds its joints.
fn exported_originals(
    rebase: &Rebase,
    edited: &Scene,
    placement: PlacementId,
    ids: &[NodeId],
) -> Option<HashMap<NodeId, NodeId>> {
    let asset = rebase.exported_asset(edited.asset(edited.placement(placement).asset))?;
    let mut candidates = rebase.exported.placements().filter(|(_, candidate)| candidate.asset == asset);
    candidates.find_map(|(candidate, _)| {
        let sources = ids.iter().filter_map(|&id| Some((id, edited.source(id)?.1)));
        sources.map(|(id, index)| Some((id, rebase.exported.placed_node(candidate, index)?))).collect()
    })
}

/// Makes a duplicate into a duplicate of the new file's nodes. An import's wrapper becomes a plain group.
fn copy_from_new_file(
    rebase: &Rebase,
    edited: &Scene,
    placement: PlacementId,
    ids: &[NodeId],
    originals: &HashMap<NodeId, NodeId>,
    scene: &mut Scene,
) -> Vec<(NodeId, (NodeId, Node))> {
    let rebased = &rebase.rebased;
    let in_new_file = |id: &NodeId| rebase.nodes.get(*originals.get(id)?);
    let copied: HashSet<NodeId> = ids.iter().filter_map(in_new_file).collect();
    let tops =
        ids.iter().filter_map(in_new_file).filter(|&id| !rebased.ancestors(id).any(|above| copied.contains(&above)));
    let tops = tops.filter_map(|id| Some(rebased.source(id)?.1)).collect();
    let old = edited.placement(placement);
    // The group keeps the key, so the placement needs another that is the same on every run.
    let key = if old.wrapper.is_some() { StableId(!old.key.0) } else { old.key };
    let new = scene.add_placement(key, NEW_FILE, Scope::Subtrees(tops));
    let mut copies = Vec::new();
    for id in ids {
        let node = &edited[*id];
        let source = in_new_file(id).and_then(|original| Some((original, rebased.source(original)?.1)));
        let copy = source.and_then(|(original, index)| {
            let details =
                merged_details(&rebase.exported[originals[id]].details, &node.details, &rebased[original].details);
            let origin = NodeSource::Source { placement: new, index };
            Some((scene.placement(new).node_id(index)?, Node { origin, details, ..*node }))
        });
        copies.push((*id, copy.unwrap_or_else(|| (scene.reserve_id(), with_origin(node, NodeSource::Made(old.key))))));
    }
    copies
}

/// A placement of something that was not exported goes on using its own asset.
fn copy_placement(
    edited: &Scene,
    placement: PlacementId,
    ids: &[NodeId],
    scene: &mut Scene,
) -> Vec<(NodeId, (NodeId, Node))> {
    let old = edited.placement(placement);
    let asset = edited.asset(old.asset);
    let (key, scope) = match &old.scope {
        Scope::Primary => (StableId(!old.key.0), Scope::Subtrees(asset.all_roots())),
        scope => (old.key, scope.clone()),
    };
    let asset = scene.add_asset(asset.clone());
    let placement = scene.add_placement(key, asset, scope);
    let new = scene.placement(placement);
    let copy = |&id: &NodeId| {
        let (copy, origin) = match edited.source(id) {
            Some((_, index)) => (new.node_id(index)?, NodeSource::Source { placement, index }),
            None => (new.wrapper?, NodeSource::Wrapper(placement)),
        };
        Some((id, (copy, with_origin(&edited[id], origin))))
    };
    ids.iter().filter_map(copy).collect()
}
