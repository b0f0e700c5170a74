//! Euler angles, for people only: nodes hold quaternions.
//!
//! The order is Z, then X, then Y, so that the usual turn about the vertical runs the full circle without flipping.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3, EulerRot};

/// Degrees about X, Y and Z.
pub fn euler_degrees(rotation: DQuat) -> DVec3 {
    let (right, back) = (rotation * DVec3::X, rotation * DVec3::Z);
    // Pointing straight up or down, Y and Z are the same turn, and all of it is given to Y.
    let (y, x, z) = if back.x.hypot(back.z) < 1e-6 {
        ((-right.z).atan2(right.x), FRAC_PI_2.copysign(-back.y), 0.0)
    } else {
        rotation.to_euler(EulerRot::YXZ)
    };
    DVec3::new(x, y, z).map(|angle| (angle.to_degrees() * 1e9).round() / 1e9 + 0.0)
}

/// The rotation with these degrees about X, Y and Z.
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
        let cases =
            [[10.0, 135.0, -20.0], [0.0, -170.0, 0.0], [-90.0, 30.0, 0.0], [-90.0, 0.0, 0.0], [90.0, -45.0, 0.0]];
        for degrees in cases.map(DVec3::from) {
            assert!(euler_degrees(from_euler_degrees(degrees)).abs_diff_eq(degrees, 1e-5), "{degrees}");
        }
    }
}
