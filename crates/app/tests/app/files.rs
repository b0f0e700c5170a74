//! The window's file work, scripted.

use serde_json::json;

use crate::sandbox::{Sandbox, origin, room};

#[test]
fn a_buffer_outside_the_folder_needs_the_flag() {
    let (sandbox, mut scene) = (Sandbox::new(), room());
    scene["buffers"][0]["uri"] = "../cube.bin".into();
    sandbox.write_json("inner/room.gltf", &scene);
    sandbox.refuse("info inner/room.gltf", &["cube.bin", "--allow-outside"]);
    sandbox.refuse("edit room.gltf -e 'import inner/room.gltf'", &["cube.bin", "--allow-outside"]);
    assert_eq!(sandbox.json("info inner/room.gltf --allow-outside")["triangles"], 36);
}

#[test]
fn losing_an_unknown_extension_needs_the_flag() {
    let (sandbox, mut scene) = (Sandbox::new(), room());
    scene["extensionsUsed"] = json!(["ACME_link"]);
    scene["nodes"][0]["extensions"] = json!({"ACME_link": {"node": 2}});
    sandbox.write_json("other.gltf", &scene);
    let merge = "edit room.gltf -e 'import other.gltf' -o out.glb";
    sandbox.refuse(merge, &["ACME_link", "--accept-loss"]);
    sandbox.succeed(&format!("{merge} --accept-loss"));
    assert_eq!(sandbox.json("info out.glb")["triangles"], 72);
}

#[test]
fn exporting_over_the_source_applies_nothing_twice() {
    let sandbox = Sandbox::new();
    sandbox.succeed("edit room.gltf -e 'select Lamp' -e 'keys shift+d z 2 Enter' -o room.ron");
    sandbox.succeed("convert room.ron room.gltf");
    assert_eq!(sandbox.json("info room.gltf")["triangles"], 48);
    assert_eq!(sandbox.json("info room.ron")["triangles"], 48);
}

#[test]
fn steps_can_save_export_and_open() {
    let sandbox = Sandbox::new();
    let steps = [
        "select Lamp",
        "keys g y 1 Enter",
        "run save-as a.ron",
        "keys g y 1 Enter ctrl+s",
        "keys g y 1 Enter",
        "run export a.glb",
        "run new",
        "run open a.ron",
    ];
    sandbox.write("steps", steps.join("\n"));
    assert_eq!(origin(&sandbox.json("edit room.gltf --script steps"), "Lamp"), [5.0, 2.0, 0.0]);
    assert_eq!(origin(&sandbox.json("info a.glb"), "Lamp"), [5.0, 3.0, 0.0]);
    sandbox.refuse("edit room.gltf -e 'run save-as'", &["run save-as", "FILE"]);
}

#[test]
fn a_document_with_its_assets_stands_alone() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("bundle")).unwrap();
    sandbox.succeed("convert room.gltf bundle/room.ron --with-assets");
    ["room.gltf", "cube.bin"].iter().for_each(|name| std::fs::remove_file(sandbox.path(name)).unwrap());
    assert_eq!(sandbox.json("info bundle/room.ron")["triangles"], 36);
}

#[test]
fn a_missing_asset_is_relinked_in_one_undo_step() {
    let sandbox = Sandbox::new();
    sandbox.succeed("edit room.gltf -e 'select Lamp' -e 'keys g y 1 Enter' -o room.ron");
    std::fs::rename(sandbox.path("room.gltf"), sandbox.path("moved.gltf")).unwrap();
    let relinked = sandbox.json("edit room.ron -e 'run fix 1 moved.gltf'");
    assert_eq!((origin(&relinked, "Lamp"), &relinked["problems"]), ([5.0, 1.0, 0.0], &json!([])));
    let undone = sandbox.json("edit room.ron -e 'run fix 1 moved.gltf' -e 'keys ctrl+z'");
    assert_eq!(undone["problems"], sandbox.json("info room.ron")["problems"]);
    sandbox.refuse("edit room.ron -e 'run fix 9'", &["run fix 9"]);
}

#[test]
fn the_sample_is_built_in_and_can_be_saved() {
    let sandbox = Sandbox::new();
    let sample = sandbox.json("edit room.gltf -e 'run open-sample' -o sample.ron");
    assert!(sample["triangles"].as_u64().unwrap() > 100);
    assert_eq!(sandbox.json("info sample.ron"), sample);
}

#[test]
fn steps_can_copy_between_tabs() {
    let sandbox = Sandbox::new();
    let steps = ["select Lamp", "run copy", "run new-tab", "run paste", "run export lamp.glb", "run close-tab"];
    sandbox.write("steps", steps.join("\n"));
    assert_eq!(sandbox.json("edit room.gltf --script steps")["triangles"], 36);
    assert_eq!(sandbox.json("edit room.gltf -e 'run open-in-tab lamp.glb'")["triangles"], 12);
    assert_eq!(sandbox.json("edit room.gltf -e 'run open-in-tab lamp.glb' -e 'run next-tab'")["triangles"], 36);
}
