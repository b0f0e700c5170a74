//! Factoring matrices, and going there and back through them.

use glam::{DAffine3, DQuat, DVec3};
use maquette_geom::invert;
use maquette_scene::Transform;
use proptest::prelude::*;

use crate::strategies::{seeded, transform, vector};

#[test]
fn known_values_go_there_and_back() {
    let transform = Transform {
        translation: DVec3::new(1.0, 2.0, 3.0),
        rotation: DQuat::from_xyzw(-0.239298329, -0.127679437, 0.144878119, 0.951548517),
        scale: DVec3::new(2.0, 1.0, 1.0),
        ..Transform::IDENTITY
    };
    let point = DVec3::new(50.0, 60.0, 70.0);
    let there = transform.matrix().transform_point3(point);
    assert!(there.abs_diff_eq(DVec3::new(58.8023, 115.5808, 50.5214), 1e-3), "{there}");
    assert!(invert(&transform.matrix()).unwrap().transform_point3(there).abs_diff_eq(point, 1e-9));
}

#[test]
fn turning_keeps_mirrors_and_zero_scales_exactly() {
    let start = Transform { scale: DVec3::new(-1.5, 0.0, 0.3), ..Transform::IDENTITY };
    let turned = start.transformed_by(&DAffine3::from_rotation_y(0.8));
    assert_eq!((turned.scale, turned.shear), (start.scale, DVec3::ZERO));
    assert!(turned.rotation.abs_diff_eq(DQuat::from_rotation_y(0.8), 1e-12));
}

#[test]
fn a_mirror_goes_to_the_mirrored_axis() {
    let mirrored = Transform::IDENTITY.transformed_by(&DAffine3::from_scale(DVec3::new(1.0, -1.0, 1.0)));
    assert_eq!(mirrored, Transform { scale: DVec3::new(1.0, -1.0, 1.0), ..Transform::IDENTITY });
}

#[test]
fn singular_matrices_factor() {
    let (a, b) = (DVec3::new(1.0, 2.0, 3.0), DVec3::new(0.0, -1.0, 4.0));
    for [x, y, z] in [[DVec3::ZERO; 3], [a, DVec3::ZERO, b], [DVec3::ZERO, a, b], [a, a * 2.0, b], [a, b, a + b]] {
        let matrix = DAffine3::from_cols(x, y, z, DVec3::ONE);
        assert!(Transform::from_matrix(&matrix).matrix().abs_diff_eq(matrix, 1e-6), "{matrix}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_point_returns_through_the_inverse(a in transform(), b in transform(), point in vector(100.0)) {
        let matrix = a.matrix() * b.matrix();
        let back = invert(&matrix).unwrap().transform_point3(matrix.transform_point3(point));
        prop_assert!(back.abs_diff_eq(point, 1e-8));
    }

    #[test]
    fn changing_parents_keeps_the_world_matrix(old in transform(), new in transform(), child in transform()) {
        let local = child.transformed_by(&(invert(&new.matrix()).unwrap() * old.matrix()));
        prop_assert!((new.matrix() * local.matrix()).abs_diff_eq(old.matrix() * child.matrix(), 1e-5));
    }
}
