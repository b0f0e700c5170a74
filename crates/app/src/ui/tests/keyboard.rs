use super::*;

#[test]
fn typing_never_reaches_the_shortcuts() {
    let mut desk = Desk::new();
    desk.select(&["Table"]);
    for field in ["Search the scene", "Name", "Position X", "Base colour code", "Value of mass"] {
        assert!(!desk.takes("g"));
        desk.click(field);
        assert!(["g", "x", "Delete", "ctrl+z", "Home"].iter().all(|chord| desk.takes(chord)), "{field}");
        desk.press(Key::Escape);
    }
}

#[test]
fn shortcuts_still_work_after_a_click_in_a_panel() {
    let mut desk = Desk::new();
    for control in ["Scale tool", "Chair"] {
        desk.click(control);
        assert!(!["g", "Space", "Delete", "shift+Tab", "Escape"].iter().any(|chord| desk.takes(chord)), "{control}");
    }
    assert!(desk.takes("Down"));
}

#[test]
fn arrows_walk_and_fold_the_outliner() {
    let mut desk = Desk::new();
    for key in [Key::F6, Key::ArrowDown, Key::ArrowDown, Key::ArrowLeft, Key::ArrowDown] {
        desk.press(key);
    }
    assert_eq!(desk.selected(), ["Chair"]);
    desk.harness.key_press_modifiers(Modifiers::SHIFT, Key::ArrowDown);
    desk.settle();
    assert_eq!(desk.selected(), ["Chair", "Stool"]);
}

#[test]
fn the_down_arrow_leads_from_a_search_to_its_first_match() {
    let mut desk = Desk::new();
    desk.run("search");
    desk.write("stool");
    desk.press(Key::ArrowDown);
    assert!(desk.selected() == ["Stool"] && !desk.takes("f"));
}

#[test]
fn f6_goes_from_panel_to_panel_and_escape_leaves_them() {
    let mut desk = Desk::new();
    desk.select(&["Chair"]);
    desk.press(Key::F6);
    desk.press(Key::F6);
    assert!(desk.control("Select tool").is_focused() && desk.takes("Space"));
    desk.press(Key::F6);
    assert!(desk.control("Name").is_focused());
    desk.press(Key::Escape);
    assert!(!desk.takes("Space"));
}

#[test]
fn f10_and_the_arrows_work_the_menus() {
    let mut desk = Desk::new();
    for key in [Key::F10, Key::ArrowRight, Key::ArrowDown, Key::ArrowRight, Key::ArrowDown, Key::Enter] {
        desk.press(key);
    }
    assert_eq!(desk.selected().len(), 6, "Select all is the first item of the third menu");
    assert!(!desk.takes("g"));
}
