//! Clipping by the scene's section box.

use std::ops::RangeInclusive;

use glam::DVec3;
use maquette_geom::{Aabb, Ray};
use maquette_scene::Scene;

use crate::element::Element;

/// The scene's section, widened by a few steps of `f32` so that a surface that lies in one of its sides is kept.
pub(crate) fn section_of(scene: &Scene) -> Option<Aabb> {
    let margin = |side: DVec3| side.abs() * 1e-7 + 1e-12;
    scene.section().map(|section| Aabb::new(section.min - margin(section.min), section.max + margin(section.max)))
}

/// The distances along `ray` that lie in `section`.
pub(crate) fn span_along(section: &Aabb, ray: &Ray) -> RangeInclusive<f64> {
    let mut first = f64::NEG_INFINITY;
    let mut last = f64::INFINITY;
    for axis in 0..3 {
        let [low, high] =
            [section.min[axis], section.max[axis]].map(|side| (side - ray.origin[axis]) / ray.direction[axis]);
        first = first.max(low.min(high));
        last = last.min(low.max(high));
    }
    first..=last
}

/// The part of a point, line or convex polygon where `clearance` is not negative (Sutherland and Hodgman 1974).
pub(crate) fn clip_polygon(polygon: &[DVec3], clearance: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [before, after] = [from, to].map(&clearance);
        kept.extend((before >= 0.0).then_some(from));
        kept.extend(((before >= 0.0) != (after >= 0.0)).then(|| from.lerp(to, before / (before - after))));
    }
    kept
}

/// The part of a convex polygon that lies in `section`.
pub(crate) fn clip_to_box(polygon: &[DVec3], section: &Aabb) -> Vec<DVec3> {
    (0..3).fold(polygon.to_vec(), |polygon, axis| {
        let above = clip_polygon(&polygon, |point| point[axis] - section.min[axis]);
        clip_polygon(&above, |point| section.max[axis] - point[axis])
    })
}

/// Passes `limit` through a visit to each element of what `section` leaves of `element`.
pub(crate) fn visit_clipped(
    element: Element,
    section: Option<Aabb>,
    limit: f64,
    mut visit: impl FnMut(Element, f64) -> f64,
) -> f64 {
    let Some(section) = section.filter(|section| section.union(element.bounds()) != *section) else {
        return visit(element, limit);
    };
    let polygon = clip_to_box(&element, &section);
    let fan = polygon.windows(2).skip(1).map(|pair| Element::triangle([polygon[0], pair[0], pair[1]]));
    fan.fold(limit, |limit, triangle| visit(triangle, limit))
}
