//! Placing, fixing downloads, the 3D cursor and measuring.

use glam::DVec3;

use crate::support::{Driver, cube, scaled, turned};

fn three() -> Driver {
    let mut driver = Driver::new(vec![
        cube("A", [0.0; 3]),
        scaled(cube("B", [2.0, 3.0, 0.0]), [2.0; 3]),
        scaled(cube("C", [10.0, 1.0, 0.0]), [3.0; 3]),
    ]);
    driver.play("select A B C");
    driver
}

#[test]
fn a_pile_drops_as_a_pile_and_only_once() {
    let mut driver = Driver::new(vec![
        cube("Top", [0.2, 9.0, 0.0]),
        cube("Bottom", [0.0, 4.0, 0.0]),
        cube("Hidden", [0.0, 1.0, 0.0]),
    ]);
    driver.play("select Hidden; keys h a End End").expect_at("Bottom", [0.0, 0.5, 0.0]);
    driver.expect_at("Top", [0.2, 1.5, 0.0]);
    assert_eq!(driver.steps_taken(), 2);
}

#[test]
fn aligning_and_distributing_go_by_boxes() {
    three().play("run align y min").expect_at("B", [2.0, 0.5, 0.0]);
    three().play("run align y max active").expect_at("A", [0.0, 2.0, 0.0]);
    three().play("run distribute").expect_at("B", [4.5, 3.0, 0.0]);
    three().play("run distribute; run adjust 2 1").expect_at("B", [5.0, 3.0, 0.0]);
}

#[test]
fn arrays_have_live_values() {
    let mut driver = three();
    driver.play("select A B; run array-linear 9 0 0 2; run adjust 1 3").expect_at("B.002", [2.0, 3.0, 4.0]);
    assert_eq!((driver.outline().as_str(), driver.steps_taken()), ("A B C A.001 B.001 A.002 B.002", 1));
    driver.play("select C; run array-radial 4").expect_at("C.001", [0.0, 1.0, -10.0]);
    driver.play("run adjust 2 90").expect_at("C.003", [0.0, 1.0, -10.0]);
}

#[test]
fn a_seed_decides_the_scatter_whatever_the_order_of_selecting() {
    let scatter = |steps: &str| three().play(steps).local("B");
    assert_eq!(scatter("run randomise 7"), scatter("select C B A; run randomise 7"));
    assert_ne!(scatter("run randomise 7"), scatter("run randomise 8"));
    assert!(scatter("run randomise 7 0.5").translation.abs_diff_eq(DVec3::new(2.0, 3.0, 0.0), 0.5));
}

#[test]
fn downloads_are_resized_stood_up_and_given_an_origin() {
    let mut driver = Driver::new(vec![scaled(cube("Ship", [0.0; 3]), [100.0, 400.0, 200.0])]);
    driver.play("run unit-scale cm; run z-up-to-y-up; run fit-size 10; select Ship; run origin-to-bottom");
    driver.expect_at("Ship Origin", [0.0, -2.5, 0.0]);
    assert!(driver.0.dimensions(driver.id("Ship Origin")).unwrap().abs_diff_eq(DVec3::new(2.5, 5.0, 10.0), 1e-9));
}

#[test]
fn unit_and_up_axis_are_offered_without_an_edit_and_adjust_as_one_step() {
    let mut driver = Driver::new(vec![cube("Part", [0.0, 0.0, 500.0])]);
    let untouched = driver.0.state();
    driver.0.offer_unit_and_up_axis();
    assert_eq!(driver.0.state(), untouched);
    driver.0.adjust_last_operation(0, 2.0).unwrap();
    driver.0.adjust_last_operation(1, 1.0).unwrap();
    let world = driver.0.scene().world(driver.id("Part"));
    assert!(world.transform_vector3(DVec3::Z * 1000.0).abs_diff_eq(DVec3::Y, 1e-12));
    driver.play("run undo");
    assert_eq!(driver.0.state(), untouched);
}

#[test]
fn the_cursor_lands_on_surfaces_and_gathers_the_selection() {
    let mut driver = three();
    driver.play("hold shift; pointer 860 100; press right; release; hold none; select A; run selection-to-cursor");
    driver.expect_at("A", [2.2, 2.6, 1.0]);
}

#[test]
fn measuring_snaps_to_vertices() {
    let mut driver = Driver::one_cube();
    driver.play("keys m; click 592 312; click 688 408");
    assert!(driver.0.draw_list().labels.iter().any(|label| label.text == "1.414 m"));
    assert!(driver.play("keys Escape").0.draw_list().labels.is_empty());
    assert!(driver.0.last_operation().is_none());
}

#[test]
fn what_crosses_the_floor_rises_onto_it() {
    for thickness in [0.0, 0.1, 1.0, 5.0] {
        for height in [2.3, 2.0, 1.8, 1.52] {
            let floor = scaled(cube("Floor", [0.0, 2.0 - thickness * 0.5, 0.0]), [9.0, thickness, 9.0]);
            let wall = scaled(cube("Wall", [0.9, 4.0, 0.0]), [1.0, 9.0, 9.0]);
            let mut driver = Driver::new(vec![cube("Cube", [0.0, height, 0.0]), floor, wall]);
            driver.play("select Cube; keys End End").expect_at("Cube", [0.0, 2.5, 0.0]);
            assert_eq!(driver.steps_taken(), 1);
        }
    }
}

#[test]
fn what_crosses_a_slope_rests_on_it() {
    let slope = turned(scaled(cube("Slope", [0.0; 3]), [20.0, 0.0, 20.0]), [0.0, 0.0, std::f64::consts::FRAC_PI_4]);
    let mut driver = Driver::new(vec![cube("Cube", [1.0, 0.7, 0.0]), slope]);
    driver.play("select Cube; keys End").expect_at("Cube", [1.0, 2.0, 0.0]);
}

#[test]
fn a_chair_that_clips_a_table_stays_on_the_floor() {
    let floor = scaled(cube("Floor", [0.0, 0.5, 0.0]), [9.0, 1.0, 9.0]);
    let table = scaled(cube("Table", [1.4, 1.8, 0.0]), [2.0, 0.1, 2.0]);
    let mut driver = Driver::new(vec![cube("Chair", [0.0, 1.5, 0.0]), floor, table]);
    assert_eq!(driver.play("select Chair; keys End").steps_taken(), 0);
}

#[test]
fn a_resized_model_is_framed() {
    let mut driver = Driver::new(vec![scaled(cube("Ship", [0.0; 3]), [5000.0; 3])]);
    for (step, half) in [("run unit-scale mm", 2.5), ("run fit-size 800", 400.0)] {
        let span = driver.play(step).screen(DVec3::Y * half).distance(driver.screen(DVec3::NEG_Y * half));
        assert!((300.0..720.0).contains(&span), "{step}: {span}");
    }
}

#[test]
fn the_view_moves_during_a_measurement_and_cancelling_leaves_no_tape() {
    let mut driver = Driver::one_cube();
    driver.play("keys m; click 592 312; keys 7 x; hold alt; press; pointer 700 400; release; hold none");
    assert!(driver.0.is_busy() && !driver.0.camera().forward().abs_diff_eq(DVec3::NEG_Z, 0.1));
    driver.0.advance(0.0);
    assert!(driver.play("keys Escape").0.draw_list().labels.is_empty());
    assert_eq!(driver.outline(), "Cube");
}

#[test]
fn the_length_of_a_tape_does_not_cover_that_of_its_leg() {
    let mut driver = Driver::one_cube();
    let labels = driver.play("run measure-between 0 0 0 3 -0.1 1").0.draw_list().labels;
    let [leg, whole] = ["3 m", "3.164 m"].map(|text| labels.iter().find(|label| label.text == text).unwrap().at);
    assert!(driver.screen(leg).distance(driver.screen(whole)) >= 20.0);
}
