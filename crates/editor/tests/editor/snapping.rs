//! Each snapping mode, with locks and modifiers.

use glam::DVec3;
use maquette_editor::{Event, Key, KeyPress, Keymap, Preset};
use maquette_scene::AssetNode;

use crate::support::{Driver, cube, scaled, turned, under};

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

/// A selected empty, and a box whose top is the square from (1, 0, -1) to (3, 0, 1).
fn pin_and_box() -> Driver {
    let pin = AssetNode { mesh: None, ..cube("Pin", [0.0, 1.0, 0.0]) };
    let mut driver = Driver::new(vec![pin, scaled(cube("Box", [2.0, -0.5, 0.0]), [2.0, 1.0, 2.0])]);
    driver.play("camera 4 5 7 1 0 0 fov 50; select Pin");
    driver
}

#[test]
fn edges_midpoints_and_face_centres_ignore_the_diagonal() {
    let cases = [
        ("face-centre", [2.6, 0.0, 0.5], [2.0, 0.0, 0.0]),
        ("midpoint", [2.0, 0.0, 0.4], [2.0, 0.0, 1.0]),
        ("midpoint", [2.0, 0.04, -1.0], [2.0, 0.0, -1.0]),
        ("edge", [1.4, 0.0, 1.0], [1.4, 0.0, 1.0]),
        ("vertex+edge", [1.4, 0.0, 1.0], [1.4, 0.0, 1.0]),
        ("vertex+edge", [1.05, 0.0, 1.0], [1.0, 0.0, 1.0]),
        ("midpoint+surface", [2.02, 0.0, 0.02], [2.02, 0.0, 0.02]),
    ];
    for (modes, pointed, landed) in cases {
        let mut driver = pin_and_box();
        driver.play(&format!("snap corner+grid; snap {modes}; keys g")).hover(pointed.into()).play("keys Enter");
        driver.expect_at("Pin", landed);
    }
}

#[test]
fn a_box_corner_is_caught_where_there_is_no_geometry() {
    let mut driver = pin_and_box();
    driver
        .play("run cursor -2 0 0; run add-sphere; select Pin; snap corner; keys g")
        .hover(DVec3::new(-1.52, 0.52, 0.5));
    assert!(driver.0.draw_list().labels.iter().any(|label| label.text == "Box corner"));
    driver.play("keys Enter").expect_at("Pin", [-1.5, 0.5, 0.5]);
}

#[test]
fn b_picks_the_point_to_snap_from() {
    let mut driver = Driver::new(vec![cube("Cube", [0.0; 3]), cube("Target", [3.0, 0.3, -0.7])]);
    driver.play("camera 2 3 9 0 0 0 fov 50; select Cube; keys g; pointer 900 100; keys b").expect_at("Cube", [0.0; 3]);
    driver.hover(DVec3::new(0.02, -0.49, 0.5)).play("press; release").hover(DVec3::new(2.52, 0.78, -0.2));
    driver.play("press; release").expect_at("Cube", [2.5, 1.3, -0.7]);
    assert_eq!(driver.steps_taken(), 1);
}

#[test]
fn held_v_snaps_to_vertices_in_the_maya_preset() {
    let mut driver = pin_and_box();
    driver.0.set_keymap(Keymap::new(Preset::Industry));
    driver.play("keys g").hover(DVec3::new(1.1, 0.0, 0.9));
    driver.0.handle(Event::Key(KeyPress { key: Key::Char('v'), position: Some('v'), repeat: false }));
    driver.expect_at("Pin", [1.0, 0.0, 1.0]);
    driver.0.handle(Event::KeyUp { position: 'v' });
    assert!(driver.world("Pin").translation.distance(DVec3::new(1.0, 0.0, 1.0)) > 0.1);
}

#[test]
fn snapping_lands_on_a_repeated_gap_and_on_a_neighbours_side() {
    let row = || {
        vec![
            cube("A", [-3.0, 0.0, 0.0]),
            cube("B", [-1.3, 0.0, 0.0]),
            cube("C", [2.37, 2.0, 0.0]),
            cube("Cube", [4.0, 0.0, 0.0]),
        ]
    };
    for (steps, pointed, landed, distance) in [
        ("snap step", 0.44, 0.4, Some("0.7 m")),
        ("snap step", 2.33, 2.37, Some("1 m")),
        ("snap step; run snap-guides", 0.44, 0.0, None),
    ] {
        let mut driver = Driver::new(row());
        driver.play(&format!("select Cube; {steps}")).hover(DVec3::X * 4.0).play("keys g x").hover(DVec3::X * pointed);
        let labels = driver.0.draw_list().labels;
        assert_eq!(labels.iter().map(|label| label.text.as_str()).find(|text| text.ends_with('m')), distance);
        driver.play("keys Enter").expect_at("Cube", [landed, 0.0, 0.0]);
    }
}

#[test]
fn a_model_of_several_parts_is_one_neighbour() {
    let mut nodes = vec![cube("A", [-4.0, 0.0, 0.0]), cube("B", [-1.3, 0.0, 0.0]), cube("Cube", [4.0, 0.0, 0.0])];
    nodes.extend([0, 1].map(|parent| under(parent, scaled(cube("Part", [0.8, 0.0, 0.0]), [0.4; 3]))));
    let mut driver = Driver::new(nodes);
    driver.play("select Cube; snap step").hover(DVec3::X * 4.0).play("keys g x").hover(DVec3::X * 1.44);
    driver.play("keys Enter").expect_at("Cube", [1.4, 0.0, 0.0]);
}
