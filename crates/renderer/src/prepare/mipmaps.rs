//! Halves images, averaging colours as light and not as their sRGB codes, so that distant textures keep their
//! brightness.

use std::sync::LazyLock;

use maquette_geom::linear_from_srgb;
use maquette_scene::Pixels;

/// Linear values are held as integers up to this, which tells the darkest codes apart.
const LINEAR_MAX: u16 = (1 << 14) - 1;

struct TransferFunction {
    decode: [u16; 256],
    encode: Vec<u8>,
}

impl TransferFunction {
    fn new(linear_from_code: fn(f64) -> f64) -> Self {
        let linear = |code: f64| linear_from_code(code / 255.0) * f64::from(LINEAR_MAX);
        let thresholds: Vec<f64> = (0..255_u8).map(|code| linear(f64::from(code) + 0.5)).collect();
        Self {
            decode: std::array::from_fn(|code| linear(code as f64).round() as u16),
            encode: (0..=LINEAR_MAX)
                .map(|value| thresholds.partition_point(|&at| at < f64::from(value)) as u8)
                .collect(),
        }
    }
}

static SRGB: LazyLock<TransferFunction> = LazyLock::new(|| TransferFunction::new(linear_from_srgb));
static LINEAR: LazyLock<TransferFunction> = LazyLock::new(|| TransferFunction::new(|code| code));

pub(crate) fn halve(pixels: &Pixels, is_srgb: bool) -> Pixels {
    let color: &TransferFunction = if is_srgb { &SRGB } else { &LINEAR };
    let (columns, rows) = (pixels.width as usize, pixels.height as usize);
    let (width, height) = ((columns / 2).max(1), (rows / 2).max(1));
    let source: &[[u8; 4]] = pixels.rgba.as_chunks().0;
    let lefts: Vec<usize> = (0..width).map(|x| first_of_pair(x, width, columns)).collect();
    let mut halved: Vec<[u8; 4]> = Vec::with_capacity(width * height);
    for top in (0..height).map(|y| first_of_pair(y, height, rows)) {
        let [above, below] = [top, (top + 1).min(rows - 1)].map(|row| &source[row * columns..][..columns]);
        halved.extend(lefts.iter().map(|&left| {
            let right = (left + 1).min(columns - 1);
            let [a, b, c, d] = [above[left], above[right], below[left], below[right]];
            let light = |texel: [u8; 4], channel: usize| usize::from(color.decode[usize::from(texel[channel])]);
            let mean = |at: usize| color.encode[(light(a, at) + light(b, at) + light(c, at) + light(d, at) + 2) / 4];
            let alpha = (u16::from(a[3]) + u16::from(b[3]) + u16::from(c[3]) + u16::from(d[3]) + 2) / 4;
            [mean(0), mean(1), mean(2), alpha as u8]
        }));
    }
    Pixels { width: width as u32, height: height as u32, rgba: halved.into_flattened() }
}

/// The first of the two texels that are averaged. An odd side loses its middle texel, which keeps the image centred.
fn first_of_pair(index: usize, halved: usize, full: usize) -> usize {
    (2 * index + usize::from(full > 2 * halved && 2 * index >= halved)).min(full - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_and_white_average_to_half_the_light() {
        let pixels = Pixels { width: 2, height: 1, rgba: vec![0, 0, 0, 0, 255, 255, 255, 255] };
        assert_eq!(halve(&pixels, true).rgba, [188, 188, 188, 128]);
        assert_eq!(halve(&pixels, false).rgba, [128; 4]);
    }

    #[test]
    fn a_flat_colour_survives_at_any_size() {
        for code in 0..=255 {
            let halved = halve(&Pixels { width: 5, height: 1, rgba: vec![code; 20] }, true);
            assert_eq!(halved, Pixels { width: 2, height: 1, rgba: vec![code; 8] });
        }
    }
}
