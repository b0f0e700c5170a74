//! How scattered copies differ from each other.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use maquette_scene::Instance;

use super::piece::Piece;
use crate::operations::placing::signed_noise;

/// A stream of random numbers. Scripts rely on a seed's result, so how they are drawn must never change.
pub(crate) struct Random(u64);

impl Random {
    /// The stream of a key. Keys that differ in any part give unrelated streams.
    pub(crate) fn new(key: impl IntoIterator<Item = u64>) -> Self {
        Self(key.into_iter().fold(0, |state, part| signed_noise(state ^ part).to_bits().rotate_left(20) ^ part))
    }

    /// A number from -1 to 1.
    pub(crate) fn signed(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(1);
        signed_noise(self.0)
    }

    /// A number from 0 to 1.
    pub(crate) fn unit(&mut self) -> f64 {
        (self.signed() + 1.0) / 2.0
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        ((self.unit() * count as f64) as usize).min(count - 1)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Variation {
    /// The width of the range of turns about the piece's up.
    pub(crate) turn_degrees: f64,
    /// The most that a copy leans.
    pub(crate) tilt_degrees: f64,
    /// The most that a copy is larger or smaller, as a share.
    pub(crate) size: f64,
    /// Whether up is the surface's normal.
    pub(crate) aligns: bool,
}

impl Variation {
    /// A copy whose base is at `point`, on a surface with this unit normal.
    pub(crate) fn copy_at(&self, piece: &Piece, point: DVec3, normal: DVec3, random: &mut Random) -> Instance {
        let mut rotation =
            DQuat::from_rotation_y((piece.degrees + random.signed() * self.turn_degrees / 2.0).to_radians());
        let scale = (1.0 + random.signed() * self.size.clamp(-100.0, 100.0)).max(0.01);
        let direction = random.unit() * TAU;
        let lean = random.unit().sqrt() * self.tilt_degrees.to_radians();
        if lean != 0.0 {
            rotation = DQuat::from_axis_angle(DVec3::new(direction.cos(), 0.0, direction.sin()), lean) * rotation;
        }
        if self.aligns {
            rotation = DQuat::from_rotation_arc(DVec3::Y, normal) * rotation;
        }
        let translation = (point - rotation * piece.base() * scale).as_vec3();
        Instance { translation, rotation: rotation.as_quat(), scale: DVec3::splat(scale).as_vec3() }
    }
}
