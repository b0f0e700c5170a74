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
pub(crate) use visible::Visible;

use crate::passes::{Layouts, PassInput};
use crate::resident::Marks;
use on_gpu::{GpuCuller, Phase};

/// Below this many rows, a loop on the CPU is done before the dispatches would have been recorded.
const MANY_ROWS: usize = 1024;

/// What was left after culling.
#[derive(Clone, Copy, Default)]
pub(crate) struct Drawn {
    pub(crate) instances: u64,
    pub(crate) triangles: u64,
    pub(crate) on_gpu: bool,
}

/// Filled in when the GPU has finished, if the culling was done there.
#[derive(Clone, Default)]
struct Tally(Arc<Mutex<[Drawn; 2]>>);

impl Tally {
    fn rounds(&self) -> std::sync::MutexGuard<'_, [Drawn; 2]> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Culler {
    on_gpu: GpuCuller,
    tally: Tally,
}

impl Culler {
    pub(crate) fn new(layouts: &Layouts) -> Self {
        Self { on_gpu: GpuCuller::new(layouts), tally: Tally::default() }
    }

    /// What the camera's last finished frame drew.
    pub(crate) fn drawn(&self) -> Drawn {
        let [first, second] = *self.tally.rounds();
        Drawn { instances: first.instances + second.instances, triangles: first.triangles + second.triangles, ..first }
    }

    /// The camera's first round. Unless `occludes`, it is the only one.
    pub(crate) fn first_round(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        occludes: bool,
    ) -> Visible {
        if !suits_gpu(input, input.resident.rows().len()) {
            let (visible, drawn) = on_cpu::cull(input, 0..input.resident.rows().len() as u32);
            *self.tally.rounds() = [drawn, Drawn::default()];
            return visible;
        }
        if !occludes {
            self.tally.rounds()[1] = Drawn::default();
        }
        let phase = if occludes { Phase::SeenLastFrame } else { Phase::AllRows };
        self.on_gpu.cull(encoder, input, phase, Some((self.tally.clone(), 0)))
    }

    /// What the first round missed, once its depth has been drawn.
    pub(crate) fn second_round(&mut self, encoder: &mut wgpu::CommandEncoder, input: &PassInput) -> Option<Visible> {
        suits_gpu(input, input.resident.rows().len())
            .then(|| self.on_gpu.cull(encoder, input, Phase::NewlySeen, Some((self.tally.clone(), 1))))
    }

    /// Everything within a view, hidden or not.
    pub(crate) fn all(&mut self, encoder: &mut wgpu::CommandEncoder, input: &PassInput) -> Visible {
        let count = input.resident.rows().len();
        if suits_gpu(input, count) {
            self.on_gpu.cull(encoder, input, Phase::AllRows, None)
        } else {
            on_cpu::cull(input, 0..count as u32).0
        }
    }

    pub(crate) fn marked(&mut self, encoder: &mut wgpu::CommandEncoder, input: &PassInput, marks: &Marks) -> Visible {
        if suits_gpu(input, marks.rows.len()) {
            self.on_gpu.cull(encoder, input, Phase::MarkedRows(marks.table.buffer()), None)
        } else {
            on_cpu::cull(input, marks.rows.iter().copied()).0
        }
    }
}

fn suits_gpu(input: &PassInput, rows: usize) -> bool {
    let plan = &input.resident.plan;
    let tables_fit =
        size_of_val(&*plan.commands).max(size_of_val(&*plan.batches)) <= input.gpu.storage_capacity::<u8>();
    input.profile.culls_on_gpu && rows >= MANY_ROWS && tables_fit
}
