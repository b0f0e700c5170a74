//! A placement is one appearance of an asset, or of some of its subtrees, in a scene.

use std::sync::Arc;

use crate::{Asset, AssetId, Key, Node, NodeId, Origin, Scene, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlacementId(pub(crate) u32);

/// Which of an asset's nodes a placement brings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    /// All of them, in every scene and none, with no wrapper: the first asset opened.
    Primary,
    /// The default scene, under a wrapper node: an import.
    Wrapped,
    /// These nodes, none below another, and their descendants: a duplicate.
    Subtrees(Vec<u32>),
}

/// Placements are only ever added. One whose nodes are all gone is simply unused.
#[derive(Clone, Debug)]
pub struct Placement {
    pub key: Key,
    pub asset: AssetId,
    pub scope: Scope,
    /// The id reserved for the wrapper of a [`Scope::Wrapped`] placement.
    pub wrapper: Option<NodeId>,
    /// The id reserved for each source node in scope, sorted by source index.
    ids: Arc<[(u32, NodeId)]>,
}

impl Placement {
    /// The id reserved for a source node. The node may have been deleted since.
    pub fn node_id(&self, index: u32) -> Option<NodeId> {
        let direct = self.ids.get(index as usize).filter(|entry| entry.0 == index);
        let search = || self.ids.binary_search_by_key(&index, |entry| entry.0).ok().map(|at| &self.ids[at]);
        direct.or_else(search).map(|entry| entry.1)
    }

    /// Each source index in scope with its reserved id, by index.
    pub fn node_ids(&self) -> &[(u32, NodeId)] {
        &self.ids
    }
}

impl Scope {
    /// How many of `asset`'s nodes it brings.
    pub fn node_count(&self, asset: &Asset) -> usize {
        if *self == Self::Primary { asset.nodes.len() } else { self.layout(asset).len() }
    }

    /// (index, parent, position among siblings) of each node in scope, depth first.
    fn layout(&self, asset: &Asset) -> Vec<(u32, Option<u32>, usize)> {
        let roots = match self {
            Self::Primary => asset.all_roots(),
            Self::Wrapped => asset.default_roots().to_vec(),
            Self::Subtrees(roots) => {
                roots.iter().copied().filter(|&root| (root as usize) < asset.nodes.len()).collect()
            }
        };
        let mut stack: Vec<_> = roots.iter().enumerate().rev().map(|(order, &root)| (root, None, order)).collect();
        let mut layout = Vec::new();
        while let Some(entry) = stack.pop() {
            let children = asset.nodes[entry.0 as usize].children.iter().enumerate().rev();
            stack.extend(children.map(|(order, &child)| (child, Some(entry.0), order)));
            layout.push(entry);
        }
        layout
    }
}

impl Scene {
    /// Registers a placement and reserves its ids. Nothing shows until [`Scene::pristine_nodes`] are inserted.
    pub fn add_placement(&mut self, key: Key, asset: AssetId, scope: Scope) -> PlacementId {
        let wrapper = (scope == Scope::Wrapped).then(|| self.reserve_id());
        let layout = scope.layout(self.asset(asset));
        let mut ids: Vec<_> = layout.into_iter().map(|(index, ..)| (index, self.reserve_id())).collect();
        ids.sort_unstable();
        let id = PlacementId(self.placements.len() as u32);
        if scope == Scope::Primary {
            self.primary = Some(id);
            self.shown_scene = self.asset(asset).default_scene;
        }
        self.placements.push(Placement { key, asset, scope, wrapper, ids: ids.into() });
        id
    }

    /// A placement's nodes as its asset has them, parents first: what to insert, and what edits are measured against.
    pub fn pristine_nodes(&self, id: PlacementId) -> impl Iterator<Item = (NodeId, Node)> + '_ {
        let placement = self.placement(id);
        let asset = self.asset(placement.asset);
        let wrapper = placement.wrapper.map(|wrapper| {
            (wrapper, Node { origin: Origin::Wrapper(id), ..Node::made(placement.key, &asset.label()) })
        });
        let nodes = placement.scope.layout(asset).into_iter().filter_map(move |(index, parent, order)| {
            let source = &asset.nodes[index as usize];
            let parent = parent.map_or(placement.wrapper, |parent| placement.node_id(parent));
            let node = Node {
                origin: Origin::Source { placement: id, index },
                slot: Slot { parent, order: order as f64, file_scene: None },
                transform: source.transform,
                details: source.details(),
            };
            Some((placement.node_id(index)?, node))
        });
        wrapper.into_iter().chain(nodes)
    }

    pub fn placement(&self, id: PlacementId) -> &Placement {
        &self.placements[id.0 as usize]
    }

    pub fn placements(&self) -> impl Iterator<Item = (PlacementId, &Placement)> {
        self.placements.iter().enumerate().map(|(index, placement)| (PlacementId(index as u32), placement))
    }

    /// The placement of the first asset opened, if the scene began as a glTF file.
    pub fn primary(&self) -> Option<PlacementId> {
        self.primary
    }

    /// The living node that source node `index` became in a placement.
    pub fn placed_node(&self, placement: PlacementId, index: u32) -> Option<NodeId> {
        self.placement(placement).node_id(index).filter(|&id| self.contains(id))
    }
}
