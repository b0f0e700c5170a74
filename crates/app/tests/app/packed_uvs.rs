//! Textures stay in place on meshes with quantised texture coordinates.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, room};

/// The Table has coordinates from 0 to 1000 and the material Packed. The Lamp has plain ones and the material Tiled.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    image::RgbImage::new(2, 2).save(sandbox.path("map.png")).unwrap();
    let packed = (0..16_u16).flat_map(|at| (at % 3 * 500).to_le_bytes());
    sandbox.write("uvs.bin", packed.chain([0; 64]).collect::<Vec<u8>>());
    let mut model = room();
    model["buffers"].as_array_mut().unwrap().push(json!({"byteLength": 96, "uri": "uvs.bin"}));
    let views = [json!({"buffer": 1, "byteLength": 32}), json!({"buffer": 1, "byteOffset": 32, "byteLength": 64})];
    model["bufferViews"].as_array_mut().unwrap().extend(views);
    let accessor =
        |view: u32, kind: u32| json!({"bufferView": view, "componentType": kind, "count": 8, "type": "VEC2"});
    model["accessors"].as_array_mut().unwrap().extend([accessor(2, 5123), accessor(3, 5126)]);
    let mesh = |uvs: u32, material: u32| json!({"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": uvs}, "indices": 1, "material": material}]});
    model["meshes"] = json!([mesh(2, 0), mesh(3, 1)]);
    model["nodes"][2]["mesh"] = 1.into();
    let material = |name: &str, transform: Value| json!({"name": name, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}}}});
    model["materials"] = json!([
        material("Packed", json!({"offset": [0.25, 0], "scale": [0.001, 0.002]})),
        material("Tiled", json!({"scale": [4, 4]})),
    ]);
    model["textures"] = json!([{"source": 0}]);
    model["images"] = json!([{"uri": "map.png"}]);
    model["extensionsUsed"] = json!(["KHR_mesh_quantization", "KHR_texture_transform"]);
    model["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    sandbox.write_json("room.gltf", &model);
    sandbox
}

/// After `steps`, a save and an export: the offset and scale of the texture at `slot` of a node's material.
#[track_caller]
fn assert_transform(steps: &str, node: &str, slot: &str, expected: [f64; 4]) {
    let sandbox = sandbox();
    sandbox.succeed(&format!("edit room.gltf {steps} -o room.ron"));
    sandbox.succeed("convert room.ron out.gltf");
    let file: Value = serde_json::from_slice(&sandbox.read("out.gltf")).unwrap();
    let node = file["nodes"].as_array().unwrap().iter().find(|own| own["name"] == node).unwrap();
    let index = |value: &Value| value.as_u64().unwrap() as usize;
    let material = &file["materials"][index(&file["meshes"][index(&node["mesh"])]["primitives"][0]["material"])];
    let transform = &material.pointer(slot).unwrap()["extensions"]["KHR_texture_transform"];
    let part = |name: &str, at: usize, default: f64| transform[name][at].as_f64().unwrap_or(default);
    let found = [part("offset", 0, 0.0), part("offset", 1, 0.0), part("scale", 0, 1.0), part("scale", 1, 1.0)];
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-6), "{steps}: {found:?}");
}

const BASE_COLOR: &str = "/pbrMetallicRoughness/baseColorTexture";

#[test]
fn a_texture_in_an_empty_slot_is_scaled_back() {
    let steps = "-e 'select Table' -e 'run set-texture emissive map.png'";
    assert_transform(steps, "Table", "/emissiveTexture", [0.25, 0.0, 0.001, 0.002]);
    assert_transform(&steps.replace("Table", "Lamp"), "Lamp", "/emissiveTexture", [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn an_assigned_material_is_fitted_both_ways() {
    let to_packed = "-e 'select Table' -e 'run assign-material Tiled'";
    assert_transform(to_packed, "Table", BASE_COLOR, [1.0, 0.0, 0.004, 0.008]);
    assert_transform(to_packed, "Lamp", BASE_COLOR, [0.0, 0.0, 4.0, 4.0]);
    assert_transform("-e 'select Lamp' -e 'run assign-material Packed'", "Lamp", BASE_COLOR, [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_material_that_both_kinds_share_is_split_by_its_first_texture() {
    let steps = "-e 'select Lamp' -e 'run new-material Shared' -e 'run remove-texture color' -e 'select Table' \
        -e 'run assign-material Shared' -e 'run set-texture color map.png'";
    assert_transform(steps, "Table", BASE_COLOR, [0.25, 0.0, 0.001, 0.002]);
    assert_transform(steps, "Lamp", BASE_COLOR, [0.0, 0.0, 1.0, 1.0]);
}
