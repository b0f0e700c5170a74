//! A few large buffers that hold the vertices and indices of all meshes, so that one call can draw many of them.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Gpu;
use crate::prepare::vertex::RICH_BYTES;

/// Every allocation starts at a multiple of four vertices of either size, as the corners of squares need.
const ALIGNMENT: u64 = 4 * RICH_BYTES;
const SMALLEST_PAGE: u64 = 4 << 20;
const LARGEST_PAGE: u64 = 128 << 20;

#[derive(Clone, Debug)]
pub(super) struct Allocation {
    pub(super) page: u32,
    pub(super) bytes: Range<u64>,
}

/// The ends of the free stretches of a page, by their starts.
#[derive(Debug, PartialEq)]
struct FreeList(BTreeMap<u64, u64>);

impl FreeList {
    fn take(&mut self, size: u64) -> Option<Range<u64>> {
        let (&start, &end) = self.0.iter().find(|&(start, end)| end - start >= size)?;
        self.0.remove(&start);
        if start + size < end {
            self.0.insert(start + size, end);
        }
        Some(start..start + size)
    }

    fn give_back(&mut self, bytes: Range<u64>) {
        let end = self.0.remove(&bytes.end).unwrap_or(bytes.end);
        let before = self.0.range(..bytes.start).next_back().filter(|&(_, &end)| end == bytes.start);
        self.0.insert(before.map_or(bytes.start, |(&start, _)| start), end);
    }
}

struct Page {
    buffer: wgpu::Buffer,
    free: FreeList,
}

#[derive(Default)]
pub(super) struct Arena {
    pages: BTreeMap<u32, Page>,
}

impl Arena {
    pub(super) fn largest_allocation(gpu: &Gpu) -> u64 {
        gpu.device.limits().max_buffer_size.min(LARGEST_PAGE) / ALIGNMENT * ALIGNMENT
    }

    /// `None` when the device has no more memory.
    pub(super) fn allocate(&mut self, gpu: &Gpu, size: u64) -> Option<Allocation> {
        let size = size.next_multiple_of(ALIGNMENT);
        let mut pages = self.pages.iter_mut();
        pages.find_map(|(&page, room)| Some(Allocation { page, bytes: room.free.take(size)? })).or_else(|| {
            // Each page doubles the arena, so a small scene holds little and a large one has few pages.
            let page_size = self.size_in_bytes().max(SMALLEST_PAGE).min(Self::largest_allocation(gpu)).max(size);
            let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX;
            let buffer = gpu.unless_out_of_memory(|| gpu.buffer("meshes", usage, page_size))?;
            let mut free = FreeList(BTreeMap::from([(0, buffer.size())]));
            let bytes = free.take(size)?;
            let page = self.pages.last_key_value().map_or(0, |(last, _)| last + 1);
            self.pages.insert(page, Page { buffer, free });
            Some(Allocation { page, bytes })
        })
    }

    pub(super) fn release(&mut self, allocation: Allocation) {
        let Some(page) = self.pages.get_mut(&allocation.page) else { return };
        page.free.give_back(allocation.bytes);
        if page.free.0.get(&0) == Some(&page.buffer.size()) {
            self.pages.remove(&allocation.page);
        }
    }

    pub(super) fn buffer(&self, page: u32) -> &wgpu::Buffer {
        &self.pages[&page].buffer
    }

    pub(super) fn size_in_bytes(&self) -> u64 {
        self.pages.values().map(|page| page.buffer.size()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freed_stretches_join_up_in_any_order() {
        for order in [[0, 1, 2], [2, 1, 0], [0, 2, 1], [1, 0, 2]] {
            let mut free = FreeList(BTreeMap::from([(0, 90)]));
            let taken = [20, 30, 40].map(|size| free.take(size).unwrap());
            assert_eq!(free.take(1), None);
            order.into_iter().for_each(|index| free.give_back(taken[index].clone()));
            assert_eq!(free, FreeList(BTreeMap::from([(0, 90)])));
        }
    }
}
