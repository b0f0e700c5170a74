//! Prepares pixels for an encoder: what nothing reads is made as cheap as possible.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x4;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use glam::{UVec2, UVec4};
use maquette_scene::Pixels;

use super::coverage::Coverage;
use crate::materials::ChannelUse;

/// Makes unread alpha opaque, and an unread colour channel a copy of one that is read. Encoders code the differences
/// between channels, so a copy costs nothing, and an image with one channel becomes grey.
pub(super) fn clear_unread_channels(pixels: &mut Pixels, channels: &ChannelUse) {
    let is_read = channels.weights.map(|weight| weight > 0.0);
    let model = [1, 0, 2].into_iter().find(|&channel| is_read[channel]);
    for texel in pixels.rgba.as_chunks_mut::<4>().0 {
        let copy = model.map_or(u8::MAX, |channel| texel[channel]);
        for (channel, filler) in [copy, copy, copy, u8::MAX].into_iter().enumerate() {
            texel[channel] = if is_read[channel] { texel[channel] } else { filler };
        }
    }
}

/// Paints the cells that the model does not show in flat blocks, each with the mean colour of the nearest shown ones,
/// so that distant mip levels bleed nothing foreign into them.
pub(super) fn clear_unseen_texels(pixels: &mut Pixels, coverage: &Coverage) {
    let needed = coverage.needed_cells();
    if needed.iter().all(|&is_needed| is_needed) {
        return;
    }
    let width = pixels.width as usize;
    let cells = coverage.cells;
    let shift = coverage.cell_shift;
    let cell_of = |texel: usize| UVec2::new((texel % width) as u32, (texel / width) as u32) >> shift;
    let at = |cell: UVec2, level: u32| ((cell.y >> level) * cells.x.div_ceil(1 << level) + (cell.x >> level)) as usize;
    let texels = pixels.rgba.as_chunks_mut::<4>().0;
    // For blocks of 1, 2, 4... cells a side: the sum of the needed cells' first texels, and their count.
    let levels = 0..=cells.max_element().next_power_of_two().ilog2();
    let mut pyramid: Vec<_> = levels.map(|level| vec![(UVec4::ZERO, 0); at(cells - 1, level) + 1]).collect();
    let all_cells = || (0..cells.y).flat_map(|y| (0..cells.x).map(move |x| UVec2::new(x, y)));
    for cell in all_cells().filter(|&cell| needed[at(cell, 0)]) {
        let texel = texels[(cell.y << shift) as usize * width + (cell.x << shift) as usize];
        for (level, blocks) in (0..).zip(&mut pyramid) {
            let block = &mut blocks[at(cell, level)];
            *block = (block.0 + UVec4::from(texel.map(u32::from)), block.1 + 1);
        }
    }
    let fill = |cell: UVec2| {
        let block = (0..).zip(&pyramid).map(|(level, blocks)| blocks[at(cell, level)]).find(|block| block.1 > 0);
        block.map(|(sum, count)| (sum / count).to_array().map(|mean| mean as u8)).filter(|_| !needed[at(cell, 0)])
    };
    let fills: Vec<Option<[u8; 4]>> = all_cells().map(fill).collect();
    for (index, texel) in texels.iter_mut().enumerate() {
        *texel = fills[at(cell_of(index), 0)].unwrap_or(*texel);
    }
}

/// Shrinks with a sharp filter, and enlarges as a GPU does. Channels are filtered apart, since alpha may be data.
pub(super) fn resized(pixels: &Pixels, [width, height]: [u32; 2]) -> Result<Pixels, String> {
    // The untyped interface would compile every filter for every pixel type into this crate, which takes minutes.
    let source = TypedImageRef::<U8x4>::from_buffer(pixels.width, pixels.height, &pixels.rgba)
        .map_err(|error| error.to_string())?;
    let mut rgba = vec![0; width as usize * height as usize * 4];
    let mut target = TypedImage::<U8x4>::from_buffer(width, height, &mut rgba).map_err(|error| error.to_string())?;
    let filter =
        if width < pixels.width || height < pixels.height { FilterType::Lanczos3 } else { FilterType::Bilinear };
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
    Resizer::new().resize_typed(&source, &mut target, &options).map_err(|error| error.to_string())?;
    Ok(Pixels { width, height, rgba })
}
