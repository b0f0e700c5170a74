//! The export dialog's preview, and exporting again.

use maquette_scene::OptimiseSettings;

use super::*;

fn has_preview(bench: &Workbench) -> bool {
    bench.state.export.as_ref().is_some_and(|dialog| dialog.progress.is_none())
}

fn previewed_bytes(app: &mut Fixture) -> u64 {
    app.wait_until(has_preview);
    app.bench.state.export.as_ref().unwrap().preview.as_ref().unwrap().as_ref().unwrap().audit.bytes
}

#[test]
fn the_preview_follows_edits_and_the_document_remembers_the_export() {
    let mut app = Fixture::saved();
    app.step("run export-again");
    app.bench.state.export.as_mut().expect("with nothing to repeat, the dialog opens").settings.optimise =
        Some(OptimiseSettings::default());
    let unedited = previewed_bytes(&mut app);
    app.raise_lamp();
    let raised = previewed_bytes(&mut app);
    assert!(raised > unedited);

    app.act(UiAction::Export);
    app.answer("Export");
    assert_eq!(std::fs::read(app.path("room-small.glb")).unwrap().len() as u64, raised);
    assert!(app.bench.state.export.is_none());
    assert_eq!(app.bench.state.editor.history().labels().count(), 1);

    app.step("run save");
    std::fs::remove_file(app.path("room-small.glb")).unwrap();
    app.step("run new");
    app.step("run open DIR/room.ron");
    app.step("run export-again");
    assert_eq!(std::fs::read(app.path("room-small.glb")).unwrap().len() as u64, raised);
    assert!(!app.bench.state.editor.is_modified());
}

#[test]
fn the_suggested_export_keeps_the_format_of_a_file_named_in_capitals() {
    let mut app = Fixture::new();
    app.write("HALL.GLTF", &app.read("room.gltf"));
    app.step("run open DIR/HALL.GLTF");
    let settings = maquette_scene::ExportSettings::default();
    let query = export::path_query(&settings, &app.bench.state.editor, &app.bench.tabs.active().file);
    assert!(matches!(query.kind, crate::document::PathKind::New(_, name) if name == "HALL.gltf"));
}

#[test]
fn quitting_waits_for_an_optimised_export() {
    let mut app = Fixture::saved();
    app.step("run export-again");
    app.bench.state.export.as_mut().unwrap().settings.optimise = Some(OptimiseSettings::default());
    app.wait_until(has_preview);
    app.act(UiAction::Export);
    app.answer("Export");
    app.step("run save");
    std::fs::remove_file(app.path("room-small.glb")).unwrap();

    app.begin("run export-again");
    app.bench.quit();
    app.wait_until(|bench| bench.has_quit);
    assert!(app.path("room-small.glb").exists());
}
