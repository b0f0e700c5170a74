//! Convolves radiance with the GGX lobe for reflections, and with the cosine lobe for diffuse light.

use std::f32::consts::PI;

use glam::Vec3;
use half::f16;

use super::cube::Cube;
use super::{KeyLight, Prefiltered, key_light, luminance};
use crate::sampling::{ggx_half_vector, hammersley};

/// The side of the level that holds a roughness of 1.
const ROUGHEST_SIZE: usize = 8;
/// Above this side a texel is as wide as the lobe, so averaging is filter enough.
const MAX_FILTERED_SIZE: usize = 64;
/// How many texels may be summed one by one, and how many times brighter than the mean they must be.
const MAX_HOT_SPOTS: usize = 128;
const MIN_HOT_SPOT_CONTRAST: f32 = 12.0;
/// How many levels apart a roughness and its half lie. `lights.wesl` has the same number.
const LEVELS_PER_OCTAVE: f32 = 1.25;

/// Prefilters a cube map. Without `added_key`, the brightest part of `radiance` becomes the key light.
pub(super) fn prefilter(radiance: Cube, added_key: Option<KeyLight>) -> Prefiltered {
    let size = radiance.size as u32;
    let pyramid = pyramid_of(radiance);
    let hot_spots = HotSpots::split(&pyramid);
    let level = |(index, cube): (usize, &Cube)| {
        if index == 0 || cube.size > MAX_FILTERED_SIZE {
            to_half(cube)
        } else {
            to_half(&blur(
                hot_spots.as_ref().map_or(&pyramid, |hot| &hot.rest),
                hot_spots.as_ref().map_or(&[], |hot| &hot.rays),
                cube.size,
            ))
        }
    };
    let levels = pyramid.iter().enumerate().map(level).collect();
    let key_light = added_key.or_else(|| key_light::find(&pyramid[pyramid.len() - 4], &pyramid[pyramid.len() - 1]));
    Prefiltered { size, levels, irradiance: irradiance(&pyramid[pyramid.len() - 3]), key_light }
}

fn pyramid_of(cube: Cube) -> Vec<Cube> {
    std::iter::successors(Some(cube), |cube| (cube.size > ROUGHEST_SIZE).then(|| cube.halved())).collect()
}

/// The few texels that outshine the rest, such as a sun's. Sampling would turn them into blotches, so they are summed.
struct HotSpots {
    /// The direction and the illuminance of each.
    rays: Vec<(Vec3, Vec3)>,
    /// The pyramid without them.
    rest: Vec<Cube>,
}

impl HotSpots {
    fn split(pyramid: &[Cube]) -> Option<Self> {
        let cube = pyramid.iter().find(|cube| cube.size <= MAX_FILTERED_SIZE)?;
        let mut luminances: Vec<f32> = cube.texels.iter().map(|&texel| luminance(texel)).collect();
        let mean = luminances.iter().sum::<f32>() / luminances.len() as f32;
        let (_, &mut outshone, _) = luminances.select_nth_unstable_by(MAX_HOT_SPOTS, |a, b| b.total_cmp(a));
        let limit = outshone.max(MIN_HOT_SPOT_CONTRAST * mean);
        let excess = |texel: Vec3| (luminance(texel) > limit).then(|| texel * (1.0 - limit / luminance(texel)));
        let rays: Vec<_> =
            cube.patches().filter_map(|(direction, angle, texel)| Some((direction, excess(texel)? * angle))).collect();
        let texels = cube.texels.iter().map(|&texel| texel - excess(texel).unwrap_or_default());
        (!rays.is_empty()).then(|| Self { rays, rest: pyramid_of(Cube { size: cube.size, texels: texels.collect() }) })
    }
}

fn to_half(cube: &Cube) -> Vec<[f16; 4]> {
    cube.texels.iter().map(|texel| texel.extend(1.0).to_array().map(f16::from_f32)).collect()
}

/// Convolves the pyramid with the GGX lobe of the level whose side is `size`.
///
/// Each sample reads the level whose texels are as large as its share of the lobe, which removes the noise
/// (Křivánek and Colbert 2008, "Real-time Shading with Filtered Importance Sampling").
fn blur(pyramid: &[Cube], rays: &[(Vec3, Vec3)], size: usize) -> Cube {
    let roughness = (ROUGHEST_SIZE as f32 / size as f32).powf(LEVELS_PER_OCTAVE.recip());
    let alpha = roughness * roughness;
    let count = (1536 / size as u32).max(32);
    let texel_angle = 4.0 * PI / pyramid[0].texels.len() as f32;
    let distribution =
        |cosine_squared: f32| alpha * alpha / (PI * (cosine_squared * (alpha * alpha - 1.0) + 1.0).powi(2));
    let sample = |index: u32| {
        let half = ggx_half_vector(hammersley(index, count), alpha);

        let share = 4.0 / (distribution(half.z * half.z) * count as f32);
        let level = (0.5 * (share / texel_angle).log2() + 0.5).round() as usize;
        (Vec3::NEG_Z.reflect(half), &pyramid[level.min(pyramid.len() - 1)])
    };
    let lobe: Vec<(Vec3, &Cube)> = (0..count).map(sample).filter(|(light, _)| light.z > 0.0).collect();
    let total: f32 = lobe.iter().map(|(light, _)| light.z).sum();
    Cube::from_fn(size, |normal| {
        let (x, y) = normal.any_orthonormal_pair();
        let weighted =
            |(light, cube): &(Vec3, &Cube)| cube.sample(x * light.x + y * light.y + normal * light.z) * light.z;
        // A ray counts for as many samples as would have met it.
        let exact = |&(direction, light): &(Vec3, Vec3)| {
            let cosine = direction.dot(normal).max(0.0);
            light * (cosine * distribution(0.5 + 0.5 * cosine) / 4.0 * count as f32)
        };
        (lobe.iter().map(weighted).sum::<Vec3>() + rays.iter().map(exact).sum::<Vec3>()) / total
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
    fn blurring_a_sun_keeps_its_light_and_falls_off_evenly() {
        let sun = Vec3::new(0.6, 0.6, 0.5).normalize();
        let radiance = |direction: Vec3| Vec3::splat(if direction.distance(sun) < 0.03 { 1000.0 } else { 0.1 });
        let pyramid = pyramid_of(Cube::from_fn(128, radiance));
        let hot = HotSpots::split(&pyramid).unwrap();
        let blurred = blur(&hot.rest, &hot.rays, 32);
        let flux = |cube: &Cube| cube.patches().map(|(_, angle, texel)| angle * texel.x).sum::<f32>();
        assert!((flux(&blurred) / flux(&pyramid[0]) - 1.0).abs() < 0.05);
        let (x, y) = sun.any_orthonormal_pair();
        let ring = [x, y, -x, -y].map(|side| blurred.sample(sun + side * 0.5).x);
        assert!(ring.iter().all(|value| (value / ring[0] - 1.0).abs() < 0.1), "{ring:?}");
    }

    #[test]
    fn a_white_sky_over_black_ground_lights_up_fully_and_sideways_by_half() {
        let sky = prefilter(Cube::from_fn(64, |direction| Vec3::splat(f32::from(direction.y > 0.0))), None);
        let lit = |normal: Vec3| basis(normal).iter().zip(sky.irradiance).map(|(b, weight)| weight.x * b).sum::<f32>();
        for (normal, expected) in [(Vec3::Y, 1.0), (Vec3::X, 0.5), (Vec3::NEG_Y, 0.0)] {
            assert!((lit(normal) - expected).abs() < 0.01, "{normal}: {}", lit(normal));
        }
    }
}
