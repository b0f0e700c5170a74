//! An orbit camera, described by its target, orientation and distance, and the moves made on it.

use glam::{DMat3, DQuat, DVec2, DVec3};
use maquette_geom::{Camera, Projection};

use super::framing_bounds::FramingBounds;

/// The eye stays between these distances from its target, in metres.
const MIN_DISTANCE: f64 = 1e-6;
const MAX_DISTANCE: f64 = 1e12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Orbit {
    pub(crate) target: DVec3,
    pub(crate) orientation: DQuat,
    pub(crate) distance: f64,
    pub(crate) projection: Projection,
}

impl Orbit {
    /// The orbit round the point `distance` ahead of `camera`.
    pub(crate) fn ahead_of(camera: &Camera, distance: f64) -> Self {
        let distance = distance.clamp(MIN_DISTANCE, MAX_DISTANCE);
        let Camera { orientation, projection, .. } = *camera;
        Self { target: camera.eye + camera.forward() * distance, orientation, distance, projection }
    }

    pub(crate) fn camera(&self, viewport: DVec2) -> Camera {
        let eye = self.target + self.orientation * DVec3::Z * self.distance;
        Camera { eye, orientation: self.orientation, projection: self.projection, viewport }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.target.is_finite() && self.orientation.is_finite() && self.distance.is_finite()
    }

    pub(crate) fn is_orthographic(&self) -> bool {
        matches!(self.projection, Projection::Orthographic { .. })
    }

    /// Looks at the same target from the direction `side`, with Y up.
    pub(crate) fn seen_from(self, side: DVec3) -> Self {
        Self { orientation: Camera::look_at(side, DVec3::ZERO, self.projection, DVec2::ONE).orientation, ..self }
    }

    /// Slides sideways, so that things at `depth` move by `travel_pt` in a viewport of size `viewport`.
    pub(crate) fn panned(self, travel_pt: DVec2, depth: f64, viewport: DVec2) -> Self {
        let metres = travel_pt * self.camera(viewport).metres_per_point_at_depth(depth);
        Self { target: self.target + self.orientation * DVec3::new(-metres.x, metres.y, 0.0), ..self }
    }

    /// Turns like a turntable about `centre`: `x` radians round the world's Y, and `y` over the top.
    pub(crate) fn turned(self, angles: DVec2, centre: DVec3) -> Self {
        let turn = DQuat::from_rotation_y(-angles.x) * DQuat::from_axis_angle(self.orientation * DVec3::X, -angles.y);
        Self {
            target: centre + turn * (self.target - centre),
            orientation: (turn * self.orientation).normalize(),
            ..self
        }
    }

    /// Scales the way from `anchor` to the eye, so `anchor` stays where it is on screen.
    pub(crate) fn zoomed(self, factor: f64, anchor: DVec3) -> Self {
        let factor = (self.distance * factor).clamp(MIN_DISTANCE, MAX_DISTANCE) / self.distance;
        let projection = match self.projection {
            Projection::Orthographic { height } => Projection::Orthographic { height: (height * factor).max(1e-9) },
            perspective => perspective,
        };
        Self { target: anchor + (self.target - anchor) * factor, distance: self.distance * factor, projection, ..self }
    }

    /// The other projection, in which things at the target keep their size.
    pub(crate) fn with_other_projection(self, fov_y: f64) -> Self {
        match self.projection {
            Projection::Perspective { fov_y } => Self {
                projection: Projection::Orthographic { height: 2.0 * self.distance * (fov_y * 0.5).tan() },
                ..self
            },
            Projection::Orthographic { height } => Self {
                projection: Projection::Perspective { fov_y },
                distance: height * 0.5 / (fov_y * 0.5).tan(),
                ..self
            },
        }
    }

    /// Looks at the middle of `subject` from the same side, just far enough to see all of it.
    pub(crate) fn framing(self, subject: &FramingBounds, viewport: DVec2) -> Self {
        let target = subject.centre;
        let view_from_world = DMat3::from_quat(self.orientation.conjugate());
        let corners: Vec<DVec3> = subject.outline.iter().map(|point| view_from_world * (*point - target)).collect();
        let half_height = |corner: &DVec3| corner.y.abs().max(corner.x.abs() * viewport.y / viewport.x) / subject.fill;
        let most = |measure: &dyn Fn(&DVec3) -> f64| corners.iter().map(measure).fold(MIN_DISTANCE, f64::max);
        match self.projection {
            Projection::Perspective { fov_y } => {
                let distance =
                    most(&|corner| half_height(corner) / (fov_y * 0.5).tan() + corner.z.max(corner.z * 1.15));
                Self { target, distance, ..self }
            }
            Projection::Orthographic { .. } => {
                let projection = Projection::Orthographic { height: 2.0 * most(&half_height) };
                Self { target, distance: most(&|corner| corner.length() * 3.0), projection, ..self }
            }
        }
    }

    /// A step on the way to `goal`. Sizes change geometrically, which looks even.
    pub(crate) fn towards(self, goal: Self, share: f64) -> Self {
        let between = |from: f64, to: f64| from * (to / from).powf(share);
        let (start, projection) = match (self.projection, goal.projection) {
            (Projection::Orthographic { height: from }, Projection::Orthographic { height: to }) => {
                (self, Projection::Orthographic { height: between(from, to) })
            }
            (Projection::Perspective { fov_y: from }, Projection::Perspective { fov_y: to }) => {
                (self, Projection::Perspective { fov_y: between(from, to) })
            }
            (Projection::Orthographic { .. }, Projection::Perspective { fov_y }) => {
                (self.with_other_projection(fov_y), goal.projection)
            }
            (Projection::Perspective { fov_y }, Projection::Orthographic { .. }) => {
                return self.towards(goal.with_other_projection(fov_y), share);
            }
        };
        Self {
            target: start.target.lerp(goal.target, share),
            orientation: start.orientation.slerp(goal.orientation, share).normalize(),
            distance: between(start.distance, goal.distance),
            projection,
        }
    }
}
