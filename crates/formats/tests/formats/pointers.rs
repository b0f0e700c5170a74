//! Channels of `KHR_animation_pointer` are copied and removed with their targets.

use std::sync::Arc;

use maquette_scene::{CameraProjection, Light, Material, MaterialId, Property, Scene, StableId};
use serde_json::{Value, json};

use crate::edits::*;
use crate::models::*;
use crate::support::*;

const INTENSITY: &str = "/extensions/KHR_lights_punctual/lights/0/intensity";
const FOV: &str = "/cameras/0/perspective/yfov";
const ROUGHNESS: &str = "/materials/0/pbrMetallicRoughness/roughnessFactor";

/// The workshop with a clip that animates these numbers.
fn animating(pointers: &[&str]) -> Value {
    let mut model = workshop();
    let mut clip = json!({"samplers": [], "channels": []});
    for pointer in pointers {
        let [input, output] = [[0.0, 1.0], [0.5, 1.0]].map(|keys| add_floats(&mut model, "SCALAR", &keys));
        let sampler = push(&mut clip, "samplers", json!({"input": input, "output": output}));
        let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        push(&mut clip, "channels", json!({"sampler": sampler, "target": target}));
    }
    model["animations"] = json!([clip]);
    push(&mut model, "extensionsUsed", json!("KHR_animation_pointer"));
    model
}

fn pointers(model: &Value) -> Vec<&str> {
    let channels = model["animations"][0]["channels"].as_array().into_iter().flatten();
    channels
        .filter_map(|channel| channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"].as_str())
        .collect()
}

fn make_orthographic(scene: &mut Scene) {
    let lens = CameraProjection::Orthographic { half_width: 1.0, half_height: 1.0, near: 0.1, far: 9.0 };
    alter_named(scene, "Eye", |details| details.lens = Some(Arc::new(lens)));
}

#[test]
fn a_channel_goes_with_its_target() {
    let edits: [(SceneEdit, [&str; 2]); 4] = [
        (|scene| delete(scene, "Bulb"), [FOV, ROUGHNESS]),
        (|scene| alter_named(scene, "Bulb", |details| details.light = None), [FOV, ROUGHNESS]),
        (|scene| delete(scene, "Eye"), [INTENSITY, ROUGHNESS]),
        (make_orthographic, [INTENSITY, ROUGHNESS]),
    ];
    for (edit, remaining) in edits {
        let (folder, model) = (Folder::new(), animating(&[INTENSITY, FOV, ROUGHNESS]));
        let mut scene = folder.scene(&model);
        edit(&mut scene);
        let exported = folder.export(&scene, "out.gltf");
        assert_eq!(pointers(&exported), remaining);
        assert_eq!(names(&exported["accessors"]).len(), names(&model["accessors"]).len() - 2);
    }
}

#[test]
fn a_clip_goes_with_its_last_channel_unless_indices_are_kept() {
    let folder = Folder::new();
    let mut scene = folder.scene(&animating(&[FOV]));
    make_orthographic(&mut scene);
    assert!(!folder.export(&scene, "out.gltf").to_string().contains("animation"));
    export(&scene, &folder.path("kept.gltf"), &exporting(|options| options.keep_indices = true)).unwrap();
    assert_eq!(folder.json("kept.gltf")["animations"][0]["channels"][0]["target"], json!({"path": "pointer"}));
}

#[test]
fn a_copied_light_camera_or_material_keeps_its_animation() {
    let folder = Folder::new();
    let mut scene = folder.scene(&animating(&[INTENSITY, FOV, ROUGHNESS]));
    let [bulb, eye] = ["Bulb", "Eye"].map(|name| find(&scene, name)).map(|id| duplicate(&mut scene, id).unwrap());
    let light = Light { range: Some(3.0), ..**scene[bulb].details.light.as_ref().unwrap() };
    alter(&mut scene, bulb, |details| details.light = Some(Arc::new(light)));
    let lens = CameraProjection::Perspective { fov_y: 0.7, aspect: None, near: 1.0, far: None };
    alter(&mut scene, eye, |details| details.lens = Some(Arc::new(lens)));
    let (paint, copy) = (material_of(&scene, "Vice"), MaterialId::Made(StableId(1)));
    let values = Material { copied_from: Some(paint), ..(**scene.material(paint).unwrap()).clone() };
    repaint(&mut scene, copy, |material| *material = values);
    alter_named(&mut scene, "Vice", |details| details.materials = vec![(0, copy)]);
    let copies = [INTENSITY.replace('0', "1"), FOV.replace('0', "1"), ROUGHNESS.replace('0', "2")];
    assert_eq!(pointers(&folder.export(&scene, "out.gltf"))[3..], copies);
}

#[test]
fn escaped_pointers_and_paths_play_and_are_renumbered() {
    let mut model = workshop();
    model["animations"][0]["channels"][0]["target"] =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "?"}}});
    push(&mut model, "extensionsUsed", json!("KHR_animation_pointer"));
    let text = model.to_string().replace("\"?\"", r#""\u002fn\u006fdes\/\u0033\u002Fsc\u0061le""#);
    let folder = Folder::new();
    folder.write("room.gltf", text.replace(r#""path":"scale""#, r#""path":"sc\u0061le""#));
    let mut scene = folder.open("room.gltf");
    assert!(["Eye", "Knee"].iter().all(|name| scene.is_driven(find(&scene, name), Property::Scale)));
    delete(&mut scene, "Vice");
    assert_eq!(pointers(&folder.export(&scene, "out.gltf")), ["/nodes/2/scale"]);
}

#[test]
fn channels_play_without_changing_the_scene() {
    let mut scene = Folder::new().scene(&animating(&[INTENSITY, FOV, ROUGHNESS]));
    let asset = scene.assets().next().unwrap().0;
    let material = MaterialId::Source { asset, index: 0 };
    let at_rest = scene.material(material).unwrap().clone();
    assert_eq!(scene.clip_duration(maquette_scene::ClipId::Source { asset, index: 0 }), 1.0);
    scene.set_playback(Some(maquette_scene::Playback { asset, clip: 0, seconds: 0.5 }));
    assert_eq!(scene.shown_material(material).unwrap().roughness, 0.75);
    assert_eq!(scene.walk().find_map(|id| scene.shown_light(id)).unwrap().intensity, 0.75);
    let lens = scene.walk().find_map(|id| scene.shown_lens(id));
    assert!(matches!(lens, Some(CameraProjection::Perspective { fov_y: 0.75, .. })));
    assert_eq!(scene.material(material), Some(&at_rest));
    scene.set_playback(None);
    assert_eq!(scene.shown_material(material), Some(at_rest));
}
