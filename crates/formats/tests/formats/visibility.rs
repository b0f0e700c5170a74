//! `KHR_node_visibility` is read, inherited, animated and saved, apart from the editor's own hiding.

use maquette_scene::{AssetId, Edit, NodeProperties, Playback, Scene};
use serde_json::{Value, json};

use crate::edits::find;
use crate::models::{add_floats, add_view, push, room};
use crate::support::{Folder, messages};

const VISIBILITY: &str = "KHR_node_visibility";

/// The room with its table turned off. The cup on it says that it is visible.
fn invisible_table() -> Value {
    let mut model = room();
    model["nodes"][0]["extensions"] = json!({VISIBILITY: {"visible": false}});
    model["nodes"][1]["extensions"] = json!({VISIBILITY: {"visible": true}});
    model["extensionsUsed"] = json!([VISIBILITY]);
    model
}

fn visible(scene: &Scene) -> [bool; 3] {
    ["Table", "Cup", "Lamp"].map(|name| scene.is_visible(find(scene, name)))
}

fn set_invisible(scene: &mut Scene, name: &str, invisible: bool) {
    let id = find(scene, name);
    let details = NodeProperties { invisible, ..scene[id].details.clone() };
    scene.apply(vec![Edit::Details(id, Box::new(details))]).unwrap();
}

#[test]
fn an_invisible_node_takes_its_descendants_with_it_and_is_not_hidden() {
    let scene = Folder::new().scene(&invisible_table());
    assert_eq!(visible(&scene), [false, false, true]);
    assert!(scene.walk().all(|id| !scene.is_hidden(id)));
    assert_eq!(messages(&scene), "");
}

#[test]
fn edits_of_visibility_are_saved() {
    let folder = Folder::new();
    let mut scene = folder.scene(&invisible_table());
    set_invisible(&mut scene, "Table", false);
    set_invisible(&mut scene, "Lamp", true);
    assert_eq!(visible(&scene), [true, true, false]);
    folder.save(&scene, "room.ron");
    assert_eq!(visible(&folder.open("room.ron")), [true, true, false]);
}

#[test]
fn a_clip_switches_visibility() {
    let mut model = invisible_table();
    let times = add_floats(&mut model, "SCALAR", &[0.0, 1.0]);
    let view = add_view(&mut model, &[0, 1]);
    let flags =
        push(&mut model, "accessors", json!({"bufferView": view, "componentType": 5121, "count": 2, "type": "SCALAR"}));
    let pointer = json!({"KHR_animation_pointer": {"pointer": format!("/nodes/0/extensions/{VISIBILITY}/visible")}});
    model["animations"] = json!([{
        "samplers": [{"input": times, "output": flags, "interpolation": "STEP"}],
        "channels": [{"sampler": 0, "target": {"path": "pointer", "extensions": pointer}}],
    }]);
    push(&mut model, "extensionsUsed", "KHR_animation_pointer".into());
    let mut scene = Folder::new().scene(&model);
    for (seconds, is_on) in [(Some(0.5), false), (Some(1.0), true), (None, false)] {
        scene.set_playback(seconds.map(|seconds| Playback { asset: AssetId(0), clip: 0, seconds }));
        assert_eq!(visible(&scene), [is_on, is_on, true], "at {seconds:?}");
    }
}
