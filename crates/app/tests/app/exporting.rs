//! Export choices, `optimise` and `audit` on the command line.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, origin};

#[test]
fn a_selection_or_each_root_is_exported_with_its_size() {
    let sandbox = Sandbox::new();
    let output = sandbox.run("edit room.gltf -e 'select Cup' -o cup.glb --selection");
    let report = String::from_utf8(output.stderr).unwrap();
    assert!(report.contains("Exported cup.glb, ") && report.contains("2 nodes removed"), "{report}");
    assert_eq!(origin(&sandbox.json("info cup.glb"), "Cup"), origin(&sandbox.json("info room.gltf"), "Cup"));
    sandbox.refuse("convert room.gltf none.glb --selection", &["nothing is selected"]);
    sandbox.refuse("convert room.gltf room.ron --skip-hidden", &["room.ron", "whole scene"]);

    let parts = sandbox.json("optimise room.gltf parts --split");
    assert_eq!(parts[1]["bytes"], sandbox.read("parts/Lamp.glb").len());
    assert_eq!(origin(&sandbox.json("info parts/Lamp.glb"), "Lamp"), [0.0; 3]);
}

#[test]
fn a_refused_optimisation_leaves_the_old_file_and_the_source_whole() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("optimize room.gltf small.glb -e 'run add-sphere'");
    let small = sandbox.read("small.glb");
    assert!(report["bytes"] == small.len() && report["bytes"].as_u64() < report["plain_bytes"].as_u64());
    sandbox.refuse("optimise room.gltf small.glb --max-bytes 50", &["small.glb", "50 bytes", "smallest"]);
    sandbox.refuse("optimise small.glb small.glb", &["small.glb", "another name"]);
    sandbox.refuse("optimise room.gltf small.gltf", &["small.gltf", ".glb"]);
    assert_eq!(sandbox.read("small.glb"), small);
}

#[test]
fn an_audit_fails_only_over_its_budget() {
    let sandbox = Sandbox::new();
    let within = sandbox.json("audit room.gltf");
    assert_eq!([&within["triangles"], &within["draws"], &within["over"]], [&json!(36), &json!(3), &json!([])]);
    sandbox.write("wood.png", include_bytes!("../../../../assets/icon.png"));
    let textured = json!({
        "asset": {"version": "2.0"},
        "materials": [{"name": "Oak", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "wood.png"}],
    });
    sandbox.write("oak.gltf", textured.to_string());
    sandbox.succeed("convert oak.gltf oak.glb --embed");
    assert_eq!(sandbox.json("audit oak.glb")["images"][0]["name"], "Base color of Oak");
    let output = sandbox.run("audit room.gltf --budget banner --max-draws 2 --max-bytes 0.1kB --json");
    let over = serde_json::from_slice::<Value>(&output.stdout).unwrap()["over"].take();
    assert_eq!((output.status.code(), over), (Some(1), json!(["bytes", "draws"])));
}
