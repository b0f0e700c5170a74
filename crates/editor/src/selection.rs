use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use maquette_scene::NodeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectMode {
    Replace,
    /// Also makes the last given node active.
    Add,
    Remove,
    Toggle,
}

/// The selected nodes, in the order they were selected. The last is active.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Shared with the history's entries.
    nodes: Arc<[NodeId]>,
    is_selected: Vec<bool>,
    revision: u64,
}

impl Selection {
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    pub fn active(&self) -> Option<NodeId> {
        self.nodes.last().copied()
    }

    pub fn contains(&self, id: NodeId) -> bool {
        self.is_selected.get(id.index()).copied().unwrap_or(false)
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Differs whenever the selection does, across editors too.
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
        ids.iter().for_each(|&id| self.mark(id, false));
        let kept: Vec<NodeId> = before.iter().copied().filter(|&id| self.contains(id)).collect();
        self.set(&[kept, added].concat());
    }

    /// A node given twice takes its later place.
    pub(crate) fn set(&mut self, ids: &[NodeId]) {
        static NEXT_REVISION: AtomicU64 = AtomicU64::new(1);
        let before = self.snapshot();
        before.iter().for_each(|&id| self.mark(id, false));
        let mut nodes = Vec::with_capacity(ids.len());
        for &id in ids.iter().rev() {
            if !self.contains(id) {
                self.mark(id, true);
                nodes.push(id);
            }
        }
        nodes.reverse();
        if *before != nodes {
            (self.nodes, self.revision) = (nodes.into(), NEXT_REVISION.fetch_add(1, Ordering::Relaxed));
        }
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(NodeId) -> bool) {
        if !self.nodes.iter().all(|&id| keep(id)) {
            self.set(&self.nodes.iter().copied().filter(|&id| keep(id)).collect::<Vec<_>>());
        }
    }

    fn mark(&mut self, id: NodeId, is_selected: bool) {
        if self.is_selected.len() <= id.index() {
            self.is_selected.resize(id.index() + 1, false);
        }
        self.is_selected[id.index()] = is_selected;
    }
}
