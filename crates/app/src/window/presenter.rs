//! The window's surface, and the painting of the panels onto it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use egui::epaint::ClippedShape;
use maquette_editor::ViewId;
use maquette_renderer::{Frame, Gpu};
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use super::software::RetainedFrame;
use super::view_set::Reports;
use super::viewport_renderer::ViewportRenderer;
use crate::message;
use crate::workbench::Waker;

/// How long to wait before trying again when the surface has no texture to give.
const RETRY: Duration = Duration::from_millis(50);

pub(super) struct SurfacePresenter {
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    configured: bool,
    failure: Option<String>,
    gpu: Gpu,
    pub(super) viewports: ViewportRenderer,
    retained: Option<RetainedFrame>,
    panels: egui_wgpu::Renderer,
    /// The texture changes from passes that have not been painted.
    textures: egui::TexturesDelta,
    window: Arc<Window>,
}

impl SurfacePresenter {
    pub(super) fn new(window: Arc<Window>, egui: &egui::Context, waker: Waker) -> Result<Self> {
        let (gpu, surface) = Gpu::for_window(window.clone())?;
        let unusable = || format!("the graphics adapter {} cannot draw to the window", gpu.name());
        let mut configuration = surface.get_default_config(&gpu.adapter, 1, 1).with_context(unusable)?;
        let capabilities = surface.get_capabilities(&gpu.adapter);
        configuration.format = egui_wgpu::preferred_framebuffer_format(&capabilities.formats)?;
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        // Handles must stay under the pointer, so no frames queue up.
        configuration.desired_maximum_frame_latency = 1;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let panels = egui_wgpu::Renderer::new(&gpu.device, configuration.format, options);
        let viewports = ViewportRenderer::new(&gpu, egui, waker)?;
        if gpu.is_software() && matches!(viewports, ViewportRenderer::Background(_)) {
            configuration.usage |= capabilities.usages & wgpu::TextureUsages::COPY_DST;
        }
        let textures = egui::TexturesDelta::default();
        Ok(Self {
            surface,
            configuration,
            configured: false,
            failure: None,
            gpu,
            viewports,
            retained: None,
            panels,
            textures,
            window,
        })
    }

    pub(super) fn largest_side(&self) -> u32 {
        self.gpu.device.limits().max_texture_dimension_2d
    }

    /// Why this presenter can draw no more.
    pub(super) fn lost(&self) -> Option<&str> {
        self.gpu.lost().or(self.viewports.gpu().lost()).or(self.failure.as_deref())
    }

    pub(super) fn queue_textures(&mut self, changes: egui::TexturesDelta) {
        self.textures.append(changes);
    }

    pub(super) fn draw_scene(&mut self, frames: &[(ViewId, Frame)]) -> Reports {
        #[cfg(debug_assertions)]
        self.fail_on_cue();
        self.viewports.draw(frames, &mut self.panels)
    }

    /// Returns whether a drawing of the scene has just ended, well or not.
    pub(super) fn collect_scene(&mut self) -> bool {
        self.viewports.collect().unwrap_or_else(|error| {
            self.failure = Some(message::of_error(&error));
            true
        })
    }

    /// Destroys the device if a cue file exists. No real driver can be made to fail on time, so tests of a debug build
    /// ask for it by creating a file.
    #[cfg(debug_assertions)]
    fn fail_on_cue(&self) {
        if std::env::var_os("MAQUETTE_DEVICE_FAILURE_CUE").is_some_and(|cue| std::fs::remove_file(cue).is_ok()) {
            self.gpu.device.destroy();
        }
    }

    pub(super) fn has_new_textures(&self) -> bool {
        !self.textures.is_empty()
    }

    /// Shows the panels. The error says when to try again, if ever.
    pub(super) fn present(&mut self, shapes: &[ClippedShape], egui: &egui::Context) -> Result<(), Option<Duration>> {
        // wgpu and egui panic on a device that has failed but not yet said so.
        let painted = message::contain_panic(|| Ok(self.acquire().map(|target| self.fill(target, shapes, egui))));
        painted.unwrap_or_else(|error| {
            self.failure = Some(message::of_error(&error));
            Err(None)
        })
    }

    fn fill(&mut self, target: wgpu::SurfaceTexture, shapes: &[ClippedShape], egui: &egui::Context) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let uploads = if self.configuration.usage.contains(wgpu::TextureUsages::COPY_DST) {
            let (texture, repairs) = self.retain(&target.texture, shapes, egui.pixels_per_point());
            let uploads = self.paint(&mut encoder, &texture, wgpu::LoadOp::Load, repairs, egui);
            encoder.copy_texture_to_texture(texture.as_image_copy(), target.texture.as_image_copy(), texture.size());
            uploads
        } else {
            self.paint(&mut encoder, &target.texture, wgpu::LoadOp::Clear(wgpu::Color::BLACK), shapes.to_vec(), egui)
        };
        self.gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        self.gpu.queue.present(target);
        self.textures.free.drain().for_each(|id| self.panels.free_texture(&id));
    }

    /// Gives the retained picture, and what must be painted on it to make it one of `shapes`.
    fn retain(
        &mut self,
        surface: &wgpu::Texture,
        shapes: &[ClippedShape],
        pixels_per_point: f32,
    ) -> (wgpu::Texture, Vec<ClippedShape>) {
        self.retained.take_if(|retained| !retained.fits(surface, pixels_per_point));
        let retained =
            self.retained.get_or_insert_with(|| RetainedFrame::new(&self.gpu.device, surface, pixels_per_point));
        let opaque: Vec<_> = self.viewports.textures().into_values().collect();
        let repairs = retained.update(shapes, |id| self.textures.set.contains_key(&id), &opaque);
        (retained.texture.clone(), repairs)
    }

    /// Records the painting of `shapes`. Returns the uploads that must be submitted first.
    fn paint(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        load: wgpu::LoadOp<wgpu::Color>,
        shapes: Vec<ClippedShape>,
        egui: &egui::Context,
    ) -> Vec<wgpu::CommandBuffer> {
        let Gpu { device, queue, .. } = &self.gpu;
        let pixels_per_point = egui.pixels_per_point();
        let meshes =
            tracing::debug_span!(target: "timing", "meshes").in_scope(|| egui.tessellate(shapes, pixels_per_point));
        for (id, changes) in self.textures.set.drain() {
            changes.iter().for_each(|change| self.panels.update_texture(device, queue, id, change));
        }
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let uploads = self.panels.update_buffers(device, queue, encoder, &meshes, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        self.panels.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &meshes, &screen);
        uploads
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

impl Drop for SurfacePresenter {
    /// egui asserts that no change is dropped unseen.
    fn drop(&mut self) {
        self.textures.clear();
    }
}
