//! How much light the specular and sheen lobes reflect in all, by viewing angle and roughness: the second half of
//! the split sum (Karis 2013), and the source of energy compensation.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{Vec2, Vec3};
use half::f16;

use crate::sampling::hammersley;

pub(crate) const SIZE: u32 = 32;
const SAMPLES: u32 = 128;

/// Rows by roughness, columns by the cosine of the view: the weights of f0 and f90, and the sheen's albedo.
pub(crate) static TEXELS: LazyLock<Vec<[f16; 4]>> = LazyLock::new(|| {
    let centre = |index: u32| (index as f32 + 0.5) / SIZE as f32;
    let disc: Vec<(Vec2, f32)> = (0..SAMPLES)
        .map(|index| hammersley(index, SAMPLES))
        .map(|random| (Vec2::from_angle(random.x * TAU), random.y))
        .collect();
    let texel = |at: u32| {
        let n_dot_v = centre(at % SIZE);
        let alpha = centre(at / SIZE).powi(2);
        let to_eye = Vec3::new((1.0 - n_dot_v * n_dot_v).sqrt(), 0.0, n_dot_v);
        let sample = |&(around, height): &(Vec2, f32)| {
            specular_sample(to_eye, alpha, around, height).extend(sheen_sample(to_eye, alpha, around, height))
        };
        let mean = disc.iter().map(sample).sum::<Vec3>() / SAMPLES as f32;
        mean.min(Vec3::ONE).extend(1.0).to_array().map(f16::from_f32)
    };
    (0..SIZE * SIZE).map(texel).collect()
});

/// Draws from the normals that the eye can see (Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical
/// Caps"), which leaves only shadowing as the weight.
fn specular_sample(to_eye: Vec3, alpha: f32, around: Vec2, height: f32) -> Vec2 {
    let stretch = Vec3::new(alpha, alpha, 1.0);
    let stretched_eye = (to_eye * stretch).normalize();
    let half = ((on_sphere(around, (1.0 - height) * (1.0 + stretched_eye.z) - stretched_eye.z) + stretched_eye)
        * stretch)
        .normalize();
    let light = (-to_eye).reflect(half);
    if light.z <= 0.0 {
        return Vec2::ZERO;
    }
    let masking = |direction: Vec3| (direction * stretch).length() / direction.z;
    let shadowing = (1.0 + masking(to_eye)) / (masking(to_eye) + masking(light));
    let grazing = (1.0 - to_eye.dot(half)).powi(5);
    Vec2::new(1.0 - grazing, grazing) * shadowing
}

/// `sheen_lobe` in `brdf.wesl`, over an evenly sampled hemisphere.
fn sheen_sample(to_eye: Vec3, alpha: f32, around: Vec2, height: f32) -> f32 {
    let light = on_sphere(around, height);
    let n_dot_h = (to_eye + light).normalize().z;
    let distribution = (2.0 + alpha.recip()) * (1.0 - n_dot_h * n_dot_h).max(0.0).powf(0.5 / alpha) / TAU;
    distribution / (4.0 * (light.z + to_eye.z - light.z * to_eye.z)) * light.z * 2.0 * PI
}

fn on_sphere(around: Vec2, z: f32) -> Vec3 {
    (around * (1.0 - z * z).max(0.0).sqrt()).extend(z)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirror_keeps_all_light_and_the_roughest_lobe_about_a_third() {
        let head_on =
            |row: u32| TEXELS[(row * SIZE + SIZE - 1) as usize][..2].iter().map(|part| part.to_f32()).sum::<f32>();
        assert!(head_on(0) > 0.995);
        // For an alpha of 1 the integral is 1 - ln 2.
        assert!((head_on(SIZE - 1) - (1.0 - 2.0_f32.ln())).abs() < 0.03, "{}", head_on(SIZE - 1));
    }
}
