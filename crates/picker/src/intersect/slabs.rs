//! Rays against boxes, four at a time in `f32`.
//!
//! The origin is rounded outwards and the distances are widened by their relative error, so a box is never missed,
//! and its margin stays small beside its distance.

use std::ops::Range;

use glam::{BVec3, DAffine3, DVec3, Vec4};
use maquette_geom::{Aabb, Ray};

use super::{ROUNDING, furthest};
use crate::tree::{Quad, Ranks, narrowed};

/// More than the relative error of three roundings to `f32`.
const NARROWING: f64 = 2.0 * f32::EPSILON as f64;
/// The least volume of a matrix's columns, each divided by its size, for which its inverse is within [`ROUNDING`].
const WELL_CONDITIONED: f64 = 1e-3;
/// The sizes of column that can be multiplied together within `f64`.
const SOUND_SIZES: Range<f64> = 1e-100..1e100;

/// A ray made ready for testing many boxes.
pub(crate) struct Slabs {
    axes: [Axis; 3],
    /// The distance to the origin that `axes` use, which is moved up to the boxes so that `f32` is fine enough there.
    start: f64,
    /// The distance that one unit of `axes` stands for.
    unit: f64,
}

/// One coordinate of a ray, in every lane. Pairs are for a box's near and far side, and err so as to widen it.
struct Axis {
    near_side: usize,
    origins: [Vec4; 2],
    reciprocals: [Vec4; 2],
}

impl Slabs {
    /// Prepares the ray for boxes in the ray's own space that lie within `contents`.
    pub(crate) fn new(ray: &Ray, contents: &Aabb) -> Self {
        let error = ROUNDING * (ray.origin.abs().max_element() + furthest(contents).max_element());
        Self::widened(ray, contents, DVec3::splat(error))
    }

    /// Prepares the ray for boxes in mesh space; `None` when the matrix is too flat or extreme to bring the ray there.
    pub(crate) fn in_mesh(ray: &Ray, world_from_mesh: &DAffine3, contents: &Aabb) -> Option<Self> {
        let linear = world_from_mesh.matrix3;
        let sizes = [linear.x_axis, linear.y_axis, linear.z_axis].map(|column| column.abs().max_element());
        let is_flat = linear.determinant().abs() < WELL_CONDITIONED * sizes.iter().product::<f64>();
        if is_flat || !sizes.iter().all(|size| SOUND_SIZES.contains(size)) {
            return None;
        }
        let inverse = linear.inverse();
        let origin = ray.origin - world_from_mesh.translation;
        let in_mesh = Ray::new(inverse * origin, inverse * ray.direction);
        let error = ROUNDING * (origin.abs().max_element() + (linear.abs() * furthest(contents)).max_element());
        (in_mesh.origin.is_finite() && in_mesh.direction.is_finite())
            .then(|| Self::widened(&in_mesh, contents, inverse.abs() * DVec3::splat(error)))
    }

    /// Prepares a ray with widened boxes. `margin` is how far the ray may be from where it should be, on each axis.
    #[inline]
    fn widened(ray: &Ray, contents: &Aabb, margin: DVec3) -> Self {
        let is_backward = BVec3::from(ray.direction.to_array().map(f64::is_sign_negative));
        let reciprocal = ray.direction.recip();
        let shift = margin.copysign(ray.direction);
        let near_corner = DVec3::select(is_backward, contents.max, contents.min);
        let entry = ((near_corner - ray.origin - shift) * reciprocal).max_element();
        let start = if entry.is_finite() { entry.max(0.0) } else { 0.0 };

        let origin = ray.at(start);
        let shift = shift + (origin.abs() * NARROWING + f64::from(f32::MIN_POSITIVE)).copysign(ray.direction);
        let origins = [narrowed(origin + shift), narrowed(origin - shift)];

        // In this unit a distance is as large as the coordinates, whatever the length of the direction.
        let unit = reciprocal.abs().min_element();
        let reciprocal = reciprocal * ray.direction.abs().max_element();
        let reciprocals = [narrowed(reciprocal * (1.0 - NARROWING)), (reciprocal * (1.0 + NARROWING)).as_vec3a()];
        let axis = |axis: usize| Axis {
            near_side: usize::from(is_backward.test(axis)),
            origins: origins.map(|origin| Vec4::splat(origin[axis])),
            reciprocals: reciprocals.map(|reciprocal| Vec4::splat(reciprocal[axis])),
        };
        Self { axes: [axis(0), axis(1), axis(2)], start, unit }
    }

    /// The distance at which the ray enters each box, or a little less.
    #[inline]
    pub(crate) fn entries(&self, boxes: &Quad) -> Ranks {
        let (mut near, mut far) = (Vec4::ZERO, Vec4::INFINITY);
        for (axis, Axis { near_side, origins, reciprocals }) in self.axes.iter().enumerate() {
            let enters = (boxes.sides[near_side & 1][axis] - origins[0]) * reciprocals[0];
            let leaves = (boxes.sides[!near_side & 1][axis] - origins[1]) * reciprocals[1];
            // Only a ray along a widened side gives NaN. It misses the box itself, so either answer is right.
            near = near.max(enters);
            far = far.min(leaves);
        }
        Ranks { lanes: near.cmple(far).bitmask(), values: (near.as_dvec4() * self.unit + self.start).to_array() }
    }
}
