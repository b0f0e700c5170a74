//! A placement is one appearance of an asset, or of some of its subtrees, in a scene.

use std::ops::Deref;
use std::sync::Arc;

use crate::{Asset, AssetId, Node, NodeId, NodeSource, ParentLink, Scene, StableId};

/// A placement's position in its scene's list.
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

/// One appearance of an asset in a scene. Placements are only ever added: one whose nodes are all gone is unused.
#[derive(Clone, Debug)]
pub struct Placement {
    /// Names it in saved documents.
    pub key: StableId,
    /// What it places.
    pub asset: AssetId,
    /// Which of the asset's nodes it brings.
    pub scope: Scope,
    /// The id reserved for the wrapper of a [`Scope::Wrapped`] placement.
    pub wrapper: Option<NodeId>,
    /// The id reserved for each source node in scope, sorted by source index.
    ids: Arc<[(u32, NodeId)]>,
}

impl Placement {
    /// The id reserved for a source node. The node may have been deleted since.
    #[inline]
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

/// Where a source node stands in a scope.
pub(crate) struct Position {
    pub(crate) index: u32,
    /// `None` at the top of the scope.
    pub(crate) parent: Option<u32>,
    order: u32,
}

impl Position {
    fn of_each(siblings: &[u32], parent: Option<u32>) -> impl DoubleEndedIterator<Item = Self> {
        siblings.iter().enumerate().map(move |(order, &index)| Self { index, parent, order: order as u32 })
    }

    /// The node that stands here in a placement, as its asset has it.
    pub(crate) fn node(&self, id: PlacementId, placement: &Placement, asset: &Asset) -> Node {
        let source = &asset.nodes[self.index as usize];
        let parent = self.parent.map_or(placement.wrapper, |parent| placement.node_id(parent));
        Node {
            origin: NodeSource::Source { placement: id, index: self.index },
            slot: ParentLink { parent, order: self.order.into(), file_scene: None },
            transform: source.transform,
            details: source.details(),
        }
    }
}

impl Scope {
    /// How many of `asset`'s nodes it brings.
    pub fn node_count(&self, asset: &Asset) -> usize {
        if *self == Self::Primary { asset.nodes.len() } else { self.layout(asset).count() }
    }

    /// Each node in scope, depth first.
    pub(crate) fn layout<A: Deref<Target = Asset>>(&self, asset: A) -> impl Iterator<Item = Position> + use<A> {
        let roots = match self {
            Self::Primary => asset.all_roots(),
            Self::Wrapped => asset.default_roots().to_vec(),
            Self::Subtrees(roots) => {
                roots.iter().copied().filter(|&root| (root as usize) < asset.nodes.len()).collect()
            }
        };
        let mut stack: Vec<Position> = Position::of_each(&roots, None).rev().collect();
        std::iter::from_fn(move || {
            let position = stack.pop()?;
            stack.extend(Position::of_each(&asset.nodes[position.index as usize].children, Some(position.index)).rev());
            Some(position)
        })
    }
}

impl Scene {
    /// Registers a placement and reserves its ids. Nothing shows until [`Scene::pristine_nodes`] are inserted.
    pub fn add_placement(&mut self, key: StableId, asset: AssetId, scope: Scope) -> PlacementId {
        let indices: Vec<u32> = scope.layout(&**self.asset(asset)).map(|position| position.index).collect();
        self.add_placement_of(key, asset, scope, indices.into_iter())
    }

    /// [`Scene::add_placement`], given the source indices of the scope's layout.
    pub(crate) fn add_placement_of(
        &mut self,
        key: StableId,
        asset: AssetId,
        scope: Scope,
        indices: impl ExactSizeIterator<Item = u32>,
    ) -> PlacementId {
        let wrapper = (scope == Scope::Wrapped).then(|| self.reserve_id());
        let first = self.reserve_ids(indices.len());
        let ids = by_index(indices.zip((first.0..).map(NodeId)).collect());
        let id = PlacementId(self.placements.len() as u32);
        if scope == Scope::Primary {
            self.primary = Some(id);
            self.shown_scene = self.asset(asset).default_scene;
        }
        self.placements.push(Placement { key, asset, scope, wrapper, ids: ids.into() });
        id
    }

    /// A placement's nodes as its asset has them, parents first: what to insert, and what edits are measured against.
    pub fn pristine_nodes(&self, id: PlacementId) -> impl Iterator<Item = (NodeId, Node)> + use<> {
        let placement = self.placement(id).clone();
        let asset = self.asset(placement.asset).clone();
        let wrapper = placement.wrapper.map(|wrapper| {
            (wrapper, Node { origin: NodeSource::Wrapper(id), ..Node::made(placement.key, &asset.label()) })
        });
        let nodes = placement.scope.layout(asset.clone()).filter_map(move |position| {
            Some((placement.node_id(position.index)?, position.node(id, &placement, &asset)))
        });
        wrapper.into_iter().chain(nodes)
    }

    /// The placement with this id. Panics for an id that another scene gave out.
    #[inline]
    pub fn placement(&self, id: PlacementId) -> &Placement {
        &self.placements[id.0 as usize]
    }

    /// Every registered placement, including those whose nodes are all gone.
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

/// Sorts entries with distinct indices. Those of a whole asset go straight to their places, as there may be millions.
fn by_index(mut entries: Vec<(u32, NodeId)>) -> Vec<(u32, NodeId)> {
    if entries.is_sorted() {
        return entries;
    }
    if entries.iter().any(|entry| entry.0 as usize >= entries.len()) {
        entries.sort_unstable();
        return entries;
    }
    let mut sorted = entries.clone();
    entries.into_iter().for_each(|entry| sorted[entry.0 as usize] = entry);
    sorted
}
