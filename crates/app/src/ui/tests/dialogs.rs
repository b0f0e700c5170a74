use maquette_editor::Preset;

use super::*;
use crate::config::Theme;
use crate::state::{self, KeyCapture, Prompt, PromptChoice};

fn asked(path: Option<&str>) -> Desk {
    let choices = [
        ("Discard", state::ChoiceRole::Destructive),
        ("Cancel", state::ChoiceRole::Cancel),
        ("Save", state::ChoiceRole::Default),
    ];
    let choices = choices.map(|(label, role)| PromptChoice { label: label.into(), role }).to_vec();
    let mut desk = Desk::new();
    let prompt =
        Prompt { title: "Save?".into(), message: "There are changes.".into(), path: path.map(str::to_owned), choices };
    desk.change(|state| state.prompt = Some(prompt));
    desk
}

#[test]
fn a_prompt_is_answered_by_click_enter_or_escape_and_blocks_the_rest() {
    let mut desk = asked(None);
    desk.click("Chair");
    desk.click("Discard");
    desk.press(Key::Escape);
    desk.press(Key::Enter);
    assert_eq!(desk.actions(), [0, 1, 2].map(UiAction::Answer));
    assert!(desk.selected().is_empty());
}

#[test]
fn a_path_is_typed_straight_away() {
    let mut desk = asked(Some("old.ron"));
    desk.write("scenes/new.ron");
    desk.press(Key::Enter);
    assert_eq!(desk.actions(), [UiAction::Answer(2)]);
    assert_eq!(desk.state().prompt.as_ref().unwrap().path.as_deref(), Some("scenes/new.ron"));
}

#[test]
fn what_is_typed_before_a_dialog_is_first_drawn_is_not_lost() {
    let mut desk = Desk::new();
    desk.state().prompt = asked(Some("old.ron")).state().prompt.take();
    desk.write("/");
    desk.write("new.ron");
    assert_eq!(desk.state().prompt.as_ref().unwrap().path.as_deref(), Some("/new.ron"));
}

#[test]
fn preferences_take_effect_at_once() {
    let mut desk = Desk::new();
    desk.run("preferences");
    desk.click("Light");
    assert_eq!((desk.state().preferences.theme, desk.harness.ctx.theme()), (Theme::Light, egui::Theme::Light));
    desk.click("Navigation");
    desk.click("Invert the wheel");
    desk.click("Handles");
    desk.enter("Handle size", "1000");
    let settings = desk.editor().settings();
    assert_eq!((settings.navigation.invert_zoom, settings.handle_size), (true, 300.0));
    desk.press(Key::Escape);
    assert!(!desk.takes("g"));
}

#[test]
fn a_key_is_rebound_with_a_word_about_who_had_it() {
    let mut desk = Desk::new();
    let owner = |desk: &Desk, chord: &str| desk.editor().keymap().command_for(chord.parse().unwrap());
    desk.run("preferences");
    desk.click("Keys");
    desk.enter("Search commands and keys", "torus");
    desk.click("Add a key to Add torus");
    assert_eq!(desk.state().key_capture, KeyCapture::Waiting);
    desk.change(|state| state.key_capture = KeyCapture::Caught("h".parse().unwrap()));
    assert!(owner(&desk, "h") == Some("add-torus") && desk.shows("H was taken from “Hide”"));
    desk.click("Reset all keys");
    desk.click(Preset::Industry.label());
    assert_eq!([owner(&desk, "h"), owner(&desk, "w")], [Some("hide"), Some("tool-move")]);
}

#[test]
fn the_shortcut_sheet_follows_the_keymap() {
    let mut desk = Desk::new();
    let mut keymap = desk.editor().keymap().clone();
    keymap.bind("add-torus", "ctrl+alt+t".parse().unwrap());
    desk.state().editor.set_keymap(keymap);
    desk.run("shortcuts");
    desk.enter("Search shortcuts", "torus");
    assert!(desk.shows("Add torus") && desk.shows("+T") && !desk.shows("Duplicate and move"));
}
