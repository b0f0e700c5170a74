//! Ray tests that leave no gaps.
//!
//! Triangles are tested after Woop, Benthin and Wald (2013): corners are sheared into a space where the ray is the Z
//! axis, and neighbours then compute their shared edge from the same two numbers, so one of them always takes the ray.
//! The tests that come before it allow for their rounding, so they never turn away a ray that a triangle would take.

mod shaft;
mod slabs;

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3Swizzles};
use maquette_geom::{Aabb, Ray};

use crate::tree::MISS;

pub(crate) use shaft::Shaft;
pub(crate) use slabs::Slabs;

/// Far more than the relative error of bringing a ray through a well-conditioned matrix.
const ROUNDING: f64 = 1e-11;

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

/// The least Z at which the Z axis can meet `bounds`, a box that has been through [`ray_from_mesh`].
pub(crate) fn z_entry(bounds: &Aabb) -> f64 {
    let margin = ROUNDING * furthest(bounds).max_element();
    let (min, max) = (bounds.min - margin, bounds.max + margin);
    if min.xy().cmple(DVec2::ZERO).all() && max.cmpge(DVec3::ZERO).all() { min.z } else { MISS }
}

/// How far a box reaches from the origin along each axis, and never quite zero.
#[inline]
fn furthest(bounds: &Aabb) -> DVec3 {
    bounds.max.max(-bounds.min).max(DVec3::splat(f32::MIN_POSITIVE.into()))
}
