//! Arrays of 64-byte records, kept in textures.
//!
//! Software adapters read a storage texture thirty times faster than a storage buffer, and cap a buffer's binding at
//! 128 MiB. Hardware reads both equally well.

use std::ops::Range;

use glam::{UVec2, UVec3, UVec4, Vec3};
use range_alloc::RangeAllocator;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::Gpu;
use crate::gpu::TextureSpec;

pub(super) const RECORD_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;
/// The width of a record texture, in records. `texel_position` in `bindings.wesl` depends on it.
const RECORDS_PER_ROW: u32 = 1024;
/// The stack in `traversal.wesl` has 24 bits for a record's number.
const MAX_RECORDS: u32 = 1 << 24;

/// Four texels.
pub(super) type Record = [UVec4; 4];

/// What a record of a tree is. `traversal.wesl` has the same numbers.
#[derive(Clone, Copy)]
pub(super) enum RecordKind {
    Node,
    TrianglePair,
    Instance,
}

impl RecordKind {
    /// The top bits of the record's last word.
    pub(super) fn tag(self) -> u32 {
        (self as u32) << 30
    }
}

/// Three floats and a word.
pub(super) fn texel(vector: impl Into<Vec3>, word: u32) -> UVec4 {
    bytemuck::cast::<Vec3, UVec3>(vector.into()).extend(word)
}

/// Groups texels into records, filling up the last with zeros.
pub(super) fn into_records(mut texels: Vec<UVec4>) -> Vec<Record> {
    texels.resize(texels.len().next_multiple_of(4), UVec4::ZERO);
    texels.as_chunks().0.to_vec()
}

/// A texture with room for `count` records.
pub(super) fn record_texture(gpu: &Gpu, label: &str, count: u32) -> TextureView {
    let size = UVec2::new(4 * RECORDS_PER_ROW, count.div_ceil(RECORDS_PER_ROW).max(1));
    let usage = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC;
    TextureSpec::new(label, RECORD_FORMAT, size, usage).create(gpu)
}

/// Writes records from number `start` on.
pub(super) fn write_records(gpu: &Gpu, view: &TextureView, mut start: u32, mut records: &[Record]) {
    while !records.is_empty() {
        let column = start % RECORDS_PER_ROW;
        let width = (RECORDS_PER_ROW - column).min(records.len() as u32);
        let height = if width == RECORDS_PER_ROW { records.len() as u32 / width } else { 1 };
        let (block, rest) = records.split_at((width * height) as usize);
        let origin = wgpu::Origin3d { x: 4 * column, y: start / RECORDS_PER_ROW, z: 0 };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() },
            bytemuck::cast_slice(block),
            wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(width * size_of::<Record>() as u32),
                ..Default::default()
            },
            wgpu::Extent3d { width: 4 * width, height, depth_or_array_layers: 1 },
        );
        start += width * height;
        records = rest;
    }
}

/// The adapter has no room for what tracing needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TooLarge;

/// A record texture whose ranges are handed out and taken back. It grows as needed.
pub(super) struct RecordHeap {
    gpu: Gpu,
    pub(super) view: TextureView,
    allocator: RangeAllocator<u32>,
    /// The bytes that have been sent so far.
    pub(super) bytes_written: u64,
}

impl RecordHeap {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let view = record_texture(gpu, "traced scene", RECORDS_PER_ROW);
        Self { gpu: gpu.clone(), view, allocator: RangeAllocator::new(0..RECORDS_PER_ROW), bytes_written: 0 }
    }

    /// The most records that it can grow to.
    pub(super) fn max_records(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d.saturating_mul(RECORDS_PER_ROW).min(MAX_RECORDS)
    }

    /// A range of at least one record.
    pub(super) fn allocate(&mut self, count: usize) -> Result<Range<u32>, TooLarge> {
        let count = u32::try_from(count.max(1)).map_err(|_| TooLarge)?;
        self.allocator.allocate_range(count).or_else(|_| {
            self.grow(count)?;
            self.allocator.allocate_range(count).map_err(|_| TooLarge)
        })
    }

    /// Allocates a range and fills it.
    pub(super) fn insert(&mut self, records: &[Record]) -> Result<Range<u32>, TooLarge> {
        let range = self.allocate(records.len())?;
        self.write(range.start, records);
        Ok(range)
    }

    pub(super) fn write(&mut self, start: u32, records: &[Record]) {
        write_records(&self.gpu, &self.view, start, records);
        self.bytes_written += size_of_val(records) as u64;
    }

    /// Takes a range back. An empty one stands for none.
    pub(super) fn free(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.allocator.free_range(range);
        }
    }

    fn grow(&mut self, extra: u32) -> Result<(), TooLarge> {
        let old = self.allocator.initial_range().end;
        let new = old.saturating_add(extra.max(old / 2)).min(self.max_records()).next_multiple_of(RECORDS_PER_ROW);
        if new <= old {
            return Err(TooLarge);
        }
        let view = self.gpu.unless_out_of_memory(|| record_texture(&self.gpu, "traced scene", new)).ok_or(TooLarge)?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let source = self.view.texture();
        encoder.copy_texture_to_texture(source.as_image_copy(), view.texture().as_image_copy(), source.size());
        self.gpu.queue.submit([encoder.finish()]);
        self.view = view;
        self.allocator.grow_to(new);
        Ok(())
    }
}
