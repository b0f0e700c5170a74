//! Lighting, the render window's work, and comparing with another file.

use maquette_geom::Shading;
use maquette_scene::{EnvironmentSource, Lighting};

use super::*;
use crate::config::StartingLighting;
use crate::state::{ChangeKind, RenderStatus};

fn lighting(app: &Fixture) -> &Lighting {
    app.bench.state.editor.scene().lighting()
}

#[test]
fn the_preferred_lighting_starts_new_scenes_and_leaves_documents_alone() {
    let mut app = Fixture::saved();
    let night = Lighting { environment: EnvironmentSource::Night, exposure: 1.5, ..Lighting::default() };
    app.bench.state.preferences.lighting = StartingLighting::of(&night);
    for (step, expected) in
        [("new", &night), ("open DIR/room.ron", &Lighting::default()), ("open DIR/room.gltf", &night)]
    {
        app.step(&format!("run {step}"));
        assert_eq!((lighting(&app), app.bench.state.editor.is_modified()), (expected, false), "{step}");
    }
}

#[test]
fn work_for_a_scene_that_is_left_does_not_land_on_the_next() {
    for leave in ["run open DIR/room.gltf", "run new"] {
        let mut app = Fixture::new();
        app.step("run add-cube");
        app.step("run new-material Oak");
        app.step("run set-lighting exposure -3");
        app.step("run save-as DIR/room.ron");
        std::fs::write(app.path("oak.png"), include_bytes!("../../../../../assets/icon.png")).unwrap();
        app.begin("run auto-exposure");
        app.begin(leave);
        let is_opening = app.node_count() > 0;
        if is_opening {
            app.begin("run set-texture color DIR/oak.png");
        }
        app.wait_until(|bench| is_idle(bench) && !bench.renders.is_measuring());
        assert!(!app.bench.state.editor.is_modified(), "{leave}");
        let is_refused = app.bench.state.notices.iter().any(|notice| notice.text.contains("choose again"));
        assert_eq!(is_refused, is_opening, "{leave}");
    }
}

#[test]
fn lighting_comes_back_after_a_crash() {
    let mut app = Fixture::saved();
    app.step("run set-lighting environment sky");
    let mut app = app.restart();
    app.answer("Recover");
    assert_eq!(lighting(&app).environment, EnvironmentSource::Sky);
}

#[test]
fn the_render_follows_its_options_and_is_saved() {
    let mut app = Fixture::new();
    app.step("run add-cube");
    let render = &mut app.bench.state.render;
    render.is_open = true;
    render.options.shading = Shading::Lit;
    render.options.background = Some(glam::DVec3::new(1.0, 0.5, 0.0));
    for width in [32, 48] {
        app.bench.state.render.options.size = glam::UVec2::new(width, 24);
        app.wait_until(|bench| {
            let render = &bench.state.render;
            matches!(render.status, RenderStatus::Done(_)) && render.picture.as_ref().unwrap().pixels.width == width
        });
    }
    assert_eq!(app.bench.state.render.picture.as_ref().unwrap().pixels.rgba[..4], [255, 188, 0, 255]);
    app.bench.renders.save(app.path("absent/shot.png"), &app.bench.state, &app.bench.services.runner);
    app.wait_until(
        |bench| matches!(&bench.state.render.status, RenderStatus::Failed(cause) if cause.contains("absent")),
    );
    let path = app.path("shot.exr");
    app.bench.renders.save(path.clone(), &app.bench.state, &app.bench.services.runner);
    app.wait_until(|bench| bench.state.render.status == RenderStatus::Saved("shot.exr".to_owned()));
    assert_eq!(image::image_dimensions(path).unwrap(), (48, 24));
}

#[test]
fn a_comparison_follows_the_edits() {
    let mut app = Fixture::saved();
    app.step("run compare DIR/room.gltf");
    app.raise_lamp();
    app.step("run add-cube");
    app.wait_until(|bench| bench.state.comparison.as_ref().unwrap().rows.len() == 2);
    let rows = &app.bench.state.comparison.as_ref().unwrap().rows;
    assert_eq!([rows[0].kind, rows[1].kind], [ChangeKind::Moved, ChangeKind::Added]);
    assert_eq!([rows[0].old_bounds, rows[0].new_bounds].map(|bounds| bounds.unwrap().centre().y), [0.0, 1.0]);
}

#[test]
fn a_comparison_follows_a_reload() {
    let has_row = |bench: &Workbench, kind: ChangeKind| {
        bench.state.comparison.as_ref().unwrap().rows.iter().any(|row| row.kind == kind)
    };
    let mut app = Fixture::saved();
    app.step("run compare DIR/room.gltf");
    app.raise_lamp();
    app.wait_until(|bench| has_row(bench, ChangeKind::Moved));
    app.write_room(json!([{"name": "Lamp"}, {"name": "Rug"}]));
    app.wait_until(|bench| has_row(bench, ChangeKind::Added));
}
