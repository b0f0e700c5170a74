//! Moving the view.

use glam::{DVec2, DVec3};
use maquette_editor::{Event, Keymap, Preset};

use crate::support::{Driver, cube};

fn in_perspective() -> Driver {
    let mut driver = Driver::one_cube();
    driver.play("camera 3 2 6 0 0 0 fov 50");
    driver
}

const ON_THE_CUBE: DVec3 = DVec3::new(0.3, 0.2, 0.5);

#[test]
fn zooming_keeps_the_surface_under_the_pointer_and_never_passes_it() {
    let mut driver = in_perspective();
    let place = driver.screen(ON_THE_CUBE);
    driver.point_at(place).play("wheel 5; wheel 20; wheel 20");
    assert!(driver.screen(ON_THE_CUBE).abs_diff_eq(place, 1e-2));
    assert!(driver.0.camera().eye.distance(ON_THE_CUBE) < 0.01);
}

#[test]
fn panning_keeps_the_surface_under_the_pointer() {
    let mut driver = in_perspective();
    driver.hover(ON_THE_CUBE).play("hold shift; press middle; pointer 200 100; release");
    assert!(driver.screen(ON_THE_CUBE).abs_diff_eq(DVec2::new(200.0, 100.0), 1e-6));
}

#[test]
fn an_axis_view_is_orthographic_until_the_next_orbit() {
    let mut driver = in_perspective();
    let camera = driver.play("keys ctrl+3").0.camera();
    assert!(camera.is_orthographic() && camera.forward().abs_diff_eq(DVec3::X, 1e-9));
    let camera = driver.play("hold alt; press; pointer 700 400; release").0.camera();
    assert!(!camera.is_orthographic() && camera.right().y.abs() < 1e-9 && camera.eye.y > 0.0);
}

#[test]
fn flying_moves_along_the_view() {
    let mut driver = in_perspective();
    let start = driver.0.camera();
    let travel = driver.play("press right; keys w w; release").0.camera().eye - start.eye;
    assert!(travel.normalize().abs_diff_eq(start.forward(), 1e-9));
    assert!(driver.0.take_effects().is_empty(), "a flight opens no menu");
}

#[test]
fn framing_holds_everything_in_any_viewport() {
    let mut driver = Driver::new(vec![cube("A", [-40.0, 0.0, 9.0]), cube("B", [25.0, 7.0, -3.0])]);
    driver.play("camera 3 2 6 0 0 0 fov 50; keys Home; viewport 300 900");
    for name in ["A", "B"] {
        let place = driver.screen(driver.world(name).translation);
        assert!(place.cmpgt(DVec2::ZERO).all() && place.cmplt(DVec2::new(300.0, 900.0)).all(), "{place}");
    }
}

#[test]
fn a_view_change_glides_then_rests() {
    let mut driver = in_perspective();
    driver.0.set_interactive(true);
    assert!(driver.play("keys 7").0.advance(0.05) && driver.0.camera().forward().y > -0.999);
    assert!(!driver.0.advance(0.25) && driver.0.camera().forward().y < -0.999);
}

#[test]
fn looking_through_a_camera_shows_its_view() {
    let mut driver = in_perspective();
    let seen = driver.screen(ON_THE_CUBE);
    driver.play("run add-camera; keys 7 0");
    assert!(driver.screen(ON_THE_CUBE).abs_diff_eq(seen, 1e-6));
    assert!(driver.play("keys 0").0.camera().is_orthographic());
}

#[test]
fn what_a_camera_clips_cannot_be_clicked_through_it() {
    let mut driver = Driver::one_cube();
    driver.play("camera 0 0 10 0 0 0 fov 50; run add-camera; keys 0");
    let cube = driver.id("Cube");
    for (planes, is_shown) in [(["1", "20"], true), (["11", "20"], false), (["1", "9"], false)] {
        driver.play(&format!("select Camera; run set-camera near {}; run set-camera far {}", planes[0], planes[1]));
        driver.play("pointer 650 370; press; release");
        assert_eq!(driver.0.selection().nodes() == [cube], is_shown, "{planes:?}");
    }
    assert_eq!(driver.play("select Camera; keys 0").0.clip_planes(), maquette_geom::ClipPlanes::NONE);
}

#[test]
fn a_mirrored_camera_looks_along_its_own_negative_z() {
    let mut driver = Driver::one_cube();
    driver.play("camera 0 0 10 0 0 0 fov 50; run add-camera; keys s z - 1 Enter 0");
    assert!(driver.0.camera().forward().abs_diff_eq(DVec3::Z, 1e-9));
    assert!(driver.0.camera().up().abs_diff_eq(DVec3::Y, 1e-9));
}

/// What `input` does to a view of the cube.
fn effect_of(preset: Preset, input: impl FnOnce(&mut Driver)) -> &'static str {
    let mut driver = in_perspective();
    driver.0.set_keymap(Keymap::new(preset));
    let before = driver.0.camera();
    input(&mut driver);
    let after = driver.0.camera();
    let travel = after.eye - before.eye;
    match (travel.length() > 1e-6, after.forward().abs_diff_eq(before.forward(), 1e-9)) {
        (false, true) => "nothing",
        (false, false) => "look",
        (true, false) => "orbit",
        (true, true) if travel.dot(before.forward()).abs() < 1e-6 => "pan",
        (true, true) => "zoom",
    }
}

#[test]
fn each_preset_has_its_own_drags() {
    for (start, effects) in [
        ("press middle", ["orbit", "pan"]),
        ("hold shift; press middle", ["pan", "pan"]),
        ("hold ctrl; press middle", ["zoom", "zoom"]),
        ("hold alt; press", ["orbit", "orbit"]),
        ("hold alt+shift; press", ["pan", "pan"]),
        ("hold alt; press right", ["look", "zoom"]),
        ("press right", ["look", "look"]),
        ("keys shift+f", ["look", "look"]),
    ] {
        let drag = |driver: &mut Driver| _ = driver.play(start).play("pointer 700 340");
        assert_eq!([Preset::Blender, Preset::Industry].map(|preset| effect_of(preset, drag)), effects, "{start}");
    }
}

#[test]
fn a_trackpad_orbits_pans_and_zooms() {
    let scroll = Event::Scroll(DVec2::new(20.0, 30.0));
    for (held, event, effect) in [
        ("none", scroll, "orbit"),
        ("shift", scroll, "pan"),
        ("ctrl", scroll, "zoom"),
        ("none", Event::Pinch(0.2), "zoom"),
    ] {
        assert_eq!(effect_of(Preset::Blender, |driver| driver.play(&format!("hold {held}")).0.handle(event)), effect);
    }
}
