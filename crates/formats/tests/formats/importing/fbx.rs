use glam::{DVec3, Vec3};
use maquette_scene::{AssetId, Playback};
use serde_json::json;

use super::*;
use crate::edits::*;
use crate::support::*;

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-3, "{value} should be {expected}");
}

#[test]
fn a_rigged_model_stands_in_metres_and_moves() {
    let folder = Folder::new();
    let mut scene = folder.import("arm.fbx", ARM_FBX);
    assert_eq!(messages(&scene), "");
    assert_bounds(&scene, "Arm", [-0.25, 0.0, 0.0], [0.25, 2.0, 0.0]);
    assert!(scene.walk().all(|id| scene[id].transform.scale.abs_diff_eq(DVec3::ONE, 1e-6)));
    let exported = folder.export_valid(&scene, "arm.glb");
    assert_eq!(exported["meshes"][0]["extras"]["targetNames"], json!(["Wide"]));
    // Only the bone's rotation and the blend shape leave their rest values.
    assert_eq!(exported["animations"][0]["channels"].as_array().unwrap().len(), 2);
    scene.set_playback(Some(Playback { asset: AssetId(0), clip: 0, seconds: 1.0 }));
    assert_bounds(&scene, "Arm", [-0.25, 0.0, 0.0], [0.75, 1.0, 1.0]);
}

#[test]
fn materials_cameras_and_lights_keep_their_values() {
    let folder = Folder::new();
    let scene = folder.import("arm.fbx", ARM_FBX);
    assert_eq!(texel(&scene, "Arm", TextureSlot::BaseColor), [255, 0, 0, 255]);
    let forward = |name| scene.world(find(&scene, name)).transform_vector3(DVec3::NEG_Z);
    assert!(forward("Eye").abs_diff_eq(DVec3::NEG_Z, 1e-5) && forward("Spot").abs_diff_eq(DVec3::NEG_Y, 1e-5));
    let file = folder.export_valid(&scene, "arm.gltf");
    let node = |name: &str| file["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap();
    let camera = |name| &file["cameras"][node(name)["camera"].as_u64().unwrap() as usize];
    assert_eq!(node("Eye")["extras"], json!({ "team": "blue" }));
    assert_near(&camera("Eye")["perspective"]["znear"], 0.5);
    assert_near(&camera("Eye")["perspective"]["yfov"], 0.3996);
    assert_near(&camera("Plan")["orthographic"]["xmag"], 4.0);
    let light = &file["extensions"]["KHR_lights_punctual"]["lights"][0];
    assert_near(&light["spot"]["outerConeAngle"], 30_f64.to_radians());
    assert_near(&light["intensity"], 7.958);
    let surface = &file["materials"][0]["pbrMetallicRoughness"];
    assert_near(&surface["metallicFactor"], 0.75);
    assert_near(&surface["roughnessFactor"], 0.25);
    assert_near(&surface["baseColorFactor"][3], 0.5);
}

#[test]
fn instances_pivots_and_geometric_transforms() {
    let folder = Folder::new();
    folder.write("crates.fbm/OAK.png", png(9));
    let scene = folder
        .import("crates.fbx", CRATES_FBX.replace('\n', "\r\n").chars().map(|letter| letter as u8).collect::<Vec<_>>());
    assert_eq!(messages(&scene), "its constraints were left out (1)\n");
    assert_bounds(&scene, "Crate geometry", [0.0, 2.0, -1.0], [1.0, 2.0, 0.0]);
    assert_bounds(&scene, "Café crate geometry", [3.0, 0.0, -1.0], [4.0, 0.0, 0.0]);
    assert_eq!(texel(&scene, "Crate geometry", TextureSlot::BaseColor)[0], 9);
    assert_eq!(
        scene.material(material_of(&scene, "Café crate geometry")).unwrap().base_color.to_array(),
        [0.0, 0.5, 1.0, 0.25]
    );
    // The door's origin is its pivot, and its mirrored face still points up.
    assert_bounds(&scene, "Door", [0.0, 0.0, 0.0], [1.0, 0.0, 1.0]);
    assert!(DVec3::from(origin(&scene, "Door")).abs_diff_eq(DVec3::X, 1e-6));
    assert_eq!(geometry(&scene, "Door").normals, [Vec3::Z; 3]);
    let file = folder.export_valid(&scene, "out/crates.glb");
    let positions = |mesh: usize| &file["meshes"][mesh]["primitives"][0]["attributes"]["POSITION"];
    assert_eq!(positions(0), positions(1));
    assert_eq!(file["extensionsUsed"], json!(["KHR_node_visibility"]));
}

#[test]
fn truncated_files_are_refused() {
    let folder = Folder::new();
    for bytes in [&ARM_FBX[..ARM_FBX.len() / 2], &ARM_FBX[..30], &CRATES_FBX.as_bytes()[..600]] {
        assert_names(folder.refusal("a.fbx", bytes), &["a.fbx", "truncated"]);
    }
}
