use std::path::{Path, PathBuf};

use maquette_editor::{Pivot, Preset};
use maquette_geom::Shading;
use maquette_scene::{EnvironmentSource, Scene};

use crate::config::{Layout, Preferences, ScrollDevice, Theme, WindowShape};
use crate::state::AppState;
use crate::workbench::config_files::ConfigFiles;

fn load(folder: &Path) -> (ConfigFiles, AppState) {
    let mut state = AppState::new(Scene::new());
    (ConfigFiles::load(folder, &mut state), state)
}

fn save(config: &mut ConfigFiles, state: &AppState) -> usize {
    let writes = config.changes(state);
    let count = writes.len();
    writes.into_iter().for_each(|write| write.run().unwrap());
    count
}

fn version_1_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/config-1")
}

fn version_1() -> (ConfigFiles, AppState) {
    load(&version_1_folder())
}

#[test]
fn version_1_files_still_open() {
    let (config, state) = version_1();
    assert_eq!(state.notices, []);
    assert_eq!((state.preferences.theme, state.preferences.ui_scale), (Theme::Light, 1.25));
    assert_eq!(state.preferences.lighting.to_scene().environment, EnvironmentSource::File("/art/dusk.hdr".into()));
    let (settings, keymap) = (state.editor.settings(), state.editor.keymap());
    assert_eq!((settings.pivot, settings.snap.step, settings.navigation.fly_speed), (Pivot::Cursor, 0.25, 3.0));
    assert_eq!((keymap.preset(), keymap.command_for("F9".parse().unwrap())), (Preset::Industry, Some("export")));
    assert_ne!(state.layout, Layout::default());
    assert_eq!(config.window, Some(WindowShape { size: [1280.0, 720.0], maximised: true }));
    assert_eq!((state.editor.display().shading, state.recent_files), (Shading::Solid, vec!["/art/room.ron".into()]));
}

#[test]
fn every_value_of_the_version_1_files_is_written_again() {
    let folder = tempfile::tempdir().unwrap();
    let (old, state) = version_1();
    let (mut config, _) = load(folder.path());
    config.window = old.window;
    assert_eq!(save(&mut config, &state), 3);
    let words = |folder: &Path, name| -> Vec<String> {
        let text = std::fs::read_to_string(folder.join(name)).unwrap();
        let lines = text.lines().filter(|line| !line.starts_with("//"));
        let words = lines.flat_map(|line| line.split([' ', ',', '(', ')', '[', ']']));
        words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
    };
    for name in ["preferences.ron", "keymap.ron", "workspace.ron"] {
        let written = words(folder.path(), name).join(" ");
        let old = words(&version_1_folder(), name);
        // Newer fields may stand between the old ones.
        for field in old.chunk_by(|_, next| !next.ends_with(':')) {
            assert!(written.contains(&field.join(" ")), "{name} lost {field:?}");
        }
    }
}

#[test]
fn only_changes_are_written_and_they_come_back() {
    let folder = tempfile::tempdir().unwrap();
    let (mut config, untouched) = load(&folder.path().join("new"));
    assert_eq!(save(&mut config, &untouched), 0);
    let (_, mut changed) = version_1();
    assert!(changed.editor.display().cursor);
    changed.editor.run("toggle-cursor", &[]).unwrap();
    changed.preferences.scroll_device = ScrollDevice::Trackpad;
    assert_eq!((save(&mut config, &changed), save(&mut config, &changed)), (3, 0));

    let (_, back) = load(&folder.path().join("new"));
    assert!(!back.editor.display().cursor);
    assert_eq!((back.preferences, back.recent_files), (changed.preferences, changed.recent_files));
    assert_eq!((back.editor.settings(), back.editor.keymap()), (changed.editor.settings(), changed.editor.keymap()));
}

#[test]
fn a_broken_file_is_reported_and_kept() {
    let cases =
        [("(version: 1, window: (them: Light))", "them"), ("(version: 7, future: true)", "version 7"), ("", "1:1")];
    for (text, cause) in cases {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("preferences.ron");
        std::fs::write(&path, text).unwrap();
        let (mut config, mut state) = load(folder.path());
        assert!(
            state.notices[0].text.contains("preferences.ron") && state.notices[0].details[0].contains(cause),
            "{:?}",
            state.notices
        );
        assert_eq!(state.preferences, Preferences::default());

        state.preferences.theme = Theme::Light;
        save(&mut config, &state);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn typed_values_cannot_make_the_window_unusable() {
    let folder = tempfile::tempdir().unwrap();
    let text = "\u{feff}// Mine\r(version: 1, window: (ui_scale: 0.0, lighting: (exposure_stops: NaN)))";
    std::fs::write(folder.path().join("preferences.ron"), text).unwrap();
    let preferences = load(folder.path()).1.preferences;
    assert_eq!((preferences.ui_scale, preferences.lighting.to_scene().exposure), (0.5, 0.0));
    std::fs::write(folder.path().join("workspace.ron"), "(version: 1, layout: (drawer_height: NaN))").unwrap();
    assert_eq!(load(folder.path()).1.layout, Layout::default());
}

#[test]
fn the_layout_of_the_viewports_comes_back() {
    let folder = tempfile::tempdir().unwrap();
    let (mut config, mut state) = load(folder.path());
    let script = "run four-views\nrun view-dividers 0.3 0.6\nrun activate-view 3\nrun shading-wireframe";
    for line in maquette_editor::parse_script(script).unwrap() {
        state.editor.step(&line.step).unwrap();
    }
    assert_eq!(save(&mut config, &state), 1);
    state.editor.run("activate-view", &["1"]).unwrap();
    assert_eq!(save(&mut config, &state), 0);
    assert_eq!(load(folder.path()).1.editor.viewports().arrangement(), state.editor.viewports().arrangement());
}

#[cfg(unix)]
#[test]
fn a_path_that_is_not_unicode_does_not_lose_the_other_preferences() {
    use std::os::unix::ffi::OsStrExt;

    let folder = tempfile::tempdir().unwrap();
    let (mut config, mut state) = load(folder.path());
    let latin_1 = Path::new(std::ffi::OsStr::from_bytes(b"/art/caf\xe9"));
    state.preferences.theme = Theme::Light;
    state.preferences.asset_folder = Some(latin_1.to_owned());
    state.preferences.favourite_assets = vec![latin_1.join("cup.glb"), "/art/chair.glb".into()];
    save(&mut config, &state);
    let back = load(folder.path()).1.preferences;
    assert_eq!((back.theme, back.favourite_assets), (Theme::Light, vec!["/art/chair.glb".into()]));
}
