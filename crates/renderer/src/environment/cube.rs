//! A cube map in memory, laid out as the GPU expects it.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

/// For each face, its normal and the directions in which its columns and rows count up.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

pub(super) struct Cube {
    pub(super) size: usize,
    pub(super) texels: Vec<Vec3>,
}

impl Cube {
    pub(super) fn from_fn(size: usize, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let texels = (0..6 * size * size).into_par_iter().map(|at| radiance(texel_centre(size, at).normalize()));
        Self { size, texels: texels.collect() }
    }

    pub(super) fn halved(&self) -> Self {
        let size = self.size / 2;
        let average = |at: usize| {
            let first = (at / size) * 2 * self.size + (at % size) * 2;
            [0, 1, self.size, self.size + 1].iter().map(|offset| self.texels[first + offset]).sum::<Vec3>() / 4.0
        };
        Self { size, texels: (0..6 * size * size).map(average).collect() }
    }

    pub(super) fn sample(&self, direction: Vec3) -> Vec3 {
        let axis = direction.abs().max_position();
        let face = axis * 2 + usize::from(direction[axis] < 0.0);
        let [_, across, down] = FACES[face];
        let uv = Vec2::new(direction.dot(across), direction.dot(down)) / direction[axis].abs();
        let inside = |index: isize| index.clamp(0, self.size as isize - 1) as usize;
        bilinear((uv * 0.5 + 0.5) * self.size as f32, |x, y| {
            self.texels[(face * self.size + inside(y)) * self.size + inside(x)]
        })
    }

    /// Each texel's direction, solid angle and value.
    pub(super) fn patches(&self) -> impl Iterator<Item = (Vec3, f32, Vec3)> + '_ {
        let area = (2.0 / self.size as f32).powi(2);
        self.texels.iter().enumerate().map(move |(at, &value)| {
            let (direction, distance) = texel_centre(self.size, at).normalize_and_length();
            (direction, area / distance.powi(3), value)
        })
    }
}

fn texel_centre(size: usize, at: usize) -> Vec3 {
    let [normal, across, down] = FACES[at / (size * size)];
    let centred = |index: usize| ((index % size) as f32 + 0.5) * 2.0 / size as f32 - 1.0;
    normal + across * centred(at) + down * centred(at / size)
}

/// Interpolates between the texels round `position`, whose centres lie at halves.
pub(super) fn bilinear(position: Vec2, texel: impl Fn(isize, isize) -> Vec3) -> Vec3 {
    // Shifted by one so that truncation rounds down.
    let shifted = position + 0.5;
    let (x, y) = (shifted.x as isize, shifted.y as isize);
    let row = |y: isize| texel(x - 1, y).lerp(texel(x, y), shifted.x - x as f32);
    row(y - 1).lerp(row(y), shifted.y - y as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sampling_returns_what_was_stored_in_that_direction() {
        let cube = Cube::from_fn(64, |direction| direction).halved();
        for direction in FACES.map(|[normal, across, down]| (normal + across * 0.3 - down * 0.6).normalize()) {
            assert!(cube.sample(direction).abs_diff_eq(direction, 0.01));
        }
    }
}
