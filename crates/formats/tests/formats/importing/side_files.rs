use maquette_formats::{
    Choice, ErrorKind, OpenOptions, apply_fix, open, problems, reload, save_with_assets, watched_files,
};

use super::*;
use crate::edits::*;
use crate::support::*;

fn red(scene: &Scene) -> u8 {
    texel(scene, "Sign", TextureSlot::BaseColor)[0]
}

fn reloaded(scene: &Scene) -> Scene {
    reload(scene, &OpenOptions::default()).unwrap().expect("a file has changed")
}

#[test]
fn textures_are_found_where_people_keep_them() {
    for (written, actual) in [
        ("C:\\Work\\Oak.png", "model/Textures/oak.PNG"),
        ("/home/art/wood/oak.png", "model/wood/oak.png"),
        ("oak.png", "textures/oak.png"),
        ("maps\\oak.psd", "model/maps/oak.png"),
    ] {
        let folder = Folder::new();
        folder.write(actual, png(1));
        folder.write("model/my sign.mtl", format!("newmtl Paint\nmap_Kd {written}"));
        assert_eq!(red(&folder.import("model/my sign.obj", SIGN_OBJ)), 1, "{written}");
    }
}

#[test]
fn uncompressed_dds_becomes_a_png_file() {
    let folder = Folder::new();
    let mut words = [0_u32; 33];
    words[..6].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x100F, 1, 1, 4]);
    words[19..28].copy_from_slice(&[32, 0x41, 0, 32, 0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000, 0x1000]);
    words[32] = 0xFF11_2233;
    folder.write("oak.dds", words.map(u32::to_le_bytes).concat());
    folder.write("sign.mtl", "newmtl Paint\nmap_Kd oak.dds");
    let scene = folder.import("sign.obj", SIGN_OBJ);
    assert_eq!(texel(&scene, "Sign", TextureSlot::BaseColor), [0x11, 0x22, 0x33, 255]);
    assert_eq!(folder.export_valid(&scene, "out/sign.gltf")["images"][0]["uri"], "oak.png");
}

#[test]
fn edits_follow_changes_to_the_model_its_materials_and_its_textures() {
    let folder = Folder::new();
    let mut scene = folder.import("sign.obj", SIGN_OBJ);
    raise(&mut scene, "Sign");
    assert_names(folder.save(&scene, "scene.ron"), &["\"sign.obj\""]);
    assert!(watched_files(&scene).contains(&folder.write("sign.mtl", "newmtl Paint\nmap_Kd oak.tga")));
    scene = reloaded(&scene);
    folder.write("textures/oak.tga", flat_image([4, 0, 0, 255], ImageFormat::Tga));
    scene = reloaded(&scene);
    assert_eq!(red(&scene), 4);
    folder.write("sign.obj", format!("o Post\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n{SIGN_OBJ}"));
    for scene in [reloaded(&scene), folder.open("scene.ron")] {
        assert_eq!([origin(&scene, "Sign"), origin(&scene, "Post")], [[0.0, 1.0, 0.0], [0.0; 3]]);
    }
}

#[test]
fn missing_textures_can_be_relinked_even_those_that_are_packed() {
    let folder = Folder::new();
    folder.write("sign.mtl", "newmtl Paint\nmap_Kd C:\\art\\old oak.png\nmap_Pr rough.png");
    let mut scene = folder.import("sign.obj", SIGN_OBJ);
    assert_names(messages(&scene), &["old oak.png not found", "rough.png not found"]);
    let chosen = folder.write("elsewhere/found.tga", flat_image([8, 8, 8, 255], ImageFormat::Tga));
    for problem in problems(&scene) {
        scene = apply_fix(&scene, &problem.fixes[0], Choice::File(&chosen), &OpenOptions::default()).unwrap();
    }
    folder.save(&scene, "scene.ron");
    let scene = folder.open("scene.ron");
    assert_eq!((red(&scene), texel(&scene, "Sign", TextureSlot::MetallicRoughness)[1]), (8, 8));
    assert_eq!(messages(&scene), "");
}

#[test]
fn saving_with_assets_copies_the_originals_even_where_names_are_taken() {
    let folder = Folder::new();
    for (name, color) in [("a", 1), ("b", 2)] {
        folder.write(&format!("from/{name}/sign.obj"), SIGN_OBJ.replace("Sign", name));
        folder.write(&format!("from/{name}/sign.mtl"), format!("newmtl Paint\nNs {color}\nmap_Kd oak.png"));
        folder.write(&format!("from/{name}/textures/oak.png"), png(color));
    }
    let mut scene = folder.open("from/a/sign.obj");
    import(&mut scene, &folder.path("from/b/sign.obj"));
    raise(&mut scene, "b");
    save_with_assets(&scene, &folder.path("to/scene.ron")).unwrap();
    assert_eq!(folder.read("to/sign.obj"), folder.read("from/a/sign.obj"));
    std::fs::remove_dir_all(folder.path("from")).unwrap();
    let scene = folder.open("to/scene.ron");
    assert_eq!(["a", "b"].map(|name| texel(&scene, name, TextureSlot::BaseColor)[0]), [1, 2]);
    assert_eq!((origin(&scene, "b")[1], messages(&scene)), (1.0, String::new()));
    folder.export_valid(&scene, "both.glb");
}

#[test]
fn files_outside_need_consent_or_must_be_images() {
    let folder = Folder::new();
    folder.write("notes.tga", "a private text that is long enough for a header");
    folder.write("sign.mtl", "newmtl Paint\nmap_Kd ../notes.tga");
    let model = folder.write("model/sign.obj", SIGN_OBJ.replace("sign.mtl", "../sign.mtl"));
    assert!(matches!(folder.try_open("model/sign.obj").err().unwrap().kind, ErrorKind::OutsideBuffer(_)));
    let mut options = OpenOptions::default();
    options.allow_outside = true;
    let scene = open(&model, &options).unwrap().scene;
    assert_names(messages(&scene), &["notes.tga"]);
    save_with_assets(&scene, &folder.path("to/scene.ron")).unwrap();
    assert!(folder.names("to").iter().eq(["scene.ron", "sign.mtl", "sign.obj"]));
    maquette_formats::export(&scene, &folder.path("out/sign.gltf"), &ExportOptions::default()).unwrap();
    assert!(folder.names("out").iter().eq(["sign.bin", "sign.gltf"]));
}

#[test]
fn an_export_never_replaces_an_imported_file() {
    let folder = Folder::new();
    for name in ["arm.fbx", "misnamed.glb"] {
        let scene = folder.import(name, ARM_FBX);
        assert!(maquette_formats::export(&scene, &folder.path(name), &ExportOptions::default()).is_err());
        assert!(maquette_formats::save(&scene, &folder.path(name)).is_err());
        assert_eq!(folder.read(name), ARM_FBX);
    }
}
