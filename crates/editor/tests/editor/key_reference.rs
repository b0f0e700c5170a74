//! The key reference of the manual, generated from the command table so that it cannot fall behind.

use std::fmt::Write;

use maquette_editor::{Group, Keymap, Preset};

const INTRODUCTION: &str = "# Keys and commands

Every command, with its keys in both presets. F3 finds any of them by name, Preferences changes their keys, and
`run ID ARGUMENTS` runs them in a [script](command-line.md). Arguments may be left off from the end. On macOS, Cmd
stands for Ctrl. The mouse and the keys that work during a transform are in [Manipulation](manipulation.md).
";

/// A Markdown page.
fn key_reference() -> String {
    let mut page = INTRODUCTION.to_owned();
    let presets = [Preset::Blender, Preset::Industry];
    let keymaps = presets.map(Keymap::new);
    for group in Group::all() {
        let [first, second] = presets.map(Preset::label);
        let _ = write!(page, "\n## {}\n\n| Command | {first} | {second} | Script | What it does |\n", group.label());
        page.push_str("|---|---|---|---|---|\n");
        for command in group.commands() {
            let [first, second] = keymaps.each_ref().map(|keymap| {
                keymap.chords_for(command.id).iter().map(|chord| format!("`{chord}`")).collect::<Vec<_>>().join(" ")
            });
            let usage = command.usage().replace('|', "\\|");
            let _ = writeln!(page, "| {} | {first} | {second} | `{usage}` | {} |", command.label, command.help);
        }
    }
    page.replace("Cmd+", "Ctrl+").replace("Option+", "Alt+")
}

#[test]
fn the_key_reference_is_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/keys.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, key_reference()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == key_reference(), "run the tests with UPDATE_DOCS=1");
}
