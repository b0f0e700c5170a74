//! Several models exported as one file.

use maquette_formats::{ErrorKind, ExportOptions};
use serde_json::json;

use crate::edits::*;
use crate::models::*;
use crate::support::*;

#[test]
fn an_asset_is_merged_once_with_its_credits_and_unused_data() {
    let (mut first, mut second) = (workshop(), workshop());
    first["asset"]["copyright"] = "First".into();
    second["asset"] = json!({"version": "2.0", "copyright": "Second", "extras": {"license": "CC-BY-4.0"}});
    let folder = Folder::new();
    let mut scene = folder.scene(&first);
    let other = folder.write_model("other.gltf", &second);
    import(&mut scene, &other);
    import(&mut scene, &other);
    let exported = folder.export(&scene, "out.glb");
    assert_eq!(exported["asset"]["copyright"], "First; Second");
    assert_eq!(names(&exported["meshes"]), ["triangle", "leg", "triangle", "leg"]);
    assert_eq!(names(&exported["nodes"]).iter().filter(|name| **name == "Spare").count(), 2);
    assert_eq!(exported["nodes"][18]["extras"], json!({"asset": {"license": "CC-BY-4.0"}}));
    assert_eq!(
        exported["meshes"][2]["primitives"][0]["extensions"]["KHR_materials_variants"]["mappings"],
        json!([{"material": 3, "variants": [0]}])
    );
    assert_eq!(exported["images"][0]["bufferView"], exported["images"][1]["bufferView"]);
    assert_eq!(
        (exported["skins"].as_array().unwrap().len(), exported["animations"][1]["channels"].as_array().unwrap().len()),
        (3, 4)
    );
    assert_eq!(folder.open("out.glb").walk().count(), scene.walk().count());
}

#[test]
fn an_unknown_extension_is_refused_by_name_until_its_loss_is_accepted() {
    let mut linked = model(
        json!([{"name": "B", "extensions": {"ACME_link": {"node": 0}}, "extras": {"extensions": {"ACME_link": 1}}}]),
    );
    linked["extensionsUsed"] = json!(["ACME_link"]);
    let folder = Folder::new();
    let mut scene = folder.scene(&room());
    import(&mut scene, &folder.write_model("other.gltf", &linked));
    let error = export(&scene, &folder.path("out.glb"), &ExportOptions::default()).unwrap_err();
    assert!(
        matches!(&error.kind, ErrorKind::UnknownExtensions(names) if names == &["ACME_link"])
            && error.file.ends_with("other.gltf")
    );

    export(&scene, &folder.path("out.glb"), &exporting(|options| options.accept_loss = true)).unwrap();
    let exported = folder.json("out.glb");
    assert_eq!(
        (&exported["nodes"][3], &exported["extensionsUsed"]),
        (&json!({"name": "B", "extras": {"extensions": {"ACME_link": 1}}}), &json!(null))
    );
}

#[test]
fn a_material_outlives_the_import_that_it_came_with() {
    let folder = Folder::new();
    let mut scene = folder.scene(&room());
    import(&mut scene, &folder.write_model("other.gltf", &workshop()));
    let paint = material_of(&scene, "Vice");
    alter_named(&mut scene, "Cup", |details| details.materials = vec![(0, paint)]);
    delete(&mut scene, "other");
    folder.save(&scene, "room.ron");
    folder.export(&folder.open("room.ron"), "out.glb");
    let scene = folder.open("out.glb");
    assert_eq!((scene.walk().count(), scene.material(material_of(&scene, "Cup")).unwrap().textures.len()), (3, 1));
}
