//! The one camera that drawing and hit testing both read. Its [`crate::ClipPlanes`], if any, are kept apart.

use glam::{DMat3, DQuat, DVec2, DVec3};

use crate::{Aabb, Ray};

/// How depth maps to size on screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// `fov_y` is the vertical angle in radians.
    Perspective { fov_y: f64 },
    /// `height` is in metres. What lies behind the eye is seen too.
    Orthographic { height: f64 },
}

/// A viewpoint that looks along its own -Z with +Y up, as in glTF.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: DVec3,
    pub orientation: DQuat,
    pub projection: Projection,
    /// Width and height in logical points.
    pub viewport: DVec2,
}

impl Camera {
    /// A camera with the world's Y up; looking straight down, -Z is up on screen.
    pub fn look_at(eye: DVec3, target: DVec3, projection: Projection, viewport: DVec2) -> Self {
        let back = (eye - target).normalize_or(DVec3::Z);
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        let orientation = DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).normalize();
        Self { eye, orientation, projection, viewport }
    }

    /// The view's right in the world, like [`Camera::up`] and [`Camera::forward`].
    pub fn right(&self) -> DVec3 {
        self.orientation * DVec3::X
    }

    pub fn up(&self) -> DVec3 {
        self.orientation * DVec3::Y
    }

    #[inline]
    pub fn forward(&self) -> DVec3 {
        self.orientation * DVec3::NEG_Z
    }

    pub fn is_orthographic(&self) -> bool {
        matches!(self.projection, Projection::Orthographic { .. })
    }

    /// How far `point` lies in front of the eye.
    #[inline]
    pub fn depth(&self, point: DVec3) -> f64 {
        (point - self.eye).dot(self.forward())
    }

    /// The unit direction from `point` to the viewer.
    pub fn toward_eye(&self, point: DVec3) -> DVec3 {
        match self.projection {
            Projection::Perspective { .. } => (self.eye - point).normalize_or(-self.forward()),
            Projection::Orthographic { .. } => -self.forward(),
        }
    }

    /// The world length that one point on screen covers at `point`; not positive behind a perspective eye.
    #[inline]
    pub fn metres_per_point(&self, point: DVec3) -> f64 {
        self.metres_per_point_at_depth(self.depth(point))
    }

    /// Like [`Camera::metres_per_point`], at a distance in front of the eye.
    #[inline]
    pub fn metres_per_point_at_depth(&self, depth: f64) -> f64 {
        match self.projection {
            Projection::Perspective { fov_y } => 2.0 * depth * (fov_y * 0.5).tan() / self.viewport.y,
            Projection::Orthographic { height } => height / self.viewport.y,
        }
    }

    /// Where `point` is on screen, or `None` behind a perspective eye.
    #[inline]
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let view = self.orientation.conjugate() * (point - self.eye);
        let scale = self.metres_per_point_at_depth(-view.z);
        let screen = self.viewport * 0.5 + DVec2::new(view.x, -view.y) / scale;
        (scale > 0.0 && screen.is_finite()).then_some(screen)
    }

    /// The world point under `screen` at `depth`.
    pub fn unproject(&self, screen: DVec2, depth: f64) -> DVec3 {
        self.eye + self.offset_from_eye(screen, depth)
    }

    /// The ray under `screen`, of unit direction. An orthographic ray starts level with the eye.
    pub fn ray(&self, screen: DVec2) -> Ray {
        match self.projection {
            Projection::Perspective { .. } => Ray::new(self.eye, self.offset_from_eye(screen, 1.0).normalize()),
            Projection::Orthographic { .. } => Ray::new(self.unproject(screen, 0.0), self.forward()),
        }
    }

    /// Like [`Camera::ray`], but an orthographic ray starts far enough back to meet all of `contents`.
    pub fn ray_into(&self, screen: DVec2, contents: &Aabb) -> Ray {
        let ray = self.ray(screen);
        if !self.is_orthographic() || contents.is_empty() {
            return ray;
        }
        let nearest = self.depth(contents.centre()) - contents.size().length();
        Ray::new(ray.at(nearest.min(0.0)), ray.direction)
    }

    fn offset_from_eye(&self, screen: DVec2, depth: f64) -> DVec3 {
        let across = (screen - self.viewport * 0.5) * self.metres_per_point_at_depth(depth);
        self.orientation * DVec3::new(across.x, -across.y, -depth)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_projects_back_to_its_pixel() {
        for projection in [Projection::Perspective { fov_y: 0.9 }, Projection::Orthographic { height: 7.0 }] {
            let camera = Camera::look_at(DVec3::new(3.0, 4.0, 5.0), DVec3::Y, projection, DVec2::new(800.0, 600.0));
            let screen = DVec2::new(123.0, 456.0);
            assert!(camera.project(camera.ray(screen).at(9.0)).unwrap().abs_diff_eq(screen, 1e-9));
            assert!(camera.project(DVec3::Y).unwrap().abs_diff_eq(DVec2::new(400.0, 300.0), 1e-9));
        }
    }

    #[test]
    fn nothing_behind_a_perspective_eye_projects() {
        let camera = Camera::look_at(DVec3::Z, DVec3::ZERO, Projection::Perspective { fov_y: 1.0 }, DVec2::splat(9.0));
        assert_eq!(camera.project(DVec3::Z * 2.0), None);
    }
}
