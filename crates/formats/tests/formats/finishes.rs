//! Variants and packed maps survive saving and exporting.

use maquette_formats::{ExportOptions, materials_from_maps, save_image, watched_files};
use maquette_scene::{AssetId, Edit, MaterialId, Scene, StableId, TextureSlot, VariantChanges};

use crate::edits::{alter_named, apply, material_of, repaint};
use crate::models::{png, room, workshop};
use crate::support::{Folder, assert_names, export, names};

/// The material that a node of an unedited file has in each variant.
fn finishes(scene: &Scene, node: &str) -> Vec<(String, String)> {
    let finish = |(index, name): (u32, &std::sync::Arc<str>)| {
        let mut scene = scene.clone();
        apply(&mut scene, Edit::Variant(AssetId(0), Some(index)));
        (name.to_string(), scene.material_label(material_of(&scene, node)))
    };
    scene.asset_variants(AssetId(0)).map(finish).collect()
}

#[test]
fn a_material_in_a_made_variant_changes_no_other_variant_or_node() {
    let folder = Folder::new();
    let mut scene = folder.scene(&workshop());
    let gold = MaterialId::Made(StableId(7));
    repaint(&mut scene, gold, |material| material.name = Some("Gold".into()));
    let changes = VariantChanges {
        made: vec!["Plain".into(), "Deluxe".into()],
        renamed: [((AssetId(0), 0), Some("Aged".into()))].into(),
        chosen: Some("Deluxe".into()),
    };
    apply(&mut scene, Edit::Variants(Box::new(changes)));
    alter_named(&mut scene, "Vice", |details| details.assign_in_variant(&"Deluxe".into(), 0, Some(gold)));
    let text = folder.save(&scene, "scene.ron");
    let reopened = folder.open("scene.ron");
    assert_eq!((material_of(&reopened, "Vice"), folder.save(&reopened, "scene.ron")), (gold, text));

    export(&reopened, &folder.path("out.glb"), &ExportOptions::default()).unwrap();
    let output = folder.open("out.glb");
    let expected = |last: &str| {
        [("Aged", "Rust"), ("Plain", "Paint"), ("Deluxe", last)].map(|(a, b)| (a.to_owned(), b.to_owned()))
    };
    assert_eq!(finishes(&output, "Vice"), expected("Gold"));
    assert_eq!(finishes(&output, "Bench"), expected("Paint"));
}

#[test]
fn deleting_the_last_variant_removes_the_extension_and_its_material() {
    let folder = Folder::new();
    let mut scene = folder.scene(&workshop());
    let changes = VariantChanges { renamed: [((AssetId(0), 0), None)].into(), ..VariantChanges::default() };
    apply(&mut scene, Edit::Variants(Box::new(changes)));
    folder.save(&scene, "scene.ron");
    export(&folder.open("scene.ron"), &folder.path("out.gltf"), &ExportOptions::default()).unwrap();
    assert!(!folder.text("out.gltf").contains("KHR_materials_variants"));
    assert_eq!(names(&folder.json("out.gltf")["materials"]), ["Paint"]);
}

#[test]
fn a_folder_of_maps_becomes_one_material_that_follows_its_files() {
    let folder = Folder::new();
    let mut scene = folder.scene(&room());
    let grey = |name: &str, size, value| {
        image::GrayImage::from_pixel(size, size, [value].into()).save(folder.path(name)).unwrap()
    };
    folder.write("oak/oak_albedo.png", png(200));
    folder.write("oak/preview.png", png(1));
    grey("oak/oak_gloss.png", 4, 55);
    grey("oak/oak_metallic.png", 2, 10);
    grey("oak/oak_ao.png", 4, 120);
    let [oak] = materials_from_maps(&scene, &[folder.path("oak")]).unwrap().try_into().unwrap();
    let id = MaterialId::Made(StableId(7));
    repaint(&mut scene, id, |material| *material = oak);
    alter_named(&mut scene, "Cup", |details| details.assign_material(0, Some(id)));
    assert!(watched_files(&scene).iter().any(|file| file.ends_with("oak_gloss.png")));
    folder.save(&scene, "scene.ron");

    grey("oak/oak_ao.png", 4, 130);
    export(&folder.open("scene.ron"), &folder.path("out.glb"), &ExportOptions::default()).unwrap();
    let output = folder.open("out.glb");
    let material = output.material(material_of(&output, "Cup")).unwrap();
    assert_eq!((material.name.as_deref(), output.primary_asset().unwrap().images.len()), (Some("oak"), 2));
    for slot in [TextureSlot::MetallicRoughness, TextureSlot::Occlusion] {
        assert_eq!(material.textures[&slot].image.decode().unwrap().rgba, [130, 200, 10, 255].repeat(16));
    }
    let color = &material.textures[&TextureSlot::BaseColor].image;
    save_image(color, &folder.path("saved.png")).unwrap();
    assert_eq!(folder.read("saved.png"), png(200));

    folder.write("empty/notes.png", png(1));
    assert_names(materials_from_maps(&scene, &[folder.path("empty")]).unwrap_err(), &["empty", "_albedo"]);
}
