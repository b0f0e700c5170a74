//! Culling in compute shaders. Nothing comes back to the CPU but two counts for the statistics.

use glam::UVec2;
use wgpu::BufferUsages;

use super::{Drawn, Tally, Visible};
use crate::gpu::{GrowingBuffer, Layout, Program, Shader, Slot, dispatch_over, level_view};
use crate::passes::{Layouts, PassInput};
use crate::targets;

/// `cull.wgsl` has the same number.
pub(crate) const WORKGROUP: usize = 256;

#[derive(Clone, Copy)]
pub(super) enum Phase<'a> {
    AllRows,
    MarkedRows(&'a wgpu::Buffer),
    SeenLastFrame,
    NewlySeen,
}

pub(super) struct GpuCuller {
    program: Program,
    layout: Layout,
    pyramid_program: Program,
    pyramid_layout: Layout,
    seen: GrowingBuffer,
    choices: GrowingBuffer,
}

impl GpuCuller {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let gpu = &layouts.gpu;
        let slots = [&[Slot::Uniform, Slot::Storage][..], &[Slot::WritableStorage; 5], &[Slot::Unfiltered]].concat();
        let layout = Layout::new(gpu, "cull", &slots);
        let pyramid_layout = Layout::new(gpu, "depth pyramid", &[Slot::Unfiltered, Slot::Writable(targets::PYRAMID)]);
        Self {
            program: Program::new(gpu, Shader::CULL, &[&layouts.view, &layout]),
            pyramid_program: Program::new(gpu, Shader::DEPTH_PYRAMID, &[&pyramid_layout]),
            layout,
            pyramid_layout,
            seen: GrowingBuffer::new(gpu, "rows seen", BufferUsages::STORAGE),
            choices: GrowingBuffer::new(gpu, "choices", BufferUsages::STORAGE),
        }
    }

    /// With a tally, the counts go to the given round of it.
    pub(super) fn cull(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        phase: Phase,
        tally: Option<(Tally, usize)>,
    ) -> Visible {
        let PassInput { gpu, resident, .. } = *input;
        let (row_count, command_count) = (resident.rows().len(), resident.plan.commands.len());
        self.seen.reserve(gpu, row_count * 4);
        self.choices.reserve(gpu, row_count * 8);
        let command_bytes = size_of_val(resident.plan.commands.as_slice()) as u64;
        let commands = gpu.buffer("commands", BufferUsages::STORAGE | BufferUsages::INDIRECT, command_bytes);
        let instances = gpu.buffer("visible rows", BufferUsages::STORAGE | BufferUsages::VERTEX, row_count as u64 * 4);
        let totals = gpu.buffer("totals", BufferUsages::STORAGE | BufferUsages::COPY_SRC, 8);
        encoder.copy_buffer_to_buffer(&resident.command_buffer.raw, 0, &commands, 0, command_bytes);

        let (phase_number, flags) = match phase {
            Phase::AllRows => (0, &self.seen.raw),
            Phase::MarkedRows(marks) => (1, marks),
            Phase::SeenLastFrame => (2, &self.seen.raw),
            Phase::NewlySeen => (3, &self.seen.raw),
        };
        if matches!(phase, Phase::NewlySeen) {
            self.build_pyramid(encoder, input);
        }
        let job = gpu.uniform(&[row_count as u32, command_count as u32, input.view.error_px.to_bits()]);
        let (batches, pyramid) = (&resident.batch_buffer.raw, input.targets.pyramid());
        let group =
            self.layout.bind(&[&job, batches, flags, &self.choices.raw, &commands, &instances, &totals, pyramid]);

        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &input.view_group, &[]);
        pass.set_bind_group(1, &group, &[]);
        for (entry_point, threads) in [("choose", row_count), ("allot", command_count), ("scatter", row_count)] {
            pass.set_pipeline(&self.program.compute(entry_point, &[("PHASE", phase_number)]));
            pass.dispatch_workgroups(threads.div_ceil(WORKGROUP) as u32, 1, 1);
        }
        drop(pass);
        if let Some((tally, round)) = tally {
            read_totals(encoder, input, &totals, move |drawn| tally.rounds()[round] = drawn);
        }
        Visible::indirect(instances, commands)
    }

    fn build_pyramid(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput) {
        let (pyramid, pipeline) = (input.targets.pyramid(), self.pyramid_program.compute("halve", &[]));
        let size = UVec2::new(pyramid.texture().width(), pyramid.texture().height());
        let mut source = input.targets.depth.clone();
        for level in 0..pyramid.texture().mip_level_count() {
            let destination = level_view(pyramid, level, 0);
            let group = self.pyramid_layout.bind(&[&source, &destination]);
            dispatch_over(encoder, &pipeline, &[&group], (size >> level).max(UVec2::ONE));
            source = destination;
        }
    }
}

fn read_totals(
    encoder: &mut wgpu::CommandEncoder,
    input: &PassInput,
    totals: &wgpu::Buffer,
    report: impl FnOnce(Drawn) + Send + 'static,
) {
    let readable = input.gpu.buffer("totals readback", BufferUsages::MAP_READ, 8);
    encoder.copy_buffer_to_buffer(totals, 0, &readable, 0, 8);
    encoder.map_buffer_on_submit(&readable.clone(), wgpu::MapMode::Read, .., move |_| {
        if let Ok(bytes) = readable.get_mapped_range(..8) {
            let [instances, triangles] = bytemuck::pod_read_unaligned::<[u32; 2]>(&bytes).map(u64::from);
            report(Drawn { instances, triangles, on_gpu: true });
        }
    });
}
