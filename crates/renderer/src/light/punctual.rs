//! Point, spot and directional lights, as the shaders, the light bins and the shadow atlas need them.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, Vec3};
use maquette_scene::{Light, LightKind, NodeId};

use super::bins::LightBounds;
use super::light_shadow::ShadowProjection;
use crate::passes::PassInput;

/// `Light` in `punctual.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LightRow {
    position: Vec3,
    inverse_range_squared: f32,
    intensity: Vec3,
    cone_offset: f32,
    cone_axis: Vec3,
    padding: f32,
}

/// A light as one view sees it.
pub(crate) struct PunctualLight {
    pub(super) source: WorldLight,
    pub(crate) row: LightRow,
    pub(super) bounds: LightBounds,
    pub(super) shadow: ShadowProjection,
}

/// A light of the scene in world space, with the exposure multiplied in.
#[derive(Clone, Copy)]
pub(crate) struct WorldLight {
    pub(super) id: NodeId,
    pub(crate) kind: LightKind,
    pub(crate) range: Option<f64>,
    pub(crate) position: DVec3,
    pub(crate) axis: DVec3,
    pub(crate) intensity: Vec3,
}

impl WorldLight {
    /// The scene's lights that are on, the brightest at the eye first.
    pub(crate) fn brightest_first(input: &PassInput, exposure: f32) -> Vec<Self> {
        let all = input.scene.lights.iter();
        let mut lights: Vec<_> =
            all.filter_map(|(&id, (light, world))| Self::new(id, light, world, exposure)).collect();
        let eye = input.view.eye;
        lights.sort_by(|a, b| b.illuminance_at(eye).total_cmp(&a.illuminance_at(eye)));
        lights
    }

    /// Returns `None` for a light that is off.
    fn new(id: NodeId, light: &Light, world: &DAffine3, exposure: f32) -> Option<Self> {
        let intensity = (light.color * light.intensity).as_vec3().max(Vec3::ZERO) * exposure;
        (intensity.is_finite() && intensity != Vec3::ZERO).then(|| Self {
            id,
            kind: light.kind,
            range: light.range.filter(|&range| range > 0.0),
            position: world.translation,
            axis: (-world.matrix3.z_axis).normalize_or(DVec3::NEG_Z),
            intensity,
        })
    }

    /// The illuminance at a point, leaving aside the cone and the range.
    pub(super) fn illuminance_at(&self, point: DVec3) -> f64 {
        let falloff = if self.kind == LightKind::Directional { 1.0 } else { self.position.distance_squared(point) };
        f64::from(self.intensity.max_element()) / falloff
    }

    /// The `cone_axis` and `cone_offset` of [`LightRow`].
    pub(crate) fn cone(&self) -> (Vec3, f32) {
        let LightKind::Spot { inner_angle, outer_angle } = self.kind else { return (Vec3::ZERO, 1.0) };
        let steepness = (inner_angle.cos() - outer_angle.cos()).max(1e-3).recip();
        ((self.axis * steepness).as_vec3(), (-outer_angle.cos() * steepness) as f32)
    }

    pub(super) fn for_frame(&self, input: &PassInput) -> PunctualLight {
        let (cone_axis, cone_offset) = self.cone();
        let mut row = LightRow { intensity: self.intensity, cone_axis, cone_offset, ..LightRow::zeroed() };
        if self.kind == LightKind::Directional {
            row.position = -self.axis.as_vec3();
            row.inverse_range_squared = -1.0;
            let shadow = ShadowProjection::directional(self.axis, &input.scene.bounds);
            return PunctualLight { source: *self, row, bounds: LightBounds::Everywhere, shadow };
        }
        let faded_out = f64::from(self.intensity.max_element() / input.profile.light_cutoff_lux).sqrt();
        let range = self.range.map_or(faded_out, |range| range.min(faded_out));
        row.position = (self.position - input.view.eye).as_vec3();
        row.inverse_range_squared = range.powi(-2) as f32;
        let mut shadow = ShadowProjection::point(self.position, range);
        let mut centre = self.position;
        let mut radius = range;
        if let LightKind::Spot { outer_angle, .. } = self.kind {
            // A wider cone is bounded and shadowed like a point light.
            if outer_angle.cos() > 0.5 {
                // The sphere through the cone's tip and rim.
                radius = range / (2.0 * outer_angle.cos());
                centre += self.axis * radius;
                shadow = ShadowProjection::spot(self.position, range, self.axis, outer_angle);
            }
        }
        let bounds = LightBounds::Sphere { centre: input.view.along_axes(centre), radius };
        PunctualLight { source: *self, row, bounds, shadow }
    }
}
