//! A table by node id whose clones share their pages until one of them writes.
//!
//! Saving, exporting and the journal each take a copy of the scene to another thread. With pages, that copy costs a
//! pointer for every few hundred nodes, and a later edit pays only for the pages that it touches.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rayon::prelude::*;

use crate::NodeId;

pub(crate) const PAGE: usize = 256;
const MIN_PARALLEL_PAGES: usize = 1024;

/// Rows that were never written hold the default value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paged<T>(Vec<Arc<[T; PAGE]>>);

impl<T: Default + Send + Sync> Paged<T> {
    /// Makes room for at least `rows` rows.
    pub(crate) fn grow_to(&mut self, rows: usize) {
        let missing = self.0.len()..rows.div_ceil(PAGE);
        let page = |_| Arc::new(std::array::from_fn(|_| T::default()));
        // The first touch of new memory is slow, so a large file shares it among the threads.
        match missing.len() < MIN_PARALLEL_PAGES {
            true => self.0.extend(missing.map(page)),
            false => self.0.par_extend(missing.into_par_iter().map(page)),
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
