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
    pub(crate) id: NodeId,
    pub(crate) row: LightRow,
    pub(super) bounds: LightBounds,
    pub(super) shadow: ShadowProjection,
    /// Its illuminance at the eye, by which it competes for a shadow.
    pub(super) importance: f64,
}

/// A light of the scene in world space, with the exposure multiplied in.
pub(super) struct WorldLight {
    id: NodeId,
    pub(super) kind: LightKind,
    range: Option<f64>,
    position: DVec3,
    pub(super) axis: DVec3,
    pub(super) intensity: Vec3,
}

impl WorldLight {
    /// Returns `None` for a light that is off.
    pub(super) fn new(id: NodeId, light: &Light, world: &DAffine3, exposure: f32) -> Option<Self> {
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

    pub(super) fn for_frame(&self, input: &PassInput) -> PunctualLight {
        let mut row = LightRow { intensity: self.intensity, cone_offset: 1.0, ..LightRow::zeroed() };
        let importance = self.illuminance_at(input.view.eye);
        if self.kind == LightKind::Directional {
            row.position = -self.axis.as_vec3();
            row.inverse_range_squared = -1.0;
            let shadow = ShadowProjection::directional(self.axis, &input.scene.bounds);
            return PunctualLight { id: self.id, row, bounds: LightBounds::Everywhere, shadow, importance };
        }
        let faded_out = f64::from(self.intensity.max_element() / input.profile.light_cutoff_lux).sqrt();
        let range = self.range.map_or(faded_out, |range| range.min(faded_out));
        row.position = (self.position - input.view.eye).as_vec3();
        row.inverse_range_squared = range.powi(-2) as f32;
        let mut shadow = ShadowProjection::point(self.position, range);
        let mut centre = self.position;
        let mut radius = range;
        if let LightKind::Spot { inner_angle, outer_angle } = self.kind {
            let steepness = (inner_angle.cos() - outer_angle.cos()).max(1e-3).recip();
            row.cone_axis = (self.axis * steepness).as_vec3();
            row.cone_offset = (-outer_angle.cos() * steepness) as f32;
            // A wider cone is bounded and shadowed like a point light.
            if outer_angle.cos() > 0.5 {
                // The sphere through the cone's tip and rim.
                radius = range / (2.0 * outer_angle.cos());
                centre += self.axis * radius;
                shadow = ShadowProjection::spot(self.position, range, self.axis, outer_angle);
            }
        }
        let bounds = LightBounds::Sphere { centre: input.view.along_axes(centre), radius };
        PunctualLight { id: self.id, row, bounds, shadow, importance }
    }
}
