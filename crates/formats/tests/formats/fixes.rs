//! Each problem that has a fix, from opening to export.

use maquette_formats::{Choice, Error, Needs, OpenOptions, apply_fix, load_image, problems};
use maquette_scene::{Scene, TextureSlot, TextureUse};
use serde_json::json;

use crate::documents::{assert_raised, saved_room};
use crate::edits::*;
use crate::models::*;
use crate::support::*;

/// Applies the first fix on offer that needs this.
pub(crate) fn fix(scene: &Scene, needs: Needs, choice: Choice<'_>) -> Result<Scene, Error> {
    let fix = problems(scene).into_iter().flat_map(|problem| problem.fixes).find(|fix| fix.needs() == needs).unwrap();
    apply_fix(scene, &fix, choice, &OpenOptions::default())
}

#[test]
fn a_wrong_value_stays_until_its_fix_is_applied() {
    let mut model = textured(room(), json!({"uri": data_uri(&png(1)), "mimeType": "image/jpeg"}));
    model["nodes"][2]["rotation"] = json!([0, 0, 0, 2]);
    model["accessors"][0]["max"] = json!([9, 9, 9]);
    model["accessors"][0]["min"] = json!([null, null, null]);
    let folder = Folder::new();
    let mut scene = folder.scene(&model);
    assert_eq!(folder.export(&scene, "out.gltf"), model);
    for _ in 0..3 {
        scene = fix(&scene, Needs::Nothing, Choice::None).unwrap();
    }
    folder.save(&scene, "room.ron");
    let scene = folder.open("room.ron");
    let exported = folder.export(&scene, "out.gltf");
    assert_eq!(messages(&scene) + &messages(&folder.open("out.gltf")), "");
    assert_eq!(
        [&exported["nodes"][2]["rotation"], &exported["accessors"][0]["max"]],
        [&json!([0, 0, 0, 1]), &json!([1, 1, 0])]
    );
}

#[test]
fn a_missing_image_keeps_its_reference_until_it_is_relinked() {
    let folder = Folder::new();
    let scene = folder.scene(&textured(room(), json!({"uri": "gone.png"})));
    assert_eq!(messages(&scene), "images[0]: gone.png not found\n");
    assert_eq!(folder.export(&scene, "out.glb")["images"][0]["uri"], "gone.png");
    assert_names(
        fix(&scene, Needs::ImageFile, Choice::File(&folder.path("room.gltf"))).unwrap_err(),
        &["not an image"],
    );

    folder.save(
        &fix(&scene, Needs::ImageFile, Choice::File(&folder.write("maps/new wood.png", png(1)))).unwrap(),
        "room.ron",
    );
    assert_eq!(folder.export(&folder.open("room.ron"), "out.gltf")["images"][0]["uri"], "maps/new%20wood.png");
}

#[test]
fn a_replacement_texture_that_went_missing_is_relinked() {
    let folder = Folder::new();
    let mut scene = folder.scene(&workshop());
    let (paint, image) = (material_of(&scene, "Vice"), load_image(&scene, &folder.write("a.png", png(1))).unwrap());
    repaint(&mut scene, paint, |material| {
        drop(material.textures.insert(TextureSlot::Emissive, TextureUse::new(image)))
    });
    folder.save(&scene, "room.ron");
    std::fs::rename(folder.path("a.png"), folder.path("b.png")).unwrap();
    let scene = fix(&folder.open("room.ron"), Needs::ImageFile, Choice::File(&folder.path("b.png"))).unwrap();
    assert_eq!(scene.material(paint).unwrap().textures[&TextureSlot::Emissive].image.bytes(), png(1));
}

#[test]
fn a_missing_asset_blocks_export_until_it_is_relinked() {
    let folder = Folder::new();
    saved_room(&folder);
    std::fs::rename(folder.path("room.gltf"), folder.path("moved/hall.gltf")).unwrap();
    let scene = folder.open("room.ron");
    assert_names(
        maquette_formats::export(&scene, &folder.path("out.glb"), &Default::default()).unwrap_err(),
        &["room.gltf", "relink"],
    );
    let scene = fix(&scene, Needs::ModelFile, Choice::File(&folder.path("moved/hall.gltf"))).unwrap();
    assert_raised(&scene);
    assert_eq!(messages(&scene), "");
}

#[test]
fn an_orphan_is_relinked_or_discarded() {
    let folder = Folder::new();
    saved_room(&folder);
    let mut model = room();
    model["nodes"][1]["name"] = "Mug".into();
    folder.write_model("room.gltf", &model);
    let scene = folder.open("room.ron");
    assert_eq!(origin(&scene, "Mug"), [0.0, 1.0, 0.0]);

    let relinked = fix(&scene, Needs::Node, Choice::Node(find(&scene, "Mug"))).unwrap();
    assert_eq!((origin(&relinked, "Mug"), messages(&relinked)), ([0.0, 2.0, 0.0], String::new()));
    let discarded = fix(&scene, Needs::Nothing, Choice::None).unwrap();
    assert!(messages(&discarded).is_empty() && !folder.save(&discarded, "room.ron").contains("Cup"));
}
