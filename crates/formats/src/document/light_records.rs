//! The records of lights and cameras. Each value is stored apart, so the others still follow a re-exported source.

use std::f64::consts::FRAC_PI_4;

use glam::DVec3;
use maquette_scene::{CameraProjection, Light, LightKind};
use serde::{Deserialize, Serialize};

use super::values::{MaxDistance, Real, reals, sparse_record, vector};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum FileLightKind {
    Directional,
    Point,
    Spot,
}

sparse_record!(LightRecord {
    kind: FileLightKind,
    color: [Real; 3],
    intensity: Real,
    range: MaxDistance,
    inner_angle: Real,
    outer_angle: Real,
});

impl LightRecord {
    pub(super) fn of(light: &Light) -> Self {
        let (kind, cone) = match light.kind {
            LightKind::Directional => (FileLightKind::Directional, None),
            LightKind::Point => (FileLightKind::Point, None),
            LightKind::Spot { inner_angle, outer_angle } => (FileLightKind::Spot, Some((inner_angle, outer_angle))),
        };
        Self {
            kind: Some(kind),
            color: Some(reals(light.color)),
            intensity: Some(Real(light.intensity)),
            range: Some(MaxDistance::new(light.range)),
            inner_angle: cone.map(|cone| Real(cone.0)),
            outer_angle: cone.map(|cone| Real(cone.1)),
        }
    }

    pub(super) fn over(&self, base: Option<&Light>) -> Light {
        let base = base.map(Self::of).unwrap_or_default();
        let kind = match self.kind.or(base.kind) {
            Some(FileLightKind::Directional) => LightKind::Directional,
            Some(FileLightKind::Point) | None => LightKind::Point,
            Some(FileLightKind::Spot) => LightKind::Spot {
                inner_angle: first(self.inner_angle, base.inner_angle, 0.0),
                outer_angle: first(self.outer_angle, base.outer_angle, FRAC_PI_4),
            },
        };
        Light {
            kind,
            color: self.color.or(base.color).map_or(DVec3::ONE, vector),
            intensity: first(self.intensity, base.intensity, 1.0),
            range: self.range.or(base.range).and_then(MaxDistance::limit),
        }
    }
}

fn first(own: Option<Real>, base: Option<Real>, default: f64) -> f64 {
    own.or(base).map_or(default, f64::from)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum ProjectionRecord {
    Perspective,
    Orthographic,
}

sparse_record!(
    /// An aspect of zero follows the viewport.
    CameraRecord {
        kind: ProjectionRecord,
        fov_y: Real,
        aspect: Real,
        half_width: Real,
        half_height: Real,
        near: Real,
        far: MaxDistance,
    }
);

impl CameraRecord {
    pub(super) fn of(lens: &CameraProjection) -> Self {
        match *lens {
            CameraProjection::Perspective { fov_y, aspect, near, far } => Self {
                kind: Some(ProjectionRecord::Perspective),
                fov_y: Some(Real(fov_y)),
                aspect: Some(Real(aspect.unwrap_or(0.0))),
                near: Some(Real(near)),
                far: Some(MaxDistance::new(far)),
                ..Self::default()
            },
            CameraProjection::Orthographic { half_width, half_height, near, far } => Self {
                kind: Some(ProjectionRecord::Orthographic),
                half_width: Some(Real(half_width)),
                half_height: Some(Real(half_height)),
                near: Some(Real(near)),
                far: Some(MaxDistance::new(Some(far))),
                ..Self::default()
            },
        }
    }

    pub(super) fn over(&self, base: Option<&CameraProjection>) -> CameraProjection {
        let base = base.map(Self::of).unwrap_or_default();
        let near = first(self.near, base.near, 0.1);
        let far = self.far.or(base.far).and_then(MaxDistance::limit);
        match self.kind.or(base.kind) {
            Some(ProjectionRecord::Orthographic) => CameraProjection::Orthographic {
                half_width: first(self.half_width, base.half_width, 1.0),
                half_height: first(self.half_height, base.half_height, 1.0),
                near,
                far: far.unwrap_or(100.0),
            },
            _ => {
                let aspect = Some(first(self.aspect, base.aspect, 0.0)).filter(|&aspect| aspect > 0.0);
                CameraProjection::Perspective { fov_y: first(self.fov_y, base.fov_y, FRAC_PI_4), aspect, near, far }
            }
        }
    }
}
