//! The sums of every pixel's samples. `film.wesl` says what its layers hold.

use glam::UVec2;
use wgpu::{TextureUsages, TextureView};

use super::records::RECORD_FORMAT;
use crate::Gpu;
use crate::gpu::TextureSpec;
use crate::pixel_rect::PixelRect;

const LAYERS: u32 = 4;

pub(super) struct Film {
    pub(super) size: UVec2,
    pub(super) sums: TextureView,
    /// A copy of the rows that a wave adds to.
    pub(super) old_rows: TextureView,
}

impl Film {
    /// An empty film, for waves of at most `max_paths` paths.
    pub(super) fn new(gpu: &Gpu, size: UVec2, max_paths: u32) -> Self {
        let create = |label, size, usage| {
            let flat = TextureSpec::new(label, RECORD_FORMAT, size, TextureUsages::STORAGE_BINDING | usage);
            TextureSpec { layers: LAYERS, dimension: wgpu::TextureViewDimension::D2Array, ..flat }.create(gpu)
        };
        let rows = (max_paths / size.x).clamp(1, size.y);
        Self {
            size,
            sums: create("film", size, TextureUsages::COPY_SRC),
            old_rows: create("film rows", size.with_y(rows), TextureUsages::COPY_DST),
        }
    }

    /// The most rows that a wave can have.
    pub(super) fn max_rows(&self) -> u32 {
        self.old_rows.texture().height()
    }

    pub(super) fn copy_rows(&self, encoder: &mut wgpu::CommandEncoder, pixels: PixelRect) {
        let origin = wgpu::Origin3d { x: pixels.corner.x, y: pixels.corner.y, z: 0 };
        encoder.copy_texture_to_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.sums.texture().as_image_copy() },
            self.old_rows.texture().as_image_copy(),
            wgpu::Extent3d { width: pixels.size.x, height: pixels.size.y, depth_or_array_layers: LAYERS },
        );
    }
}
