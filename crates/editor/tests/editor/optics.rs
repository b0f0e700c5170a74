//! The grips of lights and cameras, aiming, and piloting.

use glam::DVec3;
use maquette_editor::{LensValues, LightValues, PropertyOwner};
use maquette_scene::NodeId;
use proptest::prelude::*;

use crate::handles::{drag, looking_at, views};
use crate::support::{Driver, cube, scaled, seeded, turned, under};

/// A selected light or camera at the origin that faces -Z, and a floor below it.
fn added(steps: &str) -> Driver {
    let mut driver = Driver::new(vec![scaled(cube("Floor", [0.0, -2.5, 0.0]), [40.0, 1.0, 40.0])]);
    driver.play(steps).play("run rename It; run set-position 0 0 0; run set-rotation 0 0 0");
    driver
}

fn values<T: PropertyOwner<Id = NodeId>>(driver: &Driver) -> T {
    T::current(driver.0.scene(), driver.id("It")).unwrap()
}

fn forward(driver: &Driver, name: &str) -> DVec3 {
    -driver.world(name).matrix3.z_axis.normalize()
}

const CAMERA: &str = "run add-camera; run set-camera type perspective; run set-camera fov 40";

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_spots_grips_set_its_range_and_cone(view in views(), range in 1.5..2.8_f64, degrees in 27.0..60.0_f64) {
        let (mut driver, _) = looking_at(added("run add-spot-light; run set-light range 2.2"), view.near(), "select");
        let side = DVec3::NEG_Z.cross(driver.0.camera().toward_eye(DVec3::ZERO)).normalize();
        let at_angle = |degrees: f64| DVec3::NEG_Z * degrees.to_radians().cos() + side * degrees.to_radians().sin();
        drag(&mut driver, at_angle(35.0) * 2.2, at_angle(degrees) * 2.2 / (degrees - 35.0).to_radians().cos());
        prop_assert!((values::<LightValues>(&driver).outer_angle.to_degrees() - degrees).abs() < 1e-6);
        drag(&mut driver, DVec3::NEG_Z * 2.2, DVec3::NEG_Z * range);
        prop_assert!((values::<LightValues>(&driver).range.unwrap() - range).abs() < 1e-6);
    }

    #[test]
    fn a_cameras_grips_set_its_field_of_view_and_far_plane(view in views(), degrees in 20.0..70.0_f64) {
        let (mut driver, size) = looking_at(added(CAMERA), view.near(), "select");
        let on_edge = |degrees: f64, distance: f64| DVec3::new(0.0, (degrees.to_radians() * 0.5).tan(), -1.0) * distance;
        let ahead = size * 170.0 / 80.0;
        drag(&mut driver, on_edge(40.0, ahead), on_edge(degrees, ahead));
        prop_assert!((values::<LensValues>(&driver).fov_y.to_degrees() - degrees).abs() < 1e-6);
        driver.play(&format!("run set-camera far {}", size * 2.5));
        drag(&mut driver, on_edge(-degrees, size * 2.5), on_edge(-degrees, size * 2.0));
        prop_assert!((values::<LensValues>(&driver).far.unwrap() - size * 2.0).abs() < 1e-6);
    }

    #[test]
    fn a_target_is_dragged_onto_a_surface(view in views(), x in -1.0..1.0, z in -1.0..1.0) {
        let (mut driver, size) = looking_at(added("run add-sun"), view.near(), "select");
        prop_assume!(driver.0.camera().eye.y > 0.0);
        let steps = driver.steps_taken();
        let goal = DVec3::new(x, -2.0, z);
        drag(&mut driver, DVec3::NEG_Z * size * 1.55, goal);
        prop_assert!(forward(&driver, "It").abs_diff_eq(goal.normalize(), 1e-6));
        prop_assert_eq!(driver.steps_taken(), steps + 1);
        prop_assert!(driver.hover(goal).play("press").0.is_previewing(), "the target stays where it was dropped");
    }
}

#[test]
fn look_at_turns_a_parent_and_its_child_upright() {
    let parent = turned(scaled(cube("Parent", [1.0, 0.0, 0.0]), [-2.0; 3]), [0.3, 0.6, 0.2]);
    let mut driver = Driver::new(vec![parent, under(0, turned(cube("Child", [0.0, 1.0, 0.0]), [0.9, 0.1, 0.4]))]);
    for target in [DVec3::new(3.0, 4.0, 5.0), DVec3::new(1.0, -9.0, 0.0)] {
        driver.play(&format!("select Parent Child; run look-at {} {} {}", target.x, target.y, target.z));
        for name in ["Parent", "Child"] {
            let world = driver.world(name);
            assert!(forward(&driver, name).abs_diff_eq((target - world.translation).normalize(), 1e-9));
            assert!(world.matrix3.x_axis.y.abs() < 1e-9 && world.matrix3.y_axis.y > -1e-9);
        }
    }
}

#[test]
fn navigation_moves_a_piloted_node_in_one_step_a_gesture() {
    for adding in [CAMERA, "run add-spot-light"] {
        let mut driver = added(adding);
        driver.play("run group; run set-rotation 0 30 0; run set-scale 2 1 -1; select It");
        let own_view = driver.0.camera();
        let start = driver.snapshot();
        let steps = driver.steps_taken();
        driver.play("run pilot; pointer 600 300; press middle; pointer 650 320; pointer 700 340; release; wheel 2");
        assert_eq!(driver.steps_taken(), steps + 2);
        let view = driver.0.camera();
        assert!(view.eye.length() > 0.1 && view.eye.abs_diff_eq(driver.world("It").translation, 1e-9));
        assert!(view.forward().abs_diff_eq(forward(&driver, "It"), 1e-9));
        assert_eq!(driver.play("run undo; run undo").snapshot(), start);
        assert_eq!(driver.play("run pilot").0.camera(), own_view);
        assert_eq!(driver.play("wheel 2").snapshot(), start);
    }
}

#[test]
fn a_burst_of_the_wheel_is_one_step_in_a_window() {
    let mut driver = added(CAMERA);
    let steps = driver.steps_taken();
    driver.play("run pilot").0.set_interactive(true);
    for _ in 0..3 {
        driver.play("wheel 1").0.advance(0.1);
    }
    while driver.0.advance(0.1) {}
    assert_eq!((driver.steps_taken(), driver.0.is_previewing()), (steps + 1, false));
}

#[test]
fn a_fifty_millimetre_lens_sees_as_on_full_frame() {
    let mut driver = added(CAMERA);
    driver.play("run set-camera aspect 1.5; run set-camera focal-length 50");
    assert!((values::<LensValues>(&driver).fov_y.to_degrees() - 26.991).abs() < 1e-3);
}
