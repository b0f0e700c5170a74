//! A light as one struct for every kind, so that each value can be set alone.

use std::f64::consts::FRAC_PI_4;

use glam::DVec3;
use maquette_scene::{Light, LightKind};

/// glTF wants a spot's inner cone strictly inside its outer one. One that is not gets this share of it.
const MAX_INNER_CONE: f64 = 0.99;

/// A kind of light, without that kind's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LightType {
    /// Shines every way.
    Point,
    /// Shines in a cone.
    Spot,
    /// Shines one way, everywhere.
    Sun,
}

/// The values of every kind of light, with glTF's defaults for those that this kind lacks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightValues {
    /// The kind of light, which decides which of the other values count.
    pub kind: LightType,
    /// The colour, in linear RGB.
    pub color: DVec3,
    /// The intensity, in lux for a sun and otherwise in candela.
    pub intensity: f64,
    /// The range in metres; `None` is unlimited.
    pub range: Option<f64>,
    /// Radians from a spot's axis to where it starts to fade.
    pub inner_angle: f64,
    /// Radians from a spot's axis to where it is dark.
    pub outer_angle: f64,
}

impl LightValues {
    /// The values of `light`.
    pub fn of(light: &Light) -> Self {
        let (kind, inner_angle, outer_angle) = match light.kind {
            LightKind::Spot { inner_angle, outer_angle } => (LightType::Spot, inner_angle, outer_angle),
            LightKind::Point => (LightType::Point, 0.0, FRAC_PI_4),
            LightKind::Directional => (LightType::Sun, 0.0, FRAC_PI_4),
        };
        Self { kind, color: light.color, intensity: light.intensity, range: light.range, inner_angle, outer_angle }
    }

    /// The light with these values. A sun loses its range, and an inner cone is kept inside the outer one.
    pub fn light(&self) -> Light {
        let Self { color, intensity, inner_angle, outer_angle, .. } = *self;
        let inner_angle = if inner_angle < outer_angle { inner_angle } else { outer_angle * MAX_INNER_CONE };
        let kind = match self.kind {
            LightType::Point => LightKind::Point,
            LightType::Spot => LightKind::Spot { inner_angle, outer_angle },
            LightType::Sun => LightKind::Directional,
        };
        Light { kind, color, intensity, range: self.range.filter(|_| self.kind != LightType::Sun) }
    }
}
