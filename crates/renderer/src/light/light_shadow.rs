//! The views from which a punctual light's shadow is drawn. `light_visibility` in `shadow.wesl` looks them up.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DQuat, DVec3, UVec2, Vec3};
use maquette_geom::Aabb;

use super::cascades::ERROR_TEXELS;
use crate::view::View;

/// A tile is this much wider than its light's beam, which leaves room for the filter.
const MARGIN: f64 = 1.04;
/// The near plane, as a share of the light's range and at most in metres.
const NEAR_SHARE: f64 = 1e-4;
const MAX_NEAR: f64 = 0.01;
const CUBE_FACES: [DVec3; 6] = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z];

/// `LightShadow` in `lights.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LightShadowUniform {
    origin: Vec3,
    first_tile: u32,
    axis: Vec3,
    half_width: f32,
    near: f32,
    far: f32,
    padding: [f32; 2],
}

/// Where a light's shadow is seen from. While this stays the same, its tiles can be kept.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ShadowProjection {
    origin: DVec3,
    /// The direction of its one tile, or `None` for the six faces of a cube.
    axis: Option<DVec3>,
    /// Half the width of a tile's view, at a distance of one if it is in perspective.
    half_width: f64,
    /// The near plane, which is negative for a directional light.
    near: f64,
    far: f64,
}

impl ShadowProjection {
    pub(super) fn point(origin: DVec3, range: f64) -> Self {
        Self { origin, axis: None, half_width: MARGIN, near: (range * NEAR_SHARE).min(MAX_NEAR), far: range }
    }

    pub(super) fn spot(origin: DVec3, range: f64, axis: DVec3, outer_angle: f64) -> Self {
        Self { axis: Some(axis), half_width: MARGIN * outer_angle.tan().abs().max(1e-3), ..Self::point(origin, range) }
    }

    /// One view of the whole scene. Its size and place change in steps, so that small moves keep it.
    pub(super) fn directional(axis: DVec3, scene: &Aabb) -> Self {
        let scene = if scene.is_empty() { Aabb::new(DVec3::ZERO, DVec3::ONE) } else { *scene };
        let radius = (4.0 * (0.55 * scene.size().length()).max(1e-9).log2()).ceil() / 4.0;
        let radius = radius.exp2();
        let step = radius / 32.0;
        let origin = (scene.centre() / step).round() * step;
        Self { origin, axis: Some(axis), half_width: radius, near: -radius, far: radius }
    }

    pub(super) fn tile_count(&self) -> u32 {
        if self.axis.is_some() { 1 } else { 6 }
    }

    /// Whether a change within `bounds` may alter the shadow.
    pub(super) fn reaches(&self, bounds: &Aabb) -> bool {
        self.near < 0.0 || self.origin.max(bounds.min).min(bounds.max).distance(self.origin) <= self.far
    }

    /// The view of one of its tiles, which is `size` texels wide.
    pub(super) fn view(&self, camera: &View, face: u32, size: u32) -> View {
        let forward = self.axis.unwrap_or(CUBE_FACES[face as usize]);
        let right = forward.cross(if forward.as_vec3().y.abs() > 0.9 { DVec3::Z } else { DVec3::Y }).normalize();
        View {
            eye: self.origin,
            orientation: DQuat::from_mat3(&DMat3::from_cols(right, right.cross(forward), -forward)),
            is_perspective: self.near > 0.0,
            pixel_size: 2.0 * self.half_width / f64::from(size),
            size: UVec2::splat(size),
            near: self.near,
            far: self.far,
            perspective_far: self.far,
            error_px: ERROR_TEXELS,
            sample_index: 0,
            ..*camera
        }
    }

    pub(super) fn uniform(&self, eye: DVec3, first_tile: u32) -> LightShadowUniform {
        LightShadowUniform {
            origin: (self.origin - eye).as_vec3(),
            first_tile,
            axis: self.axis.unwrap_or_default().as_vec3(),
            half_width: self.half_width as f32,
            near: self.near as f32,
            far: self.far as f32,
            padding: [0.0; 2],
        }
    }
}
