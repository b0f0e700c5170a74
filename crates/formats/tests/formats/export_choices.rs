//! Embedding, exporting a part of the scene, and remembering those choices.

use std::sync::Arc;

use maquette_formats::{ExportOptions, FileSet, export_glb, split_parts};
use maquette_scene::{ExportSettings, Fidelity, ImageOverride, MeshOverride, OptimiseSettings, OptimiseTarget, Scene};
use serde_json::json;

use crate::edits::{alter_named, find, import, origin};
use crate::models::{model, png, room, textured, workshop};
use crate::support::{Folder, assert_names, export, exporting, names};

fn only(scene: &Scene, name: &str) -> ExportOptions {
    exporting(|options| options.selection = Some(vec![find(scene, name)]))
}

#[test]
fn side_files_are_named_unless_they_are_embedded() {
    let folder = Folder::new();
    let bytes = folder.write("my paint.png", png(9)).metadata().unwrap().len();
    let mut scene = folder.scene(&textured(room(), json!({"uri": "my%20paint.png"})));
    let plain = export(&scene, &folder.path("plain/a.gltf"), &ExportOptions::default()).unwrap();
    assert!(plain.side_files.iter().map(|file| (file.name.as_str(), file.bytes)).eq([("my paint.png", bytes)]));
    assert_eq!(plain.bytes, folder.read("plain/a.gltf").len() as u64);
    for name in ["a.gltf", "a.glb"] {
        let embedded = export(&scene, &folder.path(&format!("one/{name}")), &exporting(|options| options.embed = true));
        assert_eq!(embedded.unwrap().side_files, []);
    }
    import(&mut scene, &folder.path("one/a.glb"));
    assert_eq!(export(&scene, &folder.path("one/merged.glb"), &ExportOptions::default()).unwrap().side_files, []);
    assert_eq!(folder.names("one").len(), 3);
}

#[test]
fn a_selection_stays_where_it_stands_with_its_skin_and_clips() {
    let folder = Folder::new();
    let scene = folder.scene(&workshop());
    let exported = |name| {
        export(&scene, &folder.path("out.glb"), &only(&scene, name)).unwrap();
        let part = folder.open("out.glb");
        assert!(part.world(find(&part, name)).abs_diff_eq(scene.world(find(&scene, name)), 1e-9));
        folder.json("out.glb")
    };
    let bulb = exported("Bulb");
    assert!(names(&bulb["nodes"]) == ["Bulb"] && bulb["meshes"].is_null() && bulb["scenes"] == json!([{"nodes": [0]}]));
    // A clip sets the vice's own scale, so its parent stays, without its mesh.
    let vice = exported("Vice");
    assert!(names(&vice["nodes"]) == ["Bench", "Vice"] && vice["nodes"][0]["mesh"].is_null());
    assert_eq!(vice["animations"][0]["channels"][0]["target"], json!({"node": 1, "path": "scale"}));
    let leg = exported("Leg");
    assert_eq!((names(&leg["nodes"]), &leg["skins"][0]["joints"]), (vec!["Rig", "Hip", "Knee", "Leg"], &json!([1, 2])));
}

#[test]
fn a_selection_in_another_scene_is_what_a_viewer_opens() {
    let folder = Folder::new();
    let mut scene = folder.scene(&workshop());
    scene.show_scene(1);
    export(&scene, &folder.path("out.glb"), &only(&scene, "Spare")).unwrap();
    assert_eq!(folder.json("out.glb")["scenes"], json!([{"name": "Store", "nodes": [0]}]));
}

#[test]
fn hidden_nodes_are_skipped_unless_a_skin_needs_them_but_never_over_the_source() {
    let folder = Folder::new();
    let mut scene = folder.scene(&workshop());
    for name in ["Bench", "Hip"] {
        alter_named(&mut scene, name, |details| details.hidden = true);
    }
    let options = exporting(|options| options.skip_hidden = true);
    export(&scene, &folder.path("out.glb"), &options).unwrap();
    assert_eq!(names(&folder.json("out.glb")["nodes"]), ["Eye", "Rig", "Hip", "Knee", "Leg", "Spare"]);
    assert_names(export(&scene, &folder.path("room.gltf"), &options).unwrap_err(), &["room.gltf", "another name"]);
}

#[test]
fn parts_get_distinct_names_and_stand_at_the_origin_once_all_are_written() {
    let folder = Folder::new();
    let scene = folder.scene(&model(json!([
        {"name": "Chair", "translation": [3, 0, 0], "children": [1]},
        {"name": "Seat", "mesh": 0, "translation": [0, 1, 0]},
        {"name": "chair", "mesh": 0},
        {"name": "Chair-2", "mesh": 0},
    ])));
    let stage = || {
        let mut files = FileSet::in_folder(&folder.path("parts")).unwrap();
        for part in split_parts(&scene, &ExportOptions::default()) {
            files
                .stage(&part.file_name, &export_glb(&scene, part.file_name.as_ref(), &part.options).unwrap().bytes)
                .unwrap();
        }
        files
    };
    drop(stage());
    assert!(!folder.names("").contains("parts"));
    stage().commit().unwrap();
    assert!(folder.names("parts").iter().eq(["Chair-2-2.glb", "Chair.glb", "chair-2.glb"]));
    maquette_validator::assert_valid(&folder.path("parts/Chair.glb"));
    assert_eq!(origin(&folder.open("parts/Chair.glb"), "Seat"), [0.0, 1.0, 0.0]);
}

#[test]
fn the_document_remembers_export_choices() {
    let folder = Folder::new();
    let mut scene = folder.scene(&room());
    assert!(!folder.save(&scene, "room.ron").contains("export"));
    let optimise = OptimiseSettings {
        target: OptimiseTarget::Game,
        max_bytes: Some(500_000),
        images: [("Oak \"dark\"".to_owned(), ImageOverride { fidelity: Fidelity::High, max_side: Some(512) })].into(),
        meshes: [("#0a1b".to_owned(), MeshOverride { simplify: Some(0.3), ..MeshOverride::default() })].into(),
        ..OptimiseSettings::default()
    };
    let path = folder.path("web/room.glb");
    let settings = Arc::new(ExportSettings { path, skip_hidden: true, optimise: Some(optimise), ..Default::default() });
    scene.set_export_settings(Some(settings.clone()));
    assert_names(folder.save(&scene, "room.ron"), &["path: \"web/room.glb\"", "target: Game", "simplify: 0.3,"]);
    assert_eq!(folder.open("room.ron").export_settings(), Some(&settings));
}
