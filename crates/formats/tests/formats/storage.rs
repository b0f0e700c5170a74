//! Where an export puts buffers and images.

use maquette_formats::ExportOptions;
use maquette_scene::Scene;
use serde_json::json;

use crate::edits::*;
use crate::models::*;
use crate::support::*;

fn with_side_files(folder: &Folder) -> Scene {
    let mut model = textured(room(), json!({"uri": "maps/wood%20grain.png"}));
    model["buffers"][0]["uri"] = "room.bin".into();
    folder.write("room.bin", bytemuck::cast_slice(&TRIANGLE));
    folder.write("maps/wood grain.png", png(1));
    folder.scene(&model)
}

#[test]
fn side_files_are_copied_beside_the_output() {
    let folder = Folder::new();
    folder.export(&with_side_files(&folder), "out/copy.gltf");
    assert_eq!(folder.read("out/copy.gltf"), folder.read("room.gltf"));
    assert_eq!(
        (folder.read("out/maps/wood grain.png"), folder.read("out/room.bin")),
        (png(1), folder.read("room.bin"))
    );
}

#[test]
fn a_side_file_never_replaces_another() {
    let folder = Folder::new();
    let scene = with_side_files(&folder);
    folder.write("out/room.bin", "another model's");
    for _ in 0..2 {
        assert_eq!(folder.export(&scene, "out/copy.gltf")["buffers"][0]["uri"], "room-2.bin");
    }
    assert_eq!(folder.text("out/room.bin"), "another model's");
}

#[test]
fn converting_to_glb_embeds_everything_and_back_needs_one_buffer() {
    let folder = Folder::new();
    let binary = folder.export(&with_side_files(&folder), "out/room.glb");
    assert!(folder.names("out").len() == 1 && !binary.to_string().contains("uri"));
    assert_eq!(binary["images"][0]["mimeType"], "image/png");
    let text = folder.export(&folder.open("out/room.glb"), "out/back.gltf");
    assert_eq!(
        (differences(&binary, &text), &text["buffers"][0]["uri"]),
        (vec!["/buffers/0/uri".to_owned()], &json!("back.bin"))
    );
    assert_eq!(folder.open("out/back.gltf").primary_asset().unwrap().images[0].bytes(), png(1));
}

#[test]
fn an_avatar_is_written_as_a_binary_file_whose_bones_keep_their_indices() {
    let mut model = workshop();
    model["extensions"]["VRMC_vrm"] = json!({"humanoid": {"humanBones": {"hips": {"node": 5}}}});
    let folder = Folder::new();
    folder.export(&folder.scene(&model), "avatar.vrm");
    let mut scene = folder.open("avatar.vrm");
    delete(&mut scene, "Eye");
    let exported = folder.export(&scene, "out/avatar.VRM");
    assert!(folder.read("out/avatar.VRM").starts_with(b"glTF") && folder.names("out").len() == 1);
    assert_eq!((&exported["extensions"], names(&exported["nodes"])[5]), (&model["extensions"], "Hip"));
}

#[test]
fn a_failed_export_takes_its_side_files_away_again() {
    let folder = Folder::new();
    let mut scene = with_side_files(&folder);
    raise(&mut scene, "Cup");
    std::fs::create_dir(folder.path("out/taken.gltf")).unwrap();
    assert_names(
        export(&scene, &folder.path("out/taken.gltf"), &ExportOptions::default()).unwrap_err(),
        &["taken.gltf"],
    );
    assert_eq!(folder.names("out").len(), 1);

    let before = folder.read("room.gltf");
    let options = exporting(|options| options.document = Some(folder.path("out/taken.gltf")));
    export(&scene, &folder.path("room.gltf"), &options).unwrap_err();
    assert_eq!(folder.read("room.gltf"), before, "the source must not change without its document");
}

#[test]
fn an_image_that_core_gltf_lacks_is_embedded_without_a_label() {
    let folder = Folder::new();
    folder.write("a.webp", encode(1, image::ImageFormat::WebP));
    let exported = folder.export(&folder.scene(&textured(room(), json!({"uri": "a.webp"}))), "out/room.glb");
    assert!(exported["images"][0]["uri"].as_str().unwrap().starts_with("data:image/webp;"));
    assert!(exported["images"][0]["mimeType"].is_null());
}

#[test]
fn an_image_that_cannot_be_shown_still_travels_with_its_model() {
    let folder = Folder::new();
    folder.write("wood.tga", "no signature");
    folder.export(&folder.scene(&textured(room(), json!({"uri": "wood.tga"}))), "out/room.gltf");
    assert_eq!(folder.text("out/wood.tga"), "no signature");
}
