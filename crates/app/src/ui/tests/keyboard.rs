use super::*;

#[test]
fn typing_never_reaches_the_shortcuts() {
    let mut driver = Driver::new();
    driver.select(&["Table"]);
    for field in ["Search the scene", "Name", "Position X", "Base colour code", "Value of mass"] {
        assert!(!driver.takes("g"));
        driver.click(field);
        assert!(["g", "x", "Delete", "ctrl+z", "Home"].iter().all(|chord| driver.takes(chord)), "{field}");
        driver.press(Key::Escape);
    }
}

#[test]
fn shortcuts_still_work_after_a_click_in_a_panel() {
    let mut driver = Driver::new();
    for control in ["Scale tool", "Chair"] {
        driver.click(control);
        assert!(!["g", "Space", "Delete", "shift+Tab", "Escape"].iter().any(|chord| driver.takes(chord)), "{control}");
    }
    assert!(driver.takes("Down"));
}

#[test]
fn arrows_walk_and_fold_the_outliner() {
    let mut driver = Driver::new();
    for key in [Key::F6, Key::ArrowDown, Key::ArrowDown, Key::ArrowLeft, Key::ArrowDown] {
        driver.press(key);
    }
    assert_eq!(driver.selected(), ["Chair"]);
    driver.harness.key_press_modifiers(Modifiers::SHIFT, Key::ArrowDown);
    driver.settle();
    assert_eq!(driver.selected(), ["Chair", "Stool"]);
}

#[test]
fn the_down_arrow_leads_from_a_search_to_its_first_match() {
    let mut driver = Driver::new();
    driver.run("search");
    driver.write("stool");
    driver.press(Key::ArrowDown);
    assert!(driver.selected() == ["Stool"] && !driver.takes("f"));
}

#[test]
fn f6_goes_from_panel_to_panel_and_escape_leaves_them() {
    let mut driver = Driver::new();
    driver.select(&["Chair"]);
    driver.press(Key::F6);
    driver.press(Key::F6);
    assert!(driver.control("Select tool").is_focused() && driver.takes("Space"));
    driver.press(Key::F6);
    assert!(driver.control("Name").is_focused());
    driver.press(Key::Escape);
    assert!(!driver.takes("Space"));
}

#[test]
fn f10_and_the_arrows_work_the_menus() {
    let mut driver = Driver::new();
    for key in [Key::F10, Key::ArrowRight, Key::ArrowDown, Key::ArrowRight, Key::ArrowDown, Key::Enter] {
        driver.press(key);
    }
    assert_eq!(driver.selected().len(), 6, "Select all is the first item of the third menu");
    assert!(!driver.takes("g"));
}
