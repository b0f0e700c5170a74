//! One view's traced picture: its film, its lights, and how far it has got.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::DVec3;
use wgpu::TextureView;

use super::Tracer;
use super::denoise::{DenoiseTargets, DevelopInput};
use super::film::Film;
use super::light_table::{LightTable, MAX_TRACED_LIGHTS};
use super::records::TooLarge;
use super::scene::{BuildStage, TracedScene};
use super::schedule::SweepProgress;
use super::uniform::{MAX_SAMPLES, WaveUniform};
use super::wavefront::WaveInput;
use crate::gpu_scene::GpuScene;
use crate::light::{FrameLights, WorldLight};
use crate::notices::Notices;
use crate::passes::PassInput;
use crate::pixel_rect::PixelRect;
use crate::{Gpu, Settings};

/// The storage textures that the shading kernel binds.
const STORAGE_TEXTURES: u32 = 7;
/// The picture is shown again once it has this many times the samples, or else after this long.
const SHOW_GROWTH: f64 = 1.2;
const SHOW_INTERVAL: Duration = Duration::from_secs(1);

/// What tracing borrows from the viewport's lighting.
pub(crate) struct TraceResources {
    pub(crate) cube_map: TextureView,
    pub(crate) albedo_table: TextureView,
}

pub(crate) struct TracedView {
    _user: Arc<()>,
    lights: LightTable,
    /// The film and the denoiser's textures. They are `None` until needed, and if there was no memory for them.
    film: Option<(Film, DenoiseTargets)>,
    progress: SweepProgress,
    /// The samples of the picture that is shown, and since when.
    shown: Option<(u32, Instant)>,
    /// What the picture's waves have in common, and the traced scene's origin when that was worked out.
    uniform: Option<(WaveUniform, DVec3)>,
    /// Whether this picture had to be given up, for want of memory or of the adapter's support.
    has_failed: bool,
    /// The traced scene's running total at the last report.
    bytes_reported: u64,
}

impl TracedView {
    pub(crate) fn new(gpu: &Gpu, tracer: &Tracer) -> Self {
        Self {
            _user: tracer.users.clone(),
            lights: LightTable::new(gpu),
            film: None,
            progress: SweepProgress::default(),
            shown: None,
            uniform: None,
            has_failed: false,
            bytes_reported: 0,
        }
    }

    /// Throws the samples away.
    pub(crate) fn restart(&mut self) {
        self.progress = SweepProgress::default();
        self.shown = None;
        self.uniform = None;
        self.has_failed = false;
    }

    /// The samples that every pixel has.
    pub(crate) fn samples(&self) -> u32 {
        self.progress.samples
    }

    /// Whether the traced picture has replaced the lit one.
    pub(crate) fn is_shown(&self) -> bool {
        self.shown.is_some()
    }

    /// Makes the next refinement develop the film again, even if it needs no more samples.
    pub(crate) fn show_again(&mut self) {
        self.shown = None;
    }

    pub(crate) fn is_final(&self, settings: &Settings) -> bool {
        self.is_shown() && self.has_all_samples(settings)
    }

    fn has_all_samples(&self, settings: &Settings) -> bool {
        self.progress.samples >= target_samples(settings)
    }

    /// Whether the scene or the picture cannot be traced, so that lit shading stands in.
    pub(crate) fn has_fallen_back(&self, tracer: &Tracer, gpu_scene: &GpuScene) -> bool {
        self.has_failed || tracer.scene.as_ref().is_some_and(|scene| scene.stage(gpu_scene) == BuildStage::TooLarge)
    }

    /// Whether the trees are built.
    pub(crate) fn is_ready(&self, tracer: &Tracer, gpu_scene: &GpuScene) -> bool {
        tracer.scene.as_ref().is_some_and(|scene| scene.stage(gpu_scene) == BuildStage::Ready)
    }

    /// The bytes that tracing has sent to the GPU since this was last called.
    pub(crate) fn take_bytes_written(&mut self, tracer: &Tracer) -> u64 {
        let total = tracer.scene.as_ref().map_or(0, |scene| scene.heap.bytes_written);
        total.saturating_sub(std::mem::replace(&mut self.bytes_reported, total))
    }

    /// Whether the picture's first wave has been traced.
    pub(crate) fn has_started(&self) -> bool {
        self.uniform.is_some()
    }

    /// Traces for about one frame's time. Returns whether that gave the view's radiance target a new picture.
    ///
    /// While the view `is_moving` it traces only if a whole sample is likely to be done in that time.
    pub(crate) fn refine(
        &mut self,
        tracer: &mut Tracer,
        input: &PassInput,
        resources: &TraceResources,
        is_moving: bool,
        notices: &mut Notices,
    ) -> bool {
        let area = traced_area(input);
        if is_moving && (input.gpu.is_software() || !tracer.pace.is_real_time(area.size.element_product())) {
            return false;
        }
        if input.gpu.device.limits().max_storage_textures_per_shader_stage < STORAGE_TEXTURES {
            notices.add("This graphics adapter cannot trace, so the scene is shown with lit shading");
            self.has_failed = true;
            return false;
        }
        let traced = self.trace(tracer, input, resources, area, notices);
        if traced.is_err() {
            notices.add("The picture is too large to trace in this graphics adapter's memory, so it has lit shading");
            self.has_failed = true;
        }
        traced == Ok(true)
    }

    fn trace(
        &mut self,
        tracer: &mut Tracer,
        input: &PassInput,
        resources: &TraceResources,
        area: PixelRect,
        notices: &mut Notices,
    ) -> Result<bool, TooLarge> {
        let PassInput { gpu, settings, .. } = *input;
        let Some(scene) = &tracer.scene else { return Ok(false) };
        let uniform = self.prepare(input, scene, notices);
        let size = input.targets.size;
        self.film.take_if(|(film, _)| film.size != size);
        if self.film.is_none() {
            self.film = gpu
                .unless_out_of_memory(|| (Film::new(gpu, size, tracer.pace.max_paths), DenoiseTargets::new(gpu, size)));
        }
        let (film, targets) = self.film.as_ref().ok_or(TooLarge)?;
        let has_ground = input.view.ground.is_some();
        if area.size.min_element() == 0 {
            self.progress.samples = target_samples(settings);
        }
        let started = Instant::now();
        while !self.has_all_samples(settings) {
            let wave = self.progress.next_wave(&tracer.pace, area, film.max_rows(), target_samples(settings));
            let scene_group = tracer.wavefront.scene_layout.bind(&[
                &gpu.uniform(&uniform.for_wave(&wave)),
                &scene.heap.view,
                &self.lights.view,
                &scene.atlas.view,
                &resources.cube_map,
                &resources.albedo_table,
                &input.layouts.smooth_sampler,
            ]);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let wave_input =
                WaveInput { wave, view_group: &input.view_group, scene_group: &scene_group, scene, film, has_ground };
            tracer.wavefront.trace(&mut encoder, &wave_input)?;
            let submitted = Instant::now();
            gpu.queue.submit([encoder.finish()]);
            // Waiting is what times the wave, and it keeps work from piling up in front of the next frame.
            if gpu.wait().is_err() {
                return Ok(false);
            }
            tracer.pace.record(wave.paths(), submitted.elapsed());
            if self.is_worth_showing(settings) || started.elapsed() + submitted.elapsed() / 2 > tracer.pace.wave_time {
                break;
            }
        }
        if !self.is_worth_showing(settings) {
            return Ok(false);
        }
        let samples = self.progress.samples;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        tracer.denoiser.develop(&mut encoder, input, &DevelopInput { film, targets, area, samples, has_ground });
        gpu.queue.submit([encoder.finish()]);
        self.shown = Some((samples, Instant::now()));
        Ok(true)
    }

    /// Writes the lights at the start of a picture, and again if another view has moved the origin.
    fn prepare(&mut self, input: &PassInput, scene: &TracedScene, notices: &mut Notices) -> WaveUniform {
        let origin = scene.instances.origin;
        if let Some((uniform, _)) = self.uniform.filter(|&(_, known)| known == origin) {
            return uniform;
        }
        let ambient = FrameLights::of_environment(input.settings);
        let lights = WorldLight::brightest_first(input, ambient.exposure);
        if lights.len() > MAX_TRACED_LIGHTS {
            notices
                .add(format!("Only the {MAX_TRACED_LIGHTS} lights that are brightest from the viewpoint are traced"));
        }
        self.lights.set_environment(input.gpu, &ambient.environment);
        self.lights.set_lights(input.gpu, &ambient, &lights, origin);
        let uniform = WaveUniform::new(input, scene, &ambient, &self.lights);
        self.uniform = Some((uniform, origin));
        uniform
    }

    fn is_worth_showing(&self, settings: &Settings) -> bool {
        let has_improved = |(samples, since): (u32, Instant)| {
            f64::from(self.progress.samples) >= f64::from(samples) * SHOW_GROWTH || since.elapsed() > SHOW_INTERVAL
        };
        self.progress.is_between_sweeps() && (self.has_all_samples(settings) || self.shown.is_none_or(has_improved))
    }
}

fn target_samples(settings: &Settings) -> u32 {
    settings.samples.clamp(1, MAX_SAMPLES)
}

/// The pixels that can show anything but the background.
fn traced_area(input: &PassInput) -> PixelRect {
    let is_blurred = input.settings.depth_of_field.is_some_and(|lens| lens.is_blurring());
    if is_blurred { PixelRect::whole(input.targets.size) } else { input.view.covered }
}
