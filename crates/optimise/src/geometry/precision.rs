//! Chooses how finely each shape is stored, from its size on the model and from what reads it.

use std::collections::BTreeMap;

use glam::Vec3;
use maquette_scene::{Fidelity, MeshOverride};
use rayon::prelude::*;

use super::seams::GridGroup;
use super::{UniqueMesh, UniqueMeshes};
use crate::column::{finest_step, power_of_two};
use crate::fit::fidelity_factor;
use crate::placement::Placements;

/// The steps across the model. A vertex then moves by at most a fifth of a pixel in a view of a third of it.
const STEPS_PER_MODEL: f64 = 16_000.0;
/// The share of the triangles that rounding may flatten.
const MAX_FLATTENED: f64 = 0.02;
/// Without normals, shading comes from the faces. This is the mean tilt that rounding may give them, in radians.
const MAX_FACE_TILT: f64 = 0.015;
/// How often the grid may be halved to meet those two bounds.
const MAX_REFINEMENTS: usize = 6;

/// How one shape is to be stored.
#[derive(Clone, PartialEq)]
pub(crate) struct Precision {
    /// The rounding step of the positions. `None` keeps them exact.
    pub(super) position_step: Option<f32>,
    /// The precision of the other attributes. `None` keeps them exact.
    pub(super) attributes: Option<AttributePrecision>,
    /// The share of the triangles to keep.
    pub(crate) simplify: f32,
    /// Whether it shares vertices with another shape, which simplifying must then leave.
    pub(super) has_seams: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct AttributePrecision {
    pub(super) normal_bits: u8,
    /// The rounding step of each UV set.
    pub(super) uv_steps: BTreeMap<usize, f32>,
}

/// Gives each shape's precision. `tolerance` scales every error bound, and `choice` gives what applies to a mesh.
pub(crate) fn precisions(
    shapes: &UniqueMeshes,
    placements: &Placements,
    tolerance: f32,
    choice: impl Fn(usize) -> MeshOverride + Sync,
) -> Vec<Precision> {
    // A shape that several meshes share gets the most that any of them asks for.
    let tolerance_of = |shape: &UniqueMesh| {
        let fidelities = shape.users.iter().map(|user| choice(user.0).fidelity);
        let factors =
            fidelities.map(|fidelity| if fidelity == Fidelity::Exact { 0.0 } else { fidelity_factor(fidelity) });
        f64::from(tolerance * factors.fold(f32::MAX, f32::min))
    };
    let of_group = |group: &GridGroup| {
        let members: Vec<&UniqueMesh> = group.shapes.iter().map(|&index| &shapes.all[index]).collect();
        let finest = members.iter().map(|shape| tolerance_of(shape)).fold(f64::MAX, f64::min);
        let position_step = (finest > 0.0).then(|| position_step(group, &members, placements, finest)).flatten();
        let precision = |shape: &UniqueMesh| Precision {
            position_step,
            attributes: Some(tolerance_of(shape))
                .filter(|&own| own > 0.0)
                .map(|own| attributes(shape, placements, own)),
            simplify: shape.users.iter().map(|user| choice(user.0).simplify.unwrap_or(1.0)).fold(0.0, f32::max),
            has_seams: members.len() > 1 || group.meets_other_space,
        };
        group.shapes.iter().map(|&index| (index, precision(&shapes.all[index]))).collect::<Vec<_>>()
    };
    let mut all: Vec<_> = shapes.groups.par_iter().flat_map_iter(of_group).collect();
    all.sort_by_key(|entry| entry.0);
    all.into_iter().map(|entry| entry.1).collect()
}

/// The error on the surface that cannot be seen, in the shape's own space.
fn invisible_distance(shape: &UniqueMesh, placements: &Placements, tolerance: f64) -> f64 {
    let sizes = shape.users.iter().map(|user| placements.meshes[user.0].view_size);
    sizes.fold(f64::MAX, f64::min) / STEPS_PER_MODEL * tolerance
}

/// The rounding step of a group's positions, or `None` if they are too large for a grid that is fine enough.
fn position_step(group: &GridGroup, members: &[&UniqueMesh], placements: &Placements, tolerance: f64) -> Option<f32> {
    let distance =
        members.iter().map(|shape| invisible_distance(shape, placements, tolerance)).fold(f64::MAX, f64::min);
    let mut step = power_of_two(if group.meets_other_space { distance / 2.0 } else { distance });
    let positions: Vec<Vec<Vec3>> = members.iter().map(|shape| shape.data.positions()).collect();
    for _ in 0..MAX_REFINEMENTS {
        let mut error = RoundingError::default();
        members.iter().zip(&positions).for_each(|(shape, positions)| error.add(shape, positions, step));
        if error.flattened <= MAX_FLATTENED * error.triangles
            && error.tilt <= MAX_FACE_TILT * tolerance * error.flat_area
        {
            break;
        }
        step /= 2.0;
    }
    let fits =
        |positions: &Vec<Vec3>| finest_step(bytemuck::cast_slice(positions)).is_some_and(|finest| finest <= step);
    positions.iter().all(fits).then_some(step)
}

/// What rounding does to the triangles, measured on a sample of them.
#[derive(Default)]
struct RoundingError {
    triangles: f64,
    flattened: f64,
    /// The area of the triangles that are shaded without normals, and the sum of their tilts by area.
    flat_area: f64,
    tilt: f64,
}

impl RoundingError {
    fn add(&mut self, shape: &UniqueMesh, positions: &[Vec3], step: f32) {
        const MAX_SAMPLES: usize = 20_000;
        let is_flat_shaded = shape.needs.normals && shape.data.attribute("NORMAL").is_none();
        let stride = shape.data.triangles().len() / MAX_SAMPLES + 1;
        let normal = |[a, b, c]: [Vec3; 3]| (b - a).as_dvec3().cross((c - a).as_dvec3());
        for triangle in shape.data.triangles().iter().step_by(stride) {
            let corners = triangle.map(|index| positions[index as usize]);
            let before = normal(corners);
            let after = normal(corners.map(|corner| (corner / step).round() * step));
            self.triangles += stride as f64;
            if after.length_squared() == 0.0 && before.length_squared() > 0.0 {
                self.flattened += stride as f64;
            }
            if is_flat_shaded {
                let area = before.length() * stride as f64;
                self.flat_area += area;
                self.tilt += area * before.normalize_or_zero().distance(after.normalize_or_zero());
            }
        }
    }
}

fn attributes(shape: &UniqueMesh, placements: &Placements, tolerance: f64) -> AttributePrecision {
    // Seven bits tilt a normal by under a degree on average, which only a glossy surface shows.
    let normal_bits = 7.3 + 2.7 * f64::from(shape.needs.gloss).sqrt() - tolerance.log2();
    let distance = invisible_distance(shape, placements, tolerance);
    let sets = shape.data.attributes.iter().filter_map(|attribute| attribute.set_of("TEXCOORD_"));
    let uv_steps = sets.map(|set| (set, uv_step(shape, set, distance, tolerance)));
    AttributePrecision { normal_bits: normal_bits.round().clamp(6.0, 12.0) as u8, uv_steps: uv_steps.collect() }
}

/// The rounding step of a UV set. A texture may slide as far as a vertex may move, but never by more than half a texel,
/// or atlases would bleed.
fn uv_step(shape: &UniqueMesh, set: usize, distance: f64, tolerance: f64) -> f32 {
    /// Where a few texels cover a whole surface, this many steps in a unit still place them well.
    const FINE: f64 = 4096.0;
    let texels = shape.needs.uv_texels.get(&set).copied().filter(|texels| texels.is_normal()).map_or(FINE, f64::from);
    let uvs = shape.data.uvs(set).unwrap_or_default();
    let areas = shape.data.triangles().iter().filter(|_| !uvs.is_empty()).map(|triangle| {
        let [a, b, c] = triangle.map(|index| uvs[index as usize].as_dvec2());
        (b - a).perp_dot(c - a).abs() / 2.0
    });
    let sliding = distance * (areas.sum::<f64>() / shape.area).sqrt();
    let finest = tolerance / FINE.max(4.0 * texels);
    power_of_two(sliding.max(finest).min(tolerance.max(1.0) / texels))
}
