use maquette_editor::Preset;

use super::*;
use crate::config::Theme;
use crate::state::{self, KeyCapture, Prompt, PromptChoice};

fn asked(path: Option<&str>) -> Driver {
    let choices = [
        ("Discard", state::ChoiceRole::Destructive),
        ("Cancel", state::ChoiceRole::Cancel),
        ("Save", state::ChoiceRole::Default),
    ];
    let choices = choices.map(|(label, role)| PromptChoice { label: label.into(), role }).to_vec();
    let mut driver = Driver::new();
    let prompt =
        Prompt { title: "Save?".into(), message: "There are changes.".into(), path: path.map(str::to_owned), choices };
    driver.change(|state| state.prompt = Some(prompt));
    driver
}

#[test]
fn a_prompt_is_answered_by_click_enter_or_escape_and_blocks_the_rest() {
    let mut driver = asked(None);
    driver.click("Chair");
    driver.click("Discard");
    driver.press(Key::Escape);
    driver.press(Key::Enter);
    assert_eq!(driver.actions(), [0, 1, 2].map(UiAction::Answer));
    assert!(driver.selected().is_empty());
}

#[test]
fn a_path_is_typed_straight_away() {
    let mut driver = asked(Some("old.ron"));
    driver.write("scenes/new.ron");
    driver.press(Key::Enter);
    assert_eq!(driver.actions(), [UiAction::Answer(2)]);
    assert_eq!(driver.state().prompt.as_ref().unwrap().path.as_deref(), Some("scenes/new.ron"));
}

#[test]
fn what_is_typed_before_a_dialog_is_first_drawn_is_not_lost() {
    let mut driver = Driver::new();
    driver.state().prompt = asked(Some("old.ron")).state().prompt.take();
    driver.write("/");
    driver.write("new.ron");
    assert_eq!(driver.state().prompt.as_ref().unwrap().path.as_deref(), Some("/new.ron"));
}

#[test]
fn preferences_take_effect_at_once() {
    let mut driver = Driver::new();
    driver.run("preferences");
    driver.click("Light");
    assert_eq!((driver.state().preferences.theme, driver.harness.ctx.theme()), (Theme::Light, egui::Theme::Light));
    driver.click("Navigation");
    driver.click("Invert the wheel");
    driver.click("Handles");
    driver.enter("Handle size", "1000");
    let settings = driver.editor().settings();
    assert_eq!((settings.navigation.invert_zoom, settings.handle_size), (true, 300.0));
    driver.press(Key::Escape);
    assert!(!driver.takes("g"));
}

#[test]
fn a_key_is_rebound_with_a_word_about_who_had_it() {
    let mut driver = Driver::new();
    let owner = |driver: &Driver, chord: &str| driver.editor().keymap().command_for(chord.parse().unwrap());
    driver.run("preferences");
    driver.click("Keys");
    driver.enter("Search commands and keys", "torus");
    driver.click("Add a key to Add torus");
    assert_eq!(driver.state().key_capture, KeyCapture::Waiting);
    driver.change(|state| state.key_capture = KeyCapture::Caught("h".parse().unwrap()));
    assert!(owner(&driver, "h") == Some("add-torus") && driver.shows("H was taken from “Hide”"));
    driver.click("Reset all keys");
    driver.click(Preset::Industry.label());
    assert_eq!([owner(&driver, "h"), owner(&driver, "w")], [Some("hide"), Some("tool-move")]);
}

#[test]
fn the_shortcut_sheet_follows_the_keymap() {
    let mut driver = Driver::new();
    let mut keymap = driver.editor().keymap().clone();
    keymap.bind("add-torus", "ctrl+alt+t".parse().unwrap());
    driver.state().editor.set_keymap(keymap);
    driver.run("shortcuts");
    driver.enter("Search shortcuts", "torus");
    assert!(driver.shows("Add torus") && driver.shows("+T") && !driver.shows("Duplicate and move"));
}
