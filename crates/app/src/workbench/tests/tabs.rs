use super::*;

/// The room with its lamp raised, and then `hall.gltf` with a cube added, in the active tab.
fn two_unsaved_tabs() -> Fixture {
    let mut app = Fixture::saved();
    app.raise_lamp();
    app.write("hall.gltf", &json!({"asset": {"version": "2.0"}, "nodes": [{"name": "Door"}]}).to_string());
    app.step("run open-in-tab DIR/hall.gltf");
    app.step("run add-cube");
    app
}

fn names(app: &Fixture) -> Vec<&str> {
    app.bench.state.tabs.iter().map(|tab| tab.name.as_str()).collect()
}

#[test]
fn each_tab_has_its_own_history_and_the_clipboard_is_shared() {
    let mut app = two_unsaved_tabs();
    app.step("keys ctrl+c ctrl+Tab");
    app.step("keys ctrl+v");
    assert_eq!((app.node_count(), app.bench.title().as_str()), (2, "*room.ron - Maquette"));
    app.step("keys ctrl+z ctrl+z");
    assert_eq!((app.node_count(), app.lamp_height()), (1, 0.0));
    app.step("keys ctrl+shift+Tab");
    assert_eq!((app.node_count(), app.bench.title().as_str()), (2, "*hall.gltf - Maquette"));
}

#[test]
fn a_file_that_is_open_is_shown_and_one_that_fails_leaves_no_tab() {
    let mut app = two_unsaved_tabs();
    app.step("run open-in-tab DIR/absent.glb");
    app.step("run open-in-tab DIR/room.ron");
    assert_eq!((names(&app), app.lamp_height()), (vec!["room.ron", "hall.gltf"], 1.0));
}

#[test]
fn closing_asks_about_that_tab_and_the_last_gives_way_to_the_start_screen() {
    let mut app = two_unsaved_tabs();
    app.act(UiAction::CloseTab(app.bench.state.tabs[0].id));
    assert_eq!(app.bench.title(), "*room.ron - Maquette");
    app.answer("Save");
    assert!(names(&app) == ["hall.gltf"] && app.read("room.ron").contains("translation"));
    app.step("keys ctrl+w");
    app.answer("Don't save");
    assert!(names(&app) == ["Untitled"] && app.bench.state.start_screen);
    assert_eq!(app.restart().bench.state.prompt, None);
}

#[test]
fn quitting_asks_about_each_unsaved_tab_and_a_cancel_keeps_them_all() {
    let mut app = two_unsaved_tabs();
    for (second_answer, has_quit) in [("Cancel", false), ("Don't save", true)] {
        app.step("run quit");
        let first = app.bench.title();
        app.answer("Don't save");
        assert!(!app.bench.has_quit() && app.bench.title() != first);
        app.answer(second_answer);
        assert_eq!(app.bench.has_quit(), has_quit);
        assert!(app.bench.state.tabs.iter().all(|tab| tab.is_modified));
    }
}

#[test]
fn each_unsaved_tab_is_recovered_into_a_tab() {
    let mut app = two_unsaved_tabs().restart();
    app.answer("Recover");
    app.answer("Recover");
    let mut names = names(&app);
    names.sort_unstable();
    assert!(names == ["hall.gltf", "room.ron"] && app.bench.state.tabs.iter().all(|tab| tab.is_modified));
}

#[test]
fn a_tab_in_the_background_follows_its_source() {
    let mut app = two_unsaved_tabs();
    app.write_room(json!([{"name": "Rug"}, {"name": "Lamp"}]));
    app.wait_until(|bench| bench.state.notices.iter().any(|notice| notice.text == "Reloaded room.gltf"));
    assert_eq!(app.bench.title(), "*hall.gltf - Maquette");
    app.step("run next-tab");
    assert_eq!((app.node_count(), app.lamp_height()), (2, 1.0));
}
