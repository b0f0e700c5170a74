//! The file workflows, driven as the window drives them, on real files in a scratch folder.

mod following;
mod recovery;
mod saving;

use std::sync::Arc;

use maquette_editor::{Effect, Step};
use serde_json::{Value, json};

use super::*;
use crate::state::Action;

struct Desk {
    folder: Arc<tempfile::TempDir>,
    bench: Workbench,
}

impl Desk {
    /// Has `room.gltf` open, which holds a Lamp at the origin.
    fn new() -> Self {
        let mut desk = Self::in_folder(Arc::new(tempfile::tempdir().unwrap()));
        desk.write_room(json!([{"name": "Lamp"}]));
        desk.step("run open DIR/room.gltf");
        desk
    }

    /// Has the room open as `room.ron`.
    fn saved() -> Self {
        let mut desk = Self::new();
        desk.step("run save-as DIR/room.ron");
        desk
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
        document::write_creating_folder(&self.path(name), text.as_bytes()).unwrap();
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
        self.wait_until(|bench| bench.jobs.next_tick().is_none());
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
            self.bench.tend(Instant::now());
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
        self.act(Action::Answer(choice.unwrap_or_else(|| panic!("no {label} in {prompt:?}"))));
    }

    fn act(&mut self, action: Action) {
        self.bench.state.actions.push(action);
        self.bench.serve_actions();
        self.wait_until(|bench| bench.jobs.next_tick().is_none());
    }

    fn has_said(&self, level: Level, words: &str) -> bool {
        self.bench.state.notices.iter().any(|notice| notice.level == level && notice.text.contains(words))
    }
}

#[test]
fn an_unreadable_file_leaves_the_scene_as_it_was() {
    let mut desk = Desk::new();
    desk.write("bad.glb", "junk");
    desk.step("run open DIR/bad.glb");
    assert!(desk.has_said(Level::Error, "bad.glb"));
    assert_eq!((desk.bench.title().as_str(), desk.lamp_height()), ("room.gltf - Maquette", 0.0));
    assert_eq!(desk.bench.state.recent_files, [desk.path("room.gltf")]);
}

#[test]
fn a_cancelled_opening_never_arrives() {
    let mut desk = Desk::new();
    desk.begin("run open-sample");
    desk.act(Action::CancelProgress);
    let late = desk.bench.letters.recv().unwrap();
    late(&mut desk.bench);
    desk.bench.tend(Instant::now());
    assert_eq!((desk.bench.title().as_str(), &desk.bench.state.notices[..]), ("room.gltf - Maquette", &[][..]));
}

#[test]
fn an_outside_buffer_is_read_only_with_consent() {
    let mut desk = Desk::new();
    desk.write("private.bin", "1234");
    let model = json!({"asset": {"version": "2.0"}, "buffers": [{"byteLength": 4, "uri": "../private.bin"}]});
    desk.write("inner/model.gltf", &model.to_string());
    for (answer, title) in [("Cancel", "room.gltf - Maquette"), ("Allow", "model.gltf - Maquette")] {
        desk.step("run open DIR/inner/model.gltf");
        desk.answer(answer);
        assert_eq!(desk.bench.title(), title);
    }
    desk.write("inner/second.gltf", &model.to_string());
    desk.step("import DIR/inner/second.gltf");
    assert!(desk.bench.state.prompt.is_some(), "consent for one file is not consent for the next");
}

#[test]
fn dropped_files_open_in_an_empty_window_and_may_be_imported_otherwise() {
    let mut desk = Desk::new();
    desk.step("run new");
    for (expected_nodes, answer) in [(1, None), (3, Some("Import")), (1, Some("Open"))] {
        desk.bench.state.editor.mark_saved(desk.bench.state.editor.state());
        desk.bench.drop_file(desk.path("room.gltf"));
        desk.wait_until(|bench| bench.jobs.next_tick().is_none());
        answer.into_iter().for_each(|label| desk.answer(label));
        assert_eq!(desk.bench.state.editor.scene().node_count(), expected_nodes);
    }
}

#[test]
fn a_fix_is_one_undo_step() {
    let mut desk = Desk::new();
    desk.write_room(json!([{"name": "Lamp", "rotation": [0, 0, 0, 2]}]));
    desk.step("run open DIR/room.gltf");
    let before = desk.bench.state.problems.clone();
    desk.act(Action::Request(maquette_editor::Request::Fix { problem: before[0].fixes[0].0, path: None }));
    assert_eq!(desk.bench.state.problems, []);
    desk.step("keys ctrl+z");
    assert_eq!(desk.bench.state.problems, before);
}

#[test]
fn a_workbench_at_rest_sets_no_timer() {
    let mut desk = Desk::saved();
    desk.raise_lamp();
    desk.wait_until(|bench| bench.next_chore().is_none());
    desk.bench.scribe.flush();
    desk.bench.tend(Instant::now());
    assert_eq!((desk.bench.tend(Instant::now()), desk.bench.next_chore()), (false, None));
}
