//! A few large buffers that hold the vertices and indices of all meshes, so that one call can draw many of them.

use std::collections::BTreeMap;
use std::ops::Range;

use range_alloc::RangeAllocator;

use crate::Gpu;
use crate::prepare::vertex::RICH_BYTES;

/// Every allocation starts at a multiple of four vertices of either size, as the corners of squares need.
const ALIGNMENT: u64 = 4 * RICH_BYTES;
const MIN_PAGE_BYTES: u64 = 4 << 20;
const MAX_PAGE_BYTES: u64 = 128 << 20;

/// A range of bytes in one page.
#[derive(Clone, Debug)]
pub(super) struct Allocation {
    pub(super) page: u32,
    pub(super) bytes: Range<u64>,
}

/// One buffer, and which of its bytes are free.
struct Page {
    buffer: wgpu::Buffer,
    free: RangeAllocator<u64>,
}

#[derive(Default)]
pub(super) struct Arena {
    pages: BTreeMap<u32, Page>,
}

impl Arena {
    pub(super) fn largest_allocation(gpu: &Gpu) -> u64 {
        gpu.device.limits().max_buffer_size.min(MAX_PAGE_BYTES) / ALIGNMENT * ALIGNMENT
    }

    /// Reserves `size` bytes. Returns `None` when the device has no more memory.
    pub(super) fn allocate(&mut self, gpu: &Gpu, size: u64) -> Option<Allocation> {
        let size = size.next_multiple_of(ALIGNMENT);
        for (&page, Page { free, .. }) in &mut self.pages {
            if let Ok(bytes) = free.allocate_range(size) {
                return Some(Allocation { page, bytes });
            }
        }
        // Each page doubles the arena, so a small scene holds little and a large one has few pages.
        let page_size = self.size_in_bytes().max(MIN_PAGE_BYTES).min(Self::largest_allocation(gpu)).max(size);
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX | wgpu::BufferUsages::STORAGE;
        let buffer = gpu.unless_out_of_memory(|| gpu.buffer("meshes", usage, page_size))?;
        let mut free = RangeAllocator::new(0..buffer.size());
        let bytes = free.allocate_range(size).ok()?;
        let page = self.pages.last_key_value().map_or(0, |(last, _)| last + 1);
        self.pages.insert(page, Page { buffer, free });
        Some(Allocation { page, bytes })
    }

    pub(super) fn release(&mut self, allocation: Allocation) {
        let Some(page) = self.pages.get_mut(&allocation.page) else { return };
        page.free.free_range(allocation.bytes);
        if page.free.is_empty() {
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
