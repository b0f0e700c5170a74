//! Convolves radiance with the GGX lobe for reflections, and with the cosine lobe for diffuse light.

use std::f32::consts::PI;

use glam::Vec3;
use half::f16;

use super::cube::Cube;
use super::{KeyLight, Prefiltered, key_light};
use crate::sampling::{ggx_half_vector, hammersley};

/// The side of the level that holds a roughness of 1.
const ROUGHEST_SIZE: usize = 8;
/// Above this side a texel is as wide as the lobe, so averaging is filter enough.
const MAX_FILTERED_SIZE: usize = 64;
/// How many levels apart a roughness and its half lie. `lights.wesl` has the same number.
const LEVELS_PER_OCTAVE: f32 = 1.25;

/// Without `added_key`, the brightest part of `radiance` becomes the key light.
pub(super) fn prefilter(radiance: Cube, added_key: Option<KeyLight>) -> Prefiltered {
    let size = radiance.size as u32;
    let pyramid: Vec<Cube> =
        std::iter::successors(Some(radiance), |cube| (cube.size > ROUGHEST_SIZE).then(|| cube.halved())).collect();
    let level = |(index, cube): (usize, &Cube)| {
        if index == 0 || cube.size > MAX_FILTERED_SIZE { to_half(cube) } else { to_half(&blur(&pyramid, cube.size)) }
    };
    let levels = pyramid.iter().enumerate().map(level).collect();
    let key_light = added_key.or_else(|| key_light::find(&pyramid[pyramid.len() - 4], &pyramid[pyramid.len() - 1]));
    Prefiltered { size, levels, irradiance: irradiance(&pyramid[pyramid.len() - 3]), key_light }
}

fn to_half(cube: &Cube) -> Vec<[f16; 4]> {
    cube.texels.iter().map(|texel| texel.extend(1.0).to_array().map(f16::from_f32)).collect()
}

/// Each sample reads the level whose texels are as large as its share of the lobe, which removes the noise
/// (Křivánek and Colbert 2008, "Real-time Shading with Filtered Importance Sampling").
fn blur(pyramid: &[Cube], size: usize) -> Cube {
    let roughness = (ROUGHEST_SIZE as f32 / size as f32).powf(LEVELS_PER_OCTAVE.recip());
    let (alpha, count) = (roughness * roughness, (1536 / size as u32).max(32));
    let texel_angle = 4.0 * PI / pyramid[0].texels.len() as f32;
    let sample = |index: u32| {
        let half = ggx_half_vector(hammersley(index, count), alpha);
        let distribution = alpha * alpha / (PI * (half.z * half.z * (alpha * alpha - 1.0) + 1.0).powi(2));
        let share = 4.0 / (distribution * count as f32);
        let level = (0.5 * (share / texel_angle).log2() + 0.5).round() as usize;
        (Vec3::NEG_Z.reflect(half), &pyramid[level.min(pyramid.len() - 1)])
    };
    let lobe: Vec<(Vec3, &Cube)> = (0..count).map(sample).filter(|(light, _)| light.z > 0.0).collect();
    let total: f32 = lobe.iter().map(|(light, _)| light.z).sum();
    Cube::from_fn(size, |normal| {
        let (x, y) = normal.any_orthonormal_pair();
        let weighted =
            |(light, cube): &(Vec3, &Cube)| cube.sample(x * light.x + y * light.y + normal * light.z) * light.z;
        lobe.iter().map(weighted).sum::<Vec3>() / total
    })
}

/// Spherical harmonics to the second band, without their constants.
fn basis(Vec3 { x, y, z }: Vec3) -> [f32; 9] {
    [1.0, x, y, z, x * y, y * z, z * x, 3.0 * z * z - 1.0, x * x - y * y]
}

/// Each harmonic's squared constant times 4π, times its band's share of the cosine lobe.
const WEIGHTS: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.3125, 0.9375];

/// The part of the irradiance that comes from a key light in the map.
pub(super) fn key_irradiance(key: &KeyLight) -> [Vec3; 9] {
    let polynomials = basis(key.direction);
    std::array::from_fn(|index| key.illuminance * polynomials[index] * WEIGHTS[index] / (4.0 * PI))
}

/// The irradiance of Ramamoorthi and Hanrahan 2001, "An Efficient Representation for Irradiance Environment Maps".
fn irradiance(radiance: &Cube) -> [Vec3; 9] {
    let sphere: f32 = radiance.patches().map(|(_, angle, _)| angle).sum();
    let mut sums = [Vec3::ZERO; 9];
    for (direction, angle, value) in radiance.patches() {
        sums.iter_mut().zip(basis(direction)).for_each(|(sum, polynomial)| *sum += value * polynomial * angle);
    }
    std::array::from_fn(|index| sums[index] * WEIGHTS[index] / sphere)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_white_sky_over_black_ground_lights_up_fully_and_sideways_by_half() {
        let sky = prefilter(Cube::from_fn(64, |direction| Vec3::splat(f32::from(direction.y > 0.0))), None);
        let lit = |normal: Vec3| basis(normal).iter().zip(sky.irradiance).map(|(b, weight)| weight.x * b).sum::<f32>();
        for (normal, expected) in [(Vec3::Y, 1.0), (Vec3::X, 0.5), (Vec3::NEG_Y, 0.0)] {
            assert!((lit(normal) - expected).abs() < 0.01, "{normal}: {}", lit(normal));
        }
    }
}
