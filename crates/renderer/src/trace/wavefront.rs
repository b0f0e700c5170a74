//! The kernels of a wave, in their order: camera, then for each bounce intersect, shade and shadow, then accumulate.

use wgpu::{BindGroup, ComputePass, ComputePipeline};

use super::film::Film;
use super::queues::{QueueKind, WaveQueues};
use super::records::{RECORD_FORMAT, TooLarge};
use super::scene::{SceneFeatures, TracedScene};
use super::schedule::Wave;
use crate::Gpu;
use crate::gpu::{BindLayout, BindingKind, Program, Shader};
use crate::passes::Layouts;

/// The most surfaces that a path meets. Glass gets more, since each object takes at least two.
const MAX_BOUNCES: usize = 16;
const MAX_GLASS_BOUNCES: usize = 24;
/// The bit of transmission in [`SceneFeatures::layers`].
const TRANSMISSION_LAYER: u8 = 4;
/// The threads of a workgroup, in every kernel.
const WORKGROUP: u32 = 64;

const READ: BindingKind = BindingKind::Readable(RECORD_FORMAT);
const WRITE: BindingKind = BindingKind::Writable(RECORD_FORMAT);

/// What a wave is traced with.
pub(super) struct WaveInput<'a> {
    pub(super) wave: Wave,
    pub(super) view_group: &'a BindGroup,
    /// The bind group of [`Wavefront::scene_layout`].
    pub(super) scene_group: &'a BindGroup,
    pub(super) scene: &'a TracedScene,
    pub(super) film: &'a Film,
    pub(super) has_ground: bool,
}

pub(super) struct Wavefront {
    gpu: Gpu,
    /// Group 1 of every kernel, as in `bindings.wesl`.
    pub(super) scene_layout: BindLayout,
    /// Group 2 of the kernels that follow rays.
    tracing_layout: BindLayout,
    /// Group 2 of the kernels that start rays.
    shading_layout: BindLayout,
    film_layout: BindLayout,
    dispatch_layout: BindLayout,
    camera: Program,
    intersect: Program,
    shade: Program,
    shadow: Program,
    ground: Program,
    accumulate: Program,
    dispatch: Program,
    queues: Option<WaveQueues>,
}

impl Wavefront {
    pub(super) fn new(layouts: &Layouts) -> Self {
        use BindingKind::{Cube, Filtered, ReadableLayers, Sampler, Storage, Uniform, WritableLayers, WritableStorage};
        let gpu = &layouts.gpu;
        let layout = |label, bindings: &[BindingKind]| BindLayout::new(gpu, label, bindings);
        let scene_layout = layout("traced scene", &[Uniform, READ, READ, Filtered, Cube, Filtered, Sampler]);
        let tracing_layout = layout("tracing queues", &[WritableStorage, WritableStorage, READ, WRITE, READ]);
        let shading_layout =
            layout("shading queues", &[WritableStorage, WritableStorage, READ, READ, WRITE, WRITE, WRITE]);
        let film_layout =
            layout("film", &[Storage, READ, ReadableLayers(RECORD_FORMAT), WritableLayers(RECORD_FORMAT)]);
        let dispatch_layout = layout("dispatch sizes", &[WritableStorage, WritableStorage]);
        let kernel = |shader, own| Program::new(gpu, shader, &[&layouts.view, &scene_layout, own]);
        Self {
            gpu: gpu.clone(),
            camera: kernel(Shader::TRACE_CAMERA, &shading_layout),
            intersect: kernel(Shader::TRACE_INTERSECT, &tracing_layout),
            shade: kernel(Shader::TRACE_SHADE, &shading_layout),
            shadow: kernel(Shader::TRACE_SHADOW, &tracing_layout),
            ground: kernel(Shader::TRACE_GROUND, &shading_layout),
            accumulate: kernel(Shader::TRACE_ACCUMULATE, &film_layout),
            dispatch: kernel(Shader::TRACE_DISPATCH, &dispatch_layout),
            scene_layout,
            tracing_layout,
            shading_layout,
            film_layout,
            dispatch_layout,
            queues: None,
        }
    }

    pub(super) fn release_queues(&mut self) {
        self.queues = None;
    }

    /// Traces a wave and adds it to the film.
    pub(super) fn trace(&mut self, encoder: &mut wgpu::CommandEncoder, input: &WaveInput) -> Result<(), TooLarge> {
        let paths = input.wave.paths();
        self.queues.take_if(|queues| queues.capacity < paths);
        if self.queues.is_none() {
            self.queues = self.gpu.unless_out_of_memory(|| WaveQueues::new(&self.gpu, paths.next_power_of_two()));
        }
        let queues = self.queues.as_ref().ok_or(TooLarge)?;
        encoder.clear_buffer(&queues.lengths, 0, None);
        input.film.copy_rows(encoder, input.wave.pixels);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, input.view_group, &[]);
        pass.set_bind_group(1, input.scene_group, &[]);
        self.follow_paths(&mut pass, input, queues);

        let film = self.film_layout.bind(&[&queues.gathered, &queues.guides, &input.film.old_rows, &input.film.sums]);
        select(&mut pass, &self.accumulate.compute("main", &[]), &film);
        let size = input.wave.pixels.size;
        pass.dispatch_workgroups(size.x.div_ceil(WORKGROUP), size.y, 1);
        Ok(())
    }

    fn follow_paths(&self, pass: &mut ComputePass, input: &WaveInput, queues: &WaveQueues) {
        let WaveQueues { paths, hits, shadow_rays, guides, gathered, lengths, workgroups, .. } = queues;
        let tracing =
            [0, 1].map(|side| self.tracing_layout.bind(&[gathered, lengths, &paths[side], hits, shadow_rays]));
        let shading = [0, 1].map(|side| {
            self.shading_layout.bind(&[gathered, lengths, &paths[side], hits, &paths[1 - side], shadow_rays, guides])
        });
        let sizes = self.dispatch_layout.bind(&[lengths, workgroups]);
        let [before_shading, before_tracing] =
            ["before_shading", "before_tracing"].map(|entry| self.dispatch.compute(entry, &[]));
        let features = input.scene.features;
        let constants = KernelConstants::new(features, input.scene.emitters.count > 0);
        let intersect = self.intersect.compute("main", &constants.tracing);
        let shadow = self.shadow.compute("main", &constants.tracing);
        let shade = self.shade.compute("main", &constants.shading);

        let run = |pass: &mut ComputePass, pipeline: &ComputePipeline, group: &BindGroup, count: u32| {
            select(pass, pipeline, group);
            pass.dispatch_workgroups(count.div_ceil(WORKGROUP), 1, 1);
        };
        let drain = |pass: &mut ComputePass, pipeline: &ComputePipeline, group: &BindGroup, queue: QueueKind| {
            select(pass, pipeline, group);
            pass.dispatch_workgroups_indirect(workgroups, queue.dispatch_offset());
        };
        run(pass, &self.camera.compute("main", &[]), &shading[1], input.wave.paths());
        run(pass, &before_tracing, &sizes, 1);
        let bounces = if features.layers & TRANSMISSION_LAYER != 0 { MAX_GLASS_BOUNCES } else { MAX_BOUNCES };
        for bounce in 0..bounces {
            let side = bounce % 2;
            drain(pass, &intersect, &tracing[side], QueueKind::Paths);
            run(pass, &before_shading, &sizes, 1);
            if input.has_ground && bounce == 0 {
                run(pass, &self.ground.compute("main", &constants.ground), &shading[side], input.wave.paths());
            }
            drain(pass, &shade, &shading[side], QueueKind::Hits);
            run(pass, &before_tracing, &sizes, 1);
            drain(pass, &shadow, &tracing[side], QueueKind::ShadowRays);
        }
    }
}

fn select(pass: &mut ComputePass, pipeline: &ComputePipeline, group: &BindGroup) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(2, group, &[]);
}

/// The overrides of each kind of kernel. Each gets only those that change it, so that few variants are compiled.
struct KernelConstants {
    tracing: [(&'static str, u32); 4],
    shading: [(&'static str, u32); 4],
    ground: [(&'static str, u32); 2],
}

impl KernelConstants {
    fn new(features: SceneFeatures, has_emitters: bool) -> Self {
        let transmission = features.layers & TRANSMISSION_LAYER;
        let reads_materials = features.has_cutouts || transmission != 0;
        let emitters = ("EMITTERS", has_emitters.into());
        Self {
            tracing: [
                ("LAYERS", transmission.into()),
                ("CUTOUTS", features.has_cutouts.into()),
                ("TEXTURED", (reads_materials && features.is_textured).into()),
                ("WIDE_VERTICES", (reads_materials && features.has_wide_vertices).into()),
            ],
            shading: [
                ("LAYERS", features.layers.into()),
                ("TEXTURED", features.is_textured.into()),
                ("WIDE_VERTICES", features.has_wide_vertices.into()),
                emitters,
            ],
            ground: [("TEXTURED", (has_emitters && features.is_textured).into()), emitters],
        }
    }
}
