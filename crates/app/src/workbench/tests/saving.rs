use super::*;
use crate::document::ExportRequest;

#[test]
fn saving_a_model_makes_a_document_beside_it() {
    let mut app = Fixture::new();
    let source = app.read("room.gltf");
    app.raise_lamp();
    assert_eq!(app.bench.title(), "*room.gltf - Maquette");
    app.step("keys ctrl+s");
    app.answer("Save");
    assert_eq!((app.bench.title().as_str(), app.read("room.gltf")), ("room.ron - Maquette", source));
}

#[test]
fn a_typed_path_does_not_replace_a_file_unasked() {
    let mut app = Fixture::new();
    app.write("room.ron", "someone's work");
    app.step("keys ctrl+s");
    app.answer("Save");
    app.answer("Cancel");
    assert_eq!(app.read("room.ron"), "someone's work");
}

#[test]
fn leaving_unsaved_changes_asks() {
    for (answer, has_quit, saved_height) in [("Cancel", false, 0.0), ("Don't save", true, 0.0), ("Save", true, 1.0)] {
        let mut app = Fixture::saved();
        app.raise_lamp();
        app.step("run quit");
        app.step("run quit");
        app.answer(answer);
        assert_eq!((app.bench.has_quit(), &app.bench.state.prompt), (has_quit, &None));

        let mut next = Fixture::in_folder(app.folder.clone());
        next.step("run open DIR/room.ron");
        assert_eq!(next.lamp_height(), saved_height);
    }
}

#[test]
fn a_failed_save_keeps_the_scene_unsaved_and_open() {
    let mut app = Fixture::new();
    app.raise_lamp();
    app.step("run quit");
    app.answer("Save");
    app.bench.state.prompt.as_mut().unwrap().path = Some("room.gltf/inside.ron".to_owned());
    app.answer("Save");
    assert!(app.has_said(Level::Error, "inside.ron"));
    assert_eq!((app.bench.has_quit(), app.bench.title().as_str()), (false, "*room.gltf - Maquette"));
}

#[test]
fn quitting_waits_for_a_save_under_way() {
    let mut app = Fixture::saved();
    app.raise_lamp();
    app.begin("keys ctrl+s");
    app.step("run quit");
    assert!(app.bench.has_quit() && !app.bench.state.editor.is_modified());
}

#[test]
fn an_edit_made_during_a_save_stays_unsaved() {
    let mut app = Fixture::saved();
    app.raise_lamp();
    app.begin("keys ctrl+s");
    app.step("keys g y 1 Enter");
    assert!(app.bench.state.editor.is_modified());
    app.step("keys ctrl+z");
    assert!(!app.bench.state.editor.is_modified());
}

#[test]
fn an_edit_made_during_an_opening_is_asked_about() {
    let mut app = Fixture::new();
    app.begin("run open-sample");
    app.raise_lamp();
    app.wait_until(|bench| bench.state.prompt.is_some());
    app.answer("Cancel");
    assert_eq!(app.lamp_height(), 1.0);
}

#[test]
fn a_document_changed_on_disk_is_not_replaced_unasked() {
    let mut app = Fixture::saved();
    app.raise_lamp();
    let theirs = app.read("room.ron") + "// a colleague's note\n";
    app.write("room.ron", &theirs);
    for (answer, is_kept) in [("Cancel", true), ("Replace it", false)] {
        app.step("keys ctrl+s");
        app.answer(answer);
        assert_eq!((app.read("room.ron") == theirs, app.bench.state.editor.is_modified()), (is_kept, is_kept));
    }
}

/// How many nodes another start of the program finds in a file.
fn nodes_in(app: &Fixture, name: &str) -> usize {
    maquette_formats::open(&app.path(name), &Default::default()).unwrap().scene.node_count()
}

#[test]
fn edits_made_during_an_export_over_the_source_stay_edits_and_can_be_undone() {
    let mut app = Fixture::saved();
    app.begin("select Lamp");
    app.begin("keys shift+d x 1 Enter");
    app.begin_export_over_source();
    app.edit_meanwhile("keys shift+d x 1 Enter");
    app.edit_meanwhile("keys a Delete");
    app.wait_until(is_idle);
    assert_eq!((nodes_in(&app, "room.gltf"), nodes_in(&app, "room.ron")), (2, 2));
    assert_eq!((app.node_count(), app.bench.title().as_str()), (0, "*room.ron - Maquette"));
    app.step("keys ctrl+z ctrl+z");
    assert_eq!((app.node_count(), app.bench.title().as_str()), (2, "room.ron - Maquette"));
    assert_eq!(app.bench.state.editor.history().position(), 0);
    app.step("keys ctrl+shift+z ctrl+s");
    assert_eq!((nodes_in(&app, "room.gltf"), nodes_in(&app, "room.ron")), (2, 3));
}

#[test]
fn a_step_that_is_being_exported_into_the_source_cannot_be_undone() {
    let mut app = Fixture::saved();
    app.raise_lamp();
    let mut queued = queue::QueuedTask::new(
        Task::Export(ExportRequest::plain(app.path("room.gltf")).into()),
        Permissions::default(),
    );
    queued.take_snapshot(&app.bench.state.editor);
    app.bench.tabs.active_mut().queue.awaiting_consent = Some(queued);
    app.bench.poll(Instant::now());
    app.bench.state.editor.run("undo", &[]).unwrap_err();
    app.bench.tabs.active_mut().answer_consent(None, &app.bench.state.editor);
    app.bench.poll(Instant::now());
    app.bench.state.editor.run("undo", &[]).unwrap();
}

#[test]
fn writes_that_wait_for_an_export_over_the_source_take_the_scene_as_it_was_asked_for() {
    let mut app = Fixture::saved();
    let export = |app: &Fixture, name| Task::Export(ExportRequest::plain(app.path(name)).into());
    let save = Task::Save { path: app.path("room.ron"), with_assets: false };
    let tasks = [export(&app, "room.gltf"), export(&app, "three.glb"), export(&app, "room.gltf"), save];
    app.begin("select Lamp");
    for task in tasks {
        app.edit_meanwhile("keys shift+d x 1 Enter");
        let tab = app.bench.tabs.active_mut();
        tab.run(task, None);
        tab.queue.snapshot_writes(&app.bench.state.editor);
    }
    app.edit_meanwhile("keys shift+d x 1 Enter");
    app.wait_until(is_idle);
    assert_eq!(["three.glb", "room.gltf", "room.ron"].map(|name| nodes_in(&app, name)), [3, 4, 5]);
    assert_eq!((app.node_count(), app.bench.state.editor.history().position()), (6, 2));
    ["three.glb", "room.gltf"].iter().for_each(|name| maquette_validator::assert_valid(&app.path(name)));
    app.step("keys ctrl+z");
    assert_eq!((app.node_count(), app.bench.title().as_str()), (5, "room.ron - Maquette"));
}

#[test]
fn an_edit_made_during_a_save_with_assets_stays_unsaved() {
    let mut app = Fixture::new();
    app.write("out/notes.txt", "");
    app.raise_lamp();
    app.begin("run save-with-assets DIR/out/room.ron");
    app.edit_meanwhile("keys Delete");
    app.wait_until(is_idle);
    assert_eq!((nodes_in(&app, "out/room.ron"), app.bench.title().as_str()), (1, "*room.ron - Maquette"));
    app.step("keys ctrl+z");
    assert_eq!((app.lamp_height(), app.bench.title().as_str()), (1.0, "room.ron - Maquette"));
    app.step("keys ctrl+z");
    assert_eq!(app.bench.state.editor.scene().primary_asset().unwrap().path, app.path("out/room.gltf"));
}

#[test]
fn a_save_asked_for_while_another_file_opens_is_of_the_scene_that_was_shown() {
    let mut app = Fixture::saved();
    app.raise_lamp();
    app.begin("run open-sample");
    app.bench.state.actions.extend([UiAction::Answer(0), UiAction::Request(maquette_editor::Request::Save)]);
    app.bench.serve_actions();
    app.wait_until(is_idle);
    assert_eq!(app.bench.title(), "Sample - Maquette");
    app.step("run open DIR/room.ron");
    assert_eq!(app.lamp_height(), 1.0);
}
