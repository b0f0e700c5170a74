use super::*;

/// The room, saved, with its raised lamp turned into `lamp.ron`.
fn with_reusable_lamp() -> Fixture {
    let mut app = Fixture::saved();
    app.raise_lamp();
    app.step("run make-reusable DIR/lamp.ron");
    app
}

#[test]
fn make_reusable_swaps_the_selection_for_a_placement_in_one_step() {
    let mut app = with_reusable_lamp();
    assert!(app.path("lamp.ron").exists(), "{:?}", app.bench.state.notices);
    assert_eq!((app.node_count(), app.lamp_height()), (2, 1.0));
    app.step("keys ctrl+z");
    assert_eq!((app.node_count(), app.lamp_height()), (1, 1.0));
}

#[test]
fn make_reusable_does_not_write_over_the_open_scene() {
    let mut app = Fixture::saved();
    let before = app.read("room.ron");
    app.begin("select Lamp");
    app.step("run make-reusable DIR/room.ron");
    app.answer("Replace");
    assert!(app.has_said(Level::Error, "choose another name"));
    assert_eq!(app.read("room.ron"), before);
}

#[test]
fn a_placed_scene_is_followed_when_it_is_saved_again() {
    let mut app = with_reusable_lamp();
    app.step("keys ctrl+s");
    app.wait_until(|bench| bench.next_deadline().is_none());
    let mut other = Fixture::in_folder(app.folder.clone());
    other.step("run open DIR/lamp.ron");
    other.raise_lamp();
    other.step("keys ctrl+s");
    app.wait_until(|bench| {
        let scene = bench.state.editor.scene();
        scene.walk().any(|id| scene[id].name() == Some("Lamp") && scene.world(id).translation.y == 2.0)
    });
    assert!(!app.bench.state.editor.is_modified());
}

#[test]
fn a_scene_is_not_placed_inside_itself() {
    let mut app = Fixture::saved();
    app.step("import DIR/room.ron");
    assert!(app.has_said(Level::Error, "cannot contain itself"), "{:?}", app.bench.state.notices);
    assert_eq!(app.node_count(), 1);
}
