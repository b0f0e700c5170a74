//! What leaves the file with a deleted node or a replaced texture, and what stays.

use bytemuck::cast_slice;
use maquette_formats::{ExportOptions, load_image};
use maquette_scene::{TextureSlot, TextureUse};
use serde_json::json;

use crate::edits::*;
use crate::models::*;
use crate::support::*;

#[test]
fn deleting_removes_only_the_data_that_the_node_alone_used() {
    let mut model = workshop();
    add_triangle(&mut model, "never used", 3.0);
    let folder = Folder::new();
    let mut scene = folder.scene(&model);
    delete(&mut scene, "Bench");
    let exported = folder.export(&scene, "out.gltf");
    assert_eq!(
        names(&exported["meshes"]),
        ["triangle", "leg", "never used"],
        "the other scene still shows the triangle"
    );
    assert_eq!(exported["animations"][0]["channels"], json!([{"sampler": 0, "target": {"node": 3, "path": "scale"}}]));
    assert_eq!(exported["skins"], json!([{"joints": [2, 3], "skeleton": 2}]));
    assert!(exported["extensions"]["KHR_lights_punctual"].is_null());

    delete(&mut scene, "Spare");
    delete(&mut scene, "Rig");
    let exported = folder.export(&scene, "out.gltf");
    let keys: Vec<&String> = exported.as_object().unwrap().keys().collect();
    assert_eq!(keys, ["asset", "scene", "scenes", "nodes", "buffers", "bufferViews", "accessors", "meshes", "cameras"]);
    assert_eq!((names(&exported["nodes"]), exported["buffers"].as_array().unwrap().len()), (vec!["Eye"], 1));
}

#[test]
fn bytes_are_cut_out_of_a_view_that_several_meshes_share() {
    let mut model = model(json!([{"name": "A", "mesh": 0}, {"name": "B", "mesh": 1}, {"name": "C", "mesh": 2}]));
    let triangles = [1.0_f32, 2.0, 3.0].map(|size| TRIANGLE.map(|part| part * size));
    model["buffers"] = json!([{"byteLength": 108, "uri": "room.bin"}]);
    model["bufferViews"] = json!([{"buffer": 0, "byteLength": 108, "byteStride": 12}]);
    let accessor =
        |at: usize| json!({"bufferView": 0, "byteOffset": at * 36, "componentType": 5126, "count": 3, "type": "VEC3"});
    model["accessors"] = (0..3).map(accessor).collect();
    model["meshes"] = (0..3).map(|at| json!({"primitives": [{"attributes": {"POSITION": at}}]})).collect();
    let folder = Folder::new();
    folder.write("room.bin", cast_slice(&triangles));
    let mut scene = folder.scene(&model);
    delete(&mut scene, "B");
    let exported = folder.export(&scene, "out/room.gltf");
    assert_eq!(folder.read("out/room.bin"), cast_slice::<_, u8>(&[triangles[0], triangles[2]]));
    assert_eq!(
        (&exported["accessors"][1]["byteOffset"], &exported["bufferViews"][0]["byteLength"]),
        (&json!(36), &json!(72))
    );
}

#[test]
fn slots_are_blanked_on_request_or_for_an_unknown_extension() {
    let mut undeclared = workshop();
    undeclared["nodes"][0]["extensions"] = json!({"ACME_link": {"node": 8}});
    for (model, keep_indices) in [(workshop(), true), (undeclared, false)] {
        let folder = Folder::new();
        let mut scene = folder.scene(&model);
        delete(&mut scene, "Eye");
        let exported =
            export(&scene, &folder.path("out.gltf"), &exporting(|options| options.keep_indices = keep_indices));
        assert_names(exported.unwrap().report, &["data remains"]);
        assert_eq!(
            differences(&model, &folder.json("out.gltf")),
            ["/nodes/3/camera", "/nodes/3/name", "/scenes/0/nodes/1", "/scenes/0/nodes/2"]
        );
    }
}

#[test]
fn a_replaced_image_goes_unless_it_is_still_used_or_indices_are_kept() {
    let images_after_replacing = |is_shared: bool, keep_indices: bool| {
        let mut model = room();
        let view = add_view(&mut model, &png(1));
        model = textured(model, json!({"bufferView": view, "mimeType": "image/png"}));
        if is_shared {
            push(&mut model, "materials", json!({"emissiveTexture": {"index": 0}}));
        }
        let folder = Folder::new();
        let mut scene = folder.scene(&model);
        let (paint, image) = (material_of(&scene, "Cup"), load_image(&scene, &folder.write("a.png", png(2))).unwrap());
        repaint(&mut scene, paint, |material| {
            material.textures = [(TextureSlot::BaseColor, TextureUse::new(image))].into()
        });
        export(&scene, &folder.path("out.glb"), &exporting(|options| options.keep_indices = keep_indices)).unwrap();
        let (bytes, scene) = (folder.read("out.glb"), folder.open("out.glb"));
        assert_eq!(scene.material(paint).unwrap().textures[&TextureSlot::BaseColor].image.bytes(), png(2));
        let old = png(1);
        (scene.primary_asset().unwrap().images.len(), bytes.windows(old.len()).any(|window| window == old))
    };
    assert_eq!(images_after_replacing(false, false), (1, false));
    assert_eq!(images_after_replacing(true, false), (2, true));
    assert_eq!(images_after_replacing(false, true), (2, true));
}

#[test]
fn a_joint_in_use_cannot_be_left_out() {
    let folder = Folder::new();
    let mut scene = folder.scene(&workshop());
    delete(&mut scene, "Knee");
    assert_names(export(&scene, &folder.path("out.glb"), &ExportOptions::default()).unwrap_err(), &["joint", "Leg"]);
}

#[test]
fn animation_pointers_follow_their_targets() {
    let aim = |pointer: &str| json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    let mut model = workshop();
    model["animations"][0]["channels"] = json!([
        {"sampler": 0, "target": aim("/nodes/1/scale")},
        {"sampler": 1, "target": aim("/nodes/3/scale")},
        {"sampler": 1, "target": aim("/extensions/KHR_lights_punctual/lights/0/color")},
    ]);
    let folder = Folder::new();
    folder.write("room.gltf", model.to_string().replace("/nodes/3/", "\\/nodes\\/3\\/"));
    let mut scene = folder.open("room.gltf");
    let eye = find(&scene, "Eye");
    assert!(scene.is_driven(eye, maquette_scene::Property::Scale));
    duplicate(&mut scene, eye);
    delete(&mut scene, "Vice");
    let exported = folder.export(&scene, "out.gltf");
    let targets: Vec<_> = exported["animations"][0]["channels"]
        .as_array()
        .unwrap()
        .iter()
        .map(|channel| channel["target"].clone())
        .collect();
    assert_eq!(
        targets,
        ["/nodes/2/scale", "/extensions/KHR_lights_punctual/lights/0/color", "/nodes/8/scale"].map(aim)
    );
}
