//! G, R and S by pointer, on other layouts, and afterwards.

use glam::{DQuat, DVec2, DVec3};
use maquette_editor::{Effect, Event, Key, KeyPress, Modifiers};

use crate::support::{Driver, cube, turned};

/// Presses keys given as (what it types, what a US layout has there, Shift).
fn type_keys(driver: &mut Driver, keys: &[(char, char, bool)]) {
    for &(typed, position, shift) in keys {
        driver.0.handle(Event::Modifiers(Modifiers { shift, ..Modifiers::default() }));
        driver.0.handle(Event::Key(KeyPress { key: Key::Char(typed), position: Some(position), repeat: false }));
    }
    driver.play("hold none");
}

#[test]
fn german_french_and_russian_layouts_work() {
    let german = [
        ('g', 'g', false),
        ('z', 'y', false),
        ('/', '7', true),
        ('2', '2', false),
        (',', ',', false),
        ('5', '5', false),
    ];
    let french = [('g', 'g', false), ('z', 'w', false), ('é', '2', false), ('.', ',', true), ('4', '4', true)];
    let russian = [
        ('п', 'g', false),
        ('я', 'z', false),
        ('=', '=', false),
        ('4', '4', false),
        ('0', '0', false),
        ('с', 'c', false),
        ('ь', 'm', false),
    ];
    for keys in [&german[..], &french, &russian] {
        let mut driver = Driver::one_cube();
        type_keys(&mut driver, keys);
        driver.play("keys Enter").expect_at("Cube", [0.0, 0.0, 0.4]);
    }
}

#[test]
fn the_french_top_row_chooses_views_without_shift() {
    let mut driver = Driver::one_cube();
    type_keys(&mut driver, &[('è', '7', false)]);
    assert!(driver.0.camera().forward().abs_diff_eq(DVec3::NEG_Y, 1e-9));
}

#[test]
fn precision_is_a_tenth_of_the_angle_without_a_jump() {
    let mut driver = Driver::one_cube();
    driver.play("pointer 840 360; keys r; pointer 640 160; hold shift; pointer 440 360; hold none; keys Enter");
    assert!(driver.local("Cube").rotation.abs_diff_eq(DQuat::from_rotation_z(99_f64.to_radians()), 1e-9));
}

#[test]
fn the_result_does_not_depend_on_how_many_events_came() {
    let [mut few, mut many] = [(); 2].map(|()| Driver::one_cube());
    few.play("camera 4 3 8 0 0 0 fov 50; keys g shift+y; pointer 900 500; keys Enter");
    many.play("camera 4 3 8 0 0 0 fov 50; keys g shift+y");
    (0..=50).for_each(|step| _ = many.point_at(DVec2::new(650.0 + 5.0 * f64::from(step), 500.0)));
    assert_eq!(few.local("Cube"), many.play("keys Enter").local("Cube"));
}

#[test]
fn a_locked_move_works_from_above_the_horizon() {
    let mut driver = Driver::one_cube();
    driver.play("camera 0 2 10 0 0 0 fov 50; pointer 300 20; keys g shift+y; pointer 400 20; keys Enter");
    assert!(driver.screen(driver.world("Cube").translation).abs_diff_eq(DVec2::new(740.0, 360.0), 1e-6));
}

#[test]
fn a_middle_drag_picks_the_nearest_axis() {
    let mut driver = Driver::one_cube();
    driver
        .play("keys g; press middle; pointer 650 260; release; pointer 900 160; keys Enter")
        .expect_at("Cube", [0.0, 2.0, 0.0]);
}

#[test]
fn scaling_from_the_pivot_counts_ten_points() {
    let mut driver = Driver::one_cube();
    driver.play("keys s Enter s; pointer 670 360; keys Enter");
    assert_eq!((driver.local("Cube").scale, driver.steps_taken()), (DVec3::splat(3.0), 1));
}

#[test]
fn r_twice_is_a_trackball() {
    let mut driver = Driver::one_cube();
    driver.play("keys r r; pointer 720 360; keys Enter");
    assert!(driver.local("Cube").rotation.abs_diff_eq(DQuat::from_rotation_y(1.0), 1e-9));
}

#[test]
fn backspace_on_empty_text_returns_to_the_pointer() {
    let mut driver = Driver::one_cube();
    driver.play("keys g; pointer 740 360; keys 5 Backspace").expect_at("Cube", [0.0; 3]);
    driver.play("keys Backspace Enter").expect_at("Cube", [1.0, 0.0, 0.0]);
}

#[test]
fn the_readout_shows_the_caret_and_marks_invalid_text() {
    let mut driver = Driver::one_cube();
    assert_eq!(
        driver.play("keys g shift+y - 2 Tab").0.readout().unwrap().to_string(),
        "Move  X -2 m  Z | m  in World XZ"
    );
    let readout = driver.play("keys = 3 +").0.readout().unwrap();
    assert_eq!((readout.fields[1].is_invalid, readout.fields[1].suffix.as_str()), (true, " = 3 m"));
}

#[test]
fn mirroring_a_turned_node_is_exact() {
    let mut driver = Driver::new(vec![turned(cube("Cube", [0.0; 3]), [0.3, 0.8, 0.1])]);
    let before = driver.world("Cube");
    driver.play("select Cube; keys ctrl+m x Enter");
    assert!(driver.world("Cube").abs_diff_eq(glam::DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)) * before, 1e-12));
}

#[test]
fn cancelling_or_losing_focus_restores_exactly() {
    let mut driver = Driver::one_cube();
    let before = driver.snapshot();
    driver.play("keys g; pointer 1 2; blur; keys shift+d x 2 Escape r; pointer 9 9; press right; release");
    assert_eq!((driver.snapshot(), driver.steps_taken(), driver.0.is_busy()), (before, 0, false));
    assert_eq!(driver.selected(), ["Cube"]);
}

#[test]
fn steps_of_a_tenth_stay_decimal() {
    let mut driver = Driver::new(vec![cube("Cube", [100.3, 0.0, 0.0])]);
    driver.play("select Cube; keys g z .1 Enter shift+r shift+r g x -100 Enter s 1.1 Enter shift+r");
    assert_eq!(
        (driver.local("Cube").translation, driver.local("Cube").scale),
        (DVec3::new(0.3, 0.0, 0.3), DVec3::splat(1.21))
    );
}

#[test]
fn the_last_transform_is_adjusted_within_its_undo_step() {
    let mut driver = Driver::one_cube();
    driver.play("keys shift+d x 2 Enter; run adjust 2 5; run adjust 1 -1").expect_at("Cube.001", [-1.0, 5.0, 0.0]);
    assert_eq!((driver.outline().as_str(), driver.steps_taken()), ("Cube Cube.001", 1));
    driver.play("keys shift+r").expect_at("Cube.002", [-2.0, 10.0, 0.0]);
    assert!(driver.play("keys ctrl+z shift+r").0.last_operation().is_none());
    assert_eq!(driver.outline(), "Cube Cube.001");
}

#[test]
fn the_pointer_wraps_and_a_refused_warp_does_no_harm() {
    for warp_works in [true, false] {
        let mut driver = Driver::one_cube();
        driver.0.set_interactive(true);
        driver.play("keys g x; pointer 1200 360; pointer 1290 360; pointer 1295 360");
        let warps = driver
            .0
            .take_effects()
            .into_iter()
            .filter_map(|effect| if let Effect::WarpPointer(to) = effect { Some(to) } else { None });
        let [landing] = warps.collect::<Vec<_>>()[..] else { panic!("not one warp") };
        driver.point_at(if warp_works { landing } else { DVec2::new(1290.0, 360.0) } + DVec2::X * 50.0);
        driver.play("keys Enter").expect_at("Cube", [7.0, 0.0, 0.0]);
    }
}

#[test]
fn a_value_too_large_to_export_is_refused() {
    let mut driver = Driver::one_cube();
    driver.refuse("keys s = 1 e 5 0 Enter", "too large");
    assert!(!driver.0.is_busy());
}

#[test]
fn precision_makes_no_jump_close_to_the_pivot() {
    let mut driver = Driver::one_cube();
    driver.play("pointer 740 360; keys s; pointer 645 360; hold shift; pointer 646 360; hold none; pointer 647 360");
    assert!(driver.local("Cube").scale.abs_diff_eq(DVec3::splat(0.061), 1e-9));
}

#[test]
fn the_shift_of_shift_d_is_not_precision() {
    let mut driver = Driver::one_cube();
    driver.play("hold shift; keys d; pointer 740 360; hold none; hold shift; pointer 840 360; hold none; keys Enter");
    driver.expect_at("Cube.001", [1.1, 0.0, 0.0]);
}

#[test]
fn cancelling_a_duplicate_says_that_the_copy_is_gone() {
    let mut driver = Driver::one_cube();
    driver.0.set_interactive(true);
    let mut notices =
        |steps| driver.play(steps).0.take_effects().iter().filter(|effect| matches!(effect, Effect::Notice(_))).count();
    assert_eq!([notices("keys g Escape"), notices("keys shift+d; press right; release")], [0, 1]);
}

#[test]
fn brackets_typed_with_altgr_are_not_the_digits_under_them() {
    let mut driver = Driver::one_cube();
    type_keys(driver.play("run group"), &[(']', '9', false)]);
    assert_eq!(driver.selected(), ["Cube"]);
}

#[test]
fn adjusting_what_is_no_undo_step_keeps_what_can_be_redone() {
    let mut driver = Driver::one_cube();
    driver
        .play("keys g x 1 Enter ctrl+z; run cursor 1 1 1; run adjust 1 2; keys ctrl+y")
        .expect_at("Cube", [1.0, 0.0, 0.0]);
    assert_eq!(driver.0.cursor(), DVec3::new(2.0, 1.0, 1.0));
}
