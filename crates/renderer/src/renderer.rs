//! Owns the picture and fills it with the background.

use maquette_scene::Pixels;

use crate::{Background, Frame, Gpu, GpuError, Report, environment, readback};

pub struct Renderer {
    gpu: Gpu,
    output: wgpu::TextureView,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), output: output(gpu, [1, 1]) }
    }

    /// Brings the picture up to date.
    pub fn render(&mut self, frame: &Frame) -> Report {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        let size = (frame.camera.viewport * f64::from(frame.pixels_per_point)).round().as_uvec2();
        let size = size.to_array().map(|side| side.clamp(1, limit));
        let resized = size != [self.output.texture().width(), self.output.texture().height()];
        if resized {
            self.output = output(&self.gpu, size);
        }
        let [r, g, b, _] = match frame.settings.background {
            Background::Solid(color) | Background::Gradient { top: color, .. } => color.0.map(f64::from),
            Background::Environment { .. } => {
                let light = &environment::studio::environment().0;
                let key = environment::studio::KEY_ILLUMINANCE / light.levels.len() as f32;
                [f64::from(light.irradiance[0].x + key); 4]
            }
        };
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }), ..Default::default() };
        let target =
            wgpu::RenderPassColorAttachment { view: &self.output, depth_slice: None, resolve_target: None, ops };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..Default::default()
        });
        self.gpu.queue.submit([encoder.finish()]);
        Report { resized, ..Report::default() }
    }

    /// The picture: `Rgba8Unorm`, holding sRGB values.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.output
    }

    /// Draws the final picture and reads it back.
    pub fn snapshot(&mut self, frame: &Frame) -> Result<(Pixels, Report), GpuError> {
        let report = self.render(frame);
        Ok((self.read_pixels()?, report))
    }

    /// Reads the picture back as it stands.
    pub fn read_pixels(&self) -> Result<Pixels, GpuError> {
        readback::read_pixels(&self.gpu, self.output.texture())
    }
}

fn output(gpu: &Gpu, [width, height]: [u32; 2]) -> wgpu::TextureView {
    use wgpu::TextureUsages as Use;
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("output"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: Use::RENDER_ATTACHMENT | Use::TEXTURE_BINDING | Use::COPY_SRC,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
