//! Each snapping mode, with locks and modifiers.

use glam::DVec3;

use crate::support::{Driver, cube, scaled, turned};

#[test]
fn steps_count_from_the_start_and_the_grid_from_the_world() {
    for (steps, x) in
        [("snap step", 3.37), ("snap grid", 3.0), ("snap grid; hold ctrl", 3.2), ("snap step 2; hold shift", 0.57)]
    {
        let mut driver = Driver::new(vec![cube("Cube", [0.37, 0.2, 0.0])]);
        driver
            .play(&format!("select Cube; keys g x; {steps}; pointer 923 360; keys Enter"))
            .expect_at("Cube", [x, 0.2, 0.0]);
    }
}

#[test]
fn typed_values_are_never_snapped() {
    Driver::one_cube().play("snap grid; keys g x .3 Enter").expect_at("Cube", [0.3, 0.0, 0.0]);
}

#[test]
fn scales_snap_to_tenths() {
    let mut driver = Driver::one_cube();
    driver.play("pointer 740 360; keys s; pointer 773 360; hold ctrl; keys Enter");
    assert_eq!(driver.local("Cube").scale, DVec3::splat(1.3));
}

#[test]
fn a_vertex_lands_on_a_vertex_within_the_lock() {
    for (lock, goal) in [("g", [2.0, 0.3, -0.7]), ("g x", [2.0, 0.0, 0.0])] {
        let mut driver = Driver::new(vec![cube("Cube", [0.0; 3]), cube("Target", [3.0, 0.3, -0.7])]);
        driver.play("camera 2 3 9 0 0 0 fov 50; select Cube; snap vertex").hover(DVec3::splat(0.49));
        driver
            .play(&format!("keys {lock}"))
            .hover(DVec3::new(2.52, 0.78, -0.2))
            .play("keys Enter")
            .expect_at("Cube", goal);
    }
}

#[test]
fn the_selection_rests_on_a_slope_and_can_turn_to_it() {
    let slope = turned(scaled(cube("Slope", [0.0; 3]), [9.0, 1.0, 9.0]), [0.0, 0.0, 0.4]);
    let normal = slope.transform.rotation * DVec3::Y;
    for (align, height) in [("tool move", 0.5 * (normal.x.abs() + normal.y)), ("run snap-align", 0.5)] {
        let mut driver = Driver::new(vec![cube("Cube", [0.0, 4.0, 0.0]), slope.clone()]);
        driver.play(&format!("camera 0 8 12 0 0 0 fov 50; select Cube; snap surface; {align}; keys g"));
        driver
            .hover(normal * 0.5 + DVec3::Z)
            .play("keys Enter")
            .expect_at("Cube", (normal * (0.5 + height) + DVec3::Z).into());
        assert_eq!(driver.world("Cube").matrix3.y_axis.abs_diff_eq(normal, 1e-6), height == 0.5);
    }
}

#[test]
fn what_is_far_from_its_pivot_still_lands_under_the_pointer() {
    let mut driver = Driver::one_cube();
    driver.play("camera 0 8 12 0 0 0 fov 50; run cursor 3 0 0; pivot cursor; snap surface; keys g");
    driver.hover(DVec3::new(1.0, 0.0, 2.0)).play("keys Enter").expect_at("Cube", [1.0, 0.5, 2.0]);
}

#[test]
fn several_nodes_turn_to_a_surface_as_one_whatever_the_pivot() {
    let landed = |pivot: &str| {
        let slope = turned(scaled(cube("Slope", [0.0; 3]), [9.0, 1.0, 9.0]), [0.0, 0.0, 0.4]);
        let mut driver = Driver::new(vec![cube("A", [-1.0, 4.0, 0.0]), cube("B", [1.0, 4.0, 0.0]), slope]);
        driver.play(&format!("camera 0 8 12 0 0 0 fov 50; select A B; pivot {pivot}; snap surface; run snap-align"));
        driver.play("keys g Enter").world("A")
    };
    assert_eq!(landed("individual"), landed("median"));
}
