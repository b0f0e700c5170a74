//! One picture of a context's scene. It decides how much each frame has to redraw: the scene, the outlines, the
//! shapes, or nothing.

mod drawing;
mod snapshot;
mod traced;

use std::cell::Cell;
use std::time::{Duration, Instant};

use glam::{DVec2, DVec3, UVec2};
use maquette_geom::{Camera, DrawList, Projection};
use maquette_scene::Pixels;

use crate::gpu_scene::{GpuScene, OutlineIds, ShadingLease, UploadTotals, WaitMode};
use crate::passes::ViewCache;
use crate::profile::QualityProfile;
use crate::targets::Targets;
use crate::trace::TracedView;

use crate::{Frame, Gpu, GpuError, RenderContext, Report, Settings, Statistics, readback};

/// How often to look for meshes and textures that the picture lacks.
const INCOMPLETE_POLL: Duration = Duration::from_millis(15);
/// How often to look for LODs.
const BACKGROUND_POLL: Duration = Duration::from_millis(60);

/// A picture of a [`RenderContext`]'s scene, with a camera and settings of its own. Always give it the context that it
/// was made for.
pub struct RenderView {
    gpu: Gpu,
    targets: Targets,
    cache: ViewCache,
    outline_ids: OutlineIds,
    /// The shading mode of the last frame that was followed, if there was one.
    lease: Option<ShadingLease>,
    camera: Camera,
    /// The last frame's settings, with lit shading in place of traced.
    settings: Settings,
    /// The traced picture, in traced shading. The first sample is still a lit one, which gives the depth and a preview.
    traced: Option<TracedView>,
    profile: QualityProfile,
    shapes: DrawList,
    dirty: DirtyLayers,
    /// The scene's generation that the samples show.
    generation: u64,
    samples: u32,
    /// Whether the samples keep their full range of light.
    is_hdr: bool,
    /// Whether the one sample so far does without reflections, and will be taken again when the view is still.
    is_draft: bool,
    draw_calls: Cell<u64>,
    /// The scene's totals at the last report.
    uploaded: UploadTotals,
}

/// Which layers of the picture are out of date. Each is drawn over a copy of the one before.
#[derive(Clone, Copy, Default)]
struct DirtyLayers {
    picture: bool,
    mask: bool,
    shapes: bool,
    resized: bool,
}

impl DirtyLayers {
    fn is_any(self) -> bool {
        self.picture || self.mask || self.shapes
    }
}

impl RenderView {
    /// A view with no picture yet.
    pub fn new(context: &RenderContext) -> Self {
        let gpu = &context.gpu;
        Self {
            gpu: gpu.clone(),
            targets: Targets::new(gpu, UVec2::ONE),
            cache: ViewCache::new(gpu),
            outline_ids: OutlineIds::new(gpu),
            lease: None,
            camera: Camera::look_at(DVec3::Z, DVec3::ZERO, Projection::Orthographic { height: 1.0 }, DVec2::ONE),
            settings: Settings::default(),
            traced: None,
            profile: QualityProfile::new(gpu, &Settings::default()),
            shapes: DrawList::default(),
            dirty: DirtyLayers::default(),
            generation: 0,
            samples: 0,
            is_hdr: false,
            is_draft: false,
            draw_calls: Cell::new(0),
            uploaded: context.scene.uploaded,
        }
    }

    /// Syncs the context with the frame's scene and takes the rest of the frame for itself. Returns whether there is
    /// anything to draw. Follow all views of a frame before drawing any.
    pub fn follow(&mut self, context: &mut RenderContext, frame: &Frame) -> bool {
        if self.gpu.lost().is_some() {
            return false;
        }
        self.sync(context, frame, WaitMode::Interactive, false);
        self.follow_traced(context, frame.scene, WaitMode::Interactive);
        self.dirty.picture = self.samples == 0 || self.refinement_wait(context) == Some(Duration::ZERO);
        self.dirty.is_any()
    }

    /// Draws what was last followed, without waiting for the GPU. It no longer needs the scene, so it can run on
    /// another thread while that changes.
    pub fn draw(&mut self, context: &mut RenderContext) -> Report {
        if self.gpu.lost().is_some() || self.lease.is_none() {
            return Report::default();
        }
        // Meshes and textures may have arrived while another view was followed.
        self.restart_if_outdated(&context.scene);
        if self.dirty.picture {
            self.dirty.picture = self.refine(context, self.samples == 0 && !self.profile.reflects_in_motion);
        }
        self.draw_overlays(context);
        let poll = if context.scene.is_complete() { BACKGROUND_POLL } else { INCOMPLETE_POLL };
        let waits = [self.refinement_wait(context), (context.scene.pending_jobs() > 0).then_some(poll)];
        Report { next_frame: waits.into_iter().flatten().min(), ..self.report(context) }
    }

    /// The picture: `Rgba8Unorm`, holding sRGB values.
    pub fn texture(&self) -> &wgpu::TextureView {
        &self.targets.output
    }

    /// Reads the picture back as it stands.
    pub fn read_pixels(&self) -> Result<Pixels, GpuError> {
        readback::read_pixels(&self.gpu, self.texture().texture())
    }

    fn sync(&mut self, context: &mut RenderContext, frame: &Frame, wait_mode: WaitMode, is_hdr: bool) {
        // Lets the last frame's counts arrive.
        self.gpu.device.poll(wgpu::PollType::Poll).ok();
        let size = fitted(wanted_size(frame), self.gpu.device.limits().max_texture_dimension_2d);
        let resized = size != self.targets.size;
        if resized {
            self.targets = Targets::new(&self.gpu, size);
        }
        self.profile = QualityProfile::new(&self.gpu, frame.settings);
        let (settings, has_switched) = self.switch_tracing(context, frame.settings);
        self.lease = Some(context.scene.lease(settings.shading));
        context.scene.sync(frame.scene, &self.profile, wait_mode, &mut context.notices);
        if frame.settings.ground {
            context.scene.ground.sync(frame.scene);
        }
        self.restart_if_outdated(&context.scene);
        context.tracer.release_if_unused(&context.scene);
        if std::mem::replace(&mut self.is_hdr, is_hdr) != is_hdr {
            // Traced samples hold the full range either way, so they only need showing again.
            match self.traced.as_mut().filter(|traced| traced.is_shown()) {
                Some(traced) => traced.show_again(),
                None => self.restart(),
            }
        }
        if resized || has_switched || frame.camera != self.camera || settings != self.settings {
            self.camera = frame.camera;
            self.settings = settings;
            self.restart();
        }
        let mask =
            self.outline_ids.update(&self.gpu, frame.scene, &context.scene, &frame.highlights) || self.samples == 0;
        let shapes = self.shapes != *frame.draw_list;
        if shapes {
            self.shapes.clone_from(frame.draw_list);
        }
        if mask || shapes {
            context.last_change = Instant::now();
        }
        self.dirty.mask |= mask;
        self.dirty.shapes |= shapes;
        self.dirty.resized |= resized;
    }

    /// Throws the samples away if the scene has changed since they were taken.
    fn restart_if_outdated(&mut self, scene: &GpuScene) {
        if self.generation != scene.history.generation() {
            self.generation = scene.history.generation();
            self.restart();
            self.dirty.picture = true;
            self.dirty.mask = true;
        }
    }

    fn restart(&mut self) {
        self.samples = 0;
        if let Some(traced) = &mut self.traced {
            traced.restart();
        }
    }

    /// How long until the next sample is due, if the picture wants another.
    fn refinement_wait(&self, context: &RenderContext) -> Option<Duration> {
        let rest = self.profile.rest.saturating_sub(context.last_change.elapsed());
        let wanted = self.profile.samples_for(self.cache.culling.stats().triangles);
        let wait = match self.active_tracing(context) {
            Some(traced) if !traced.is_ready(&context.tracer, &context.scene) => Some(rest.max(INCOMPLETE_POLL)),
            Some(traced) => (!traced.is_final(&self.settings)).then_some(rest),
            None => (self.samples < wanted || self.is_draft).then_some(rest),
        };
        wait.filter(|_| context.scene.is_complete())
    }

    /// Ends the frame.
    fn report(&mut self, context: &mut RenderContext) -> Report {
        let dirty = std::mem::take(&mut self.dirty);
        let scene = &context.scene;
        let drawn = self.cache.culling.stats();
        let before = std::mem::replace(&mut self.uploaded, scene.uploaded);
        let traced_bytes = self.traced.as_mut().map_or(0, |traced| traced.take_bytes_written(&context.tracer));
        let statistics = Statistics {
            instances: scene.instance_count,
            triangles: scene.triangle_count,
            drawn_instances: drawn.instances,
            drawn_triangles: drawn.triangles,
            culled_on_gpu: drawn.on_gpu,
            draw_calls: self.draw_calls.get(),
            lights: scene.lights.len() as u64,
            rows_written: scene.uploaded.rows - before.rows,
            bytes_written: scene.uploaded.bytes - before.bytes + traced_bytes,
            gpu_bytes: scene.size_in_bytes() + context.tracer.size_in_bytes(),
            samples: self.active_tracing(context).map_or(self.samples, TracedView::samples),
            pending_jobs: scene.pending_jobs(),
        };
        let notices = context.notices.take();
        Report { next_frame: None, redrawn: dirty.is_any(), resized: dirty.resized, notices, statistics }
    }
}

fn wanted_size(frame: &Frame) -> UVec2 {
    (frame.camera.viewport * f64::from(frame.pixels_per_point)).round().as_uvec2().max(UVec2::ONE)
}

/// Shrinks a size, keeping its shape, until no side is over `limit`.
fn fitted(size: UVec2, limit: u32) -> UVec2 {
    let scale = (f64::from(limit) / f64::from(size.max_element())).min(1.0);
    (size.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE)
}
