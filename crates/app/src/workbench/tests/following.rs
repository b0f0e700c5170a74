use super::*;

fn has_nodes(count: usize) -> impl Fn(&Workbench) -> bool {
    move |bench| bench.state.editor.scene().node_count() == count
}

#[test]
fn a_source_that_is_exported_again_is_followed_with_the_edits_kept() {
    let mut desk = Desk::saved();
    desk.raise_lamp();
    desk.step("keys ctrl+s");
    desk.write_room(json!([{"name": "Rug"}, {"name": "Lamp"}]));
    desk.wait_until(has_nodes(2));
    let editor = &desk.bench.state.editor;
    assert_eq!((desk.lamp_height(), editor.is_modified()), (1.0, false));
    assert_eq!(editor.scene().label(editor.selection().active().unwrap()), "Lamp");
}

#[test]
fn a_half_written_source_leaves_the_last_good_version() {
    let mut desk = Desk::new();
    desk.write("room.gltf", "{\"asset\": {\"vers");
    desk.wait_until(|bench| !bench.state.notices.is_empty());
    assert!(desk.has_said(Level::Warning, "room.gltf") && has_nodes(1)(&desk.bench));
    desk.write_room(json!([{"name": "Lamp"}, {"name": "Rug"}]));
    desk.wait_until(has_nodes(2));
}

#[test]
fn a_reload_waits_for_the_gesture_and_keeps_its_result() {
    let mut desk = Desk::new();
    desk.begin("select Lamp");
    desk.write_room(json!([{"name": "Lamp"}, {"name": "Rug"}]));
    desk.begin("run reload");
    desk.step("keys g y 2");
    assert!(desk.bench.state.editor.is_busy() && has_nodes(1)(&desk.bench));
    desk.step("keys Enter");
    assert!(desk.lamp_height() == 2.0 && has_nodes(2)(&desk.bench));
}

#[test]
fn a_document_written_elsewhere_is_followed_while_nothing_is_unsaved() {
    let mut desk = Desk::saved();
    let mut other = Desk::in_folder(desk.folder.clone());
    other.step("run open DIR/room.ron");
    other.raise_lamp();
    other.step("keys ctrl+s");
    desk.wait_until(|bench| bench.state.editor.history().position() == 1);
    assert_eq!((desk.lamp_height(), desk.bench.title().as_str()), (1.0, "room.ron - Maquette"));
}
