//! Files that cannot be recovered are refused with their name and the cause.

use maquette_formats::{ErrorKind, OpenOptions, open};
use serde_json::{Value, json};

use crate::models::*;
use crate::support::*;

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, words: &[&str]) {
    let folder = Folder::new();
    folder.write("bad.gltf", bytes);
    assert_names(folder.try_open("bad.gltf").unwrap_err(), &[&["bad.gltf"], words].concat());
}

fn room_with(change: impl FnOnce(&mut Value)) -> String {
    let mut model = room();
    change(&mut model);
    model.to_string()
}

#[test]
fn what_is_not_a_whole_gltf_2_file_is_named() {
    let glb = room_glb(b"   ", 0);
    assert_refused("", &["empty"]);
    assert_refused("solid cube", &["neither"]);
    assert_refused(r#"{"name": "package"}"#, &["not glTF"]);
    assert_refused("version https://git-lfs.github.com/spec/v1\n", &["Git LFS"]);
    assert_refused(&room().to_string()[..100], &["byte 100", "cut short"]);
    assert_refused(&glb[..glb.len() - 9], &["truncated", "byte"]);
    assert_refused(room_with(|model| model["asset"]["version"] = "1.0".into()), &["1.0"]);
    assert_refused([&glb[..4], &[1], &glb[5..]].concat(), &["1.0"]);
}

#[test]
fn a_cycle_is_refused_even_behind_a_second_parent() {
    assert_refused(room_with(|model| model["nodes"][1]["children"] = json!([0])), &["nodes[", "cycle"]);
    assert_refused(room_with(|model| model["nodes"][1]["children"] = json!([1])), &["nodes[1]", "cycle"]);
}

#[test]
fn an_index_out_of_range_is_given_with_its_path() {
    let position = room_with(|model| model["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = 99.into());
    assert_refused(position, &["meshes[0].primitives[0].attributes.POSITION", "99"]);
    assert_refused(room_with(|model| model["nodes"][0]["children"] = json!([1, "x"])), &["nodes[0].children[1]"]);
    assert_refused(room_with(|model| model["skins"] = json!([{"joints": [0, 8]}])), &["skins[0].joints[1]", "8"]);
    let vertex = room_with(|model| {
        let view = add_view(model, &[0, 1, 7]);
        let indices =
            push(model, "accessors", json!({"bufferView": view, "componentType": 5121, "count": 3, "type": "SCALAR"}));
        model["meshes"][0]["primitives"][0]["indices"] = indices.into();
    });
    assert_refused(vertex, &["primitives[0].indices", "7"]);
}

#[test]
fn limits_are_checked_before_allocating() {
    assert_refused(room_with(|model| model["accessors"][0]["count"] = 4_000_000_000_u32.into()), &["accessors[0]"]);
    let viewless = json!({"componentType": 5126, "count": 4_000_000_000_u32, "type": "VEC3"});
    assert_refused(room_with(|model| model["accessors"][0] = viewless), &["accessors[0]", "limit"]);
    assert_refused(format!("{{\"extras\":{}", "[".repeat(200)), &["128 deep"]);
    assert_refused(
        format!("{{\"asset\":{{\"version\":\"2.0\"}},\"nodes\":[{}0]}}", "0,".repeat(5_000_000)),
        &["5 million"],
    );

    let folder = Folder::new();
    std::fs::File::create(folder.path("sparse.glb")).unwrap().set_len((4 << 30) + 1).unwrap();
    assert_names(folder.try_open("sparse.glb").unwrap_err(), &["4 GiB"]);
}

#[test]
fn a_buffer_must_be_a_whole_local_file() {
    assert_refused(room_with(|model| model["buffers"][0]["uri"] = "gone.bin".into()), &["buffers[0]", "gone.bin"]);
    assert_refused(room_with(|model| model["buffers"][0]["uri"] = "https://models.invalid/a.bin".into()), &["network"]);
    assert_refused(room_with(|model| model["buffers"][0]["uri"] = ".".into()), &["folder"]);
    assert_refused(room_with(|model| model["buffers"][0]["uri"] = data_uri(&[0; 8]).into()), &["truncated"]);
}

#[test]
fn a_buffer_outside_the_folder_needs_consent() {
    let folder = Folder::new();
    let private = folder.write("private.bin", bytemuck::cast_slice(&TRIANGLE));
    let uris = ["../private.bin".to_owned(), private.display().to_string()].into_iter();
    #[cfg(unix)]
    let uris =
        uris.chain(std::os::unix::fs::symlink(&private, folder.path("model/link.bin")).map(|()| "link.bin".to_owned()));
    for uri in uris {
        let path = folder.write("model/room.gltf", room_with(|model| model["buffers"][0]["uri"] = uri.into()));
        assert!(matches!(folder.try_open("model/room.gltf").unwrap_err().kind, ErrorKind::OutsideBuffer(_)));
        let mut options = OpenOptions::default();
        options.allow_outside = true;
        open(&path, &options).unwrap();
    }
}

#[test]
fn a_file_that_is_no_image_is_never_carried_off() {
    let folder = Folder::new();
    folder.write("private.png", "not for export");
    folder.write_model("model/room.gltf", &textured(room(), json!({"uri": "../private.png"})));
    let exported = folder.export(&folder.open("model/room.gltf"), "out/room.glb");
    assert_eq!(exported["images"], json!([{"uri": "../private.png"}]));
    assert!(!String::from_utf8_lossy(&folder.read("out/room.glb")).contains("not for export"));
    assert_eq!(folder.names("out").len(), 1);
}

#[test]
fn a_document_cannot_place_more_nodes_than_the_limit() {
    let folder = Folder::new();
    folder.write(
        "crowd.gltf",
        room_with(|model| {
            model["nodes"] = vec![json!({}); 10_000].into();
            model["scenes"] = json!(null);
        }),
    );
    let placements: String = (1..=501).map(|id| format!("\"{id}\": (asset: \"crowd\"),")).collect();
    folder.write(
        "big.ron",
        format!("(version: 1, assets: {{\"crowd\": (path: \"crowd.gltf\")}}, nodes: {{{placements}}})"),
    );
    assert_names(folder.try_open("big.ron").unwrap_err(), &["big.ron", "5 million"]);
}
