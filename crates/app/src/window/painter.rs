//! The window's surface, and the two renderers that fill it: the scene goes to a texture, which egui shows.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use maquette_renderer::{Frame, Gpu, Renderer, Report};
use maquette_scene::Pixels;
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use crate::message;

/// How long to wait before trying again when the surface has no texture to give.
const RETRY: Duration = Duration::from_millis(50);

pub(super) struct Painter {
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    configured: bool,
    failure: Option<String>,
    gpu: Gpu,
    scene: Renderer,
    pub(super) scene_texture: egui::TextureId,
    panels: egui_wgpu::Renderer,
    /// Changes from passes that have not been painted.
    textures: egui::TexturesDelta,
    window: Arc<Window>,
}

impl Painter {
    pub(super) fn new(window: Arc<Window>) -> Result<Self> {
        let (gpu, surface) = Gpu::for_window(window.clone())?;
        let unusable = || format!("the graphics adapter {} cannot draw to the window", gpu.name());
        let mut configuration = surface.get_default_config(&gpu.adapter, 1, 1).with_context(unusable)?;
        configuration.format =
            egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&gpu.adapter).formats)?;
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        // Handles must stay under the pointer, so no frames queue up.
        configuration.desired_maximum_frame_latency = 1;
        let scene = Renderer::new(&gpu);
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut panels = egui_wgpu::Renderer::new(&gpu.device, configuration.format, options);
        let scene_texture = panels.register_native_texture(&gpu.device, scene.view(), wgpu::FilterMode::Nearest);
        let textures = egui::TexturesDelta::default();
        Ok(Self {
            surface,
            configuration,
            configured: false,
            failure: None,
            gpu,
            scene,
            scene_texture,
            panels,
            textures,
            window,
        })
    }

    pub(super) fn adapter_name(&self) -> String {
        self.gpu.name()
    }

    pub(super) fn largest_side(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    /// Why this painter can draw no more.
    pub(super) fn lost(&self) -> Option<&str> {
        self.gpu.lost().or(self.failure.as_deref())
    }

    pub(super) fn queue_textures(&mut self, changes: egui::TexturesDelta) {
        self.textures.append(changes);
    }

    pub(super) fn draw_scene(&mut self, frame: &Frame) -> Report {
        #[cfg(debug_assertions)]
        self.fail_on_cue();
        let report = self.scene.render(frame);
        if report.resized {
            let (device, view) = (&self.gpu.device, self.scene.view());
            self.panels.update_egui_texture_from_wgpu_texture(
                device,
                view,
                wgpu::FilterMode::Nearest,
                self.scene_texture,
            );
        }
        report
    }

    /// No real driver can be made to fail on time, so tests of a debug build ask for it by creating a file.
    #[cfg(debug_assertions)]
    fn fail_on_cue(&self) {
        if std::env::var_os("MAQUETTE_DEVICE_FAILURE_CUE").is_some_and(|cue| std::fs::remove_file(cue).is_ok()) {
            self.gpu.device.destroy();
        }
    }

    pub(super) fn read_scene(&self) -> Result<Pixels> {
        Ok(self.scene.read_pixels()?)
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
        let target = self.acquire()?;
        // egui panics where the device gives it no buffer.
        let painted = message::contain_panic(|| {
            self.paint(target, shapes, pixels_per_point);
            Ok(())
        });
        self.failure = painted.err().map(|error| message::of_error(&error));
        Ok(())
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

impl Drop for Painter {
    /// egui asserts that no change is dropped unseen.
    fn drop(&mut self) {
        self.textures.clear();
    }
}
