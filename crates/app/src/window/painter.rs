//! The window's surface, and the two renderers that fill it: the scene goes to a texture, which egui shows.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use maquette_renderer::{Frame, Gpu, Renderer, Report};
use maquette_scene::Pixels;
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use super::easel::Easel;
use crate::message;
use crate::workbench::Waker;

/// How long to wait before trying again when the surface has no texture to give.
const RETRY: Duration = Duration::from_millis(50);

/// Where the scene is drawn.
enum Canvas {
    /// On the window's device, into a texture that the panels read directly.
    Shared(Box<Renderer>, egui::TextureId),
    Apart(Easel),
}

pub(super) struct Painter {
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    configured: bool,
    failure: Option<String>,
    gpu: Gpu,
    canvas: Canvas,
    panels: egui_wgpu::Renderer,
    /// Changes from passes that have not been painted.
    textures: egui::TexturesDelta,
    window: Arc<Window>,
}

impl Painter {
    pub(super) fn new(window: Arc<Window>, egui: &egui::Context, waker: Waker) -> Result<Self> {
        let (gpu, surface) = Gpu::for_window(window.clone())?;
        let unusable = || format!("the graphics adapter {} cannot draw to the window", gpu.name());
        let mut configuration = surface.get_default_config(&gpu.adapter, 1, 1).with_context(unusable)?;
        configuration.format =
            egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&gpu.adapter).formats)?;
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        // Handles must stay under the pointer, so no frames queue up.
        configuration.desired_maximum_frame_latency = 1;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut panels = egui_wgpu::Renderer::new(&gpu.device, configuration.format, options);
        let canvas = if draws_apart(&gpu) {
            Canvas::Apart(Easel::new(egui, waker)?)
        } else {
            let renderer = Box::new(Renderer::new(&gpu));
            let texture = panels.register_native_texture(&gpu.device, renderer.view(), wgpu::FilterMode::Nearest);
            Canvas::Shared(renderer, texture)
        };
        let textures = egui::TexturesDelta::default();
        Ok(Self { surface, configuration, configured: false, failure: None, gpu, canvas, panels, textures, window })
    }

    pub(super) fn scene_texture(&self) -> egui::TextureId {
        match &self.canvas {
            Canvas::Shared(_, texture) => *texture,
            Canvas::Apart(easel) => easel.texture(),
        }
    }

    fn scene_gpu(&self) -> &Gpu {
        match &self.canvas {
            Canvas::Shared(..) => &self.gpu,
            Canvas::Apart(easel) => easel.gpu(),
        }
    }

    pub(super) fn adapter_name(&self) -> String {
        self.scene_gpu().name()
    }

    pub(super) fn largest_side(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    /// Why this painter can draw no more.
    pub(super) fn lost(&self) -> Option<&str> {
        self.gpu.lost().or(self.scene_gpu().lost()).or(self.failure.as_deref())
    }

    pub(super) fn queue_textures(&mut self, changes: egui::TexturesDelta) {
        self.textures.append(changes);
    }

    /// `None` while an earlier picture is still being drawn.
    pub(super) fn draw_scene(&mut self, frame: &Frame) -> Option<Report> {
        #[cfg(debug_assertions)]
        self.fail_on_cue();
        match &mut self.canvas {
            Canvas::Apart(easel) => easel.start(frame),
            Canvas::Shared(renderer, texture) => {
                let (report, nearest) = (renderer.render(frame), wgpu::FilterMode::Nearest);
                if report.resized {
                    self.panels.update_egui_texture_from_wgpu_texture(
                        &self.gpu.device,
                        renderer.view(),
                        nearest,
                        *texture,
                    );
                }
                Some(report)
            }
        }
    }

    /// Whether a picture of the scene is on its way.
    pub(super) fn is_drawing(&self) -> bool {
        matches!(&self.canvas, Canvas::Apart(easel) if easel.is_drawing())
    }

    /// Takes in a picture that has been finished meanwhile. Returns whether there was one.
    pub(super) fn collect(&mut self) -> bool {
        match &mut self.canvas {
            Canvas::Shared(..) => false,
            Canvas::Apart(easel) => easel.collect(),
        }
    }

    /// No real driver can be made to fail on time, so tests of a debug build ask for it by creating a file.
    #[cfg(debug_assertions)]
    fn fail_on_cue(&self) {
        if std::env::var_os("MAQUETTE_DEVICE_FAILURE_CUE").is_some_and(|cue| std::fs::remove_file(cue).is_ok()) {
            self.gpu.device.destroy();
        }
    }

    pub(super) fn read_scene(&self) -> Result<Pixels> {
        Ok(match &self.canvas {
            Canvas::Shared(renderer, _) => renderer.read_pixels()?,
            Canvas::Apart(easel) => easel.read_pixels()?,
        })
    }

    pub(super) fn has_new_textures(&self) -> bool {
        !self.textures.is_empty()
    }

    /// Shows the panels. The error says when to try again, if ever.
    pub(super) fn present(
        &mut self,
        shapes: &[egui::ClippedPrimitive],
        pixels_per_point: f32,
    ) -> Result<(), Option<Duration>> {
        // wgpu and egui panic on a device that has failed but not yet said so.
        let painted =
            message::contain_panic(|| Ok(self.acquire().map(|target| self.paint(target, shapes, pixels_per_point))));
        painted.unwrap_or_else(|error| {
            self.failure = Some(message::of_error(&error));
            Err(None)
        })
    }

    fn paint(&mut self, target: wgpu::SurfaceTexture, shapes: &[egui::ClippedPrimitive], pixels_per_point: f32) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, changes) in self.textures.set.drain() {
            changes.iter().for_each(|change| self.panels.update_texture(device, queue, id, change));
        }
        let size_in_pixels = [self.configuration.width, self.configuration.height];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.panels.update_buffers(device, queue, &mut encoder, shapes, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &target.texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
        };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        self.panels.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        queue.present(target);
        self.textures.free.drain().for_each(|id| self.panels.free_texture(&id));
    }

    fn acquire(&mut self) -> Result<wgpu::SurfaceTexture, Option<Duration>> {
        let size: [u32; 2] = self.window.inner_size().into();
        let size = size.map(|side| side.clamp(1, self.largest_side()));
        if !self.configured || size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = size;
            self.surface.configure(&self.gpu.device, &self.configuration);
            self.configured = true;
        }
        // A loss is reported only when the device is polled.
        self.gpu.device.poll(wgpu::PollType::Poll).ok();
        if self.lost().is_some() {
            return Err(None);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(target) => return Ok(target),
            CurrentSurfaceTexture::Suboptimal(target) => {
                self.configured = false;
                return Ok(target);
            }
            // An event says when the window shows again.
            CurrentSurfaceTexture::Occluded => return Err(None),
            CurrentSurfaceTexture::Timeout => {}
            CurrentSurfaceTexture::Outdated => self.configured = false,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.failure = Some("the window's surface was lost".to_owned())
            }
        }
        Err(Some(RETRY))
    }
}

fn draws_apart(gpu: &Gpu) -> bool {
    match std::env::var("MAQUETTE_SCENE_DEVICE").as_deref() {
        Ok("own") => true,
        Ok("shared") => false,
        _ => gpu.is_software(),
    }
}

impl Drop for Painter {
    /// egui asserts that no change is dropped unseen.
    fn drop(&mut self) {
        self.textures.clear();
    }
}
