//! Pairs the nodes of two scenes, one to one.

use std::collections::{HashMap, VecDeque};

use maquette_scene::{NodeId, NodeMap, Scene};

use crate::document::{UnresolvedEdits, follow_node};

pub(super) struct Matching {
    /// Each node's id in the new scene, by its index in the old one.
    new_ids: Vec<Option<NodeId>>,
    /// Each node's id in the old scene, by its index in the new one.
    old_ids: Vec<Option<NodeId>>,
}

impl Matching {
    /// Ids and bindings decide. glTF has no ids, so unless both scenes are documents, names pair what is left.
    pub(super) fn new(old: &Scene, new: &Scene) -> Self {
        let mut matching = Self { new_ids: vec![None; old.id_limit()], old_ids: vec![None; new.id_limit()] };
        for (before, after) in NodeMap::by_origin(old, new, follow_node).iter() {
            if matching.old_of(after).is_none() {
                matching.pair(before, after);
            }
        }
        if [old, new].iter().any(|scene| UnresolvedEdits::of(scene).path.is_none()) {
            matching.pair_by_name(old, new, true);
            matching.pair_by_name(old, new, false);
        }
        matching
    }

    pub(super) fn old_of(&self, id: NodeId) -> Option<NodeId> {
        self.old_ids[id.index()]
    }

    pub(super) fn new_of(&self, id: NodeId) -> Option<NodeId> {
        self.new_ids[id.index()]
    }

    fn pair(&mut self, before: NodeId, after: NodeId) {
        self.new_ids[before.index()] = Some(after);
        self.old_ids[after.index()] = Some(before);
    }

    /// Nodes of one name pair in order. Parents come first, so with `same_parent` whole subtrees follow them.
    fn pair_by_name(&mut self, old: &Scene, new: &Scene, same_parent: bool) {
        let mut unpaired: HashMap<_, VecDeque<NodeId>> = HashMap::new();
        for id in old.walk_all().filter(|&id| self.new_of(id).is_none()) {
            let parent = old.parent(id).filter(|_| same_parent).map(Some);
            unpaired.entry((parent, old[id].name())).or_default().push_back(id);
        }
        for id in new.walk_all() {
            let parent = new.parent(id).filter(|_| same_parent).map(|parent| self.old_of(parent));
            if self.old_of(id).is_none()
                && (same_parent || new[id].name().is_some())
                && let Some(before) = unpaired.get_mut(&(parent, new[id].name())).and_then(VecDeque::pop_front)
            {
                self.pair(before, id);
            }
        }
    }
}
