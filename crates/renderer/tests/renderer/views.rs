use glam::DVec3;
use maquette_geom::{Camera, Shading};
use maquette_renderer::{Frame, RenderContext, RenderView, Report};
use maquette_scene::*;

use crate::stage::*;

/// Draws a view to the end, and returns its centre pixel.
fn finish(stage: &mut Stage, context: &mut RenderContext, view: &mut RenderView, shading: Shading) -> (Rgb, Report) {
    stage.settings.shading = shading;
    let (pixels, report) = stage.with_frame(|_, frame| view.snapshot(context, frame)).unwrap();
    let centre = &pixels.rgba[(32 * 64 + 32) * 4..];
    ([centre[0], centre[1], centre[2]], report)
}

#[test]
fn views_share_one_upload_and_each_has_its_own_shading() {
    let mut stage = Stage::new(Shading::Albedo);
    let card = stage.add(card(), matte(RED), Transform::IDENTITY);
    let mut context = RenderContext::new(&GPU);
    let mut first = RenderView::new(&context);
    assert_eq!(finish(&mut stage, &mut context, &mut first, Shading::Albedo).0, RED);

    let mut second = RenderView::new(&context);
    let (normal, report) = finish(&mut stage, &mut context, &mut second, Shading::Normals);
    assert!(gap(normal, [137, 137, 255]) <= 3, "{normal:?}");
    assert_eq!(report.statistics.rows_written, 0);
    assert!(!finish(&mut stage, &mut context, &mut first, Shading::Albedo).1.redrawn);

    stage.edit(Edit::Transform(card, placed(1.5, 0.0, 0.0, 1.0)));
    assert_eq!(finish(&mut stage, &mut context, &mut first, Shading::Albedo).0, BEHIND);
    assert_eq!(finish(&mut stage, &mut context, &mut second, Shading::Normals).0, BEHIND);
}

#[test]
fn moving_one_camera_redraws_only_its_view() {
    let mut stage = Stage::new(Shading::Lit);
    stage.add(card(), matte(RED), Transform::IDENTITY);
    let mut context = RenderContext::new(&GPU);
    let [mut moving, mut still] = [(); 2].map(|()| RenderView::new(&context));
    for view in [&mut moving, &mut still] {
        finish(&mut stage, &mut context, view, Shading::Lit);
    }
    stage.with_frame(|_, frame| {
        let camera = Camera { eye: frame.camera.eye + DVec3::X, ..frame.camera };
        assert!(moving.follow(&mut context, &Frame { camera, ..*frame }));
        assert!(!still.follow(&mut context, frame));
    });
    assert!(moving.draw(&mut context).redrawn);
    assert!(!still.draw(&mut context).redrawn);
}

#[test]
fn a_view_that_missed_several_moves_has_the_right_shadows() {
    let mut stage = Stage::new(Shading::Lit);
    stage.add(card(), matte(WHITE), placed(0.0, 0.0, 0.0, 4.0));
    let caster = stage.add(card(), matte(RED), placed(-1.0, 1.0, 0.5, 0.8));
    let mut context = RenderContext::new(&GPU);
    let [mut busy, mut idle] = [(); 2].map(|()| RenderView::new(&context));
    finish(&mut stage, &mut context, &mut idle, Shading::Lit);
    for x in [0.0, 1.0] {
        stage.edit(Edit::Transform(caster, placed(x, 1.0, 0.5, 0.8)));
        finish(&mut stage, &mut context, &mut busy, Shading::Lit);
    }
    finish(&mut stage, &mut context, &mut idle, Shading::Lit);
    let fresh = stage.fresh_picture().pixels.rgba;
    assert!(idle.read_pixels().unwrap().rgba.iter().zip(fresh).all(|(&a, b)| a.abs_diff(b) <= 2));
}
