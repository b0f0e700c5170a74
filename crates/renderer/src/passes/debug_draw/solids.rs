//! Sets up the rays that `debug_solids.wesl` casts at a cone, a box or a sphere.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Vec4};
use maquette_geom::{Aabb, Solid, SolidKind, invert};

use crate::view::View;

/// `Solid` in `debug_solids.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SolidRow([Vec4; 8]);

impl SolidRow {
    /// Returns `None` for a solid that is flat, out of the picture, or not wholly in front of the eye.
    pub(super) fn new(view: &View, solid: &Solid, hidden_opacity: f32) -> Option<Self> {
        let base = if solid.kind == SolidKind::Cone { 0.0 } else { -1.0 };
        let bounds = Aabb::new(DVec3::new(-1.0, -1.0, base), DVec3::ONE).transformed(&solid.world_from_unit);
        if view.is_perspective && view.distances_to(&bounds)[0] < view.near {
            return None;
        }
        let area = view.rectangle_of(&bounds, 1.0)?;
        let unit_from_world = invert(&solid.world_from_unit)?.matrix3;
        let centre = solid.world_from_unit.translation;
        let distance = view.along_axes(centre).z;
        let step_size = view.pixel_size_at(distance);

        let ray = |offset_px: DVec2| {
            let [start, next] =
                [0.0, step_size].map(|step| view.offset_at(area.corner.as_dvec2() + offset_px, distance + step));
            [unit_from_world * (view.eye - centre + start), unit_from_world * (next - start)]
        };
        let [corner, across, down] = [DVec2::ZERO, DVec2::X, DVec2::Y].map(ray);
        let with = |vector: DVec3, extra: f64| vector.extend(extra).as_vec4();
        Some(Self([
            (area.corner.as_vec2(), area.end().as_vec2()).into(),
            solid.color.0.into(),
            with(corner[0], f64::from(solid.kind as u8)),
            with(across[0] - corner[0], distance),
            with(down[0] - corner[0], step_size),
            with(corner[1], f64::from(hidden_opacity)),
            with(across[1] - corner[1], 0.0),
            with(down[1] - corner[1], 0.0),
        ]))
    }
}
