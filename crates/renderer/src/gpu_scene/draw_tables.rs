//! The draw plan of one shading mode, with its copy on the GPU. Views in the same mode share it.

use std::sync::Arc;

use maquette_geom::Shading;

use super::DrawPlan;
use crate::Gpu;
use crate::gpu::GrowingBuffer;

/// A handle that keeps the materials and the draw plan of a shading mode alive while a view shows it.
pub(crate) type ShadingLease = Arc<Shading>;

/// A draw plan and the buffers that culling reads it from.
pub(crate) struct DrawTables {
    pub(super) shading: ShadingLease,
    pub(super) is_dirty: bool,
    pub(crate) plan: DrawPlan,
    pub(crate) batch_buffer: GrowingBuffer,
    pub(crate) command_buffer: GrowingBuffer,
}

impl DrawTables {
    pub(super) fn new(gpu: &Gpu, shading: ShadingLease) -> Self {
        Self {
            shading,
            is_dirty: true,
            plan: DrawPlan::default(),
            batch_buffer: GrowingBuffer::new(gpu, "batches", wgpu::BufferUsages::STORAGE),
            command_buffer: GrowingBuffer::new(gpu, "empty commands", wgpu::BufferUsages::COPY_SRC),
        }
    }

    /// Uploads a new plan, and returns how many bytes that took.
    pub(super) fn replace(&mut self, gpu: &Gpu, plan: DrawPlan) -> u64 {
        self.batch_buffer.replace(gpu, &plan.batches);
        self.command_buffer.replace(gpu, &plan.commands);
        self.plan = plan;
        self.is_dirty = false;
        (size_of_val(&*self.plan.batches) + size_of_val(&*self.plan.commands)) as u64
    }
}
