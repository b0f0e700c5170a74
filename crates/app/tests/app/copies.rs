//! Pasted nodes and copied materials lose nothing, through saving, opening and exporting.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, room};

const VARIANTS: &str = "KHR_materials_variants";
const DISPERSION: &str = "KHR_materials_dispersion";

/// The room in oak, with a variant in ash.
fn furnished() -> Sandbox {
    let mut model = room();
    let glass = json!({"KHR_materials_transmission": {}, "KHR_materials_volume": {}, DISPERSION: {"dispersion": 0.5}});
    model["materials"] =
        json!([{"name": "Oak", "extras": {"footsteps": "wood"}, "extensions": glass}, {"name": "Ash"}]);
    model["extensionsUsed"] = json!([VARIANTS, DISPERSION, "KHR_materials_transmission", "KHR_materials_volume"]);
    model["extensions"] = json!({VARIANTS: {"variants": [{"name": "Pale"}]}});
    let primitive = &mut model["meshes"][0]["primitives"][0];
    primitive["material"] = json!(0);
    primitive["extensions"] = json!({VARIANTS: {"mappings": [{"material": 1, "variants": [0]}]}});
    let sandbox = Sandbox::new();
    sandbox.write_json("room.gltf", &model);
    sandbox
}

/// Plays steps with semicolons between on the room, then saves, reopens and exports.
fn exported(sandbox: &Sandbox, steps: &str) -> Value {
    sandbox.write("steps", steps.replace("; ", "\n"));
    sandbox.succeed("edit room.gltf --script steps -o out.ron");
    sandbox.succeed("convert out.ron out.gltf");
    serde_json::from_slice(&sandbox.read("out.gltf")).unwrap()
}

fn material_of<'a>(model: &'a Value, name: &str) -> &'a Value {
    let index = |value: &Value| value.as_u64().unwrap() as usize;
    let node = model["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap();
    &model["materials"][index(&model["meshes"][index(&node["mesh"])]["primitives"][0]["material"])]
}

fn metallic(model: &Value, name: &str) -> Option<f64> {
    material_of(model, name)["pbrMetallicRoughness"]["metallicFactor"].as_f64()
}

#[test]
fn a_paste_into_another_scene_keeps_material_edits_and_the_variant() {
    let steps = "run variant Pale; select Lamp; run set-material metallic 0.25; run copy; run new; run paste";
    let model = exported(&furnished(), steps);
    assert_eq!(material_of(&model, "Lamp")["name"], "Ash");
    assert_eq!(metallic(&model, "Lamp"), Some(0.25));
}

#[test]
fn a_second_paste_looks_like_the_clipboard_and_leaves_the_first_alone() {
    let first = "select Lamp; run set-material metallic 0.25; run copy; run new; run paste";
    let model = exported(&furnished(), &format!("{first}; run set-material metallic 0.75; run paste; run paste"));
    assert_eq!(["Lamp", "Lamp.001", "Lamp.002"].map(|name| metallic(&model, name)), [0.75, 0.25, 0.25].map(Some));
    assert_eq!(model["meshes"].as_array().unwrap().len(), 2, "pastes that look alike share their mesh");
}

#[test]
fn a_paste_keeps_the_fixes_of_its_model() {
    let sandbox = Sandbox::new();
    let mut model = room();
    model["accessors"][0]["max"] = json!([9, 9, 9]);
    sandbox.write_json("room.gltf", &model);
    let model = exported(&sandbox, "run fix 1; select Lamp; run copy; run new; run paste");
    assert_eq!(model["accessors"][0]["max"], json!([0.5, 0.5, 0.5]));
}
