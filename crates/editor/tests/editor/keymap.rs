//! Keymap files and changed keys.

use maquette_editor::{Keymap, KeymapError, Preset};

use crate::support::Driver;

/// As the first release wrote it. It must always open.
const VERSION_1: &str = r#"(
    version: 1,
    preset: Industry,
    bindings: {
        "clear-scale": ["ctrl+shift+k", "F9"],
        "hide": [],
    },
)
"#;

#[test]
fn a_version_1_file_opens_and_saves_the_same() {
    let keymap = Keymap::from_ron(&VERSION_1.replace('\n', "\r\n")).unwrap();
    assert_eq!(keymap.to_ron(), VERSION_1);
    let mut driver = Driver::one_cube();
    driver.0.set_keymap(keymap);
    driver.play("run scale-by 2; keys h e F9");
    assert_eq!((driver.steps_taken(), driver.0.is_checked("tool-rotate")), (2, Some(true)));
}

#[test]
fn binding_a_key_takes_it_from_its_old_command() {
    let (mut keymap, chord) = (Keymap::new(Preset::Blender), "x".parse().unwrap());
    keymap.bind("hide", chord);
    assert_eq!((keymap.command_for(chord), keymap.chords_for("delete").len()), (Some("hide"), 1));
}

#[test]
fn broken_files_are_refused_with_their_cause() {
    assert_eq!(Keymap::from_ron("(version: 7, macros: [])"), Err(KeymapError::NewerVersion(7)));
    assert_eq!(
        Keymap::from_ron(r#"(version: 1, bindings: {"warp": []})"#),
        Err(KeymapError::UnknownCommand("warp".into()))
    );
    assert_eq!(
        Keymap::from_ron(r#"(version: 1, bindings: {"hide": ["hyper+h"]})"#),
        Err(KeymapError::UnknownKey("hyper+h".into()))
    );
}
