//! Buffers that live for one frame, buffers that grow, and tables that send only their changed rows.

use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::Gpu;

/// No binding may be smaller than one element of its array.
const MIN_BUFFER_BYTES: u64 = 256;

impl Gpu {
    /// A buffer of zeros.
    pub(crate) fn buffer(&self, label: &str, usage: BufferUsages, size: u64) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size.max(MIN_BUFFER_BYTES),
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn buffer_of<T: Pod>(&self, label: &str, usage: BufferUsages, items: &[T]) -> wgpu::Buffer {
        let buffer = self.buffer(label, usage, size_of_val(items) as u64);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    pub(crate) fn uniform<T: Pod>(&self, value: &T) -> wgpu::Buffer {
        self.buffer_of(std::any::type_name::<T>(), BufferUsages::UNIFORM, std::slice::from_ref(value))
    }

    /// How many values of `T` one storage binding can hold.
    pub(crate) fn storage_capacity<T>(&self) -> usize {
        let limits = self.device.limits();
        (limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / size_of::<T>() as u64) as usize
    }
}

pub(crate) struct GrowingBuffer {
    label: &'static str,
    pub(crate) raw: wgpu::Buffer,
}

impl GrowingBuffer {
    pub(crate) fn new(gpu: &Gpu, label: &'static str, usage: BufferUsages) -> Self {
        Self { label, raw: gpu.buffer(label, usage, 0) }
    }

    /// Makes room for `size` bytes. Returns whether that took a new buffer, which holds zeros.
    pub(crate) fn reserve(&mut self, gpu: &Gpu, size: usize) -> bool {
        let is_too_small = size as u64 > self.raw.size();
        if is_too_small {
            let roomy = (size + size / 2).next_multiple_of(4).min(gpu.storage_capacity::<u32>() * 4);
            self.raw = gpu.buffer(self.label, self.raw.usage(), roomy.max(size) as u64);
        }
        is_too_small
    }

    /// Overwrites the contents. Returns how many of the items were within the device's limits.
    pub(crate) fn replace<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) -> u32 {
        let items = &items[..items.len().min(gpu.storage_capacity::<T>())];
        self.reserve(gpu, size_of_val(items));
        gpu.queue.write_buffer(&self.raw, 0, bytemuck::cast_slice(items));
        items.len() as u32
    }
}

/// A list kept both here and on the GPU.
pub(crate) struct MirroredBuffer<T> {
    items: Vec<T>,
    changed: Vec<u32>,
    /// Rows from here on have never been sent.
    sent: usize,
    buffer: GrowingBuffer,
}

impl<T: Pod + PartialEq> MirroredBuffer<T> {
    /// With more scattered changes than this, sending the rows between them costs less than separate copies.
    const MANY_CHANGES: usize = 512;

    pub(crate) fn new(gpu: &Gpu, label: &'static str) -> Self {
        let buffer = GrowingBuffer::new(gpu, label, BufferUsages::STORAGE);
        Self { items: Vec::new(), changed: Vec::new(), sent: 0, buffer }
    }

    pub(crate) fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer.raw
    }

    pub(crate) fn resize(&mut self, length: usize, filler: T) {
        self.items.resize(length, filler);
        self.sent = self.sent.min(length);
    }

    pub(crate) fn replace(&mut self, items: Vec<T>) {
        self.items = items;
        self.sent = 0;
    }

    /// Replaces one item. Returns the old value, if it differs.
    pub(crate) fn set(&mut self, index: u32, item: T) -> Option<T> {
        let old = std::mem::replace(&mut self.items[index as usize], item);
        if old != item && (index as usize) < self.sent {
            self.changed.push(index);
        }
        (old != item).then_some(old)
    }

    /// Sends what changed, and returns how many rows that took.
    pub(crate) fn flush(&mut self, gpu: &Gpu) -> u64 {
        if self.buffer.reserve(gpu, size_of_val(self.items.as_slice())) {
            self.sent = 0;
        }
        let mut changed = std::mem::take(&mut self.changed);
        changed.retain(|&index| (index as usize) < self.sent);
        changed.sort_unstable();
        let gap = if changed.len() > Self::MANY_CHANGES { 256 } else { 1 };
        let runs = changed.chunk_by(|a, b| b - a <= gap).map(|run| run[0] as usize..run[run.len() - 1] as usize + 1);
        let unsent = std::mem::replace(&mut self.sent, self.items.len())..self.items.len();
        let mut written = 0;
        for run in runs.chain([unsent]).filter(|run| !run.is_empty()) {
            written += run.len() as u64;
            let offset = (run.start * size_of::<T>()) as u64;
            gpu.queue.write_buffer(&self.buffer.raw, offset, bytemuck::cast_slice(&self.items[run]));
        }
        written
    }
}

impl<T> std::ops::Deref for MirroredBuffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}
