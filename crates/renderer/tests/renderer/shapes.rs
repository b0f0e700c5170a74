use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DVec3};
use maquette_geom::{Color, Depth, Shading, SolidKind};

use crate::stage::*;

const SHAPE_COLOR: Color = Color::hex(0x00ff00);

/// The area of green in pixels. The shapes are then cleared.
fn take_green_area(stage: &mut Stage) -> f64 {
    let total = stage.picture().all().map(|pixel| f64::from(pixel[1]) / 255.0).sum();
    stage.shapes = Default::default();
    total
}

#[track_caller]
fn assert_about(got: f64, expected: f64, tolerance: f64) {
    assert!((got / expected - 1.0).abs() < tolerance, "{got}, expected {expected}");
}

#[test]
fn lines_rings_and_dots_cover_their_area_at_each_display_scale_and_far_from_the_origin() {
    let mut stage = Stage::new(Shading::Albedo);
    for (scale, centre) in [(1.0, DVec3::ZERO), (1.5, DVec3::splat(7e8)), (2.0, DVec3::ZERO)] {
        (stage.pixels_per_point, stage.camera.eye) = (scale as f32, centre + DVec3::Z);
        stage.shapes.on_top().line(
            centre - DVec3::new(0.75, 1.0, 0.0),
            centre + DVec3::new(0.75, 1.0, 0.0),
            2.0,
            SHAPE_COLOR,
        );
        assert_about(take_green_area(&mut stage), (80.0 + PI) * scale * scale, 0.02);
        stage.shapes.on_top().ring(centre, DVec3::X, DVec3::Y, 3.0, SHAPE_COLOR);
        assert_about(take_green_area(&mut stage), TAU * 16.0 * 3.0 * scale * scale, 0.02);
        stage.shapes.on_top().dot(centre, 5.0, SHAPE_COLOR);
        assert_about(take_green_area(&mut stage), PI * 25.0 * scale * scale, 0.02);
    }
}

#[test]
fn a_translucent_ring_and_fill_have_no_seams() {
    let mut stage = Stage::new(Shading::Albedo);
    stage.shapes.on_top().ring(DVec3::ZERO, DVec3::X * 1.5, DVec3::Y * 1.5, 5.0, SHAPE_COLOR.faded(0.5));
    stage.shapes.on_top().fill(&[DVec3::X, DVec3::Y, DVec3::NEG_X, DVec3::NEG_Y], SHAPE_COLOR.faded(0.5));
    let picture = stage.picture();
    assert!(picture.all().all(|pixel| pixel[1] <= 129));
    for (sin, cos) in (0..200).map(|step| (f64::from(step) * TAU / 200.0).sin_cos()) {
        assert_near(picture.at(1.5 * cos, 1.5 * sin), [128; 3]);
        assert_near(picture.at(0.5 * cos, 0.5 * sin), [128; 3]);
    }
}

#[test]
fn solids_have_their_silhouettes() {
    let mut stage = Stage::new(Shading::Albedo);
    let side_on = DAffine3::from_rotation_z(0.4) * DAffine3::from_rotation_y(PI / 2.0);
    for (kind, area) in [(SolidKind::Box, 4.0), (SolidKind::Sphere, PI), (SolidKind::Cone, 1.0)] {
        stage.shapes.on_top().solid(kind, side_on, SHAPE_COLOR);
        let covered: f64 = stage.picture().all().map(|pixel| 1.0 - f64::from(pixel[0]) / 255.0).sum();
        assert_about(covered, area * 256.0, 0.01);
        assert!(take_green_area(&mut stage) > 0.6 * covered);
    }
}

#[test]
fn a_shape_behind_the_scene_is_hidden_dimmed_or_on_top() {
    let mut stage = Stage::new(Shading::Albedo);
    stage.add(card(), matte([0; 3]), placed(0.0, 0.0, 1.0, 3.0));
    for (depth, y) in [(Depth::Tested, -1.0), (Depth::DimmedWhenHidden, 0.0), (Depth::OnTop, 1.0)] {
        stage.shapes.layer_mut(depth).line(DVec3::new(-3.0, y, 0.0), DVec3::new(3.0, y, 0.0), 4.0, SHAPE_COLOR);
    }
    let picture = stage.picture();
    assert_eq!([-1.0, 0.0, 1.0].map(|y| picture.at(0.0, y)[1] / 4), [0, 16, 63]);
    assert_eq!([-1.0, 0.0, 1.0].map(|y| picture.at(1.8, y)), [GREEN; 3]);
}

#[test]
fn a_line_from_far_behind_the_eye_keeps_its_place_and_width() {
    let mut stage = Stage::new(Shading::Albedo);
    stage.look(DVec3::Y, DVec3::new(0.0, 1.0, -1.0));
    stage.shapes.on_top().line(DVec3::Z * 1e6, DVec3::Z * -1e6, 2.0, SHAPE_COLOR);
    let picture = stage.picture();
    assert_eq!([30, 31, 32, 33].map(|x| picture.pixel(x, 60)), [BEHIND, GREEN, GREEN, BEHIND]);
    assert_eq!(picture.pixel(32, 20), BEHIND);
}
