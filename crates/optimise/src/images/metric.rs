//! The error of an encoded image as it shows on the model: the mean squared difference at each mip level, weighted by
//! channel, by how much surface each texel covers, and by how often that level is seen.

use glam::Vec4;
use maquette_scene::Pixels;

use super::coverage::{Coverage, LEVELS};
use crate::materials::{AlphaUse, ChannelUse};

/// The side of the blocks that are measured at once. One is a single texel at the last level.
const TILE: usize = 1 << (LEVELS - 1);
/// How much a cut-out's alpha is steepened round its cutoff. Filtering keeps the edge from being a sheer step.
const CUTOUT_GAIN: f32 = 3.0;

/// The visible error, in squared codes of an 8-bit picture. The two images have the same size.
pub(super) fn visible_error(reference: &Pixels, trial: &Pixels, coverage: &Coverage, channels: &ChannelUse) -> f32 {
    let (width, height) = (reference.width as usize, reference.height as usize);
    let wanted = reference.rgba.as_chunks::<4>().0;
    let found = trial.rgba.as_chunks::<4>().0;
    let alphas: [f32; 256] = std::array::from_fn(|code| match channels.alpha {
        AlphaUse::Cutout(cutoff) => (127.5 + (code as f32 - cutoff) * CUTOUT_GAIN).clamp(0.0, 255.0),
        _ => code as f32,
    });
    let hides_colour = matches!(channels.alpha, AlphaUse::Cutout(_) | AlphaUse::Blend);
    let difference = |at: usize| {
        let [wanted, found] = [wanted[at], found[at]].map(|[red, green, blue, alpha]| {
            Vec4::new(red.into(), green.into(), blue.into(), alphas[usize::from(alpha)])
        });
        // Colour under clear texels still reaches the picture a little, through filtering.
        let shown = if hides_colour { (wanted.w / 255.0).max(0.1) } else { 1.0 };
        (found - wanted) * Vec4::new(shown, shown, shown, 1.0)
    };
    let shift = coverage.cell_shift;
    let weight = |x: usize, y: usize| coverage.weights[(y >> shift) * coverage.cells.x as usize + (x >> shift)];
    let mut error = glam::DVec4::ZERO;
    let mut total_weight = 0.0;
    for (left, top) in (0..height).step_by(TILE).flat_map(|top| (0..width).step_by(TILE).map(move |left| (left, top))) {
        let mut tile = [(Vec4::ZERO, 0.0); TILE * TILE];
        for y in top..height.min(top + TILE) {
            for x in (left..width.min(left + TILE)).filter(|&x| weight(x, y) > 0.0) {
                tile[(y - top) * TILE + x - left] = (difference(y * width + x), weight(x, y));
            }
        }
        let tile_weight: f32 = tile.iter().map(|texel| texel.1).sum();
        if tile_weight > 0.0 {
            error += tile_error(&mut tile, &coverage.levels).as_dvec4();
            total_weight += f64::from(tile_weight);
        }
    }
    (error / total_weight.max(f64::MIN_POSITIVE)).as_vec4().dot(channels.weights.into())
}

/// Adds up the weighted squares of a tile of (difference, weight) pairs, halving it in place for each level.
fn tile_error(tile: &mut [(Vec4, f32); TILE * TILE], levels: &[f32; LEVELS]) -> Vec4 {
    let mut error = Vec4::ZERO;
    for (level, share) in levels.iter().enumerate() {
        let side = TILE >> level;
        error += tile[..side * side].iter().map(|&(difference, weight)| difference * difference * weight).sum::<Vec4>()
            * *share;
        let half = side / 2;
        for at in 0..half * half {
            let corner = at / half * 2 * side + at % half * 2;
            let [a, b, c, d] = [0, 1, side, side + 1].map(|offset| tile[corner + offset]);
            tile[at] = ((a.0 + b.0 + c.0 + d.0) / 4.0, a.1 + b.1 + c.1 + d.1);
        }
    }
    error
}
