//! Keeps the last picture of the window, so that only its changes need painting.

use egui::TextureId;
use egui::epaint::ClippedShape;

use super::damage;

/// A picture of the window, and the shapes that it shows.
pub(in crate::window) struct RetainedFrame {
    pub(in crate::window) texture: wgpu::Texture,
    /// The shapes, once any have been painted.
    shapes: Option<Vec<ClippedShape>>,
    pixels_per_point: f32,
}

impl RetainedFrame {
    /// An empty picture that can be copied to `surface`.
    pub(in crate::window) fn new(device: &wgpu::Device, surface: &wgpu::Texture, pixels_per_point: f32) -> Self {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("window"),
            size: surface.size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: surface.dimension(),
            format: surface.format(),
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Self { texture, shapes: None, pixels_per_point }
    }

    pub(in crate::window) fn fits(&self, surface: &wgpu::Texture, pixels_per_point: f32) -> bool {
        self.texture.size() == surface.size() && self.pixels_per_point == pixels_per_point
    }

    /// Returns what must be painted on the texture to make it a picture of `shapes`.
    pub(in crate::window) fn update(
        &mut self,
        shapes: &[ClippedShape],
        has_changed: impl Fn(TextureId) -> bool,
        opaque: &[TextureId],
    ) -> Vec<ClippedShape> {
        match self.shapes.replace(shapes.to_vec()) {
            Some(old) => damage::repairs(&old, shapes, has_changed, opaque, self.pixels_per_point),
            None => shapes.to_vec(),
        }
    }
}
