//! How traced light is reflected, emitted and let through.

use glam::DVec3;

use super::*;

#[test]
fn white_things_vanish_under_an_even_sky() {
    let mut stage = traced(Stage::furnace(0.5), 32);
    let plastic = Material { specular: 1.0, roughness: 0.4, ..matte(WHITE) };
    add_box(&mut stage, matte(WHITE), [0.0, 0.0, -1.0], [9.0, 9.0, 1.0]);
    add_box(&mut stage, plastic, [-1.0, 1.0, 0.0], [1.0; 3]);
    stage.add(shape(Shape::Sphere), Material { roughness: 0.7, ..Material::default() }, placed(1.0, -1.0, 0.2, 1.5));
    let picture = stage.picture();
    assert_eq!(picture.report.statistics.samples, 32);
    picture.all().for_each(|pixel| assert_within(pixel, tone_mapped(0.5), 16));
    let mean = picture.all().map(|pixel| f64::from(pixel[1])).sum::<f64>() / (32.0 * 32.0);
    assert!((mean - f64::from(tone_mapped(0.5)[1])).abs() < 1.5, "{mean}");
}

#[test]
fn lights_and_materials_agree_with_the_viewport() {
    let spot = LightKind::Spot { inner_angle: 0.2, outer_angle: 0.7 };
    for (kind, intensity) in [(LightKind::Directional, 1.5), (LightKind::Point, 12.0), (spot, 12.0)] {
        let mut stage = traced(Stage::dark(), 4);
        let material =
            Material { base_color: color([200, 120, 60], 1.0), metallic: 0.4, roughness: 0.6, ..Material::default() };
        stage.add(card(), material, placed(0.0, 0.0, 0.0, 9.0));
        stage.add_light(kind, intensity, Some(8.0), placed(0.5, 0.0, 3.0, 1.0));
        stage.settings.exposure = -0.5;
        let traced = stage.picture();
        stage.settings.shading = Shading::Lit;
        let lit = stage.picture();
        assert!(lit.at(0.0, 0.0)[0] > 100);
        [(0.0, 0.0), (1.0, 0.5), (-0.7, 0.3)]
            .into_iter()
            .for_each(|(x, y)| assert_within(traced.at(x, y), lit.at(x, y), 4));
    }
}

#[test]
fn a_mirror_shows_what_is_behind_the_eye() {
    let mut stage = traced(Stage::dark(), 4);
    stage.look(DVec3::Z * 5.0, DVec3::ZERO);
    add_box(&mut stage, Material { roughness: 0.0, ..Material::default() }, [0.0; 3], [4.0, 4.0, 0.1]);
    add_box(&mut stage, glowing(WHITE, 0.5), [0.0, 0.0, 8.0], [4.0, 4.0, 1.0]);
    assert_near(stage.centre(), tone_mapped(0.5));
}

#[test]
fn an_emissive_surface_lights_as_much_as_it_covers() {
    let mut stage = traced(Stage::dark(), 64);
    stage.add(card(), matte(WHITE), placed(0.0, 0.0, 0.0, 9.0));
    // It faces the card, so the eye looks through its back. Its mirrored matrix must not turn it round.
    let lamp = stage.add(card(), glowing(WHITE, 1.0), sized([0.0, 0.0, 1.0], [2.0, 2.0, -1.0]));
    // The form factor of a square from half its side away.
    assert_within(stage.centre(), tone_mapped(0.554), 4);
    stage.edit(Edit::Transform(lamp, sized([0.0, 0.0, 2.0], [2.0, 2.0, -1.0])));
    assert_within(stage.centre(), tone_mapped(0.239), 4);
}

#[test]
fn glass_tints_glass_and_a_volume_absorbs_by_its_depth() {
    let mut stage = traced(Stage::dark(), 8);
    add_box(&mut stage, glowing(WHITE, 0.6), [0.0, 0.0, -3.0], [9.0, 9.0, 0.1]);
    add_box(&mut stage, glass([255, 255, 0]), [0.0, 1.0, 2.0], [4.0, 2.0, 0.1]);
    add_box(&mut stage, glass([0, 255, 255]), [0.0, 1.0, 1.0], [4.0, 2.0, 0.1]);
    let smoked =
        Material { thickness: 1.0, attenuation_color: DVec3::splat(0.5), attenuation_distance: 1.0, ..glass(WHITE) };
    add_box(&mut stage, smoked.clone(), [-1.0, -1.0, 0.0], [1.8, 1.8, 1.0]);
    add_box(&mut stage, smoked, [1.0, -1.0, 0.0], [1.8, 1.8, 2.0]);
    let picture = stage.picture();
    assert_near(picture.at(0.0, 1.0), [0, encoded(0.6), 0]);
    assert_near(picture.at(-1.0, -1.0), tone_mapped(0.3));
    assert_near(picture.at(1.0, -1.0), tone_mapped(0.15));
}

#[test]
fn cut_outs_and_blended_surfaces_let_rays_and_light_through() {
    let mut stage = traced(Stage::dark(), 32);
    stage.add(card(), matte(WHITE), placed(0.0, 0.0, 0.0, 9.0));
    let holed = texture(2, &[[0, 0, 0, 255], [0; 4]]);
    let leaf = with_texture(Material { alpha_mode: AlphaMode::Mask, ..matte(WHITE) }, TextureSlot::BaseColor, holed);
    stage.add(card(), leaf, sized([0.0, 1.0, 1.0], [4.0, 2.0, 1.0]));
    let veil = Material { alpha_mode: AlphaMode::Blend, base_color: color([0; 3], 0.5), ..matte(WHITE) };
    stage.add(card(), veil, sized([0.0, -1.0, 1.0], [4.0, 2.0, 1.0]));
    stage.add_light(LightKind::Directional, 0.6 * std::f64::consts::PI, None, Transform::default());
    let picture = stage.picture();
    assert_near(picture.at(-1.0, 1.0), [0; 3]);
    assert_near(picture.at(1.0, 1.0), tone_mapped(0.6));
    // Half of the light gets in, and half of that is seen.
    assert_within(picture.at(1.0, -1.0), tone_mapped(0.15), 6);
}

#[test]
fn a_leaf_glows_with_the_light_behind_it_and_a_prism_splits_white() {
    let mut stage = traced(Stage::dark(), 32);
    let leaf = Material { diffuse_transmission: 0.5, diffuse_transmission_color: DVec3::Y, ..matte(WHITE) };
    stage.add(card(), leaf, sized([0.0, 1.5, 0.0], [4.0, 1.0, 1.0]));
    stage.add_light(LightKind::Directional, std::f64::consts::PI, None, sized([0.0; 3], [1.0, 1.0, -1.0]));
    // A thick slab at an angle shifts each colour by a different amount.
    let slab = Material { thickness: 1.0, dispersion: 20.0, ..glass(WHITE) };
    let turned = Transform { rotation: glam::DQuat::from_rotation_y(0.8), ..sized([0.0, -1.0, 0.0], [8.0, 2.0, 4.0]) };
    stage.add(shape(Shape::Cube), slab, turned);
    add_box(&mut stage, glowing(WHITE, 0.5), [-5.0, -1.0, -9.0], [10.0, 2.0, 0.1]);
    add_box(&mut stage, matte([0; 3]), [5.0, -1.0, -9.0], [10.0, 2.0, 0.1]);
    let picture = stage.picture();
    assert_near(picture.at(0.0, 1.5), [0, encoded(0.5), 0]);
    let row: Vec<Rgb> = (0..32).map(|x| picture.pixel(x, 24)).collect();
    assert!(row.iter().any(|pixel| pixel[0].abs_diff(pixel[2]) > 120), "{row:?}");
    assert!(row.iter().any(|&pixel| gap(pixel, tone_mapped(0.5)) < 8), "{row:?}");
}
