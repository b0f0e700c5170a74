//! The first pass: which rows a view shows, and at which level of detail.
//!
//! Many rows are culled on the GPU, in two rounds (Haar and Aaltonen 2015, "GPU-Driven Rendering Pipelines"): what was
//! seen last frame is drawn first, and the rest is tested against the depth that this leaves. Few rows, rows that must
//! be sorted, and adapters without indirect draws take the same decisions on the CPU, less occlusion.

mod on_cpu;
mod on_gpu;
mod visible;

use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use on_cpu::back_to_front;
pub(crate) use on_gpu::WORKGROUP;
pub(crate) use visible::VisibleSet;

use crate::Gpu;
use crate::gpu::GrowingBuffer;
use crate::gpu_scene::OutlineIds;
use crate::passes::{Layouts, PassInput};
use on_gpu::{CullPhase, GpuCuller};

/// Below this many rows, a loop on the CPU is done before the dispatches would have been recorded.
const MIN_ROWS_ON_GPU: usize = 1024;

/// What was left after culling.
#[derive(Clone, Copy, Default)]
pub(crate) struct CullStats {
    pub(crate) instances: u64,
    pub(crate) triangles: u64,
    pub(crate) on_gpu: bool,
}

/// The counts of both rounds. With culling on the GPU, a callback fills them in when the frame has finished.
#[derive(Clone, Default)]
struct RoundStats(Arc<Mutex<[CullStats; 2]>>);

impl RoundStats {
    fn lock(&self) -> std::sync::MutexGuard<'_, [CullStats; 2]> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What culling remembers of one view's last frame.
pub(crate) struct CullHistory {
    /// For each row, whether it was visible.
    seen: GrowingBuffer,
    rounds: RoundStats,
}

impl CullHistory {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self { seen: GrowingBuffer::new(gpu, "rows seen", wgpu::BufferUsages::STORAGE), rounds: RoundStats::default() }
    }

    /// What the last finished frame drew.
    pub(crate) fn stats(&self) -> CullStats {
        let [first, second] = *self.rounds.lock();
        CullStats {
            instances: first.instances + second.instances,
            triangles: first.triangles + second.triangles,
            ..first
        }
    }
}

/// Culls on the CPU or the GPU, whichever suits the number of rows.
pub(crate) struct Culler {
    on_gpu: GpuCuller,
}

impl Culler {
    pub(crate) fn new(layouts: &Layouts) -> Self {
        Self { on_gpu: GpuCuller::new(layouts) }
    }

    /// The camera's first round. Unless `occludes`, it is the only one.
    pub(crate) fn first_round(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        history: &mut CullHistory,
        occludes: bool,
    ) -> VisibleSet {
        let count = input.scene.rows().len();
        if !suits_gpu(input, count) {
            let (visible, stats) = on_cpu::cull(input, 0..count as u32);
            *history.rounds.lock() = [stats, CullStats::default()];
            return visible;
        }
        if !occludes {
            history.rounds.lock()[1] = CullStats::default();
        }
        history.seen.reserve(input.gpu, count * 4);
        let phase = if occludes { CullPhase::SeenLastFrame(&history.seen.raw) } else { CullPhase::AllRows };
        self.on_gpu.cull(encoder, input, phase, Some((history.rounds.clone(), 0)))
    }

    /// What the first round missed, once its depth has been drawn.
    pub(crate) fn second_round(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        history: &CullHistory,
    ) -> Option<VisibleSet> {
        let phase = CullPhase::NewlySeen(&history.seen.raw);
        suits_gpu(input, input.scene.rows().len())
            .then(|| self.on_gpu.cull(encoder, input, phase, Some((history.rounds.clone(), 1))))
    }

    /// Everything within a view, hidden or not.
    pub(crate) fn all(&mut self, encoder: &mut wgpu::CommandEncoder, input: &PassInput) -> VisibleSet {
        let count = input.scene.rows().len();
        if suits_gpu(input, count) {
            self.on_gpu.cull(encoder, input, CullPhase::AllRows, None)
        } else {
            on_cpu::cull(input, 0..count as u32).0
        }
    }

    /// The outlined rows within a view.
    pub(crate) fn outlined(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        ids: &OutlineIds,
    ) -> VisibleSet {
        if suits_gpu(input, ids.rows.len()) {
            self.on_gpu.cull(encoder, input, CullPhase::MarkedRows(ids.table.buffer()), None)
        } else {
            on_cpu::cull(input, ids.rows.iter().copied()).0
        }
    }
}

fn suits_gpu(input: &PassInput, rows: usize) -> bool {
    let plan = &input.tables.plan;
    let tables_fit =
        size_of_val(&*plan.commands).max(size_of_val(&*plan.batches)) <= input.gpu.storage_capacity::<u8>();
    input.profile.culls_on_gpu && rows >= MIN_ROWS_ON_GPU && tables_fit
}
