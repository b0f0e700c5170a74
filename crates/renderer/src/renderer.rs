//! Decides how much of the picture each frame has to redraw: the scene, the outlines, the shapes, or nothing.

use std::cell::Cell;
use std::time::{Duration, Instant};

use glam::{DVec2, DVec3, UVec2};
use maquette_geom::{Aabb, Camera, DrawList, Projection};
use maquette_scene::Pixels;

use crate::notices::Notices;
use crate::passes::{Layouts, PassInput, Passes};
use crate::profile::Profile;
use crate::resident::{Disturbance, Marks, Patience, Resident};
use crate::targets::Targets;
use crate::view::View;
use crate::{Frame, Gpu, GpuError, Report, Settings, Statistics, readback};

/// How often to look for meshes and textures that the picture lacks, and for levels of detail.
const INCOMPLETE_POLL: Duration = Duration::from_millis(15);
const BACKGROUND_POLL: Duration = Duration::from_millis(60);

/// Draws a scene into a texture of its own. Several can share one [`Gpu`], each on its own thread.
pub struct Renderer {
    gpu: Gpu,
    layouts: Layouts,
    passes: Passes,
    resident: Resident,
    marks: Marks,
    targets: Targets,
    notices: Notices,
    /// These four are of the last frame that was followed.
    camera: Camera,
    settings: Settings,
    profile: Profile,
    shapes: DrawList,
    redraw: Redraw,
    samples: u32,
    last_change: Instant,
    draw_calls: Cell<u64>,
}

/// Which layers of the picture are out of date. Each is drawn over a copy of the one before.
#[derive(Clone, Copy, Default)]
struct Redraw {
    picture: bool,
    mask: bool,
    shapes: bool,
    resized: bool,
}

impl Redraw {
    fn is_any(self) -> bool {
        self.picture || self.mask || self.shapes
    }
}

impl Renderer {
    /// Pipelines are compiled later, as scenes need them.
    pub fn new(gpu: &Gpu) -> Self {
        let resident = Resident::new(gpu);
        let layouts = Layouts::new(gpu, &resident);
        Self {
            gpu: gpu.clone(),
            passes: Passes::new(&layouts),
            layouts,
            resident,
            marks: Marks::new(gpu),
            targets: Targets::new(gpu, UVec2::ONE),
            notices: Notices::default(),
            camera: Camera::look_at(DVec3::Z, DVec3::ZERO, Projection::Orthographic { height: 1.0 }, DVec2::ONE),
            settings: Settings::default(),
            profile: Profile::new(gpu, &Settings::default()),
            shapes: DrawList::default(),
            redraw: Redraw::default(),
            samples: 0,
            last_change: Instant::now(),
            draw_calls: Cell::new(0),
        }
    }

    /// Brings the picture up to date, without waiting for the GPU or for slow preparation: [`Renderer::follow`], then
    /// [`Renderer::draw`]. Call it as often as you like: when nothing has changed and the picture is final, it draws
    /// nothing.
    pub fn render(&mut self, frame: &Frame) -> Report {
        self.follow(frame);
        self.draw()
    }

    /// Takes what it needs from `frame`, and returns whether there is anything to draw.
    pub fn follow(&mut self, frame: &Frame) -> bool {
        if self.gpu.lost().is_some() {
            return false;
        }
        self.catch_up(frame, Patience::Interactive);
        self.redraw.picture = self.samples == 0 || self.refinement_wait() == Some(Duration::ZERO);
        self.redraw.is_any()
    }

    /// Draws what was last followed. It no longer needs the scene, so it can run on another thread while that changes.
    pub fn draw(&mut self) -> Report {
        if self.gpu.lost().is_some() {
            return Report::default();
        }
        if self.redraw.picture {
            self.draw_sample();
        }
        self.draw_overlays();
        let poll = if self.resident.is_complete() { BACKGROUND_POLL } else { INCOMPLETE_POLL };
        let waits = [self.refinement_wait(), (self.resident.pending_jobs() > 0).then_some(poll)];
        Report { next_frame: waits.into_iter().flatten().min(), ..self.report() }
    }

    /// Waits for every mesh and texture, draws the final picture and reads it back.
    pub fn snapshot(&mut self, frame: &Frame) -> Result<(Pixels, Report), GpuError> {
        let (size, limit) = (wanted_size(frame), self.gpu.device.limits().max_texture_dimension_2d);
        if size.max_element() > limit {
            return Err(GpuError::TooLarge { width: size.x, height: size.y, limit });
        }
        self.gpu.wait()?;
        self.catch_up(frame, Patience::Complete);
        while self.samples == 0 || self.refinement_wait().is_some() {
            self.draw_sample();
            self.gpu.wait()?;
            self.redraw.picture = true;
        }
        self.draw_overlays();
        Ok((self.read_pixels()?, self.report()))
    }

    /// The picture: `Rgba8Unorm`, holding sRGB values.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.targets.output
    }

    /// Reads the picture back as it stands.
    pub fn read_pixels(&self) -> Result<Pixels, GpuError> {
        readback::read_pixels(&self.gpu, self.view().texture())
    }

    fn catch_up(&mut self, frame: &Frame, patience: Patience) {
        // Lets the last frame's counts arrive.
        self.gpu.device.poll(wgpu::PollType::Poll).ok();
        let size = fitted(wanted_size(frame), self.gpu.device.limits().max_texture_dimension_2d);
        let resized = size != self.targets.size;
        if resized {
            self.targets = Targets::new(&self.gpu, size);
        }
        self.profile = Profile::new(&self.gpu, frame.settings);
        let scene_changed =
            self.resident.catch_up(frame.scene, frame.settings.shading, &self.profile, patience, &mut self.notices);
        if scene_changed || resized || frame.camera != self.camera || *frame.settings != self.settings {
            (self.camera, self.settings, self.samples) = (frame.camera, frame.settings.clone(), 0);
        }
        let mask = self.marks.update(&self.gpu, frame.scene, &self.resident, &frame.highlights) || self.samples == 0;
        let shapes = self.shapes != *frame.draw_list;
        if shapes {
            self.shapes.clone_from(frame.draw_list);
        }
        if mask || shapes {
            self.last_change = Instant::now();
        }
        self.redraw.mask |= mask;
        self.redraw.shapes |= shapes;
        self.redraw.resized |= resized;
    }

    /// How long until the next sample is due, if the picture wants another.
    fn refinement_wait(&self) -> Option<Duration> {
        let wanted = self.profile.samples_for(self.passes.culler.drawn().triangles);
        (self.samples < wanted && self.resident.is_complete())
            .then(|| self.profile.rest.saturating_sub(self.last_change.elapsed()))
    }

    fn camera_view(&self, sample_index: u32) -> View {
        let view = View::of_camera(
            &self.camera,
            self.settings.clip_planes,
            self.targets.size,
            &self.resident.bounds,
            self.settings.shading,
        );
        let error_px = self.profile.error_px(view.shading, sample_index, self.resident.plan.triangles);
        View { sample_index, error_px, ..view }
    }

    fn draw_sample(&mut self) {
        let disturbance = std::mem::replace(&mut self.resident.disturbance, Disturbance::Within(Aabb::EMPTY));
        let view = self.camera_view(self.samples);
        let input = PassInput::new(&self.layouts, &self.resident, &self.targets, &self.profile, &self.draw_calls, view);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.draw_calls.set(0);
        self.passes.sample(&mut encoder, &input, &self.settings, disturbance, &mut self.notices);
        self.gpu.queue.submit([encoder.finish()]);
        self.samples += 1;
    }

    fn draw_overlays(&mut self) {
        let redraw = self.redraw;
        if !redraw.is_any() {
            return;
        }
        let (view, uncounted) = (self.camera_view(0), Cell::new(0));
        let input = PassInput::new(&self.layouts, &self.resident, &self.targets, &self.profile, &uncounted, view);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if redraw.picture {
            self.passes.resolve(&mut encoder, &input, self.samples);
        }
        if redraw.mask {
            self.passes.mask_outlines(&mut encoder, &input, &self.marks);
        }
        if redraw.picture || redraw.mask {
            self.passes.draw_outlines(&mut encoder, &input);
        }
        self.passes.draw_shapes(&mut encoder, &input, &self.shapes);
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// Ends the frame.
    fn report(&mut self) -> Report {
        let redraw = std::mem::take(&mut self.redraw);
        let (resident, drawn) = (&self.resident, self.passes.culler.drawn());
        let statistics = Statistics {
            instances: resident.plan.instances,
            triangles: resident.plan.triangles,
            drawn_instances: drawn.instances,
            drawn_triangles: drawn.triangles,
            culled_on_gpu: drawn.on_gpu,
            draw_calls: self.draw_calls.get(),
            lights: resident.lights.len() as u64,
            rows_written: resident.rows_written,
            bytes_written: resident.bytes_written,
            gpu_bytes: resident.size_in_bytes(),
            samples: self.samples,
            pending_jobs: resident.pending_jobs(),
        };
        Report {
            next_frame: None,
            redrawn: redraw.is_any(),
            resized: redraw.resized,
            notices: self.notices.take(),
            statistics,
        }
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
