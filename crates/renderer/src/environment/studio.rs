//! The built-in environment: a neutral grey cove with five soft boxes, and a key light that casts shadows.
//!
//! The levels are set so that a matte surface facing the default view shows about its own colour, and so that the
//! three faces of a box seen from there all differ.

use std::sync::LazyLock;

use glam::{Vec2, Vec3};

use super::{BUILT_IN_SIZE, Environment, KeyLight};

/// The direction towards the key light, which stands high on the viewer's left.
const KEY_DIRECTION: Vec3 = Vec3::new(-0.36, 0.77, 0.527);
const KEY_ILLUMINANCE: f32 = 1.8;
const KEY_SPREAD: f32 = 0.2;

/// Each soft box's direction, half size as seen from one metre, and luminance.
const SOFT_BOXES: [(Vec3, Vec2, f32); 5] = [
    (KEY_DIRECTION, Vec2::new(0.36, 0.26), 1.9),
    (Vec3::new(0.9, 0.4, 0.15), Vec2::new(0.12, 0.36), 1.7),
    (Vec3::new(0.05, 0.55, -0.8), Vec2::new(0.5, 0.16), 3.6),
    (Vec3::new(-0.85, 0.22, -0.45), Vec2::new(0.13, 0.5), 2.6),
    (Vec3::new(-0.1, 0.1, 1.0), Vec2::new(0.45, 0.28), 0.6),
];

pub(crate) fn environment() -> &'static Environment {
    static STUDIO: LazyLock<Environment> = LazyLock::new(|| {
        let boxes = SOFT_BOXES.map(|(direction, half_size, luminance)| {
            let normal = direction.normalize();
            let across = Vec3::Y.cross(normal).normalize();
            (normal, across / half_size.x, normal.cross(across) / half_size.y, luminance)
        });
        let key_light = KeyLight {
            direction: KEY_DIRECTION.normalize(),
            illuminance: Vec3::splat(KEY_ILLUMINANCE),
            spread: KEY_SPREAD,
            is_in_map: false,
        };
        Environment::from_radiance(BUILT_IN_SIZE, Some(key_light), |direction| {
            let glow = |&(normal, across, up, luminance): &(Vec3, Vec3, Vec3, f32)| {
                let on_box = Vec2::new(direction.dot(across), direction.dot(up)) / direction.dot(normal).max(1e-3);
                luminance * soft_box(on_box)
            };
            Vec3::splat(cove(direction.y) + boxes.iter().map(glow).sum::<f32>())
        })
    });
    &STUDIO
}

/// A floor that darkens towards the horizon, so that metal shows one, and walls that are brightest just above it.
fn cove(height: f32) -> f32 {
    let floor = 0.22 + 0.2 * smoothstep(0.0, -0.7, height);
    let walls = 0.47 - 0.05 * smoothstep(0.0, 0.9, height);
    floor + (walls - floor) * smoothstep(-0.05, 0.05, height)
}

/// A rounded square from -1 to 1, brightest in the middle.
fn soft_box(point: Vec2) -> f32 {
    let cubed = point * point * point;
    smoothstep(1.35, 0.65, cubed.length_squared()) * (1.1 - 0.2 * point.length_squared().min(2.0))
}

pub(super) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
