//! An export changes only what was edited.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use maquette_formats::{ErrorKind, ExportOptions, load_image};
use maquette_scene::{AssetId, Edit, Light, Scene, Shape, TextureSlot, TextureUse};
use serde_json::{Value, json};

use crate::edits::*;
use crate::models::*;
use crate::support::*;

/// The workshop after an edit, and the paths at which it differs.
fn edited(edit: impl FnOnce(&mut Scene, &Folder)) -> (Value, Vec<String>) {
    let folder = Folder::new();
    let mut scene = folder.scene(&workshop());
    edit(&mut scene, &folder);
    let exported = folder.export(&scene, "out.gltf");
    assert_eq!(messages(&folder.open("out.gltf")), "");
    let changed = differences(&workshop(), &exported);
    (exported, changed)
}

#[test]
fn unedited_or_only_hidden_is_the_same_bytes() {
    let folder = Folder::new();
    let text =
        serde_json::to_string_pretty(&workshop()).unwrap().replace('\n', "\r\n").replace("0.7", "7.00e-1") + "\r\n";
    for (name, bytes) in [("a.gltf", text.into_bytes()), ("a.glb", room_glb(b"       ", 0))] {
        folder.write(name, &bytes);
        let mut scene = folder.open(name);
        let first = scene.walk().next().unwrap();
        alter(&mut scene, first, |details| details.hidden = true);
        let exported = export(&scene, &folder.path(&format!("out/{name}")), &ExportOptions::default()).unwrap();
        assert_eq!(
            (folder.read(&format!("out/{name}")), exported.report.to_string()),
            (bytes, "nothing changed".to_owned())
        );
    }
}

#[test]
fn a_transform_changes_only_its_own_fields() {
    assert_eq!(edited(|scene, _| drop(raise(scene, "Vice"))).1, ["/nodes/1/translation"]);
    assert_eq!(edited(|scene, _| drop(raise(scene, "Bench"))).1, ["/nodes/0/matrix/13"]);
    let turned = edited(|scene, _| drop(transform(scene, "Bench", |transform| transform.rotation = DQuat::IDENTITY)));
    assert_eq!(turned.1, ["/nodes/0/matrix", "/nodes/0/scale", "/nodes/0/translation"]);
}

#[test]
fn shear_goes_into_a_labelled_parent() {
    let (exported, _) = edited(|scene, _| drop(transform(scene, "Bulb", |transform| transform.shear = DVec3::X)));
    assert_eq!((&exported["nodes"][0]["children"], &exported["nodes"][9]["children"]), (&json!([1, 9]), &json!([2])));
    assert_eq!(
        (&exported["nodes"][9]["name"], &exported["nodes"][9]["translation"]),
        (&json!("Bulb (shear)"), &json!([0, 2, 0]))
    );
    assert!(exported["nodes"][2]["translation"].is_null() && exported["nodes"][2]["rotation"].is_array());
}

#[test]
fn a_duplicate_shares_its_mesh_and_gets_its_own_skin_and_channels() {
    let (exported, changed) = edited(|scene, _| _ = duplicate(scene, find(scene, "Rig")));
    let appended = [
        "/animations/0/channels/2",
        "/nodes/9",
        "/nodes/10",
        "/nodes/11",
        "/nodes/12",
        "/scenes/0/nodes/3",
        "/skins/1",
    ];
    assert_eq!(changed, appended);
    assert_eq!(exported["skins"][1], json!({"joints": [10, 11], "skeleton": 10}));
    assert_eq!(exported["nodes"][12], json!({"name": "Leg", "mesh": 1, "skin": 1}));
    assert_eq!(
        exported["animations"][0]["channels"][2],
        json!({"sampler": 1, "target": {"node": 11, "path": "scale"}})
    );
}

#[test]
fn joints_that_are_pulled_apart_keep_a_common_root() {
    let (exported, _) = edited(|scene, _| reparent(scene, "Knee", None));
    assert_eq!(
        (&exported["skins"][0], &exported["nodes"][9]["children"]),
        (&json!({"joints": [5, 6]}), &json!([4, 6]))
    );
    assert_eq!(exported["scenes"][0]["nodes"], json!([0, 3, 9]));
}

fn dim(scene: &mut Scene) {
    alter_named(scene, "Bulb", |details| {
        details.light = Some(Arc::new(Light { intensity: 5.0, ..**details.light.as_ref().unwrap() }))
    });
}

#[test]
fn a_light_is_patched_in_place_unless_it_is_shared() {
    assert_eq!(edited(|scene, _| dim(scene)).1, ["/extensions/KHR_lights_punctual/lights/0/intensity"]);
    let (exported, _) = edited(|scene, _| {
        duplicate(scene, find(scene, "Bulb"));
        dim(scene);
    });
    let light = |intensity: u32| json!({"type": "point", "intensity": intensity, "extras": {"socket": "E27"}});
    assert_eq!(exported["extensions"]["KHR_lights_punctual"]["lights"], json!([light(40), light(5)]));
}

#[test]
fn a_material_changes_only_the_edited_values() {
    let (exported, changed) = edited(|scene, _| {
        repaint(scene, material_of(scene, "Vice"), |material| (material.roughness, material.clearcoat) = (0.25, 1.0));
    });
    assert_eq!(
        changed,
        ["/extensionsUsed/2", "/materials/0/extensions", "/materials/0/pbrMetallicRoughness/roughnessFactor"]
    );
    assert_eq!(exported["materials"][0]["extensions"], json!({"KHR_materials_clearcoat": {"clearcoatFactor": 1}}));
}

#[test]
fn a_webp_texture_brings_its_extension() {
    let (exported, _) = edited(|scene, folder| {
        let image = load_image(scene, &folder.write("a.webp", encode(1, image::ImageFormat::WebP))).unwrap();
        repaint(scene, material_of(scene, "Vice"), |material| {
            drop(material.textures.insert(TextureSlot::BaseColor, TextureUse::new(image)))
        });
    });
    assert_eq!(exported["textures"], json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]));
    assert_eq!(
        (&exported["extensionsRequired"], &exported["images"][0]["uri"]),
        (&json!(["EXT_texture_webp"]), &json!("a.webp"))
    );
}

#[test]
fn a_textured_material_on_a_mesh_without_uvs_gets_zeros() {
    let (exported, changed) = edited(|scene, _| {
        let paint = material_of(scene, "Vice");
        alter_named(scene, "Leg", |details| details.materials = vec![(0, paint)]);
    });
    assert_eq!(
        changed,
        ["/accessors/8", "/meshes/1/primitives/0/attributes/TEXCOORD_0", "/meshes/1/primitives/0/material"]
    );
    assert_eq!(exported["accessors"][8], json!({"type": "VEC2", "componentType": 5126, "count": 3}));
}

#[test]
fn the_chosen_variant_becomes_the_default() {
    assert_eq!(
        edited(|scene, _| drop(apply(scene, Edit::Variant(AssetId(0), Some(0))))).1,
        ["/meshes/0/primitives/0/material"]
    );
}

#[test]
fn a_scene_made_from_nothing_exports() {
    let (folder, mut scene) = (Folder::new(), Scene::new());
    assert_eq!(folder.export(&scene, "empty.glb")["scenes"], json!([{}]));
    for name in ["A", "B"] {
        let id = add(&mut scene, name, None);
        alter(&mut scene, id, |details| details.shape = Some(Shape::Cube));
    }
    assert_eq!(names(&folder.export(&scene, "cubes.gltf")["meshes"]), ["Cube"]);
    assert_eq!(folder.names("").into_iter().collect::<Vec<_>>(), ["cubes.bin", "cubes.gltf", "empty.glb"]);
    let scene = folder.open("cubes.gltf");
    assert_eq!((scene.mesh(find(&scene, "B")).unwrap().triangle_count(), messages(&scene)), (12, String::new()));
}

#[test]
fn exporting_over_the_source_rebases_the_document_so_nothing_applies_twice() {
    let folder = Folder::new();
    let mut scene = folder.scene(&room());
    raise(&mut scene, "Lamp");
    let lamp = find(&scene, "Lamp");
    let copy = duplicate(&mut scene, lamp).unwrap();
    alter(&mut scene, copy, |details| (details.name, details.hidden) = (Some("Copy".into()), true));
    delete(&mut scene, "Table");
    let mut options = exporting(|options| options.document = Some(folder.path("room.ron")));
    let exported = export(&scene, &folder.path("room.gltf"), &options).unwrap();
    assert_eq!(exported.report.to_string(), "1 node transformed; 1 node added; 2 nodes removed");
    for scene in [exported.rebased.as_ref().unwrap(), &folder.open("room.ron")] {
        assert_eq!((scene.node_count(), origin(scene, "Lamp")), (2, [5.0, 1.0, 0.0]));
        assert!(scene[find(scene, "Copy")].details.hidden);
    }
    let rebased = exported.rebased.unwrap();
    assert!(maquette_formats::reload(&rebased, &Default::default()).unwrap().is_none());

    folder.write_model("room.gltf", &workshop());
    assert!(matches!(
        export(&rebased, &folder.path("room.gltf"), &options).unwrap_err().kind,
        ErrorKind::ChangedOnDisk
    ));
    options.overwrite_changed = true;
    export(&rebased, &folder.path("room.gltf"), &options).unwrap();
}

#[test]
fn the_test_models_are_valid_and_a_broken_one_is_not() {
    let folder = Folder::new();
    maquette_validator::assert_valid(&folder.write_model("room.gltf", &room()));
    maquette_validator::assert_valid(&folder.write_model("workshop.gltf", &workshop()));
    let errors = maquette_validator::errors(&folder.write_model("broken.gltf", &model(json!([{"mesh": 1}]))));
    assert_eq!(errors.iter().map(|error| &error.code).collect::<Vec<_>>(), ["UNRESOLVED_REFERENCE"]);
}
