//! Textures are passed round as views, each of which knows its texture.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages, TextureView, TextureViewDimension};

use crate::Gpu;

pub(crate) struct TextureSpec<'a> {
    pub(crate) label: &'a str,
    pub(crate) format: TextureFormat,
    pub(crate) size: UVec2,
    /// Its uses besides being read by shaders.
    pub(crate) usage: TextureUsages,
    pub(crate) levels: u32,
    pub(crate) layers: u32,
    pub(crate) dimension: TextureViewDimension,
}

impl<'a> TextureSpec<'a> {
    pub(crate) fn new(label: &'a str, format: TextureFormat, size: UVec2, usage: TextureUsages) -> Self {
        Self { label, format, size, usage, levels: 1, layers: 1, dimension: TextureViewDimension::D2 }
    }

    /// Adds every mip level down to a single texel.
    pub(crate) fn mipmapped(self) -> Self {
        Self { levels: self.size.max_element().ilog2() + 1, ..self }
    }

    pub(crate) fn create(&self, gpu: &Gpu) -> TextureView {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(self.label),
            size: wgpu::Extent3d { width: self.size.x, height: self.size.y, depth_or_array_layers: self.layers },
            mip_level_count: self.levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: self.format,
            usage: self.usage | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(self.dimension), ..Default::default() })
    }
}

/// A view of one mip level of one layer.
pub(crate) fn level_view(whole: &TextureView, level: u32, layer: u32) -> TextureView {
    whole.texture().create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(TextureViewDimension::D2),
        base_mip_level: level,
        mip_level_count: Some(1),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

/// Fills a level of every layer. It goes in bands, so that a worker thread never holds the queue for long.
pub(crate) fn write_level(gpu: &Gpu, view: &TextureView, mip_level: u32, bytes: &[u8]) {
    const BAND_BYTES: usize = 1 << 20;
    let texture = view.texture();
    let size = texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
    let layer_bytes = bytes.len() / size.depth_or_array_layers as usize;
    let row_bytes = layer_bytes / size.height as usize;
    let band_rows = (BAND_BYTES / row_bytes).max(1);
    for (z, layer) in (0..).zip(bytes.chunks(layer_bytes)) {
        for (y, band) in (0..).step_by(band_rows).zip(layer.chunks(band_rows * row_bytes)) {
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo {
                    mip_level,
                    origin: wgpu::Origin3d { x: 0, y, z },
                    ..texture.as_image_copy()
                },
                band,
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes as u32), ..Default::default() },
                wgpu::Extent3d { width: size.width, height: (band.len() / row_bytes) as u32, depth_or_array_layers: 1 },
            );
        }
    }
}

pub(crate) fn copy_texture(encoder: &mut wgpu::CommandEncoder, from: &TextureView, to: &TextureView) {
    encoder.copy_texture_to_texture(from.texture().as_image_copy(), to.texture().as_image_copy(), to.texture().size());
}
