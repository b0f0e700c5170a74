#![no_main]

// The application is no library, so its readers are included by path.
#[expect(dead_code)]
#[path = "../../../app/src/config"]
mod config {
    mod contents;
    mod layout;
    mod lighting;
    mod preferences;
    mod versioned;

    pub(crate) use contents::*;
    use layout::*;
    use lighting::*;
    use preferences::*;
    pub(crate) use versioned::*;
}

use config::{PreferencesFile, WorkspaceFile, from_ron, to_ron};
use maquette_editor::{Editor, Event, parse_script};
use maquette_scene::Scene;

// Whatever is read must be written again, and leave an editor that works.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut editor = Editor::new(Scene::new());
    let preferences = from_ron::<PreferencesFile>(text).inspect(|file| {
        to_ron(file).unwrap();
        file.window.clone().within_limits().lighting.to_scene();
        *editor.settings_mut() = file.editor;
    });
    let workspace = from_ron::<WorkspaceFile>(text).inspect(|file| {
        to_ron(file).unwrap();
        editor.set_display(file.display);
        editor.arrange_viewports(&file.viewports);
    });
    if preferences.is_ok() || workspace.is_ok() {
        editor.handle(Event::Resized([640.0, 480.0].into()));
        for line in parse_script("run add-cube\npointer 300 200\nkeys g\npointer 350 220\nkeys Enter f").unwrap() {
            drop(editor.step(&line.step));
        }
        editor.advance(0.1);
    }
});
