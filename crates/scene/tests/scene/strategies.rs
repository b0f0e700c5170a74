//! Seeded random values for the property tests.

use glam::{DQuat, DVec3};
use maquette_scene::Transform;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

pub(crate) fn vector(reach: f64) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-reach..reach).prop_map(DVec3::from_array)
}

/// Turned, unevenly scaled and often mirrored.
pub(crate) fn transform() -> impl Strategy<Value = Transform> {
    let scale = vector(3.0).prop_map(|scale| scale + scale.signum() * 0.2);
    (vector(10.0), vector(3.0), scale).prop_map(|(translation, turn, scale)| Transform {
        translation,
        rotation: DQuat::from_scaled_axis(turn),
        scale,
        ..Transform::IDENTITY
    })
}
