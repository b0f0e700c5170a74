//! An optional reference that is out of range is a problem with a fix.

use maquette_formats::{Choice, ExportOptions, OpenOptions, apply_fix, problems};
use maquette_scene::Scene;
use serde_json::{Value, json};

use crate::edits::*;
use crate::models::*;
use crate::support::*;

/// The JSON of an export that may be as invalid as its source.
fn exported(folder: &Folder, scene: &Scene) -> Value {
    export(scene, &folder.path("out.gltf"), &ExportOptions::default()).unwrap();
    folder.json("out.gltf")
}

#[test]
fn each_is_named_and_kept_until_its_fix_removes_it() {
    // The reference, and what goes with it.
    let references = [
        ("/textures/0/source", "/textures/0/source"),
        ("/materials/0/pbrMetallicRoughness/baseColorTexture/index", "/materials/0/pbrMetallicRoughness"),
        ("/meshes/0/primitives/0/material", "/meshes/0/primitives/0/material"),
        (
            "/meshes/0/primitives/0/extensions/KHR_materials_variants/mappings/0/material",
            "/meshes/0/primitives/0/extensions",
        ),
        ("/nodes/1/mesh", "/nodes/1/mesh"),
        ("/nodes/2/extensions/KHR_lights_punctual/light", "/nodes/2/extensions"),
        ("/nodes/3/camera", "/nodes/3/camera"),
        ("/nodes/7/skin", "/nodes/7/skin"),
        ("/nodes/0/children/1", "/nodes/0/children/1"),
        ("/skins/0/skeleton", "/skins/0/skeleton"),
        ("/animations/0/channels/0/target/node", "/animations/0/channels/0/target/node"),
        ("/scene", "/scene"),
    ];
    for (reference, removed) in references {
        let folder = Folder::new();
        let mut model = workshop();
        *model.pointer_mut(reference).unwrap() = 77.into();
        let scene = folder.scene(&model);
        assert_names(messages(&scene), &[reference.split('/').nth(1).unwrap(), "77 is out of range"]);
        assert_eq!(differences(&exported(&folder, &scene), &model), [""; 0], "{reference}");

        let fixed = apply_fix(&scene, &problems(&scene)[0].fixes[0], Choice::None, &OpenOptions::default()).unwrap();
        folder.save(&fixed, "room.ron");
        let reopened = folder.open("room.ron");
        assert_eq!(messages(&reopened), "", "{reference}");
        assert_eq!(differences(&exported(&folder, &reopened), &model), [removed]);
    }
}

#[test]
fn an_appended_element_never_becomes_its_target() {
    let folder = Folder::new();
    let mut model = room();
    model["meshes"][0]["primitives"][0]["material"] = 0.into();
    let mut scene = folder.scene(&model);
    folder.write_model("painted.gltf", &textured(room(), json!({"uri": data_uri(&png(9))})));
    import(&mut scene, &folder.path("painted.gltf"));
    let exported = folder.export(&scene, "out.gltf");
    let materials = [0, 1].map(|mesh| exported["meshes"][mesh]["primitives"][0]["material"].as_u64());
    assert_eq!(materials, [None, Some(0)]);
}
