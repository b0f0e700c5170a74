//! How samples become a picture: the lens, the filter, the ground, and refinement.

use glam::DVec3;
use maquette_renderer::{Background, DepthOfField, Renderer};

use super::*;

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
fn a_transparent_picture_has_straight_alpha_and_the_shadow_on_the_ground() {
    let mut stage = traced(Stage::furnace(0.5), 64);
    stage.look(DVec3::new(0.0, 12.0, 8.0), DVec3::ZERO);
    stage.settings.background = Background::Transparent;
    stage.settings.ground = true;
    add_box(&mut stage, glowing(GREEN, 0.5), [0.0, 1.5, 0.0], [3.0; 3]);
    let pixels = stage.picture().pixels;
    let at = |x: usize, y: usize| pixels.rgba.as_chunks::<4>().0[y * 32 + x];
    assert_eq!((at(0, 0)[3], at(16, 12)[3]), (0, 255));
    assert_near(at(16, 12)[..3].try_into().unwrap(), [0, encoded(0.5), 0]);
    let [red, green, _, alpha] = at(16, 21);
    assert!(red == 0 && green == 0 && (30..128).contains(&alpha), "{:?}", at(16, 21));
}

#[test]
fn the_full_range_of_light_is_read_from_the_same_samples() {
    let mut stage = traced(Stage::dark(), 4);
    add_box(&mut stage, glowing(WHITE, 5.0), [0.0; 3], [9.0; 3]);
    let mapped = stage.picture();
    let (pixels, _) = stage.with_frame(Renderer::snapshot_hdr).unwrap();
    assert!((pixels.rgba[0] - 5.0).abs() < 0.01, "{}", pixels.rgba[0]);
    assert_eq!(stage.picture().differences(&mapped, 0), 0);
}
