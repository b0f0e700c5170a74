//! The cameras of a turntable, which go round the vertical line through the scene's middle.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2};
use maquette_geom::{Aabb, Camera, Projection};

/// How many sides the scene is measured from.
const FITTED_SIDES: u32 = 72;
/// The share of the picture that the scene's box fills where it is widest.
const FILL: f64 = 0.96;

pub(super) fn turned(camera: Camera, bounds: &Aabb, angle: f64) -> Camera {
    if angle == 0.0 || bounds.is_empty() {
        return camera;
    }
    let turn = DQuat::from_rotation_y(angle);
    let eye = bounds.centre() + turn * (camera.eye - bounds.centre());
    Camera { eye, orientation: turn * camera.orientation, ..camera }
}

/// A camera with the same direction that looks at the middle of `bounds`, and sees all of it at every angle.
pub(super) fn fitted(camera: Camera, bounds: &Aabb) -> Camera {
    if bounds.is_empty() || bounds.size().max_element() == 0.0 {
        return camera;
    }
    let view_from_world = camera.orientation.inverse();
    let turns = (0..FITTED_SIDES).map(|side| DQuat::from_rotation_y(TAU * f64::from(side) / f64::from(FITTED_SIDES)));
    let corners = turns.flat_map(|turn| bounds.corners().map(|at| view_from_world * turn * (at - bounds.centre())));
    let aspect = DVec2::new(camera.viewport.x / camera.viewport.y, 1.0);
    // Each corner's depth towards the eye, and the half height of a picture that would just hold it.
    let reaches = corners.map(|corner| (corner.z, (corner.truncate().abs() / aspect).max_element() / FILL));
    let (distance, projection) = match camera.projection {
        Projection::Perspective { fov_y } => {
            let distances = reaches.map(|(toward_eye, half_height)| toward_eye + half_height / (0.5 * fov_y).tan());
            (distances.fold(0.0, f64::max), camera.projection)
        }
        Projection::Orthographic { .. } => {
            let height = 2.0 * reaches.map(|(_, half_height)| half_height).fold(0.0, f64::max);
            (bounds.size().length(), Projection::Orthographic { height })
        }
    };
    Camera { eye: bounds.centre() - camera.forward() * distance, projection, ..camera }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    #[test]
    fn a_long_model_stays_in_the_picture_and_fills_it() {
        let bounds = Aabb::new(DVec3::new(10.0, 0.0, -4.0), DVec3::new(11.0, 1.0, 4.0));
        let size = DVec2::new(400.0, 300.0);
        for projection in [Projection::Perspective { fov_y: 0.7 }, Projection::Orthographic { height: 1.0 }] {
            let camera = fitted(Camera::look_at(DVec3::new(0.0, 1.0, 5.0), DVec3::ZERO, projection, size), &bounds);
            let cameras = (0..50).map(|step| turned(camera, &bounds, f64::from(step) * 0.13));
            let points = cameras.flat_map(|camera| bounds.corners().map(|corner| camera.project(corner).unwrap()));
            let furthest = points.map(|point| (point / size * 2.0 - 1.0).abs().max_element()).fold(0.0, f64::max);
            assert!((0.9..1.0).contains(&furthest), "{furthest}");
        }
    }
}
