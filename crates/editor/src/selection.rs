//! The selection. It is no part of the document, but each undo step remembers it.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use maquette_scene::NodeId;

use crate::node_set::NodeSet;

/// What selecting does with the nodes given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectMode {
    /// Selects only them.
    Replace,
    /// Adds them, and makes the last of them active.
    Add,
    /// Deselects them.
    Remove,
    /// Adds those that are not selected, and removes those that are.
    Toggle,
}

/// The selected nodes, in the order they were selected. The last is active.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The selected nodes, shared with the history's entries.
    nodes: Arc<[NodeId]>,
    members: NodeSet,
    revision: u64,
}

impl Selection {
    /// The nodes, in the order they were selected.
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    /// The node selected last.
    pub fn active(&self) -> Option<NodeId> {
        self.nodes.last().copied()
    }

    /// Whether a node is selected. It takes constant time.
    pub fn contains(&self, id: NodeId) -> bool {
        self.members.contains(id)
    }

    /// Whether nothing is selected.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// A number that differs whenever the selection does, across editors too.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn snapshot(&self) -> Arc<[NodeId]> {
        self.nodes.clone()
    }

    pub(crate) fn change(&mut self, ids: &[NodeId], mode: SelectMode) {
        let before = self.snapshot();
        let added: Vec<NodeId> = match mode {
            SelectMode::Replace => return self.set(ids),
            SelectMode::Add => ids.to_vec(),
            SelectMode::Remove => Vec::new(),
            SelectMode::Toggle => ids.iter().copied().filter(|&id| !self.contains(id)).collect(),
        };
        ids.iter().for_each(|&id| self.members.remove(id));
        let kept: Vec<NodeId> = before.iter().copied().filter(|&id| self.contains(id)).collect();
        self.set(&[kept, added].concat());
    }

    /// Selects exactly `ids`. A node given twice takes its later place.
    pub(crate) fn set(&mut self, ids: &[NodeId]) {
        static NEXT_REVISION: AtomicU64 = AtomicU64::new(1);
        self.nodes.iter().for_each(|&id| self.members.remove(id));
        let new_count = ids.iter().filter(|&&id| self.members.insert(id)).count();
        let nodes = if new_count == ids.len() { Cow::Borrowed(ids) } else { without_earlier_repeats(ids).into() };
        if *self.nodes != *nodes {
            self.nodes = Arc::from(&*nodes);
            self.revision = NEXT_REVISION.fetch_add(1, Ordering::Relaxed);
        }
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(NodeId) -> bool) {
        if !self.nodes.iter().all(|&id| keep(id)) {
            self.set(&self.nodes.iter().copied().filter(|&id| keep(id)).collect::<Vec<_>>());
        }
    }
}

fn without_earlier_repeats(ids: &[NodeId]) -> Vec<NodeId> {
    let mut seen = NodeSet::default();
    let mut kept: Vec<NodeId> = ids.iter().rev().copied().filter(|&id| seen.insert(id)).collect();
    kept.reverse();
    kept
}
