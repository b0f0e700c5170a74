use super::*;

fn has_nodes(count: usize) -> impl Fn(&Workbench) -> bool {
    move |bench| bench.state.editor.scene().node_count() == count
}

#[test]
fn a_source_that_is_exported_again_is_followed_with_the_edits_kept() {
    let mut app = Fixture::saved();
    app.raise_lamp();
    app.step("keys ctrl+s");
    app.write_room(json!([{"name": "Rug"}, {"name": "Lamp"}]));
    app.wait_until(has_nodes(2));
    let editor = &app.bench.state.editor;
    assert_eq!((app.lamp_height(), editor.is_modified()), (1.0, false));
    assert_eq!(editor.scene().label(editor.selection().active().unwrap()), "Lamp");
}

#[test]
fn a_half_written_source_leaves_the_last_good_version() {
    let mut app = Fixture::new();
    app.write("room.gltf", "{\"asset\": {\"vers");
    app.wait_until(|bench| !bench.state.notices.is_empty());
    assert!(app.has_said(Level::Warning, "room.gltf") && has_nodes(1)(&app.bench));
    app.write_room(json!([{"name": "Lamp"}, {"name": "Rug"}]));
    app.wait_until(has_nodes(2));
}

#[test]
fn a_reload_waits_for_the_gesture_and_keeps_its_result() {
    let mut app = Fixture::new();
    app.begin("select Lamp");
    app.write_room(json!([{"name": "Lamp"}, {"name": "Rug"}]));
    app.begin("run reload");
    app.step("keys g y 2");
    assert!(app.bench.state.editor.is_busy() && has_nodes(1)(&app.bench));
    app.step("keys Enter");
    assert!(app.lamp_height() == 2.0 && has_nodes(2)(&app.bench));
}

#[test]
fn a_document_written_elsewhere_is_followed_while_nothing_is_unsaved() {
    let mut app = Fixture::saved();
    let mut other = Fixture::in_folder(app.folder.clone());
    other.step("run open DIR/room.ron");
    other.raise_lamp();
    other.step("keys ctrl+s");
    app.wait_until(|bench| bench.state.editor.history().position() == 1);
    assert_eq!((app.lamp_height(), app.bench.title().as_str()), (1.0, "room.ron - Maquette"));
}

#[test]
fn undo_and_redo_go_on_across_reloads_and_never_bring_the_old_source_back() {
    let mut app = Fixture::new();
    (0..3).for_each(|_| app.raise_lamp());
    app.step("keys ctrl+z");
    for (count, nodes) in [(2, json!([{"name": "Rug"}, {"name": "Lamp"}])), (3, json!([{}, {}, {"name": "Lamp"}]))] {
        app.write_room(nodes);
        app.wait_until(has_nodes(count));
        assert!(app.has_said(Level::Info, "Reloaded room.gltf"));
        assert_eq!(app.bench.state.editor.history().labels().len(), 3);
    }
    let steps = [
        ("ctrl+shift+z", 3.0),
        ("ctrl+z ctrl+z", 1.0),
        ("g y 5 Enter", 6.0),
        ("ctrl+z ctrl+z", 0.0),
        ("ctrl+y ctrl+y", 6.0),
    ];
    for (keys, height) in steps {
        app.step(&format!("keys {keys}"));
        assert_eq!((app.lamp_height(), app.node_count()), (height, 3), "{keys}");
        assert_eq!(app.bench.state.editor.is_modified(), height != 0.0);
    }
}

#[test]
fn reloading_survives_the_folder_being_removed_and_made_again() {
    let mut app = Fixture::new();
    let model = |count| json!({"asset": {"version": "2.0"}, "nodes": vec![json!({}); count]}).to_string();
    app.write("build/models/level.gltf", &model(1));
    app.step("run open DIR/build/models/level.gltf");
    std::fs::remove_dir_all(app.path("build")).unwrap();
    app.wait_until(|bench| bench.tabs.active().watcher.check_due().is_some());
    app.wait_until(|bench| bench.next_deadline().is_none());
    for count in [2, 3] {
        app.write("build/models/level.gltf", &model(count));
        app.wait_until(has_nodes(count));
    }
}
