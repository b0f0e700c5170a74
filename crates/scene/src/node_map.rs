//! Follows nodes from one scene into another that was built from it, where their ids differ.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::{Asset, NodeId, NodeSource, Scene, StableId};

/// The id in a new scene of each node of an old one that has a counterpart there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeMap(Vec<Option<NodeId>>);

impl NodeMap {
    /// Asks `counterpart` about each living node of `old`.
    pub fn new(old: &Scene, mut counterpart: impl FnMut(NodeId) -> Option<NodeId>) -> Self {
        let ids = (0..old.id_limit() as u32).map(NodeId);
        Self(ids.map(|id| old.get(id).and_then(|_| counterpart(id))).collect())
    }

    /// Matches nodes by their stable ids and placements. Where a placement's asset differs, `follow` gives the index
    /// in the second asset of a node of the first.
    pub fn by_origin(old: &Scene, new: &Scene, follow: impl Fn(&Asset, u32, &Asset) -> Option<u32>) -> Self {
        let by_key: HashMap<StableId, _> = new.placements.iter().map(|placement| (placement.key, placement)).collect();
        let placements: Vec<_> = old.placements.iter().map(|placement| by_key.get(&placement.key)).collect();
        let made_key = |id: NodeId| if let NodeSource::Made(key) = new[id].origin { Some((key, id)) } else { None };
        let made: HashMap<StableId, NodeId> = new.walk_all().filter_map(made_key).collect();
        let counterpart = |id: NodeId| match old[id].origin {
            NodeSource::Made(key) => made.get(&key).copied(),
            NodeSource::Wrapper(placement) => placements[placement.0 as usize]?.wrapper,
            NodeSource::Source { placement, index } => {
                let after = placements[placement.0 as usize]?;
                let (from, to) = (old.asset(old.placement(placement).asset), new.asset(after.asset));
                after.node_id(if Arc::ptr_eq(from, to) { index } else { follow(from, index, to)? })
            }
        };
        Self::new(old, |id| counterpart(id).filter(|&id| new.contains(id)))
    }

    /// The counterpart of a node.
    pub fn get(&self, id: NodeId) -> Option<NodeId> {
        *self.0.get(id.index())?
    }

    /// The counterparts of those of `ids` that have one, in order.
    pub fn all(&self, ids: &[NodeId]) -> Vec<NodeId> {
        ids.iter().filter_map(|&id| self.get(id)).collect()
    }

    /// Each node that has a counterpart, with that counterpart.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, NodeId)> + '_ {
        (0..).zip(&self.0).filter_map(|(old, new)| Some((NodeId(old), (*new)?)))
    }

    /// This map followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self(self.0.iter().map(|id| next.get((*id)?)).collect())
    }
}

impl Scene {
    /// Takes the shown file scene, isolation, section and playback from the scene that this one replaces.
    pub fn copy_view_from(&mut self, old: &Self, nodes: &NodeMap) {
        if self.shown_scene != old.shown_scene {
            self.show_scene(old.shown_scene);
        }
        let isolated = old.isolated.iter().flatten().filter_map(|&id| nodes.get(id)).collect::<BTreeSet<_>>();
        if self.is_isolating() || !isolated.is_empty() {
            self.isolate((!isolated.is_empty()).then_some(isolated));
        }
        self.set_section(old.section);
        self.copy_pose_from(old, nodes);
    }
}
