//! Lights and cameras, in glTF's units. Both look along their node's -Z.

use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    Directional,
    Point,
    /// Angles from the axis, in radians.
    Spot {
        inner_angle: f64,
        outer_angle: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub kind: LightKind,
    /// Linear RGB.
    pub color: DVec3,
    /// Lux for a directional light, otherwise candela.
    pub intensity: f64,
    /// Metres; `None` is unlimited.
    pub range: Option<f64>,
}

/// A scene camera's projection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    Perspective { fov_y: f64, aspect: Option<f64>, near: f64, far: Option<f64> },
    Orthographic { half_width: f64, half_height: f64, near: f64, far: f64 },
}
