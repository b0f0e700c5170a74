//! Euler angles, which are only for people to read and type. Nodes hold quaternions.
//!
//! The order is Z, then X, then Y, so that the usual turn about the vertical runs the full circle without flipping.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3, EulerRot};

/// A file's quaternion has 32-bit parts, which leaves its angles uncertain by about this many degrees.
const NOISE_DEGREES: f64 = 2e-5;

/// Degrees about X, Y and Z.
///
/// Two triples give each rotation, and this is the one with the smaller angles, so that (120, 0, 0) does not read as
/// (60, 180, 180). Digits that are only the noise of a 32-bit quaternion are rounded away.
pub fn euler_degrees(rotation: DQuat) -> DVec3 {
    let right = rotation * DVec3::X;
    let back = rotation * DVec3::Z;
    // Pointing straight up or down, Y and Z are the same turn, and all of it is given to Y.
    let (y, x, z) = if back.x.hypot(back.z) < 1e-6 {
        ((-right.z).atan2(right.x), FRAC_PI_2.copysign(-back.y), 0.0)
    } else {
        rotation.to_euler(EulerRot::YXZ)
    };
    let first = DVec3::new(x, y, z).map(f64::to_degrees);
    let second = DVec3::new(180.0 - first.x, first.y + 180.0, first.z + 180.0);
    let [first, second] = [first, second].map(|degrees| degrees.map(tidy_angle));
    let is_second_smaller = second.abs().element_sum() < first.abs().element_sum() - NOISE_DEGREES;
    let mut degrees = if is_second_smaller { second } else { first };
    // Half turns either way are one rotation, but their quaternions have opposite signs.
    if let Some(axis) = (0..3).find(|&axis| degrees[axis] == 180.0)
        && quaternion(degrees).dot(rotation) < 0.0
    {
        degrees[axis] = -180.0;
    }
    degrees
}

/// The angle above -180 and up to 180 degrees, with three decimals if the rest is noise.
fn tidy_angle(degrees: f64) -> f64 {
    let short = (degrees * 1e3).round() / 1e3;
    let angle = if (short - degrees).abs() < NOISE_DEGREES { short } else { degrees };
    let wrapped = 180.0 - (180.0 - angle).rem_euclid(360.0);
    (wrapped * 1e9).round() / 1e9 + 0.0
}

fn quaternion(degrees: DVec3) -> DQuat {
    let radians = degrees.map(f64::to_radians);
    DQuat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
}

/// The rotation with these degrees about X, Y and Z.
pub fn from_euler_degrees(degrees: DVec3) -> DQuat {
    let rotation = quaternion(degrees);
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

    #[test]
    fn half_turns_and_large_angles_stay_on_their_axis() {
        for axis in DVec3::AXES {
            for angle in [-180.0, -135.0, 100.0, 179.5, 180.0] {
                assert_eq!(euler_degrees(from_euler_degrees(axis * angle)), axis * angle);
            }
        }
    }

    #[test]
    fn the_noise_of_a_32_bit_quaternion_is_not_shown() {
        for degrees in [[90.0, 0.0, 0.0], [0.0, 45.0, 0.0], [30.0, -60.0, 12.5], [-180.0, 0.0, 0.0]].map(DVec3::from) {
            let from_file = quaternion(degrees).as_quat().as_dquat().normalize();
            assert_eq!(euler_degrees(from_file), degrees);
        }
    }
}
