//! What one pass over an image's pixels tells.

use maquette_scene::Pixels;

/// A channel is flat if its codes differ by no more than this, which allows for a JPEG's noise.
const MAX_FLAT_RANGE: u8 = 2;

/// An image's statistics by channel, in codes from 0 to 255.
#[derive(Clone, Copy)]
pub(crate) struct ImageStatistics {
    min: [u8; 4],
    max: [u8; 4],
    pub(crate) mean: [f32; 4],
}

impl ImageStatistics {
    pub(crate) fn of(pixels: &Pixels) -> Self {
        let mut min = [u8::MAX; 4];
        let mut max = [0; 4];
        let mut sums = [0_u64; 4];
        let texels = pixels.rgba.as_chunks::<4>().0;
        for texel in texels {
            for channel in 0..4 {
                min[channel] = min[channel].min(texel[channel]);
                max[channel] = max[channel].max(texel[channel]);
                sums[channel] += u64::from(texel[channel]);
            }
        }
        Self { min, max, mean: sums.map(|sum| (sum as f64 / texels.len() as f64) as f32) }
    }

    /// The value of each flat channel, from 0 to 1.
    pub(crate) fn flat_channels(&self) -> [Option<f32>; 4] {
        std::array::from_fn(|at| (self.max[at] - self.min[at] <= MAX_FLAT_RANGE).then_some(self.mean[at] / 255.0))
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.min[3] == u8::MAX
    }
}
