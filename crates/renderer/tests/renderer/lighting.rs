use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DQuat, DVec3};
use maquette_geom::{Color, Shading};
use maquette_renderer::{Background, Environment};
use maquette_scene::*;

use crate::stage::*;

fn dark_wall() -> Stage {
    let mut stage = Stage::dark();
    stage.add(card(), matte(WHITE), placed(0.0, 0.0, 0.0, 4.0));
    stage
}

/// A white object under even light neither gains nor loses energy, so it matches its surroundings.
#[test]
fn white_materials_vanish_in_a_furnace() {
    let white = |metallic, roughness| Material { metallic, roughness, ..Material::default() };
    let mut materials: Vec<_> =
        [0.0, 0.5, 1.0].into_iter().flat_map(|metal| [0.0, 0.5, 1.0].map(|rough| white(metal, rough))).collect();
    materials.push(Material { clearcoat: 1.0, clearcoat_roughness: 0.2, ..white(0.0, 0.7) });
    materials.push(Material { sheen_color: DVec3::ONE, sheen_roughness: 0.5, ..white(0.0, 0.7) });
    materials.push(Material { transmission: 1.0, ..white(0.0, 0.1) });
    let mut stage = Stage::furnace(0.5);
    stage.settings.background = Background::Environment { blur: 0.0 };
    for material in materials {
        let label = format!("{material:?}");
        let ball = stage.add(shape(Shape::Sphere), material, placed(0.0, 0.0, 0.0, 3.5));
        let worst = stage.picture().all().map(|pixel| gap(pixel, tone_mapped(0.5))).max().unwrap();
        assert!(worst <= 3, "off by {worst}: {label}");
        stage.edit(Edit::Remove(ball));
    }
}

#[test]
fn the_studio_shows_a_matte_surface_at_about_its_own_colour() {
    let mut stage = Stage::new(Shading::Lit);
    stage.add(card(), Material { specular: 1.0, ..matte([100; 3]) }, placed(0.0, 0.0, 0.0, 3.0));
    assert!(gap(stage.centre(), [encoded(100.0 / 255.0); 3]) < 20, "{:?}", stage.centre());
}

#[test]
fn the_studio_tells_the_faces_of_a_box_apart() {
    let mut stage = Stage::new(Shading::Lit);
    stage.add(shape(Shape::Cube), Material::clay(""), placed(0.0, 0.0, 0.0, 2.0));
    stage.look(DVec3::new(3.0, 3.0, 5.0), DVec3::ZERO);
    let picture = stage.picture();
    let [right, top, front] = DVec3::AXES.map(|face| picture.of(face)[0]);
    assert!(top > front + 15 && front > right + 25, "{top}, {front}, {right}");
}

#[test]
fn lights_are_in_lux_and_candela_and_exposure_in_stops() {
    let mut sunlit = dark_wall();
    sunlit.add_light(LightKind::Directional, 0.25 * PI, None, Transform::IDENTITY);
    assert_near(sunlit.centre(), tone_mapped(0.25));
    sunlit.add_light(LightKind::Directional, 0.1 * PI, None, Transform::IDENTITY);
    sunlit.settings.exposure = 1.0;
    assert_near(sunlit.centre(), tone_mapped(0.7));

    let mut lamplit = dark_wall();
    lamplit.add_light(LightKind::Point, 2.0 * PI, None, placed(0.0, 0.0, 2.0, 1.0));
    assert_near(lamplit.centre(), tone_mapped(0.5));
}

#[test]
fn a_blinding_light_is_pointed_out() {
    for (lux, notices) in [(3.0, 0), (683.0, 1)] {
        let mut stage = dark_wall();
        stage.add_light(LightKind::Directional, lux, None, Transform::IDENTITY);
        assert_eq!(stage.picture().report.notices.len(), notices);
    }
}

#[test]
fn a_spot_ends_at_its_cone_and_a_lamp_at_its_range() {
    for (kind, range) in
        [(LightKind::Spot { inner_angle: 0.5, outer_angle: FRAC_PI_4 }, None), (LightKind::Point, Some(1.4))]
    {
        let mut stage = dark_wall();
        stage.add_light(kind, 3.0, range, placed(0.0, 0.0, 1.0, 1.0));
        let picture = stage.picture();
        assert!(picture.at(0.6, 0.0)[0] > 60 && picture.at(1.1, 0.0) == [0; 3], "{kind:?}");
    }
}

#[test]
fn each_of_many_lights_reaches_its_own_patch_from_any_view() {
    let mut stage = dark_wall();
    stage.camera.viewport *= 3.0;
    let spots: Vec<_> =
        (0..100).map(|at| DVec3::new(f64::from(at % 10) - 4.5, f64::from(at / 10) - 4.5, 0.0) * 0.4).collect();
    for spot in &spots {
        stage.add_light(LightKind::Point, 0.05, Some(0.22), placed(spot.x, spot.y, 0.12, 1.0));
    }
    for _ in 0..2 {
        let picture = stage.picture();
        assert!(spots.iter().all(|&spot| picture.of(spot)[0] > 150));
        assert_eq!(picture.at(0.0, 0.0), [0; 3]);
        stage.look(DVec3::new(3.0, 2.0, 6.0), DVec3::ZERO);
    }
}

#[test]
fn the_sun_casts_a_shadow_that_follows_its_caster_and_leaves_no_acne() {
    let mut stage = dark_wall();
    let slanted = Transform { rotation: DQuat::from_rotation_y(FRAC_PI_4), ..Transform::IDENTITY };
    stage.add_light(LightKind::Directional, 0.5 * PI / FRAC_PI_4.cos(), None, slanted);
    let caster = stage.add(card(), matte(RED), placed(1.0, 1.0, 1.0, 0.8));
    let before = stage.picture();
    assert_eq!(before.at(0.0, 1.0), [0; 3]);
    (0..30).for_each(|step| assert_near(before.at(f64::from(step) * 0.11 - 1.7, -1.0), tone_mapped(0.5)));

    stage.edit(Edit::Transform(caster, placed(1.0, -1.0, 1.0, 0.8)));
    let after = stage.picture();
    assert_eq!(after.at(0.0, -1.0), [0; 3]);
    assert_eq!(after.differences(&stage.fresh_picture(), 2), 0);
}

#[test]
fn a_crease_is_darker_than_open_wall() {
    let mut stage = Stage::furnace(0.6);
    stage.camera.viewport *= 3.0;
    stage.add(card(), matte([128; 3]), placed(0.0, 0.0, 0.0, 4.0));
    stage.add(
        shape(Shape::Cube),
        matte([128; 3]),
        Transform { scale: DVec3::new(1.0, 1.0, 0.3), ..Transform::IDENTITY },
    );
    let picture = stage.picture();
    assert_near(picture.at(1.5, 1.5), tone_mapped(0.3));
    assert!(picture.at(0.54, 0.0)[0] + 10 < picture.at(1.5, 1.5)[0]);
}

#[test]
fn an_environment_turns_and_brightens_as_light_and_as_backdrop() {
    // Red towards -Z, green towards +Z.
    let halves: Vec<f32> = (0..16).flat_map(|at| if at < 8 { [0.25, 0.0, 0.0] } else { [0.0, 0.25, 0.0] }).collect();
    let mut stage = Stage::new(Shading::Lit);
    stage.settings.environment = Environment::from_equirectangular(16, 1, &halves);
    stage.settings.background = Background::Environment { blur: 0.0 };
    stage.add(card(), Material { roughness: 0.0, ..Material::default() }, Transform::IDENTITY);
    let picture = stage.picture();
    assert_near(picture.at(0.0, 0.0), [0, encoded(0.25), 0]);
    assert_near(picture.at(1.0, 0.0), [encoded(0.25), 0, 0]);
    (stage.settings.environment_rotation, stage.settings.environment_intensity) = (PI as f32, 2.0);
    assert_near(stage.centre(), [encoded(0.5), 0, 0]);
    assert!(Environment::from_equirectangular(3, 1, &halves).is_none());
}

#[test]
fn a_background_colour_is_exact_at_any_exposure() {
    let mut stage = Stage::new(Shading::Lit);
    stage.settings.exposure = 3.0;
    for rgb in [0x3380cc, 0x010203, 0xfefdf0, 0x000000, 0xffffff] {
        stage.settings.background = Background::Solid(Color::hex(rgb));
        assert!(stage.picture().all().all(|pixel| pixel == rgb.to_be_bytes()[1..]), "{rgb:06x}");
    }
}
