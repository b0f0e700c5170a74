use super::*;
use crate::support::*;

const MTL: &[u8] = b"newmtl Paint\nmap_Kd C:\\Work\\old oak.tga\n";

#[test]
fn gltf_is_preferred_and_keeps_its_files() {
    let folder = Folder::new();
    folder.write("sign.mtl", "newmtl Paint\nmap_Kd oak.png");
    folder.write("oak.png", png(5));
    folder.export_valid(&folder.import("sign.obj", SIGN_OBJ), "loose/sign.gltf");
    let [model, buffer] = ["loose/sign.gltf", "loose/sign.bin"].map(|name| folder.read(name));
    let files: [(&str, &[u8]); 6] = [
        ("arm.fbx", ARM_FBX),
        ("__MACOSX/._a.glb", b"\0\x05"),
        ("Other/oak.png", &png(6)),
        ("Sign\\sign.gltf", &model),
        ("Sign\\SIGN.BIN", &buffer),
        ("Sign\\oak.png", &png(5)),
    ];
    let scene = folder.import("pack.zip", zipped(&files));
    assert_eq!(messages(&scene), "Sign/sign.gltf was opened; to open arm.fbx, unpack the archive\n");
    folder.export_valid(&scene, "out/sign.gltf");
    assert_eq!(folder.read("out/oak.png"), png(5));
}

#[test]
fn a_download_with_an_archive_inside_finds_its_converted_textures() {
    let folder = Folder::new();
    let inner = zipped(&[("sign.obj", SIGN_OBJ.as_bytes()), ("sign.mtl", MTL)]);
    let scene =
        folder.import("sign.zip", zipped(&[("source/sign.zip", &inner), ("textures/old_oak.tga.png", &png(3))]));
    assert_eq!(texel(&scene, "Sign", TextureSlot::BaseColor)[0], 3);
    folder.export_valid(&scene, "sign.gltf");
}

#[test]
fn nothing_outside_the_archive_is_read() {
    let folder = Folder::new();
    let outside = folder.write("sign.mtl", MTL);
    let model = SIGN_OBJ.replace("sign.mtl", outside.to_str().unwrap());
    assert_names(
        messages(&folder.import("sign.zip", zipped(&[("../sign.obj", model.as_bytes())]))),
        &["sign.mtl not found"],
    );
}

#[test]
fn refusals_name_the_cause_and_the_entry() {
    let folder = Folder::new();
    let whole = zipped(&[("sign.obj", SIGN_OBJ.as_bytes())]);
    let with_size = |size: u32| {
        let directory = whole.windows(4).position(|word| word == b"PK\x01\x02").unwrap();
        [&whole[..directory + 24], &size.to_le_bytes(), &whole[directory + 28..]].concat()
    };
    assert_names(folder.refusal("a.zip", with_size(3 << 30)), &["a.zip", "sign.obj", "limit"]);
    assert_names(folder.refusal("a.zip", with_size(10)), &["sign.obj", "damaged"]);
    assert_names(folder.refusal("a.zip", &whole[..60]), &["truncated"]);
    assert_names(folder.refusal("a.zip", zipped(&[("chair.blend", b"")])), &["holds no", "chair.blend"]);
    assert_names(folder.refusal("a.zip", zipped(&[("in/a.obj", b"v 0 0 0\nf 1 2 3")])), &["in/a.obj: line 2"]);
}
