//! What a file may ask for. Each limit is checked before the memory is taken.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Fallible, invalid};

pub(crate) const MAX_FILE_BYTES: u64 = 4 << 30;
pub(crate) const MAX_NODES: usize = maquette_scene::MAX_NODES;
pub(crate) const MAX_JSON_DEPTH: usize = 128;
pub(crate) const MAX_IMAGE_SIDE: u32 = 16_384;

/// The bytes that one asset may still decode to. It grows with the file, so that a small one cannot exhaust memory.
pub(crate) struct MemoryBudget {
    total: u64,
    left: AtomicU64,
}

impl MemoryBudget {
    pub(crate) fn for_stored(bytes: u64) -> Self {
        let total = ((512 << 20) + bytes * 64).min(32 << 30);
        Self { total, left: AtomicU64::new(total) }
    }

    pub(crate) fn left(&self) -> u64 {
        self.left.load(Ordering::Relaxed)
    }

    /// Takes room for `count` items of `size` bytes.
    pub(crate) fn spend(&self, count: usize, size: usize, place: impl Display) -> Fallible<()> {
        let bytes = (count as u64).saturating_mul(size as u64);
        let spent = self.left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(bytes));
        spent.map(drop).map_err(|_| {
            invalid(place, format!("the decoded data would pass the limit of {} MiB for this file", self.total >> 20))
        })
    }
}
