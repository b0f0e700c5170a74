//! The file workflows, driven as the window drives them, on real files in a scratch folder.

mod config_files;
mod exporting;
mod following;
mod pictures;
mod pieces;
mod recovery;
mod saving;
mod tabs;

use std::sync::Arc;
use std::time::Duration;

use maquette_editor::{Effect, Step};
use serde_json::{Value, json};

use super::*;
use crate::state::UiAction;

/// Whether no tab has a task that can go on without the artist.
fn is_idle(bench: &Workbench) -> bool {
    bench.tabs.iter(&bench.state.editor).all(|(tab, editor)| {
        let is_stuck = editor.is_busy() || tab.queue.awaiting_consent.is_some();
        tab.queue.next_deadline().is_none() && (tab.queue.waiting.is_empty() || is_stuck)
    })
}

struct Fixture {
    folder: Arc<tempfile::TempDir>,
    bench: Workbench,
}

impl Fixture {
    /// Has `room.gltf` open, which holds a Lamp at the origin.
    fn new() -> Self {
        let mut app = Self::in_folder(Arc::new(tempfile::tempdir().unwrap()));
        app.write_room(json!([{"name": "Lamp"}]));
        app.step("run open DIR/room.gltf");
        app
    }

    /// Has the room open as `room.ron`.
    fn saved() -> Self {
        let mut app = Self::new();
        app.step("run save-as DIR/room.ron");
        app
    }

    /// Another start of the program.
    fn in_folder(folder: Arc<tempfile::TempDir>) -> Self {
        let home = folder.path().join("home");
        let mut bench = Workbench::new(Folders::within(&home, &home, &home), Permissions::default(), Arc::new(|| {}));
        bench.start(Vec::new());
        Self { folder, bench }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        crate::paths::write_creating_folder(&self.path(name), text.as_bytes()).unwrap();
    }

    fn write_room(&self, nodes: Value) {
        self.write("room.gltf", &json!({"asset": {"version": "2.0"}, "nodes": nodes}).to_string());
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs a step without waiting for the work that it starts.
    fn begin(&mut self, step: &str) {
        let folder = format!("'{}'", self.folder.path().display());
        self.bench.state.editor.step(&Step::parse(&step.replace("DIR", &folder)).unwrap()).unwrap();
        for effect in self.bench.state.editor.take_effects() {
            if let Effect::Request(request) = effect {
                assert_eq!(self.bench.serve(request), None);
            }
        }
    }

    fn step(&mut self, step: &str) {
        self.begin(step);
        self.wait_until(is_idle);
    }

    fn wait_for_autosave(&mut self) {
        self.wait_until(|bench| bench.tabs.iter(&bench.state.editor).all(|(tab, _)| !tab.autosave.is_writing()));
    }

    /// Ends the program without a word, as a crash does, and starts it again.
    fn restart(mut self) -> Self {
        self.wait_for_autosave();
        self.bench.poll(Instant::now() + Duration::from_secs(2));
        self.wait_for_autosave();
        let folder = self.folder.clone();
        drop(self);
        Self::in_folder(folder)
    }

    /// Asks to export over `room.gltf` and agrees to replace it, without waiting for the export.
    fn begin_export_over_source(&mut self) {
        self.begin("run export DIR/room.gltf");
        self.bench.state.actions.push(UiAction::Answer(1));
        self.bench.serve_actions();
    }

    /// Changes the editor without giving the workbench a turn, as if its job were still running.
    fn edit_meanwhile(&mut self, step: &str) {
        self.bench.state.editor.step(&Step::parse(step).unwrap()).unwrap();
    }

    fn node_count(&self) -> usize {
        self.bench.state.editor.scene().node_count()
    }

    fn raise_lamp(&mut self) {
        self.begin("select Lamp");
        self.begin("keys g y 1 Enter");
    }

    fn lamp_height(&self) -> f64 {
        let scene = self.bench.state.editor.scene();
        scene.world(scene.walk().find(|&id| scene[id].name() == Some("Lamp")).unwrap()).translation.y
    }

    #[track_caller]
    fn wait_until(&mut self, condition: impl Fn(&Workbench) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            self.bench.poll(Instant::now());
            if condition(&self.bench) {
                return;
            }
            assert!(Instant::now() < deadline, "gave up waiting; notices: {:?}", self.bench.state.notices);
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    #[track_caller]
    fn answer(&mut self, label: &str) {
        let prompt = self.bench.state.prompt.as_ref().expect("a question");
        let choice = prompt.choices.iter().position(|choice| choice.label == label);
        self.act(UiAction::Answer(choice.unwrap_or_else(|| panic!("no {label} in {prompt:?}"))));
    }

    fn act(&mut self, action: UiAction) {
        self.bench.state.actions.push(action);
        self.bench.serve_actions();
        self.wait_until(is_idle);
    }

    fn has_said(&self, level: Level, words: &str) -> bool {
        self.bench.state.notices.iter().any(|notice| notice.level == level && notice.text.contains(words))
    }
}

#[test]
fn an_unreadable_file_leaves_the_scene_as_it_was() {
    let mut app = Fixture::new();
    app.write("bad.glb", "junk");
    app.step("run open DIR/bad.glb");
    assert!(app.has_said(Level::Error, "bad.glb"));
    assert_eq!((app.bench.title().as_str(), app.lamp_height()), ("room.gltf - Maquette", 0.0));
    assert_eq!(app.bench.state.recent_files, [app.path("room.gltf")]);
}

#[test]
fn a_cancelled_opening_never_arrives() {
    let mut app = Fixture::new();
    app.begin("run open-sample");
    app.act(UiAction::CancelProgress);
    app.step("run reload");
    assert_eq!((app.bench.title().as_str(), app.bench.state.notices.len()), ("room.gltf - Maquette", 1));
}

#[test]
fn an_outside_buffer_is_read_only_with_consent() {
    let mut app = Fixture::new();
    app.write("private.bin", "1234");
    let model = json!({"asset": {"version": "2.0"}, "buffers": [{"byteLength": 4, "uri": "../private.bin"}]});
    app.write("inner/model.gltf", &model.to_string());
    for (answer, title) in [("Cancel", "room.gltf - Maquette"), ("Allow", "model.gltf - Maquette")] {
        app.step("run open DIR/inner/model.gltf");
        app.answer(answer);
        assert_eq!(app.bench.title(), title);
    }
    app.write("inner/second.gltf", &model.to_string());
    app.step("import DIR/inner/second.gltf");
    assert!(app.bench.state.prompt.is_some(), "consent for one file is not consent for the next");
}

#[test]
fn dropped_files_open_in_an_empty_window_and_may_be_imported_otherwise() {
    let mut app = Fixture::new();
    app.step("run new");
    for (expected_nodes, answer) in [(1, None), (3, Some("Import")), (1, Some("Open"))] {
        app.bench.state.editor.mark_saved(app.bench.state.editor.state());
        app.bench.drop_file(app.path("room.gltf"));
        app.wait_until(is_idle);
        answer.into_iter().for_each(|label| app.answer(label));
        assert_eq!(app.bench.state.editor.scene().node_count(), expected_nodes);
    }
}

#[test]
fn a_fix_is_one_undo_step() {
    let mut app = Fixture::new();
    app.write_room(json!([{"name": "Lamp", "rotation": [0, 0, 0, 2]}]));
    app.step("run open DIR/room.gltf");
    let before = app.bench.state.problems.clone();
    app.act(UiAction::Request(maquette_editor::Request::Fix { problem: before[0].fixes[0].0, path: None }));
    assert_eq!(app.bench.state.problems, []);
    app.step("keys ctrl+z");
    assert_eq!(app.bench.state.problems, before);
}

#[test]
fn a_workbench_at_rest_sets_no_timer() {
    let mut app = Fixture::saved();
    app.raise_lamp();
    app.wait_until(|bench| bench.next_deadline().is_none());
    app.wait_for_autosave();
    app.bench.poll(Instant::now());
    assert_eq!((app.bench.poll(Instant::now()), app.bench.next_deadline()), (false, None));
}
