//! Evenly spread sample points, for integrals worked out ahead of time and for sub-pixel jitter.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

/// Point `index` of `count` in the unit square.
pub(crate) fn hammersley(index: u32, count: u32) -> Vec2 {
    Vec2::new(index.reverse_bits() as f32 / 2.0_f32.powi(32), (index as f32 + 0.5) / count as f32)
}

/// A microfacet normal about +Z, drawn from the GGX distribution (Walter et al. 2007, equations 35 and 36).
pub(crate) fn ggx_half_vector(random: Vec2, alpha: f32) -> Vec3 {
    let cos_squared = (1.0 - random.y) / (1.0 + (alpha * alpha - 1.0) * random.y);
    (Vec2::from_angle(random.x * TAU) * (1.0 - cos_squared).max(0.0).sqrt()).extend(cos_squared.sqrt())
}

/// Where in its pixel a sample is taken, from the centre. Any first few are spread evenly, and the very first is the
/// centre itself (Roberts 2018, "The Unreasonable Effectiveness of Quasirandom Sequences").
pub(crate) fn jitter_px(index: u32) -> Vec2 {
    // A little wider than a pixel, which takes the last of the stairs out of shallow edges.
    const WIDTH_PX: f32 = 1.15;
    ((Vec2::new(0.754_877_7, 0.569_840_3) * index as f32 + 0.5).fract() - 0.5) * WIDTH_PX
}
