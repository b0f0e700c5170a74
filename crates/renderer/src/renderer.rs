//! Decides how much of the picture each frame has to redraw: the scene, the outlines, the shapes, or nothing.

use std::cell::Cell;
use std::time::{Duration, Instant};

use glam::UVec2;
use maquette_geom::{Aabb, Camera, DrawList};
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
    /// What the picture was last drawn with.
    look: Option<(Camera, Settings)>,
    shapes: DrawList,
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
            look: None,
            shapes: DrawList::default(),
            samples: 0,
            last_change: Instant::now(),
            draw_calls: Cell::new(0),
        }
    }

    /// Brings the picture up to date, without waiting for the GPU or for slow preparation.
    /// Call it as often as you like: when nothing has changed and the picture is final, it draws nothing.
    pub fn render(&mut self, frame: &Frame) -> Report {
        if self.gpu.lost().is_some() {
            return Report::default();
        }
        let profile = Profile::new(&self.gpu, frame.settings.quality);
        let mut redraw = self.catch_up(frame, &profile, Patience::Interactive);
        redraw.picture = self.samples == 0 || self.refinement_wait(&profile) == Some(Duration::ZERO);
        // In one submission, since a software driver makes a second wait until the first has been drawn.
        let sample = redraw.picture.then(|| self.draw_sample(frame, &profile));
        if let Some(overlays) = self.draw_overlays(frame, &profile, redraw) {
            self.gpu.queue.submit(sample.into_iter().chain([overlays]));
        }
        let poll = if self.resident.is_complete() { BACKGROUND_POLL } else { INCOMPLETE_POLL };
        let waits = [self.refinement_wait(&profile), (self.resident.pending_jobs() > 0).then_some(poll)];
        Report { next_frame: waits.into_iter().flatten().min(), ..self.report(redraw) }
    }

    /// Waits for every mesh and texture, draws the final picture and reads it back.
    pub fn snapshot(&mut self, frame: &Frame) -> Result<(Pixels, Report), GpuError> {
        let (size, limit) = (wanted_size(frame), self.gpu.device.limits().max_texture_dimension_2d);
        if size.max_element() > limit {
            return Err(GpuError::TooLarge { width: size.x, height: size.y, limit });
        }
        self.gpu.wait()?;
        let profile = Profile::new(&self.gpu, frame.settings.quality);
        let mut redraw = self.catch_up(frame, &profile, Patience::Complete);
        while self.samples == 0 || self.refinement_wait(&profile).is_some() {
            let sample = self.draw_sample(frame, &profile);
            self.gpu.queue.submit([sample]);
            self.gpu.wait()?;
            redraw.picture = true;
        }
        let overlays = self.draw_overlays(frame, &profile, redraw);
        self.gpu.queue.submit(overlays);
        Ok((self.read_pixels()?, self.report(redraw)))
    }

    /// The picture: `Rgba8Unorm`, holding sRGB values.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.targets.output
    }

    /// Reads the picture back as it stands.
    pub fn read_pixels(&self) -> Result<Pixels, GpuError> {
        readback::read_pixels(&self.gpu, self.view().texture())
    }

    fn catch_up(&mut self, frame: &Frame, profile: &Profile, patience: Patience) -> Redraw {
        // Lets the last frame's counts arrive.
        self.gpu.device.poll(wgpu::PollType::Poll).ok();
        let size = fitted(wanted_size(frame), self.gpu.device.limits().max_texture_dimension_2d);
        let resized = size != self.targets.size;
        if resized {
            self.targets = Targets::new(&self.gpu, size);
        }
        let scene_changed =
            self.resident.catch_up(frame.scene, frame.settings.shading, profile, patience, &mut self.notices);
        let look = Some((frame.camera, frame.settings.clone()));
        if scene_changed || resized || look != self.look {
            (self.look, self.samples) = (look, 0);
        }
        let mask = self.marks.update(&self.gpu, frame.scene, &self.resident, &frame.highlights) || self.samples == 0;
        let shapes = self.shapes != *frame.draw_list;
        if shapes {
            self.shapes.clone_from(frame.draw_list);
        }
        if mask || shapes {
            self.last_change = Instant::now();
        }
        Redraw { picture: false, mask, shapes, resized }
    }

    /// How long until the next sample is due, if the picture wants another.
    fn refinement_wait(&self, profile: &Profile) -> Option<Duration> {
        let wanted = profile.samples_for(self.passes.culler.drawn().triangles);
        (self.samples < wanted && self.resident.is_complete())
            .then(|| profile.rest.saturating_sub(self.last_change.elapsed()))
    }

    fn camera_view(&self, frame: &Frame, profile: &Profile, sample_index: u32) -> View {
        let view = View::of_camera(&frame.camera, self.targets.size, &self.resident.bounds, frame.settings.shading);
        View {
            sample_index,
            error_px: profile.error_px(view.shading, sample_index, self.resident.plan.triangles),
            ..view
        }
    }

    fn draw_sample(&mut self, frame: &Frame, profile: &Profile) -> wgpu::CommandBuffer {
        let disturbance = std::mem::replace(&mut self.resident.disturbance, Disturbance::Within(Aabb::EMPTY));
        let view = self.camera_view(frame, profile, self.samples);
        let input = PassInput::new(&self.layouts, &self.resident, &self.targets, profile, &self.draw_calls, view);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.draw_calls.set(0);
        self.passes.sample(&mut encoder, &input, frame, disturbance, &mut self.notices);
        self.samples += 1;
        encoder.finish()
    }

    fn draw_overlays(&mut self, frame: &Frame, profile: &Profile, redraw: Redraw) -> Option<wgpu::CommandBuffer> {
        if !redraw.is_any() {
            return None;
        }
        let (view, uncounted) = (self.camera_view(frame, profile, 0), Cell::new(0));
        let input = PassInput::new(&self.layouts, &self.resident, &self.targets, profile, &uncounted, view);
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
        Some(encoder.finish())
    }

    fn report(&mut self, redraw: Redraw) -> Report {
        let (resident, drawn) = (&self.resident, self.passes.culler.drawn());
        let statistics = Statistics {
            instances: resident.plan.instances,
            triangles: resident.plan.triangles,
            drawn_instances: drawn.instances,
            drawn_triangles: drawn.triangles,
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
