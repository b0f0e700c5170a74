//! Culling in compute shaders. Nothing comes back to the CPU but two counts for the statistics.

use glam::UVec2;
use wgpu::BufferUsages;

use super::{CullStats, RoundStats, VisibleSet};
use crate::gpu::{BindLayout, BindingKind, GrowingBuffer, Program, Shader, dispatch_over, level_view};
use crate::passes::{Layouts, PassInput};
use crate::targets;

/// `cull.wesl` has the same number.
pub(crate) const WORKGROUP: usize = 256;

/// Which rows a dispatch considers, with the buffer of flags that tells them apart.
#[derive(Clone, Copy)]
pub(super) enum CullPhase<'a> {
    AllRows,
    MarkedRows(&'a wgpu::Buffer),
    SeenLastFrame(&'a wgpu::Buffer),
    NewlySeen(&'a wgpu::Buffer),
}

pub(super) struct GpuCuller {
    program: Program,
    layout: BindLayout,
    pyramid_program: Program,
    pyramid_layout: BindLayout,
    /// An empty buffer that is bound in place of flags when all rows are culled.
    no_flags: wgpu::Buffer,
    choices: GrowingBuffer,
    /// The visible rows of a light's view. Each is drawn before the next is culled, so they can share it.
    shadow_rows: GrowingBuffer,
}

impl GpuCuller {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let gpu = &layouts.gpu;
        let slots = [
            &[BindingKind::Uniform, BindingKind::Storage][..],
            &[BindingKind::WritableStorage; 5],
            &[BindingKind::Unfiltered],
        ]
        .concat();
        let layout = BindLayout::new(gpu, "cull", &slots);
        let pyramid_layout =
            BindLayout::new(gpu, "depth pyramid", &[BindingKind::Unfiltered, BindingKind::Writable(targets::PYRAMID)]);
        Self {
            program: Program::new(gpu, Shader::CULL, &[&layouts.view, &layout]),
            pyramid_program: Program::new(gpu, Shader::DEPTH_PYRAMID, &[&pyramid_layout]),
            layout,
            pyramid_layout,
            no_flags: gpu.buffer("no flags", BufferUsages::STORAGE, 0),
            shadow_rows: GrowingBuffer::new(gpu, "shadow rows", BufferUsages::STORAGE | BufferUsages::VERTEX),
            choices: GrowingBuffer::new(gpu, "choices", BufferUsages::STORAGE),
        }
    }

    /// Records the dispatches of one phase. With `stats`, the counts are written to the given round of them.
    pub(super) fn cull(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        phase: CullPhase,
        stats: Option<(RoundStats, usize)>,
    ) -> VisibleSet {
        let PassInput { gpu, scene, tables, .. } = *input;
        let row_count = scene.rows().len();
        let command_count = tables.plan.commands.len();
        self.choices.reserve(gpu, row_count * 8);
        let command_bytes = size_of_val(tables.plan.commands.as_slice()) as u64;
        let commands = gpu.buffer("commands", BufferUsages::STORAGE | BufferUsages::INDIRECT, command_bytes);
        let instances = if matches!(phase, CullPhase::AllRows) && stats.is_none() {
            self.shadow_rows.reserve(gpu, row_count * 4);
            self.shadow_rows.raw.clone()
        } else {
            gpu.buffer("visible rows", BufferUsages::STORAGE | BufferUsages::VERTEX, row_count as u64 * 4)
        };
        let totals = gpu.buffer("totals", BufferUsages::STORAGE | BufferUsages::COPY_SRC, 8);
        encoder.copy_buffer_to_buffer(&tables.command_buffer.raw, 0, &commands, 0, command_bytes);

        let (phase_number, flags) = match phase {
            CullPhase::AllRows => (0, &self.no_flags),
            CullPhase::MarkedRows(outline_ids) => (1, outline_ids),
            CullPhase::SeenLastFrame(seen) => (2, seen),
            CullPhase::NewlySeen(seen) => (3, seen),
        };
        if matches!(phase, CullPhase::NewlySeen(_)) {
            self.build_pyramid(encoder, input);
        }
        let job = gpu.uniform(&[row_count as u32, command_count as u32, input.view.error_px.to_bits()]);
        let batches = &tables.batch_buffer.raw;
        let pyramid = input.targets.pyramid();
        let group =
            self.layout.bind(&[&job, batches, flags, &self.choices.raw, &commands, &instances, &totals, pyramid]);

        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &input.view_group, &[]);
        pass.set_bind_group(1, &group, &[]);
        for (entry_point, threads) in [("choose", row_count), ("allocate", command_count), ("scatter", row_count)] {
            pass.set_pipeline(&self.program.compute(entry_point, &[("PHASE", phase_number)]));
            pass.dispatch_workgroups(threads.div_ceil(WORKGROUP) as u32, 1, 1);
        }
        drop(pass);
        if let Some((stats, round)) = stats {
            read_totals(encoder, input, &totals, move |drawn| stats.lock()[round] = drawn);
        }
        VisibleSet::indirect(instances, commands)
    }

    fn build_pyramid(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput) {
        let pyramid = input.targets.pyramid();
        let pipeline = self.pyramid_program.compute("halve", &[]);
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
    report: impl FnOnce(CullStats) + Send + 'static,
) {
    let readable = input.gpu.buffer("totals readback", BufferUsages::MAP_READ, 8);
    encoder.copy_buffer_to_buffer(totals, 0, &readable, 0, 8);
    encoder.map_buffer_on_submit(&readable.clone(), wgpu::MapMode::Read, .., move |_| {
        if let Ok(bytes) = readable.get_mapped_range(..8) {
            let [instances, triangles] = bytemuck::pod_read_unaligned::<[u32; 2]>(&bytes).map(u64::from);
            report(CullStats { instances, triangles, on_gpu: true });
        }
    });
}
