use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DQuat, DVec3};
use maquette_geom::{Aabb, Shading};
use maquette_renderer::{Background, Environment, Renderer};
use maquette_scene::*;

use crate::stage::*;

const SPOT: LightKind = LightKind::Spot { inner_angle: 0.8, outer_angle: 0.9 };

/// A white wall at z = 0, with a small card one metre in front of it.
fn wall_and_caster(mut stage: Stage) -> (Stage, NodeId) {
    stage.add(card(), matte(WHITE), placed(0.0, 0.0, 0.0, 4.0));
    let caster = stage.add(card(), matte(RED), placed(0.7, 0.0, 1.0, 0.4));
    (stage, caster)
}

#[test]
fn point_and_spot_lights_cast_shadows_that_follow_caster_and_light() {
    for kind in [LightKind::Point, SPOT] {
        let (mut stage, caster) = wall_and_caster(Stage::dark());
        let light = stage.add_light(kind, 8.0, None, placed(0.0, 0.0, 2.0, 1.0));
        let before = stage.picture();
        assert_eq!(before.at(1.4, 0.0), [0; 3], "{kind:?}");
        assert_near(before.at(0.0, 0.0), tone_mapped(2.0 / PI));
        assert!(before.at(-1.4, 0.0)[0] > 120);

        stage.edit(Edit::Transform(caster, placed(0.0, 0.7, 1.0, 0.4)));
        let moved = stage.picture();
        assert_eq!((moved.at(0.0, 1.4), moved.at(1.4, 0.0)[0] > 120), ([0; 3], true));
        stage.edit(Edit::Transform(light, placed(0.8, 0.7, 2.0, 1.0)));
        let relit = stage.picture();
        assert_eq!(relit.at(-0.8, 0.7), [0; 3]);
        assert_eq!(relit.differences(&stage.fresh_picture(), 2), 0);
    }
}

#[test]
fn a_point_light_casts_shadows_through_all_six_faces() {
    for axis in [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z] {
        let turn = DQuat::from_rotation_arc(DVec3::Z, axis);
        let turned = |at: Transform| Transform { translation: turn * at.translation, rotation: turn, ..at };
        let mut stage = Stage::dark();
        stage.camera.eye = turn * stage.camera.eye;
        stage.camera.orientation = turn;
        stage.add(card(), matte(WHITE), turned(placed(0.0, 0.0, 0.0, 4.0)));
        stage.add(card(), matte(RED), turned(placed(0.7, 0.4, 1.0, 0.3)));
        stage.add_light(LightKind::Point, 8.0, None, turned(placed(0.0, 0.0, 2.0, 1.0)));
        let picture = stage.picture();
        assert_eq!(picture.of(turn * DVec3::new(1.4, 0.8, 0.0)), [0; 3], "{axis}");
        assert!(picture.of(turn * DVec3::new(1.4, -0.8, 0.0))[0] > 100, "{axis}");
    }
}

#[test]
fn a_second_directional_light_casts_a_shadow_too() {
    let (mut stage, _) = wall_and_caster(Stage::dark());
    for (angle, luminance) in [(FRAC_PI_4, 0.4), (-FRAC_PI_4, 0.2)] {
        let slanted = Transform { rotation: DQuat::from_rotation_y(angle), ..Transform::IDENTITY };
        stage.add_light(LightKind::Directional, luminance * PI / FRAC_PI_4.cos(), None, slanted);
    }
    let picture = stage.picture();
    assert_near(picture.at(-0.3, 0.0), tone_mapped(0.2));
    assert_near(picture.at(1.7, 0.0), tone_mapped(0.4));
    assert_near(picture.at(0.0, 1.5), tone_mapped(0.6));
}

#[test]
fn the_brightest_of_too_many_lights_keeps_its_shadow_and_maps_are_not_redrawn() {
    let (mut stage, _) = wall_and_caster(Stage::dark());
    for at in 0..20 {
        stage.add_light(LightKind::Point, 0.01, Some(0.2), placed(f64::from(at) * 0.1 - 1.0, -1.5, 0.1, 1.0));
    }
    stage.add_light(LightKind::Point, 8.0, None, placed(0.0, 0.0, 2.0, 1.0));
    assert_eq!(stage.picture().at(1.4, 0.0), [0; 3]);
    stage.camera.eye.x += 0.01;
    assert_eq!(stage.with_frame(Renderer::render).statistics.draw_calls, 2);
}

#[test]
fn the_brightest_direction_of_an_environment_casts_a_shadow_and_keeps_its_light() {
    // A patch on the horizon, 45 degrees from +Z towards +X.
    let is_sun = |at: usize| (39..41).contains(&(at % 64)) && (15..17).contains(&(at / 64));
    let rgb: Vec<f32> = (0..64 * 32).flat_map(|at| [if is_sun(at) { 50.0 } else { 0.1 }; 3]).collect();
    let (mut stage, _) = wall_and_caster(Stage::new(Shading::Lit));
    stage.settings.environment = Environment::from_equirectangular(64, 32, &rgb);
    let picture = stage.picture();
    let sunlight = 50.0 * (PI / 16.0).powi(2) * FRAC_PI_4.cos() / PI;
    assert!(gap(picture.at(-1.5, 1.5), tone_mapped(0.1 + sunlight)) < 6, "{:?}", picture.at(-1.5, 1.5));
    assert!(picture.at(-0.3, 0.0)[0] + 60 < picture.at(-1.5, 1.5)[0], "{:?}", picture.at(-0.3, 0.0));
}

#[test]
fn the_ground_lies_at_the_lowest_vertex_and_shows_only_shadows() {
    let mut stage = Stage::dark();
    stage.settings.background = Background::Transparent;
    stage.settings.ground = true;
    // The box of a turned ball reaches lower than the ball.
    let turned = Transform { rotation: DQuat::from_rotation_z(FRAC_PI_4), ..placed(0.0, 1.0, 0.0, 2.0) };
    stage.add(shape(Shape::Sphere), matte(RED), turned);
    stage.add(shape(Shape::Cube), matte(RED), placed(2.0, 2.0, 0.0, 0.6));
    let rotation = DQuat::from_rotation_arc(DVec3::Z, DVec3::new(0.0, 1.0, -1.0).normalize());
    stage.add_light(LightKind::Directional, 1.0, None, Transform { rotation, ..Transform::IDENTITY });
    stage.camera.viewport *= 2.0;
    stage.look(DVec3::new(0.0, 9.0, 4.0), DVec3::ZERO);
    let picture = stage.picture();
    let alphas =
        [[0.0, 2.0, 0.0], [2.0, 0.0, 1.6], [2.0, 0.0, 2.85], [-2.5, 0.0, 0.0]].map(|at| picture.alpha_of(at.into()));
    assert_eq!(alphas, [255, 255, 0, 0]);
    assert_eq!(picture.of(DVec3::new(2.0, 0.0, 1.6)), [0; 3]);
}

#[test]
fn a_section_cuts_surfaces_and_their_shadows() {
    let (mut stage, _) = wall_and_caster(Stage::dark());
    stage.add_light(LightKind::Point, 8.0, None, placed(0.0, 0.0, 2.0, 1.0));
    assert_eq!(stage.picture().at(1.4, 0.0), [0; 3]);
    stage.scene.set_section(Some(Aabb::new(DVec3::NEG_INFINITY, DVec3::new(f64::INFINITY, 1.0, 0.5))));
    let cut = stage.picture();
    assert_eq!(cut.at(0.0, 1.5), BEHIND);
    assert!(cut.at(1.4, 0.0)[1] > 120 && cut.at(0.7, 0.0)[1] > 120);
}

#[test]
fn in_a_large_scene_the_dimmer_shadows_catch_up_once_a_drag_pauses() {
    let (mut stage, caster) = wall_and_caster(Stage::dark());
    stage.import(asset(card(), matte(WHITE), (0..10_000).map(|_| placed(0.0, 0.0, -1.0, 1e-6))));
    for (x, intensity) in [(0.0, 4.0), (0.4, 2.0), (-0.4, 1.0), (0.8, 0.5)] {
        stage.add_light(SPOT, intensity, None, placed(x, 0.0, 2.0, 1.0));
    }
    stage.picture();
    for step in 1..=3 {
        stage.edit(Edit::Transform(caster, placed(0.7 - 0.4 * f64::from(step), 0.5, 1.0, 0.4)));
        let report = stage.with_frame(Renderer::render);
        assert_eq!((report.statistics.samples, report.next_frame.is_some()), (0, true), "the frame is not final");
    }
    let paused = stage.picture();
    assert_eq!(paused.differences(&stage.fresh_picture(), 2), 0);
}

#[test]
fn a_new_section_cuts_the_shadow_of_the_sun_too() {
    let (mut stage, _) = wall_and_caster(Stage::dark());
    let slanted = Transform { rotation: DQuat::from_rotation_y(FRAC_PI_4), ..Transform::IDENTITY };
    stage.add_light(LightKind::Directional, 0.4 * PI / FRAC_PI_4.cos(), None, slanted);
    assert_near(stage.picture().at(-0.3, 0.0), [0; 3]);
    stage.scene.set_section(Some(Aabb::new(DVec3::NEG_INFINITY, DVec3::INFINITY.with_z(0.5))));
    assert_near(stage.picture().at(-0.3, 0.0), tone_mapped(0.4));
    stage.scene.set_section(None);
    assert_near(stage.picture().at(-0.3, 0.0), [0; 3]);
}
