//! Lights and cameras, in glTF's units. Both look along their node's -Z.

use glam::DVec3;

/// The shape of a light's beam.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// Parallel rays from infinitely far, like the sun's.
    Directional,
    /// It shines in all directions from the node's origin.
    Point,
    /// A cone from the node's origin.
    Spot {
        /// The angle from the axis to where the light starts to fade, in radians.
        inner_angle: f64,
        /// The angle from the axis to where it ends, in radians.
        outer_angle: f64,
    },
}

/// A light of `KHR_lights_punctual`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The shape of its beam.
    pub kind: LightKind,
    /// The colour, in linear RGB.
    pub color: DVec3,
    /// The intensity: lux for a directional light, otherwise candela.
    pub intensity: f64,
    /// How far it reaches, in metres; `None` is unlimited.
    pub range: Option<f64>,
}

/// A scene camera's projection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraProjection {
    /// Far things look smaller.
    Perspective {
        /// The whole vertical angle, in radians.
        fov_y: f64,
        /// Width over height; `None` follows the viewport.
        aspect: Option<f64>,
        /// Metres to the near clipping plane.
        near: f64,
        /// Metres to the far clipping plane; `None` is unlimited.
        far: Option<f64>,
    },
    /// Size does not depend on distance.
    Orthographic {
        /// Metres from the middle of the view to its side.
        half_width: f64,
        /// Metres from the middle of the view to its top.
        half_height: f64,
        /// Metres to the near clipping plane.
        near: f64,
        /// Metres to the far clipping plane.
        far: f64,
    },
}
