use super::*;

fn crashed() -> Fixture {
    let mut app = Fixture::saved();
    app.raise_lamp();
    app.restart()
}

#[test]
fn unsaved_changes_are_offered_until_they_are_saved() {
    let mut app = crashed();
    app.answer("Ask next time");
    for _ in 0..2 {
        app = app.restart();
        app.answer("Recover");
        assert_eq!((app.lamp_height(), app.bench.title().as_str()), (1.0, "*room.ron - Maquette"));
    }
    app.step("keys ctrl+s");
    assert_eq!(app.bench.title(), "room.ron - Maquette");
    assert_eq!(app.restart().bench.state.prompt, None);
}

#[test]
fn discarded_changes_are_not_offered_again() {
    let mut app = crashed();
    app.answer("Discard");
    assert_eq!(app.restart().bench.state.prompt, None);
}

#[test]
fn a_running_editor_keeps_its_autosave_to_itself() {
    let mut app = Fixture::saved();
    app.raise_lamp();
    app.bench.autosave_now();
    assert_eq!(Fixture::in_folder(app.folder.clone()).bench.state.prompt, None);
}

#[test]
fn a_preview_is_never_autosaved() {
    let mut app = Fixture::saved();
    app.raise_lamp();
    app.bench.autosave_now();
    app.begin("keys g y 5");
    let mut app = app.restart();
    app.answer("Recover");
    assert_eq!(app.lamp_height(), 1.0);
}

#[test]
fn recovered_work_does_not_replace_a_later_save_unasked() {
    let mut app = crashed();
    app.answer("Ask next time");
    app.step("run open DIR/room.ron");
    app.step("run add-empty");
    app.step("keys ctrl+s");
    let mut app = app.restart();
    app.answer("Recover");
    app.step("keys ctrl+s");
    assert_eq!(app.bench.state.prompt.unwrap().title, "The file changed on disk");
}

#[test]
fn a_crash_just_after_an_export_over_the_source_recovers_no_edit_twice() {
    let mut app = Fixture::saved();
    app.begin("select Lamp");
    app.begin("keys shift+d x 1 Enter");
    app.bench.autosave_now();
    app.begin_export_over_source();
    // The files are replaced, and the program ends before it hears of that.
    app.bench.tabs.active_mut().queue.take_result().unwrap().1.unwrap();
    let folder = app.folder.clone();
    drop(app);
    let mut app = Fixture::in_folder(folder);
    app.answer("Recover");
    assert_eq!(app.node_count(), 2);
}

#[test]
fn recovery_brings_back_recipes_scatters_keys_and_lighting() {
    let mut app = Fixture::saved();
    let steps = [
        "run add-plane 10",
        "run add-sphere",
        "run simplify 0.5",
        "select Sphere Plane",
        "run scatter 20 0 1",
        "select Lamp",
        "run key 1 Swing",
        "run set-lighting environment night",
    ];
    steps.iter().for_each(|step| app.step(step));
    let document = |app: &Fixture| {
        maquette_formats::save(app.bench.state.editor.scene(), &app.path("copy.ron")).unwrap();
        app.read("copy.ron")
    };
    let before = document(&app);
    for word in ["Simplify", "instances", "Swing", "Night"] {
        assert!(before.to_lowercase().contains(&word.to_lowercase()), "no {word} in {before}");
    }
    let mut app = app.restart();
    app.answer("Recover");
    assert_eq!(document(&app), before);
}
