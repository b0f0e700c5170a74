//! Orders a document's nodes parents first, and repairs what a clean merge of two branches can still break.

use std::collections::{HashMap, HashSet};

use maquette_scene::{Node, NodeId};

/// Whether a node survives the document's removals.
#[derive(Clone, Copy, Default, PartialEq)]
enum NodeLiveness {
    #[default]
    Unknown,
    /// The node is on the path being climbed.
    Climbing,
    Alive,
    Dead,
}

/// Nodes whose parents may still loop or be removed.
#[derive(Default)]
pub(super) struct Forest {
    /// The nodes, by id.
    nodes: Vec<Option<Node>>,
    order: Vec<NodeId>,
    removed: HashSet<NodeId>,
    /// The nodes whose parent the document names, with the place of their record.
    reparented: HashMap<NodeId, String>,
}

#[derive(Default)]
pub(super) struct Assembled {
    /// The surviving nodes, parents first.
    pub(super) nodes: Vec<(NodeId, Node)>,
    /// The nodes that are gone because a source ancestor was removed.
    pub(super) removed_with_ancestor: HashSet<NodeId>,
}

impl Forest {
    pub(super) fn add(&mut self, nodes: impl IntoIterator<Item = (NodeId, Node)>) {
        for (id, node) in nodes {
            if self.nodes.len() <= id.index() {
                self.nodes.resize_with(id.index() + 1, || None);
            }
            self.nodes[id.index()] = Some(node);
            self.order.push(id);
        }
    }

    pub(super) fn node_mut(&mut self, id: NodeId) -> &mut Node {
        self.nodes[id.index()].as_mut().expect("every reserved id was added")
    }

    pub(super) fn remove(&mut self, id: NodeId) {
        self.removed.insert(id);
    }

    pub(super) fn reparent(&mut self, id: NodeId, parent: Option<NodeId>, place: String) {
        self.node_mut(id).slot.parent = parent;
        self.reparented.insert(id, place);
    }

    /// Orders the nodes and drops the removed ones. `report` is given the place and description of each repair.
    pub(super) fn assemble(mut self, mut report: impl FnMut(&str, &str)) -> Assembled {
        let mut liveness = vec![NodeLiveness::Unknown; self.nodes.len()];
        let mut assembled = Assembled { nodes: Vec::with_capacity(self.order.len()), ..Assembled::default() };
        let mut path = Vec::new();
        for start in std::mem::take(&mut self.order) {
            while let Some(looped) = self.climb(start, &mut liveness, &mut path) {
                // A source hierarchy has no cycle, so one of these has its parent from the document.
                let cycle = path.iter().skip_while(|&&id| id != looped);
                let cut = cycle.copied().find(|id| self.reparented.contains_key(id)).unwrap_or(looped);
                report(
                    self.reparented.get(&cut).map_or("", String::as_str),
                    "its parents formed a cycle, so it is now a root",
                );
                self.node_mut(cut).slot.parent = None;
                path.drain(..).for_each(|id| liveness[id.index()] = NodeLiveness::Unknown);
            }
            while let Some(id) = path.pop() {
                let Some(mut node) = self.nodes[id.index()].take() else { continue };
                let mut has_removed_ancestor =
                    node.slot.parent.is_some_and(|parent| liveness[parent.index()] == NodeLiveness::Dead);
                if let Some(place) = self.reparented.get(&id).filter(|_| has_removed_ancestor) {
                    report(place, "its parent was removed, so it is now a root");
                    node.slot.parent = None;
                    has_removed_ancestor = false;
                }
                let is_alive = !has_removed_ancestor && !self.removed.contains(&id);
                liveness[id.index()] = if is_alive { NodeLiveness::Alive } else { NodeLiveness::Dead };
                assembled.removed_with_ancestor.extend(has_removed_ancestor.then_some(id));
                assembled.nodes.extend(is_alive.then_some((id, node)));
            }
        }
        assembled
    }

    /// Adds `start` and its ancestors to `path` as far as their liveness is unknown. Returns the node met twice, if
    /// any.
    fn climb(&mut self, start: NodeId, liveness: &mut [NodeLiveness], path: &mut Vec<NodeId>) -> Option<NodeId> {
        let mut id = start;
        while liveness[id.index()] == NodeLiveness::Unknown {
            liveness[id.index()] = NodeLiveness::Climbing;
            path.push(id);
            id = self.node_mut(id).slot.parent?;
        }
        (liveness[id.index()] == NodeLiveness::Climbing).then_some(id)
    }
}
