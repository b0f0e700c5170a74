//! A camera's projection as one struct for both kinds, so that each value can be set alone.

use maquette_scene::CameraProjection;

const USUAL_FOV_DEGREES: f64 = 40.0;
const USUAL_HALF_HEIGHT: f64 = 2.0;
const USUAL_NEAR: f64 = 0.001;

/// The values of both kinds of lens, with usual ones for those that this kind lacks. Lengths are metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LensValues {
    /// Whether it is orthographic, which decides which of the other values count.
    pub orthographic: bool,
    /// A perspective's vertical angle, in radians.
    pub fov_y: f64,
    /// A perspective's width over its height; `None` follows the window.
    pub aspect: Option<f64>,
    /// Half the width of an orthographic picture.
    pub half_width: f64,
    /// Half the height of an orthographic picture.
    pub half_height: f64,
    /// The distance of the near clip plane.
    pub near: f64,
    /// The distance of the far clip plane; `None` is unlimited.
    pub far: Option<f64>,
}

impl LensValues {
    /// The far plane of an orthographic lens that was given none.
    pub const USUAL_FAR: f64 = 1000.0;
    pub(crate) const USUAL_ASPECT: f64 = 16.0 / 9.0;

    /// The values of `lens`.
    pub fn of(lens: &CameraProjection) -> Self {
        match *lens {
            CameraProjection::Perspective { fov_y, aspect, near, far } => {
                let half_width = USUAL_HALF_HEIGHT * aspect.unwrap_or(Self::USUAL_ASPECT);
                Self { orthographic: false, fov_y, aspect, half_width, half_height: USUAL_HALF_HEIGHT, near, far }
            }
            CameraProjection::Orthographic { half_width, half_height, near, far } => {
                let fov_y = USUAL_FOV_DEGREES.to_radians();
                Self { orthographic: true, fov_y, aspect: None, half_width, half_height, near, far: Some(far) }
            }
        }
    }

    /// The focal length in millimetres on a film whose longer side is 36 mm. With no aspect ratio it is 24 mm high.
    pub(crate) fn focal_length(&self) -> f64 {
        self.film_height() * 0.5 / (self.fov_y * 0.5).tan()
    }

    pub(crate) fn set_focal_length(&mut self, millimetres: f64) {
        self.fov_y = 2.0 * (self.film_height() * 0.5 / millimetres).atan();
    }

    fn film_height(&self) -> f64 {
        36.0 / self.aspect.unwrap_or(1.5).max(1.0)
    }

    /// The lens with these values. The far plane is kept beyond the near one, and that in front of a perspective's eye.
    pub fn lens(&self) -> CameraProjection {
        let Self { fov_y, aspect, half_width, half_height, .. } = *self;
        let near = if self.orthographic || self.near > 0.0 { self.near } else { USUAL_NEAR };
        let beyond_near = |far: f64| if far > near { far } else { near * 2.0 + USUAL_NEAR };
        if self.orthographic {
            CameraProjection::Orthographic {
                half_width,
                half_height,
                near,
                far: beyond_near(self.far.unwrap_or(Self::USUAL_FAR)),
            }
        } else {
            CameraProjection::Perspective { fov_y, aspect, near, far: self.far.map(beyond_near) }
        }
    }
}
