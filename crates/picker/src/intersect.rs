//! Ray tests that leave no gaps.
//!
//! Triangles are tested after Woop, Benthin and Wald (2013): corners are sheared into a space where the ray is the Z
//! axis, and neighbours then compute their shared edge from the same two numbers, so one of them always takes the ray.
//! Boxes are widened by a bound on the rounding error, so that they never turn away a ray that a triangle would take.

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3Swizzles};
use maquette_geom::{Aabb, Ray, invert};

use crate::tree::{MISS, Quad};

/// Far more than the relative error of bringing a ray through a well-conditioned matrix.
const ROUNDING: f64 = 1e-11;
/// The least volume of a matrix's unit columns for which its inverse is within [`ROUNDING`].
const WELL_CONDITIONED: f64 = 1e-3;

/// The map into the space where `ray` starts at the origin and has the direction (0, 0, 1). It keeps handedness.
pub(crate) fn ray_from_mesh(ray: &Ray, world_from_mesh: &DAffine3) -> DAffine3 {
    let z = ray.direction.abs().max_position();
    let (x, y) = if ray.direction[z] > 0.0 { ((z + 1) % 3, (z + 2) % 3) } else { ((z + 2) % 3, (z + 1) % 3) };
    let along = DVec3::AXES[z] / ray.direction[z];
    let across = |axis: usize| DVec3::AXES[axis] - along * ray.direction[axis];
    let shear = DMat3::from_cols(across(x), across(y), along).transpose();
    DAffine3::from_mat3_translation(shear * world_from_mesh.matrix3, shear * (world_from_mesh.translation - ray.origin))
}

/// Where the Z axis passes through a triangle, edges included, and whether the corners turn anticlockwise about +Z.
#[inline]
pub(crate) fn z_crossing([a, b, c]: [DVec3; 3]) -> Option<(f64, bool)> {
    let edge = |from: DVec3, to: DVec3| DVec2::perp_dot(from.xy(), to.xy());
    let weights = DVec3::new(edge(b, c), edge(c, a), edge(a, b));
    let area = weights.element_sum();
    let is_inside = (weights.cmpge(DVec3::ZERO).all() || weights.cmple(DVec3::ZERO).all()) && area != 0.0;
    is_inside.then(|| (a.z + (weights.y * (b.z - a.z) + weights.z * (c.z - a.z)) / area, area > 0.0))
}

/// A ray made ready for testing many boxes.
pub(crate) struct Slabs {
    /// For each axis, the side of a box that the ray meets first.
    near_side: [usize; 3],
    /// The origin, shifted so as to widen the near and the far side.
    origins: [DVec3; 2],
    reciprocal: DVec3,
}

impl Slabs {
    /// For boxes in the ray's own space that lie within `contents`.
    pub(crate) fn new(ray: &Ray, contents: &Aabb) -> Self {
        Self::widened(ray, DVec3::splat(ROUNDING * (ray.origin.abs().max_element() + magnitude(contents))))
    }

    /// For boxes in mesh space; `None` when the matrix is too flat to bring the ray there.
    pub(crate) fn in_mesh(ray: &Ray, world_from_mesh: &DAffine3, contents: &Aabb) -> Option<Self> {
        let linear = DAffine3::from_mat3(world_from_mesh.matrix3);
        let DMat3 { x_axis, y_axis, z_axis } = linear.matrix3;
        if linear.matrix3.determinant().abs() < WELL_CONDITIONED * x_axis.length() * y_axis.length() * z_axis.length() {
            return None;
        }
        let inverse = invert(&linear)?;
        let relative = Ray::new(ray.origin - world_from_mesh.translation, ray.direction);
        let error = ROUNDING * (relative.origin.abs().max_element() + magnitude(&contents.transformed(&linear)));
        Some(Self::widened(&relative.transformed(&inverse), inverse.matrix3.abs() * DVec3::splat(error)))
    }

    fn widened(ray: &Ray, margin: DVec3) -> Self {
        let shift = margin.copysign(ray.direction);
        Self {
            near_side: ray.direction.to_array().map(|along| usize::from(along.is_sign_negative())),
            origins: [ray.origin + shift, ray.origin - shift],
            reciprocal: ray.direction.recip(),
        }
    }

    /// The distance at which the ray enters each box.
    #[inline]
    pub(crate) fn entries(&self, boxes: &Quad) -> [f64; 4] {
        let (mut near, mut far) = ([0.0; 4], [f64::INFINITY; 4]);
        for axis in 0..3 {
            let side = self.near_side[axis] & 1;
            let (first, last) = (boxes.sides[side][axis].to_array(), boxes.sides[1 - side][axis].to_array());
            for lane in 0..4 {
                let enters = (f64::from(first[lane]) - self.origins[0][axis]) * self.reciprocal[axis];
                let leaves = (f64::from(last[lane]) - self.origins[1][axis]) * self.reciprocal[axis];
                // A ray along a side gives NaN, which these comparisons pass over.
                near[lane] = if enters > near[lane] { enters } else { near[lane] };
                far[lane] = if leaves < far[lane] { leaves } else { far[lane] };
            }
        }
        std::array::from_fn(|lane| if near[lane] <= far[lane] { near[lane] } else { MISS })
    }
}

/// The least Z at which the Z axis can meet `bounds`, a box that has been through [`ray_from_mesh`].
pub(crate) fn z_entry(bounds: &Aabb) -> f64 {
    let margin = ROUNDING * magnitude(bounds);
    let (min, max) = (bounds.min - margin, bounds.max + margin);
    if min.xy().cmple(DVec2::ZERO).all() && max.cmpge(DVec3::ZERO).all() { min.z } else { MISS }
}

/// The largest coordinate in a box.
fn magnitude(bounds: &Aabb) -> f64 {
    if bounds.is_empty() { 0.0 } else { bounds.max.max(-bounds.min).max_element() }
}
