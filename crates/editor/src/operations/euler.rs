//! Euler angles, for people only: nodes hold quaternions.
//!
//! The order is Z, then X, then Y, so that the usual turn about the vertical runs the full circle without flipping.

use glam::{DQuat, DVec3, EulerRot};

/// Degrees about X, Y and Z.
pub fn euler_degrees(rotation: DQuat) -> DVec3 {
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    DVec3::new(x, y, z).map(|angle| (angle.to_degrees() * 1e9).round() / 1e9 + 0.0)
}

pub fn from_euler_degrees(degrees: DVec3) -> DQuat {
    let radians = degrees.map(f64::to_radians);
    let rotation = DQuat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z);
    DQuat::from_array(rotation.to_array().map(|part| super::motion::round_like(part, 1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_come_back_as_typed() {
        for degrees in [DVec3::new(10.0, 135.0, -20.0), DVec3::new(-90.0, 30.0, 0.0), DVec3::new(0.0, -170.0, 0.0)] {
            assert!(euler_degrees(from_euler_degrees(degrees)).abs_diff_eq(degrees, 1e-5), "{degrees}");
        }
    }
}
