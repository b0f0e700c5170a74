use glam::{DAffine3, DMat3, DVec3, Vec3};
use maquette_scene::{MeshStep, MorphTarget, Shape};
use proptest::prelude::*;

use crate::support::*;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_cube_stays_flat_and_right_side_out(parts in prop::array::uniform9(-2.0..2.0)) {
        let linear = DMat3::from_cols_array(&parts);
        prop_assume!(linear.determinant().abs() > 0.1);
        let cube = after(shape(Shape::Cube), MeshStep::Transform(DAffine3::from_mat3(linear)));
        prop_assert!((f64::from(volume(&cube)) - linear.determinant().abs()).abs() < 1e-3);
        prop_assert!(is_flat(&cube));
    }
}

#[test]
fn morphs_and_tangents_follow_a_mirror() {
    let mut plane = shape(Shape::Plane);
    plane.tangents = vec![Vec3::X.extend(1.0); 4];
    let (positions, normals) = (vec![Vec3::ONE; 4], vec![Vec3::X; 4]);
    plane.morph_targets = vec![MorphTarget { positions, normals, ..MorphTarget::default() }];
    let matrix = DAffine3::from_translation(DVec3::Z) * DAffine3::from_scale(DVec3::new(-2.0, 4.0, 1.0));
    let plane = after(plane, MeshStep::Transform(matrix));
    assert_eq!(plane.tangents[0], Vec3::NEG_X.extend(-1.0));
    assert_eq!(plane.morph_targets[0].positions[0], Vec3::new(-2.0, 4.0, 1.0));
    // The morphed normal (1, 1, 0) becomes (-1/2, 1/4, 0), which has the direction of (-2, 1, 0).
    assert_eq!(plane.normals[0] + plane.morph_targets[0].normals[0], Vec3::new(-2.0, 1.0, 0.0));
}
