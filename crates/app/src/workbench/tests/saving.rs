use super::*;

#[test]
fn saving_a_model_makes_a_document_beside_it() {
    let mut desk = Desk::new();
    let source = desk.read("room.gltf");
    desk.raise_lamp();
    assert_eq!(desk.bench.title(), "*room.gltf - Maquette");
    desk.step("keys ctrl+s");
    desk.answer("Save");
    assert_eq!((desk.bench.title().as_str(), desk.read("room.gltf")), ("room.ron - Maquette", source));
}

#[test]
fn a_typed_path_does_not_replace_a_file_unasked() {
    let mut desk = Desk::new();
    desk.write("room.ron", "someone's work");
    desk.step("keys ctrl+s");
    desk.answer("Save");
    desk.answer("Cancel");
    assert_eq!(desk.read("room.ron"), "someone's work");
}

#[test]
fn leaving_unsaved_changes_asks() {
    for (answer, has_quit, saved_height) in [("Cancel", false, 0.0), ("Don't save", true, 0.0), ("Save", true, 1.0)] {
        let mut desk = Desk::saved();
        desk.raise_lamp();
        desk.step("run quit");
        desk.step("run quit");
        desk.answer(answer);
        assert_eq!((desk.bench.has_quit(), &desk.bench.state.prompt), (has_quit, &None));

        let mut next = Desk::in_folder(desk.folder.clone());
        next.step("run open DIR/room.ron");
        assert_eq!(next.lamp_height(), saved_height);
    }
}

#[test]
fn a_failed_save_keeps_the_scene_unsaved_and_open() {
    let mut desk = Desk::new();
    desk.raise_lamp();
    desk.step("run quit");
    desk.answer("Save");
    desk.bench.state.prompt.as_mut().unwrap().path = Some("room.gltf/inside.ron".to_owned());
    desk.answer("Save");
    assert!(desk.has_said(Level::Error, "inside.ron"));
    assert_eq!((desk.bench.has_quit(), desk.bench.title().as_str()), (false, "*room.gltf - Maquette"));
}

#[test]
fn quitting_waits_for_a_save_under_way() {
    let mut desk = Desk::saved();
    desk.raise_lamp();
    desk.begin("keys ctrl+s");
    desk.step("run quit");
    assert!(desk.bench.has_quit() && !desk.bench.state.editor.is_modified());
}

#[test]
fn an_edit_made_during_a_save_stays_unsaved() {
    let mut desk = Desk::saved();
    desk.raise_lamp();
    desk.begin("keys ctrl+s");
    desk.step("keys g y 1 Enter");
    assert!(desk.bench.state.editor.is_modified());
    desk.step("keys ctrl+z");
    assert!(!desk.bench.state.editor.is_modified());
}

#[test]
fn an_edit_made_during_an_opening_is_asked_about() {
    let mut desk = Desk::new();
    desk.begin("run open-sample");
    desk.raise_lamp();
    desk.wait_until(|bench| bench.state.prompt.is_some());
    desk.answer("Cancel");
    assert_eq!(desk.lamp_height(), 1.0);
}

#[test]
fn a_document_changed_on_disk_is_not_replaced_unasked() {
    let mut desk = Desk::saved();
    desk.raise_lamp();
    let theirs = desk.read("room.ron") + "// a colleague's note\n";
    desk.write("room.ron", &theirs);
    for (answer, is_kept) in [("Cancel", true), ("Replace it", false)] {
        desk.step("keys ctrl+s");
        desk.answer(answer);
        assert_eq!((desk.read("room.ron") == theirs, desk.bench.state.editor.is_modified()), (is_kept, is_kept));
    }
}

#[test]
fn exporting_over_the_source_applies_nothing_twice_and_drops_no_edit() {
    let mut desk = Desk::saved();
    desk.begin("select Lamp");
    desk.begin("keys shift+d x 1 Enter");
    desk.begin("run export DIR/room.gltf");
    desk.bench.answer(1);
    desk.step("keys shift+d x 1 Enter");
    assert_eq!((desk.bench.state.editor.scene().node_count(), desk.bench.title().as_str()), (3, "room.ron - Maquette"));
    assert_eq!(desk.bench.state.editor.history().position(), 0);
    desk.step("run open DIR/room.ron");
    assert_eq!(desk.bench.state.editor.scene().node_count(), 3);
}
