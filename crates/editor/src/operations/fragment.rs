//! Copies of subtrees, for duplicating, arrays and the clipboard.
//!
//! A fragment refers to assets and not to its scene, so it can be pasted after its originals are gone, or into
//! another scene. Copies share meshes: they are new placements of the same assets.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glam::DAffine3;
use maquette_scene::{
    Asset, AssetId, Edit, Material, MaterialId, Node, NodeId, NodeSource, ParentLink, PlacementId, Scene, Scope,
    StableId,
};

use super::carrier::{carrier_name, is_animated};
use super::movers::joints_moved_by;
use super::names::Names;

#[derive(Clone, Debug)]
pub(crate) struct Fragment {
    /// Parents first, with the ids they had.
    nodes: Vec<(NodeId, Node)>,
    roots: HashMap<NodeId, Root>,
    placements: BTreeMap<PlacementId, (AssetId, Scope)>,
    assets: BTreeMap<AssetId, Arc<Asset>>,
    made_materials: BTreeMap<MaterialId, Arc<Material>>,
    selected: Vec<NodeId>,
}

#[derive(Clone, Debug)]
struct Root {
    parent_world: DAffine3,
    is_animated: bool,
}

impl Root {
    /// Gives a copy at the top level what its parent gave the original. An animated one needs a carrier for that.
    fn keep_in_place(&self, scene: &mut Scene, node: &mut Node) -> Option<(NodeId, Node)> {
        if self.parent_world == DAffine3::IDENTITY {
            return None;
        }
        if !self.is_animated {
            node.transform = node.transform.transformed_by(&self.parent_world);
            return None;
        }
        let id = scene.reserve_id();
        let mut carrier = Node::made(StableId::random(), &carrier_name(node.name().unwrap_or("Node")));
        carrier.transform = carrier.transform.transformed_by(&self.parent_world);
        carrier.slot = std::mem::replace(&mut node.slot, ParentLink { parent: Some(id), ..ParentLink::default() });
        Some((id, carrier))
    }
}

/// Where copies go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Destination {
    BesideOriginals,
    TopLevel,
}

impl Fragment {
    /// The subtrees of `selected`, with the joints of any skinned mesh in them.
    pub(super) fn capture(scene: &Scene, selected: &[NodeId]) -> Self {
        let joints = joints_moved_by(scene, &scene.topmost(selected)).into_iter().map(|entry| entry.0);
        let roots = scene.topmost(&selected.iter().copied().chain(joints).collect::<Vec<_>>());
        let nodes: Vec<_> =
            roots.iter().flat_map(|&root| scene.subtree(root)).map(|id| (id, scene[id].clone())).collect();
        let placements = scopes(scene, &nodes);
        let assigned = || nodes.iter().flat_map(|(_, node)| &node.details.materials).map(|entry| entry.1);
        let lenders =
            assigned().filter_map(|id| if let MaterialId::Source { asset, .. } = id { Some(asset) } else { None });
        let assets = placements.values().map(|placement| placement.0).chain(lenders);
        let made = assigned().filter(|id| matches!(id, MaterialId::Made(_)));
        let root =
            |&id: &NodeId| (id, Root { parent_world: scene.parent_world(id), is_animated: is_animated(scene, id) });
        Self {
            assets: assets.map(|id| (id, scene.asset(id).clone())).collect(),
            made_materials: made.filter_map(|id| Some((id, scene.material(id)?.clone()))).collect(),
            roots: roots.iter().map(root).collect(),
            selected: selected.to_vec(),
            placements,
            nodes,
        }
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The edits that add `count` copies, and for each the copies of the selected nodes.
    pub(super) fn copies(
        &self,
        scene: &mut Scene,
        count: usize,
        destination: Destination,
    ) -> (Vec<Edit>, Vec<Vec<NodeId>>) {
        let roots = self.nodes.iter().filter(|(id, _)| self.roots.contains_key(id));
        let mut names = Names::for_stems(scene, roots.filter_map(|(_, node)| node.name()));
        let assets: BTreeMap<_, _> =
            self.assets.iter().map(|(&id, asset)| (id, scene.add_asset(asset.clone()))).collect();
        let mut next_slots: HashMap<Option<NodeId>, ParentLink> = HashMap::new();
        let (mut inserted, mut selections) = (Vec::with_capacity(self.nodes.len() * count), Vec::new());
        for _ in 0..count {
            let placements = self.placements.iter().map(|(&old, (asset, scope))| {
                (old, scene.add_placement(StableId::random(), assets[asset], scope.clone()))
            });
            let placements: BTreeMap<_, _> = placements.collect();
            let mut new_ids: HashMap<NodeId, NodeId> = HashMap::with_capacity(self.nodes.len());
            for (old_id, original) in &self.nodes {
                let (id, mut node) = reborn(scene, original, &placements, &assets);
                new_ids.insert(*old_id, id);
                let Some(root) = self.roots.get(old_id) else {
                    node.slot.parent = node.slot.parent.map(|parent| new_ids[&parent]);
                    inserted.push((id, node));
                    continue;
                };
                let parent = node.slot.parent.filter(|_| destination == Destination::BesideOriginals);
                let next = next_slots.entry(parent).or_insert_with(|| scene.last_slot(parent));
                node.slot = *next;
                next.order += 1.0;
                node.details.name = node.name().map(|name| names.unused(name));
                if destination == Destination::TopLevel {
                    inserted.extend(root.keep_in_place(scene, &mut node));
                }
                inserted.push((id, node));
            }
            selections.push(self.selected.iter().filter_map(|id| new_ids.get(id).copied()).collect());
        }
        let missing = self.made_materials.iter().filter(|(id, _)| scene.material(**id).is_none());
        let materials = missing.map(|(&id, material)| Edit::Material(id, Some(material.clone())));
        (materials.chain([Edit::Insert(inserted)]).collect(), selections)
    }
}

/// A node's copy with its new id and origin, and its old slot.
fn reborn(
    scene: &mut Scene,
    original: &Node,
    placements: &BTreeMap<PlacementId, PlacementId>,
    assets: &BTreeMap<AssetId, AssetId>,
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
        if let MaterialId::Source { asset, .. } = material {
            *asset = assets[asset];
        }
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
    scopes
}
