//! Traced shading, in tiny pictures. Materials are kept alike, since each new mix of features compiles shaders.

use glam::{DQuat, DVec2, DVec3};
use maquette_geom::{Aabb, Shading};
use maquette_renderer::{DepthOfField, Gpu, Renderer};
use maquette_scene::*;

use crate::stage::*;

fn traced(mut stage: Stage, samples: u32) -> Stage {
    stage.settings.shading = Shading::Traced;
    stage.settings.samples = samples;
    stage.camera.viewport = DVec2::splat(32.0);
    stage
}

fn sized(position: [f64; 3], size: [f64; 3]) -> Transform {
    Transform { scale: size.into(), ..Transform::from_translation(position.into()) }
}

fn add_box(stage: &mut Stage, material: Material, position: [f64; 3], size: [f64; 3]) -> NodeId {
    stage.add(shape(Shape::Cube), material, sized(position, size))
}

fn glowing(rgb: Rgb, strength: f64) -> Material {
    Material { emissive: color(rgb, 1.0).truncate(), emissive_strength: strength, ..matte([0; 3]) }
}

fn glass(rgb: Rgb) -> Material {
    Material { transmission: 1.0, roughness: 0.0, ..matte(rgb) }
}

#[track_caller]
fn assert_within(got: Rgb, expected: Rgb, tolerance: u8) {
    assert!(gap(got, expected) <= tolerance, "{got:?}, expected {expected:?}");
}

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
    assert_within(picture.at(1.0, -1.5), tone_mapped(0.15), 6);
}

#[test]
fn every_kind_of_instance_has_the_outline_and_colours_of_the_viewport() {
    let mut stage = traced(Stage::new(Shading::Lit), 8);
    let far = DVec3::new(3e6, -2e6, 1e6);
    stage.look(far + DVec3::new(2.0, 3.0, 6.0), far);
    let rotation = DQuat::from_rotation_y(0.6) * DQuat::from_rotation_x(0.4);
    let transforms = [
        Transform { rotation, ..sized([-1.5, 1.0, 0.0], [-1.5, 1.0, 1.0]) },
        Transform { shear: DVec3::new(0.8, 0.0, 0.3), ..placed(1.2, 1.0, 0.0, 1.2) },
        sized([0.0, -1.0, 0.0], [3.0, 0.0, 3.0]),
    ];
    let moved = transforms.map(|transform| Transform { translation: transform.translation + far, ..transform });
    let mut halves = texture(2, &[[255, 0, 0, 255], [0, 0, 255, 255]]);
    halves.transform.offset.x = 1.25;
    let material = with_texture(Material { unlit: true, ..matte(WHITE) }, TextureSlot::BaseColor, halves);
    stage.import(asset(shape(Shape::Cube), material, moved));
    let traced = stage.picture();
    stage.settings.shading = Shading::Lit;
    let lit = stage.picture();
    let only = |channel: usize| traced.all().filter(|pixel| pixel[channel] > 200 && pixel[2 - channel] < 60).count();
    assert!(only(0) > 10 && only(2) > 10);
    assert_eq!(traced.differences(&lit, 130), 0);
}

#[test]
fn the_section_and_the_clip_planes_cut_rays() {
    let mut stage = traced(Stage::dark(), 2);
    add_box(&mut stage, glowing(RED, 0.5), [0.0, 0.0, 2.0], [3.0, 3.0, 0.1]);
    add_box(&mut stage, glowing(GREEN, 0.5), [0.0; 3], [3.0, 3.0, 0.1]);
    stage.scene.set_section(Some(Aabb::new(DVec3::NEG_INFINITY, DVec3::new(0.0, f64::INFINITY, 1.0))));
    let picture = stage.picture();
    assert_near(picture.at(-1.0, 0.0), [0, encoded(0.5), 0]);
    assert_near(picture.at(1.0, 0.0), BEHIND);
    stage.scene.set_section(None);
    assert_near(stage.centre(), [encoded(0.5), 0, 0]);
    stage.settings.clip_planes.near = 9.0;
    assert_near(stage.centre(), [0, encoded(0.5), 0]);
    stage.settings.clip_planes.far = 9.5;
    assert_near(stage.centre(), BEHIND);
}

#[test]
fn a_lens_blurs_all_but_its_focus() {
    let mut stage = traced(Stage::dark(), 16);
    stage.look(DVec3::Z * 5.0, DVec3::ZERO);
    add_box(&mut stage, glowing(GREEN, 0.5), [0.0; 3], [2.0, 2.0, 0.01]);
    let mut edge_pixels = |focus_distance: f64| {
        stage.settings.depth_of_field = Some(DepthOfField { focus_distance, aperture_radius: 0.4 });
        let picture = stage.picture();
        32 * 32 - picture.count(BEHIND) - picture.count([0, encoded(0.5), 0])
    };
    let sharp = edge_pixels(5.0);
    assert!(sharp < 140 && edge_pixels(2.5) > 2 * sharp, "{sharp}");
}

#[test]
fn the_filter_takes_out_most_of_the_noise() {
    let mut stage = traced(Stage::furnace(0.7), 256);
    add_box(&mut stage, matte([150; 3]), [0.0, 0.0, -1.0], [9.0, 9.0, 1.0]);
    add_box(&mut stage, matte([40; 3]), [0.0, 0.0, 1.0], [2.0, 2.0, 2.0]);
    stage.settings.denoise = false;
    let reference = stage.picture();
    stage.settings.samples = 4;
    let noisy = stage.picture().differences(&reference, 12);
    stage.settings.denoise = true;
    let filtered = stage.picture().differences(&reference, 12);
    assert!(noisy > 100 && filtered < noisy / 3, "{filtered} of {noisy}");
}

#[test]
fn frames_refine_to_the_snapshot_and_a_move_only_refits() {
    let mut stage = traced(Stage::new(Shading::Lit), 6);
    let grid = (0..900).map(|at| placed(f64::from(at % 30) * 0.1 - 1.5, f64::from(at / 30) * 0.1 - 1.5, 0.0, 0.08));
    let nodes = stage.import(asset(shape(Shape::Cube), matte(WHITE), grid));
    let mut samples = Vec::new();
    loop {
        let report = stage.with_frame(Renderer::render);
        samples.push(report.statistics.samples);
        let Some(wait) = report.next_frame else { break };
        std::thread::sleep(wait);
    }
    samples.dedup();
    assert!(samples.is_sorted() && samples.len() > 2 && samples.ends_with(&[6]), "{samples:?}");
    let refined = stage.renderer.read_pixels().unwrap();
    assert!(refined == stage.fresh_picture().pixels);

    stage.edit(Edit::Transform(nodes[0], placed(1.0, 1.0, 1.0, 1.0)));
    let moved = stage.picture();
    assert!(moved.report.statistics.bytes_written < 4096, "{}", moved.report.statistics.bytes_written);
    assert_eq!(moved.differences(&stage.fresh_picture(), 2), 0);
}

#[test]
fn a_scene_that_is_too_large_says_so_and_is_lit() {
    let gpu = Gpu::headless_within(|limits| wgpu::Limits { max_texture_dimension_2d: 4096, ..limits }).unwrap();
    let mut stage = traced(Stage::on(&gpu, Shading::Lit), 2);
    let material = Material { unlit: true, ..matte(GREEN) };
    stage.add(card(), material.clone(), placed(0.0, 0.0, 0.0, 2.0));
    // Triangles without an area cost the viewport almost nothing, and out of sight nothing at all.
    let heavy = Geometry { indices: vec![0; 3 * 6_400_000], ..card() };
    stage.add(heavy, material, placed(100.0, 0.0, 0.0, 1.0));
    let picture = stage.picture();
    assert!(
        picture.report.notices.iter().any(|notice| notice.contains("too large to trace")),
        "{:?}",
        picture.report.notices
    );
    stage.settings.shading = Shading::Lit;
    assert_eq!(picture.differences(&stage.picture(), 0), 0);
}
