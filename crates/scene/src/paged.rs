//! A table by node id whose clones share their pages until one of them writes.
//!
//! Saving, exporting and the journal each take a copy of the scene to another thread. With pages, that copy costs a
//! pointer for every few hundred nodes, and a later edit pays only for the pages that it touches.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use crate::NodeId;

pub(crate) const PAGE: usize = 256;

/// Rows that were never written hold the default value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paged<T>(Vec<Arc<[T; PAGE]>>);

impl<T: Default> Paged<T> {
    /// Makes room for the row of `id`, which is at most one past the last.
    pub(crate) fn reach(&mut self, id: NodeId) {
        if id.index() / PAGE == self.0.len() {
            self.0.push(Arc::new(std::array::from_fn(|_| T::default())));
        }
    }

    #[inline]
    pub(crate) fn get(&self, id: NodeId) -> Option<&T> {
        self.0.get(id.index() / PAGE).map(|page| &page[id.index() % PAGE])
    }
}

impl<T> Paged<T> {
    /// The pages, for writing to several at once.
    pub(crate) fn pages_mut(&mut self) -> &mut [Arc<[T; PAGE]>] {
        &mut self.0
    }
}

impl<T> Index<NodeId> for Paged<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: NodeId) -> &T {
        &self.0[id.index() / PAGE][id.index() % PAGE]
    }
}

impl<T: Clone> IndexMut<NodeId> for Paged<T> {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut T {
        &mut Arc::make_mut(&mut self.0[id.index() / PAGE])[id.index() % PAGE]
    }
}
