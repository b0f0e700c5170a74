//! All of a scene's textures in one, since not every adapter has arrays of textures. They are copied from the
//! viewport's, so no image is decoded twice.

use foldhash::HashMap;
use glam::UVec2;
use wgpu::{Texture, TextureFormat, TextureUsages, TextureView};

use super::records::TooLarge;
use crate::Gpu;
use crate::gpu::TextureSpec;

/// The longest side of the atlas on a discrete GPU, where it then takes up to 1 GiB.
const DISCRETE_SIDE: u32 = 16_384;
/// The longest side on an adapter that shares the process's memory. It has room for four images of 4096 pixels.
const SHARED_SIDE: u32 = 8_256;

/// Where an image lies in the atlas. A border of one texel round it repeats the opposite edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct AtlasRect {
    pub(super) corner: UVec2,
    pub(super) size: UVec2,
    /// The mip level that was copied.
    level: u32,
}

pub(super) struct Atlas {
    pub(super) view: TextureView,
    rects: HashMap<Texture, AtlasRect>,
}

impl Atlas {
    pub(super) fn empty(gpu: &Gpu) -> Self {
        Self { view: create(gpu, UVec2::ONE), rects: HashMap::default() }
    }

    /// Packs distinct textures. If they do not fit, the largest give their smaller mip levels.
    pub(super) fn new(gpu: &Gpu, textures: &[Texture]) -> Result<Self, TooLarge> {
        let is_discrete = gpu.device_type == wgpu::DeviceType::DiscreteGpu;
        let side =
            gpu.device.limits().max_texture_dimension_2d.min(if is_discrete { DISCRETE_SIDE } else { SHARED_SIDE });
        let sizes: Vec<UVec2> = textures.iter().map(|texture| UVec2::new(texture.width(), texture.height())).collect();
        let (size, rects) = fit(&sizes, side).ok_or(TooLarge)?;
        let view = gpu.unless_out_of_memory(|| create(gpu, size)).ok_or(TooLarge)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        textures.iter().zip(&rects).for_each(|(texture, rect)| copy(&mut encoder, texture, view.texture(), rect));
        gpu.queue.submit([encoder.finish()]);
        Ok(Self { view, rects: textures.iter().cloned().zip(rects).collect() })
    }

    pub(super) fn rect(&self, texture: &Texture) -> Option<AtlasRect> {
        self.rects.get(texture).copied()
    }

    /// Whether it holds exactly these distinct textures.
    pub(super) fn holds(&self, textures: &[Texture]) -> bool {
        textures.len() == self.rects.len() && textures.iter().all(|texture| self.rects.contains_key(texture))
    }

    pub(super) fn is_scaled_down(&self) -> bool {
        self.rects.values().any(|rect| rect.level > 0)
    }
}

/// The atlas's texture. It is not sRGB, because it mixes both kinds of image. The shader decodes those that are.
fn create(gpu: &Gpu, size: UVec2) -> TextureView {
    TextureSpec::new("traced textures", TextureFormat::Rgba8Unorm, size, TextureUsages::COPY_DST).create(gpu)
}

/// The atlas's size and each image's place, with as few images halved as will fit in a square of `side`.
fn fit(sizes: &[UVec2], side: u32) -> Option<(UVec2, Vec<AtlasRect>)> {
    let mut rects: Vec<_> = sizes.iter().map(|&size| AtlasRect { corner: UVec2::ZERO, size, level: 0 }).collect();
    loop {
        if let Some(size) = shelve(&mut rects, side) {
            return Some((size, rects));
        }
        let longest = rects.iter().map(|rect| rect.size.max_element()).max().filter(|&longest| longest > 1)?;
        let largest: Vec<_> = rects.iter_mut().filter(|rect| rect.size.max_element() == longest).collect();
        let count = largest.len().div_ceil(4);
        for rect in largest.into_iter().rev().take(count) {
            rect.size = (rect.size / 2).max(UVec2::ONE);
            rect.level += 1;
        }
    }
}

/// Lays the images out in rows, tallest first, and returns the size that they cover if it is within `side`.
fn shelve(rects: &mut [AtlasRect], side: u32) -> Option<UVec2> {
    let mut by_height: Vec<&mut AtlasRect> = rects.iter_mut().collect();
    by_height.sort_by_key(|rect| std::cmp::Reverse(rect.size.y));
    let mut covered = UVec2::ZERO;
    let mut next = UVec2::ZERO;
    for rect in by_height {
        let bordered = rect.size + 2;
        if next.x + bordered.x > side {
            next = UVec2::new(0, covered.y);
        }
        rect.corner = next + 1;
        covered = covered.max(next + bordered);
        next.x += bordered.x;
    }
    (covered.max_element() <= side).then_some(covered.max(UVec2::ONE))
}

fn copy(encoder: &mut wgpu::CommandEncoder, source: &Texture, atlas: &Texture, rect: &AtlasRect) {
    // Along one axis: where the border before, the image and the border after come from, go to, and their lengths.
    let spans = |start: u32, length: u32| [(length - 1, start - 1, 1), (0, start, length), (0, start + length, 1)];
    for (from_y, to_y, height) in spans(rect.corner.y, rect.size.y) {
        for (from_x, to_x, width) in spans(rect.corner.x, rect.size.x) {
            let from = wgpu::Origin3d { x: from_x, y: from_y, z: 0 };
            encoder.copy_texture_to_texture(
                wgpu::TexelCopyTextureInfo { mip_level: rect.level, origin: from, ..source.as_image_copy() },
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: to_x, y: to_y, z: 0 },
                    ..atlas.as_image_copy()
                },
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_largest_images_are_halved_and_none_overlap() {
        let sizes = [[64, 64], [16, 8], [64, 64], [64, 64], [1, 1], [30, 20]].map(UVec2::from);
        let (size, rects) = fit(&sizes, 132).unwrap();
        assert!(size.max_element() <= 132);
        assert_eq!(rects.iter().map(|rect| rect.level).collect::<Vec<_>>(), [0; 6]);
        let (_, rects) = fit(&sizes, 110).unwrap();
        assert_eq!(rects.iter().map(|rect| rect.level).collect::<Vec<_>>(), [0, 0, 1, 1, 0, 0]);
        for (at, a) in rects.iter().enumerate() {
            let is_apart = |b: &AtlasRect| {
                (a.corner + a.size + 2).cmple(b.corner).any() || (b.corner + b.size + 2).cmple(a.corner).any()
            };
            assert!(rects[..at].iter().all(is_apart));
        }
        assert!(fit(&[UVec2::ONE; 10], 9).is_none());
    }
}
