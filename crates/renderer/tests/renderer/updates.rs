use std::sync::{Arc, Barrier};

use glam::{DVec2, DVec3};
use maquette_geom::{Color, Shading};
use maquette_renderer::{Gpu, GpuError, Renderer};
use maquette_scene::*;

use crate::stage::*;

#[test]
fn a_finished_picture_asks_for_no_frame_and_outlasts_new_overlays() {
    let mut stage = Stage::new(Shading::Lit);
    let cube = stage.add(shape(Shape::Cube), matte(RED), Transform::IDENTITY);
    let samples = stage.picture().report.statistics.samples;
    assert!(samples > 1);
    stage.hovered = Some(cube);
    stage.shapes.on_top().dot(DVec3::ONE, 3.0, Color::hex(0x00ff00));
    let report = stage.with_frame(Renderer::render);
    assert_eq!((report.next_frame, report.statistics.samples, report.statistics.bytes_written), (None, samples, 0));
    assert_eq!(stage.picture().at(1.0, 1.0), GREEN);
}

#[test]
fn moving_a_node_writes_its_row_and_moving_the_camera_none() {
    let mut stage = Stage::new(Shading::Albedo);
    let cubes =
        stage.import(asset(shape(Shape::Cube), matte(RED), (0..500).map(|at| placed(f64::from(at), 0.0, 0.0, 0.5))));
    assert_eq!(stage.picture().report.statistics.rows_written, 500);
    stage.edit(Edit::Transform(cubes[250], placed(0.0, 1.0, 0.0, 0.5)));
    let picture = stage.picture();
    assert_eq!((picture.report.statistics.rows_written, picture.report.statistics.bytes_written), (1, 64));
    assert_eq!(picture.at(0.0, 1.0), RED);
    stage.camera.eye.x = 1e7;
    assert_eq!(stage.picture().report.statistics.bytes_written, 0);
}

#[test]
fn erasing_an_instance_writes_only_its_chunk() {
    let mut stage = Stage::new(Shading::Albedo);
    let id = stage.add(card(), matte(RED), Transform::IDENTITY);
    let copy = |at: i32| Instance::from_matrix(&placed(f64::from(at), 0.0, 0.0, 0.5).matrix());
    let all = Instances::default().extended((0..8192).map(copy).collect());
    stage.edit(Edit::instances(id, Some(all.clone())));
    assert_eq!(stage.centre(), RED);
    let undo = stage.edit(Edit::instances(id, Some(all.without(|_| true, |_, copy| copy.translation.x == 0.0))));
    let picture = stage.picture();
    assert!((1..=1024).contains(&picture.report.statistics.rows_written));
    assert_eq!((picture.at(0.0, 0.0), picture.at(1.0, 0.0), picture.report.statistics.instances), (BEHIND, RED, 8191));
    stage.scene.apply(undo).unwrap();
    stage.edit(Edit::Transform(id, placed(0.0, 1.0, 0.0, 1.0)));
    let picture = stage.picture();
    assert_eq!((picture.at(0.0, 1.0), picture.at(1.0, 0.0)), (RED, BEHIND));
}

#[test]
fn after_any_edits_and_undos_the_picture_is_that_of_a_fresh_renderer() {
    let mut stage = Stage::new(Shading::Albedo);
    let places = (0..9).map(|at| placed(f64::from(at % 3 - 1), f64::from(at / 3 - 1), f64::from(at) * 0.1, 0.8));
    let cards = stage.import(asset(card(), matte(GREEN), places));
    let (mut undos, mut seed) = (Vec::new(), 7_u32);
    for step in 0..120 {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let id = cards[(seed >> 8) as usize % cards.len()];
        let Some(node) = stage.scene.get(id).cloned() else {
            stage.scene.apply(undos.pop().unwrap()).unwrap();
            continue;
        };
        let edit = match (seed >> 20) % 5 {
            0 => Edit::Remove(id),
            1 => Edit::Details(id, Box::new(NodeProperties { hidden: !node.details.hidden, ..node.details })),
            2 => Edit::Details(id, Box::new(NodeProperties { shape: Some(Shape::ALL[step % 6]), ..node.details })),
            3 => Edit::Transform(
                id,
                Transform { scale: node.transform.scale * DVec3::new(-1.0, 1.0, 1.0), ..node.transform },
            ),
            _ => Edit::Transform(id, Transform { translation: node.transform.translation * 0.9, ..node.transform }),
        };
        undos.push(stage.edit(edit));
        let picture = stage.picture();
        if step % 10 == 9 {
            assert_eq!(picture.differences(&stage.fresh_picture(), 60), 0, "step {step}");
        }
    }
}

#[test]
fn a_slow_texture_holds_up_no_frame_and_shows_when_it_arrives() {
    let mut stage = Stage::new(Shading::Albedo);
    let (green, gate) = (texture(1, &[[0, 255, 0, 255]]).image, Arc::new(Barrier::new(2)));
    let (source, held) = (green.clone(), gate.clone());
    let decoder = Arc::new(move |_: &[u8]| {
        held.wait();
        source.decode()
    });
    let slow = TextureUse::new(Arc::new(Image { decoder, ..(*green).clone() }));
    stage.add(card(), with_texture(matte(WHITE), TextureSlot::BaseColor, slow), Transform::IDENTITY);
    let report = stage.with_frame(Renderer::render);
    assert!(report.next_frame.is_some() && report.statistics.pending_jobs > 0);
    gate.wait();
    assert_eq!(stage.centre(), GREEN);
}

#[test]
fn another_scene_frees_the_last_one() {
    let mut stage = Stage::new(Shading::Albedo);
    let empty = stage.picture().report.statistics.gpu_bytes;
    let painted = with_texture(matte(WHITE), TextureSlot::BaseColor, texture(1, &[[255; 4]]));
    let image = Arc::downgrade(&painted.textures[&TextureSlot::BaseColor].image);
    stage.add(card(), painted, Transform::IDENTITY);
    assert_eq!(stage.centre(), WHITE);
    stage.scene = Scene::new();
    let picture = stage.picture();
    assert_eq!((picture.at(0.0, 0.0), picture.report.statistics.gpu_bytes, image.strong_count()), (BEHIND, empty, 0));
}

#[test]
fn an_empty_or_nan_viewport_is_clamped_and_a_huge_one_is_an_error() {
    let mut stage = Stage::new(Shading::Lit);
    stage.selected =
        vec![stage.add(shape(Shape::Cube), Material { transmission: 1.0, ..matte(RED) }, Transform::IDENTITY)];
    for (viewport, expected) in
        [([0.0, 0.0], (1, 1)), ([33.0, 1.0], (33, 1)), ([f64::NAN, 7.0], (1, 7)), ([64.0, 64.0], (64, 64))]
    {
        stage.camera.viewport = DVec2::from(viewport);
        let picture = stage.picture();
        assert_eq!((picture.pixels.width, picture.pixels.height), expected);
    }
    stage.camera.viewport.x = 1e6;
    assert!(matches!(stage.with_frame(Renderer::snapshot), Err(GpuError::TooLarge { .. })));
}

#[test]
fn a_lost_device_is_an_error_and_not_a_panic() {
    let gpu = Gpu::headless().unwrap();
    let mut stage = Stage::on(&gpu, Shading::Lit);
    stage.add(shape(Shape::Cube), matte(RED), Transform::IDENTITY);
    stage.picture();
    gpu.device.destroy();
    stage.add(shape(Shape::Sphere), matte(RED), Transform::IDENTITY);
    stage.with_frame(Renderer::render);
    assert!(matches!(stage.with_frame(Renderer::snapshot), Err(GpuError::Lost(_))));
    assert!(gpu.lost().is_some());
}
