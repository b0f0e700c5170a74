//! Where the environment is sampled: a probability for each cell of a coarse cube map.
//!
//! Only what is brighter than the mean is sampled, since paths that leave a surface find the rest just as well (Karlík
//! et al. 2019, "MIS Compensation"). An even sky therefore costs no shadow ray at all.

use glam::{UVec2, UVec4, Vec2, Vec4};

use super::records::{Record, into_records};
use crate::environment::Prefiltered;

/// The cells along the side of a face. `sky.wesl` has the same number.
const SIDE: u32 = 128;
pub(super) const SKY_RECORDS: u32 = 6 * SIDE * SIDE / 4;
/// A cell counts as at least this share of its neighbours, whose light reaches into it by filtering.
const BLEED: f32 = 0.125;
/// How far over the mean a cell must be, so that rounding alone selects none.
const MIN_CONTRAST: f32 = 1.01;
/// The mean cosine of a surface that faces some light, counting the samples that fall behind it.
const MEAN_COSINE: f32 = 0.4;

pub(super) struct SkyDistribution {
    /// A texel for each cell, as `sky_cell` in `sky.wesl` reads it.
    pub(super) records: Vec<Record>,
    /// Roughly the illuminance of the sampled part.
    pub(super) illuminance: f32,
}

impl SkyDistribution {
    pub(super) fn new(environment: &Prefiltered) -> Self {
        let level = (environment.size / SIDE).max(1).ilog2();
        let side = environment.size >> level;
        let brightness: Vec<f32> = environment.levels[level as usize]
            .iter()
            .map(|texel| texel[..3].iter().map(|part| part.to_f32()).fold(0.0, f32::max))
            .collect();
        let at = |face: u32, texel: UVec2| brightness[((face * side + texel.y) * side + texel.x) as usize];
        let cells = || (0..6).flat_map(|face| (0..SIDE * SIDE).map(move |index| (face, from_morton(index))));
        let light: f64 = cells().map(|(face, cell)| f64::from(at(face, cell * side / SIDE) * solid_angle(cell))).sum();
        let mean = (light / (4.0 * std::f64::consts::PI)) as f32;
        let weight = |(face, cell): (u32, UVec2)| {
            let texel = cell * side / SIDE;
            let neighbours = [UVec2::X, UVec2::Y]
                .map(|step| [texel.saturating_sub(step), (texel + step).min(UVec2::splat(side - 1))]);
            let nearby = neighbours.as_flattened().iter().map(|&other| at(face, other)).fold(0.0, f32::max);
            f64::from((at(face, texel).max(BLEED * nearby) - MIN_CONTRAST * mean).max(0.0) * solid_angle(cell))
        };
        let weights: Vec<f64> = cells().map(weight).collect();
        let total: f64 = weights.iter().sum();
        let mut before = 0.0;
        let mut texels = Vec::with_capacity(weights.len());
        for ((_, cell), weight) in cells().zip(weights) {
            let probability = weight / total.max(f64::MIN_POSITIVE);
            texels.push(bytemuck::cast::<_, UVec4>(Vec4::new(
                before as f32,
                probability as f32,
                cell.x as f32,
                cell.y as f32,
            )));
            before += probability;
        }
        Self { records: into_records(texels), illuminance: total as f32 * MEAN_COSINE }
    }
}

fn solid_angle(cell: UVec2) -> f32 {
    let width = 2.0 / SIDE as f32;
    let distance_squared = 1.0 + ((cell.as_vec2() + 0.5) * width - Vec2::ONE).length_squared();
    width * width / (distance_squared * distance_squared.sqrt())
}

/// The inverse of `morton` in `sampling.wesl`.
fn from_morton(index: u32) -> UVec2 {
    let mut bits = UVec2::new(index, index >> 1) & 0x5555;
    for (shift, mask) in [(1_u32, 0x3333_u32), (2, 0x0f0f), (4, 0x00ff)] {
        bits = (bits | bits >> shift) & mask;
    }
    bits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Environment;

    #[test]
    fn an_even_sky_is_not_sampled_and_a_bright_half_is() {
        let distribution = |rows: [[f32; 3]; 4]| {
            SkyDistribution::new(&Environment::from_equirectangular(1, 4, rows.as_flattened()).unwrap().0)
        };
        assert_eq!(distribution([[0.5; 3]; 4]).illuminance, 0.0);
        let dome = distribution([[1.0; 3], [1.0; 3], [0.0; 3], [0.0; 3]]);
        let face_sum = |face: &[Record]| face.as_flattened().iter().map(|cell| f32::from_bits(cell.y)).sum::<f32>();
        let faces: Vec<f32> = dome.records.chunks(SKY_RECORDS as usize / 6).map(face_sum).collect();
        assert!((faces.iter().sum::<f32>() - 1.0).abs() < 1e-3 && faces[2] > 0.3 && faces[3] == 0.0, "{faces:?}");
    }
}
