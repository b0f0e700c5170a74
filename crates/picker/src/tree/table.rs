//! An array that can lie in huge pages, where the system has them.
//!
//! A search of a large tree reads another page at nearly every step, and with small pages must first look it up.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

/// Two huge pages, so that at least one fits wherever the table starts.
const MIN_MAPPED_BYTES: usize = 4 << 20;

#[derive(Debug)]
pub(super) enum HugePageTable<T> {
    Heap(Vec<T>),
    Mapped(MmapMut),
}

impl<T: Pod> HugePageTable<T> {
    /// Moves a large table to huge pages.
    pub(super) fn in_huge_pages(self) -> Self {
        let bytes: &[u8] = bytemuck::cast_slice(&self);
        let map = (bytes.len() >= MIN_MAPPED_BYTES).then(|| MmapMut::map_anon(bytes.len()));
        let Some(Ok(mut map)) = map else { return self };
        // Small pages serve if the advice is refused.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        map.copy_from_slice(bytes);
        Self::Mapped(map)
    }
}

impl<T: Pod> Deref for HugePageTable<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped(map) => bytemuck::cast_slice(map),
        }
    }
}

impl<T: Pod> DerefMut for HugePageTable<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped(map) => bytemuck::cast_slice_mut(map),
        }
    }
}
