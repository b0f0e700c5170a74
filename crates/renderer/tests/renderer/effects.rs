use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DQuat, DVec3};
use maquette_geom::{Color, Shading};
use maquette_renderer::{Background, Environment, Renderer};
use maquette_scene::*;

use crate::stage::*;

fn glowing(color: DVec3) -> Material {
    Material { emissive: color, ..matte([0; 3]) }
}

fn turned_about_y(angle: f64, transform: Transform) -> Transform {
    Transform { rotation: DQuat::from_rotation_y(angle), ..transform }
}

#[test]
fn crossing_panes_blend_in_order_at_every_pixel() {
    let mut stage = Stage::new(Shading::Albedo);
    stage.settings.background = Background::Solid(Color::hex(0));
    for (rgb, angle) in [(GREEN, 0.0), (RED, 0.6), (BLUE, -0.6)] {
        let material = Material { alpha_mode: AlphaMode::Blend, base_color: color(rgb, 0.5), ..matte(rgb) };
        stage.add(card(), material, turned_about_y(angle, placed(0.0, 0.0, 0.0, 3.5)));
    }
    let picture = stage.picture();
    assert_near(picture.at(-1.0, 0.0), [0.5, 0.25, 0.125].map(encoded));
    assert_near(picture.at(1.0, 0.0), [0.125, 0.25, 0.5].map(encoded));
}

#[test]
fn layers_beyond_the_peeled_ones_and_coplanar_ones_all_count_once() {
    let mut stage = Stage::new(Shading::Albedo);
    stage.settings.background = Background::Solid(Color::hex(0));
    let film = Material { alpha_mode: AlphaMode::Blend, base_color: color(WHITE, 0.1), ..matte(WHITE) };
    stage.import(asset(card(), film, [0, 1, 2, 3, 4, 5, 6, 6].map(|z| placed(0.0, 0.0, f64::from(z), 3.0))));
    assert_near(stage.centre(), [encoded(1.0 - 0.9_f64.powi(8)); 3]);
}

#[test]
fn a_glossy_surface_reflects_what_is_on_screen_and_a_rough_one_does_not() {
    let reflected = |material: Material| {
        let mut stage = Stage::dark();
        stage.camera.viewport *= 2.0;
        stage.add(shape(Shape::Plane), material, placed(0.0, 0.0, 0.0, 8.0));
        stage.add(card(), glowing(DVec3::Y * 0.5), placed(0.0, 0.75, 0.0, 1.5));
        stage.look(DVec3::new(0.0, 2.0, 5.0), DVec3::ZERO);
        let picture = stage.picture();
        assert_eq!(picture.at(1.3, -0.75), [0; 3]);
        picture.at(0.0, -0.75)
    };
    assert_near(reflected(Material { roughness: 0.0, ..Material::default() }), [0, encoded(0.5), 0]);
    assert!(reflected(Material { clearcoat: 1.0, ..matte([0; 3]) })[1] > 50);
    assert_eq!(reflected(Material::default()), [0; 3]);
}

#[test]
fn a_transparent_picture_has_straight_alpha_also_through_glass() {
    let mut stage = Stage::dark();
    stage.settings.background = Background::Transparent;
    let veil = Material { alpha_mode: AlphaMode::Blend, base_color: color([0; 3], 0.25), ..glowing(DVec3::Y * 0.5) };
    stage.add(card(), veil, placed(-1.0, 0.0, 0.0, 1.0));
    stage.add(card(), Material { transmission: 1.0, roughness: 0.0, ..matte([128; 3]) }, placed(1.0, 0.0, 0.0, 1.0));
    let picture = stage.picture();
    assert_near(picture.at(-1.0, 0.0), [0, encoded(0.5), 0]);
    assert_near([-1.0, 0.0, 1.0].map(|x| picture.alpha_of(DVec3::X * x)), [64, 0, 127]);
}

#[test]
fn an_hdr_picture_keeps_light_that_is_brighter_than_white() {
    let mut stage = Stage::dark();
    stage.add(card(), glowing(DVec3::new(40.0, 2.0, 0.01)), placed(0.0, 0.0, 0.0, 4.5));
    stage.settings.exposure = 1.0;
    let tone_mapped = stage.picture();
    let (hdr, _) = stage.with_frame(Renderer::snapshot_hdr).unwrap();
    for (got, expected) in hdr.rgba[..4].iter().zip([80.0, 4.0, 0.02, 1.0]) {
        assert!((got - expected).abs() < 0.01 * expected + 0.1, "{:?}", &hdr.rgba[..4]);
    }
    assert_eq!(stage.picture().differences(&tone_mapped, 0), 0);
}

#[test]
fn only_light_brighter_than_white_blooms_and_only_by_choice() {
    for (luminance, bloom, glows) in [(30.0, true, true), (30.0, false, false), (0.9, true, false)] {
        let mut stage = Stage::dark();
        stage.settings.background = Background::Solid(Color::hex(0));
        stage.settings.bloom = bloom;
        stage.add(card(), glowing(DVec3::splat(luminance)), Transform::IDENTITY);
        let picture = stage.picture();
        assert_eq!(picture.at(0.8, 0.0)[0] > 20, glows);
        assert!(picture.at(0.8, 0.0)[0] >= picture.at(1.8, 0.0)[0]);
    }
}

#[test]
fn auto_exposure_brings_any_light_to_the_same_picture() {
    for lux in [0.001, 3.0, 100_000.0] {
        let mut stage = Stage::dark();
        stage.add(card(), matte(WHITE), placed(0.0, 0.0, 0.0, 2.0));
        assert_eq!(stage.with_frame(Renderer::auto_exposure).unwrap(), None);
        stage.add_light(LightKind::Directional, lux, None, Transform::IDENTITY);
        stage.settings.exposure = stage.with_frame(Renderer::auto_exposure).unwrap().unwrap();
        assert!(gap(stage.centre(), tone_mapped(0.45)) <= 5, "{lux}: {:?}", stage.centre());
    }
}

#[test]
fn the_built_in_environments_run_from_day_to_night() {
    let mut stage = Stage::new(Shading::Lit);
    stage.add(shape(Shape::Cube), matte([128; 3]), placed(0.0, 0.0, 0.0, 2.0));
    stage.look(DVec3::new(3.0, 3.0, 5.0), DVec3::ZERO);
    let [noon, sunrise, sunset, overcast, night] = [
        Environment::sky(12.0),
        Environment::sky(6.5),
        Environment::sky(17.5),
        Environment::overcast(),
        Environment::night(),
    ]
    .map(|environment| {
        stage.settings.environment = Some(environment);
        let picture = stage.picture();
        [DVec3::Y, DVec3::X].map(|face| picture.of(face))
    });
    assert!(
        noon[0][1] > 150 && overcast[0][1] > 150 && (20..100).contains(&night[0][1]),
        "{noon:?} {overcast:?} {night:?}"
    );
    let east = sunrise[1];
    assert!(east[0] > east[2] && east[0] > sunset[1][0] + 40, "{sunrise:?} {sunset:?}");
}

#[test]
fn a_translucent_leaf_is_lit_from_behind() {
    let mut stage = Stage::dark();
    let leaf = Material {
        diffuse_transmission: 0.5,
        diffuse_transmission_color: DVec3::Y,
        double_sided: true,
        ..matte(WHITE)
    };
    stage.add(card(), leaf, placed(0.0, 0.0, 0.0, 3.0));
    let light = stage.add_light(LightKind::Directional, PI, None, turned_about_y(PI, Transform::IDENTITY));
    assert_near(stage.centre(), [0, encoded(0.5), 0]);
    stage.edit(Edit::Transform(light, Transform::IDENTITY));
    assert_near(stage.centre(), tone_mapped(0.5));
}

#[test]
fn dispersion_gives_an_edge_coloured_fringes() {
    let fringe = |dispersion| {
        let mut stage = Stage::dark();
        stage.settings.background = Background::Solid(Color::hex(0));
        stage.add(card(), glowing(DVec3::splat(0.6)), placed(0.0, 0.0, -4.0, 1.0));
        let prism = Material { transmission: 1.0, roughness: 0.0, thickness: 0.6, dispersion, ..matte(WHITE) };
        stage.add(card(), prism, turned_about_y(FRAC_PI_4, placed(0.0, 0.0, 0.0, 5.0)));
        stage.picture().all().map(|[red, _, blue]| red.abs_diff(blue)).max().unwrap()
    };
    assert!(fringe(0.0) <= 1 && fringe(10.0) > 100);
}

#[test]
fn back_faces_are_red_also_when_mirrored() {
    for (angle, x_scale, is_back) in [(0.0, 2.0, false), (PI, 2.0, true), (0.0, -2.0, false)] {
        let mut stage = Stage::new(Shading::BackFaces);
        let transform = Transform { scale: DVec3::new(x_scale, 2.0, 2.0), ..Transform::IDENTITY };
        stage.add(card(), matte(GREEN), turned_about_y(angle, transform));
        let [red, _, blue] = stage.centre();
        assert_eq!(red > blue, is_back);
    }
}
