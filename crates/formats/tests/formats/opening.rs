//! glTF as exporters really write it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use bytemuck::cast_slice;
use glam::Vec3;
use maquette_formats::{ErrorKind, OpenOptions, ProblemKind, load_asset, open, problems};
use maquette_scene::{Geometry, Scene, TextureSlot, Topology};
use serde_json::{Value, json};

use crate::edits::*;
use crate::models::*;
use crate::support::*;

fn geometry(scene: &Scene) -> Arc<Geometry> {
    scene.primary_asset().unwrap().meshes[0].primitives[0].geometry.clone()
}

fn positions(model: &Value) -> Vec<f32> {
    cast_slice(&geometry(&Folder::new().scene(model)).positions).to_vec()
}

#[test]
fn each_exporter_quirk_opens_with_a_problem_and_exports_without_one() {
    let text = room().to_string();
    let changed = |old: &str, new: &str| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1).into_bytes()
    };
    let quirks = [
        ("byte-order mark", [b"\xEF\xBB\xBF", text.as_bytes()].concat()),
        ("UTF-16", [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()),
        (
            "windows-1252",
            changed("Lamp", "Caf~").into_iter().map(|byte| if byte == b'~' { 0xE9 } else { byte }).collect(),
        ),
        ("null", changed("\"scene\":0", "\"animations\":null,\"scene\":0")),
        ("null", changed("[5,0,0]", "null")),
        ("NaN", changed("\"min\":[0.0", "\"min\":[NaN")),
        ("NaN", changed("[5,0,0]", "[5,-Infinity,0]")),
        ("comma", changed("\"children\":[1]", "\"children\":[1,]")),
        ("not escaped", changed("Table", "C:\\work\\table")),
        ("zeros", room_glb(&[0; 3], 0)),
        ("multiple of four", room_glb(&[], 0)),
        ("length", room_glb(b"   ", 4)),
    ];
    for (word, bytes) in quirks {
        let folder = Folder::new();
        folder.write("odd.GLTF", bytes);
        let scene = folder.open("odd.GLTF");
        assert_names(messages(&scene), &[word]);
        assert_eq!((origin(&scene, "Cup"), geometry(&scene).positions[1]), ([0.0, 1.0, 0.0], Vec3::X), "{word}");
        let exported = folder.export(&scene, "out.glb");
        assert_eq!(messages(&folder.open("out.glb")), "", "{word}");
        assert_eq!(exported["nodes"][2]["name"], if word == "windows-1252" { "Café" } else { "Lamp" });
    }
}

#[test]
fn a_wrong_value_that_leaves_the_model_usable_is_listed_and_kept() {
    let mut model = textured(room(), json!({"uri": ""}));
    let view = add_view(&mut model, &[0, 1, 2]);
    model["bufferViews"][view]["byteLength"] = 4.into();
    let indices = json!({"bufferView": view, "componentType": 5121, "count": 3, "type": "SCALAR"});
    model["meshes"][0]["primitives"][0]["indices"] = push(&mut model, "accessors", indices).into();
    (model["scene"], model["samplers"], model["materials"][0]["alphaMode"]) = (json!(-1), json!({}), json!("blend"));
    let folder = Folder::new();
    let scene = folder.scene(&model);
    assert_names(messages(&scene), &["scene: ", "samplers: ", "alphaMode", "neither a uri", "padding"]);
    assert_eq!((scene.walk().count(), &geometry(&scene).indices[..]), (3, &[0, 1, 2][..]));
    assert_eq!(folder.export(&scene, "out.gltf"), model);
}

#[test]
fn every_primitive_mode_unrolls_into_a_list() {
    let expected: [(Topology, &[u32]); 7] = [
        (Topology::Points, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0]),
    ];
    for (mode, (topology, indices)) in expected.into_iter().enumerate() {
        let mut model = room();
        let four = add_floats(&mut model, "VEC3", &[1.0; 12]);
        model["meshes"][0]["primitives"][0] = json!({"attributes": {"POSITION": four}, "mode": mode});
        let geometry = geometry(&Folder::new().scene(&model));
        assert_eq!((geometry.topology, &geometry.indices[..]), (topology, indices));
    }
}

#[test]
fn quantized_interleaved_positions_are_scaled() {
    let mut model = room();
    let view = add_view(&mut model, cast_slice(&[9_i16, 32767, 0, -32768, 9, 0, 0, 0, 9, 0, 32767, 0]));
    model["bufferViews"][view]["byteStride"] = 8.into();
    model["accessors"][0] = json!({"bufferView": view, "byteOffset": 2, "componentType": 5122, "normalized": true, "count": 3, "type": "VEC3"});
    assert_eq!(positions(&model), [1.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn a_sparse_accessor_without_a_view_starts_from_zeros() {
    let mut model = room();
    let (rows, values) = (add_view(&mut model, &[2]), add_view(&mut model, cast_slice(&[7.0_f32, 8.0, 9.0])));
    let sparse =
        json!({"count": 1, "indices": {"bufferView": rows, "componentType": 5121}, "values": {"bufferView": values}});
    model["accessors"][0] = json!({"componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse});
    assert_eq!(positions(&model), [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 7.0, 8.0, 9.0]);
}

#[test]
fn meshopt_data_is_decoded_and_exported_as_it_was() {
    let encoded = meshopt::encode_vertex_buffer(cast_slice::<f32, [f32; 3]>(&TRIANGLE)).unwrap();
    let mut model = room();
    model["buffers"] = json!([
        {"byteLength": 36, "extensions": {"EXT_meshopt_compression": {"fallback": true}}},
        {"byteLength": encoded.len(), "uri": data_uri(&encoded)},
    ]);
    let compression =
        json!({"buffer": 1, "byteLength": encoded.len(), "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"});
    model["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": compression});
    let folder = Folder::new();
    let exported = folder.export(&folder.scene(&model), "out.glb");
    assert_eq!(exported["bufferViews"][0]["buffer"], 1, "the binary chunk must be buffer 0");
    assert_eq!(cast_slice::<Vec3, f32>(&geometry(&folder.open("out.glb")).positions), TRIANGLE);
    assert!(folder.read("out.glb").windows(encoded.len()).any(|window| window == encoded));
}

#[test]
fn a_draco_cube_is_decoded() {
    let folder = Folder::new();
    folder.write("cube.glb", include_bytes!("../fixtures/draco-cube.glb"));
    let cube = geometry(&folder.open("cube.glb"));
    assert_eq!((cube.triangle_count(), cube.uvs[0].len()), (12, 24));
    for (position, normal) in cube.positions.iter().zip(&cube.normals) {
        assert!(position.abs().abs_diff_eq(Vec3::ONE, 1e-3) && (position.dot(*normal) - 1.0).abs() < 0.02);
    }
}

#[test]
fn primitives_that_index_one_vertex_list_take_only_their_own_vertices() {
    let mut model = room();
    let all = add_floats(&mut model, "VEC3", &std::array::from_fn::<f32, 18, _>(|at| at as f32));
    let primitives = [[5_u8, 3, 4], [0, 1, 2]].map(|indices| {
        let view = add_view(&mut model, &indices);
        let indices = push(
            &mut model,
            "accessors",
            json!({"bufferView": view, "componentType": 5121, "count": 3, "type": "SCALAR"}),
        );
        json!({"attributes": {"POSITION": all}, "indices": indices})
    });
    model["meshes"][0]["primitives"] = json!(primitives);
    let geometry = geometry(&Folder::new().scene(&model));
    assert_eq!((geometry.positions.len(), geometry.positions[geometry.indices[0] as usize].x), (3, 15.0));
}

#[test]
fn instances_become_matrices() {
    let mut model = room();
    let places = add_floats(&mut model, "VEC3", &[1.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
    model["nodes"][2]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    let scene = Folder::new().scene(&model);
    assert_eq!(
        scene.instances(find(&scene, "Lamp")).iter().map(|matrix| matrix.translation.x).collect::<Vec<_>>(),
        [1.0, 2.0]
    );
}

#[test]
fn each_image_format_decodes_whatever_its_label() {
    let mut ktx = b"\xABKTX 20\xBB\r\n\x1A\n".to_vec();
    ktx.extend([37_u32, 1, 4, 2, 0, 0, 1, 1, 0, 104, 4, 0, 0].iter().flat_map(|word| word.to_le_bytes()));
    ktx.extend([0_u64, 0, 108, 32, 32].iter().flat_map(|word| word.to_le_bytes()));
    ktx.extend([4, 0, 0, 0].into_iter().chain([200, 30, 30, 255].repeat(8)));
    for bytes in [png(200), encode(200, image::ImageFormat::WebP), encode(200, image::ImageFormat::Jpeg), ktx] {
        let scene = Folder::new().scene(&textured(room(), json!({"uri": data_uri(&bytes), "mimeType": "image/gif"})));
        let pixels = scene.primary_asset().unwrap().images[0].decode().unwrap();
        assert!((pixels.width, pixels.height) == (4, 2) && pixels.rgba[0].abs_diff(200) < 4, "{pixels:?}");
        assert_names(messages(&scene), &["images[0]", "not labelled"]);
    }
}

#[test]
fn both_kinds_of_basis_universal_decode() {
    let quarters = [[200, 30, 30, 255], [30, 200, 30, 255], [30, 30, 200, 255], [240, 240, 240, 128]];
    for bytes in
        [&include_bytes!("../fixtures/quarters-etc1s.ktx2")[..], include_bytes!("../fixtures/quarters-uastc.ktx2")]
    {
        let mut model = textured(room(), json!({"uri": data_uri(bytes), "mimeType": "image/ktx2"}));
        model["textures"][0] = json!({"extensions": {"KHR_texture_basisu": {"source": 0}}});
        let scene = Folder::new().scene(&model);
        let material = scene.material(material_of(&scene, "Cup")).unwrap();
        let pixels = material.textures[&TextureSlot::BaseColor].image.decode().unwrap();
        assert_eq!((pixels.width, pixels.height, messages(&scene)), (8, 8, String::new()));
        for (at, pixel) in pixels.rgba.chunks(4).enumerate() {
            let expected = quarters[at / 32 * 2 + at % 8 / 4];
            assert!(pixel.iter().zip(expected).all(|(part, expected)| part.abs_diff(expected) <= 8), "{at}: {pixel:?}");
        }
    }
}

#[test]
fn an_image_is_found_under_each_spelling() {
    let spellings = [
        ("a%20b.png", "model/a b.png"),
        ("a b.png", "model/a b.png"),
        ("a.png?v=2", "model/a.png"),
        ("caf%E9.png", "model/café.png"),
        ("10%25.png", "model/10%25.png"),
        ("..\\textures\\a.png", "textures/a.png"),
        ("Textures/A.PNG", "model/textures/a.png"),
        ("C:\\Users\\Work\\Wood.png", "model/wood.png"),
        ("file:///gone/wood.png", "model/wood.png"),
    ];
    for (uri, place) in spellings {
        let folder = Folder::new();
        folder.write(place, png(1));
        folder.write_model("model/room.gltf", &textured(room(), json!({"uri": uri})));
        let scene = folder.open("model/room.gltf");
        assert_eq!(scene.primary_asset().unwrap().images[0].bytes(), png(1), "{uri}");
        folder.export(&scene, "out/room.gltf");
        assert_eq!(messages(&folder.open("out/room.gltf")), "", "{uri}");
    }
}

#[test]
fn an_image_too_large_or_on_a_network_gets_a_placeholder() {
    let mut huge = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(16_385, 1).write_to(&mut huge, image::ImageFormat::Png).unwrap();
    for (uri, word) in [(data_uri(huge.get_ref()), "16384"), ("https://models.invalid/a.png".to_owned(), "network")] {
        let scene = Folder::new().scene(&textured(room(), json!({"uri": uri})));
        assert_eq!(scene.primary_asset().unwrap().images[0].size, None);
        assert_names(messages(&scene), &["images[0]", word]);
    }
}

#[test]
fn a_root_that_an_outside_node_lists_is_a_root() {
    let mut model = room();
    model["scenes"][0]["nodes"] = json!([1, 2]);
    let folder = Folder::new();
    let mut scene = folder.scene(&model);
    assert_eq!((scene.walk().count(), scene.parent(find(&scene, "Cup"))), (2, None));
    assert_eq!(folder.export(&scene, "out.gltf"), model);
    reparent(&mut scene, "Cup", Some("Lamp"));
    assert_eq!(
        differences(&model, &folder.export(&scene, "out.gltf")),
        ["/nodes/0/children", "/nodes/2/children", "/scenes/0/nodes/0", "/scenes/0/nodes/1"]
    );
}

#[test]
fn another_scene_cannot_take_a_node_out_of_the_default_one() {
    let mut model = room();
    (model["scenes"], model["scene"]) = (json!([{"nodes": [1]}, {"nodes": [0, 2]}]), json!(1));
    let folder = Folder::new();
    let mut scene = folder.scene(&model);
    assert_eq!((scene.walk().count(), scene.parent(find(&scene, "Cup"))), (3, Some(find(&scene, "Table"))));
    assert_names(messages(&scene), &["scenes[0]"]);
    assert_eq!(folder.export(&scene, "out.gltf"), model);
    delete(&mut scene, "Lamp");
    assert_eq!(folder.export(&scene, "out.gltf")["scenes"], json!([{"nodes": [1]}, {"nodes": [0]}]));
}

#[test]
fn a_scene_that_lists_every_node_shows_each_once() {
    let mut model = room();
    model["scenes"][0]["nodes"] = json!([0, 1, 2, 2]);
    let folder = Folder::new();
    let mut scene = folder.scene(&model);
    assert_eq!((scene.walk().count(), problems(&scene)[0].kind), (3, ProblemKind::Hierarchy));
    delete(&mut scene, "Cup");
    assert_eq!(folder.export(&scene, "out.gltf")["scenes"][0]["nodes"], json!([0, 1]));
}

#[test]
fn a_deep_hierarchy_opens_saves_and_exports() {
    let mut model = room();
    let link = |index: usize| json!({"translation": [1, 0, 0], "children": [index + 1]});
    model["nodes"] = (0..30_000).map(link).chain([json!({"name": "Tip"})]).collect();
    model["scenes"][0]["nodes"] = json!([0]);
    let folder = Folder::new();
    let mut scene = folder.scene(&model);
    raise(&mut scene, "Tip");
    folder.save(&scene, "deep.ron");
    folder.export(&folder.open("deep.ron"), "deep.glb");
    assert_eq!(origin(&folder.open("deep.glb"), "Tip"), [30_000.0, 1.0, 0.0]);
}

#[test]
fn progress_reaches_the_end_and_cancelling_stops_it() {
    let folder = Folder::new();
    let path = folder.write_model("room.gltf", &workshop());
    let shares = Mutex::new(Vec::new());
    let note = |share| shares.lock().unwrap().push(share);
    let mut options = OpenOptions::default();
    options.progress = Some(&note);
    open(&path, &options).unwrap();
    assert!(matches!(shares.lock().unwrap()[..], [first, .., 1.0] if first < 0.5));

    let cancel = AtomicBool::new(false);
    let stop = |_| cancel.store(true, Ordering::Relaxed);
    options.progress = Some(&stop);
    options.cancel = Some(&cancel);
    assert!(matches!(open(&path, &options).unwrap_err().kind, ErrorKind::Cancelled));
}

#[test]
fn importing_a_file_again_gives_the_same_asset() {
    let folder = Folder::new();
    let scene = folder.scene(&room());
    let again = load_asset(&scene, &folder.path("other/../room.gltf"), &OpenOptions::default()).unwrap();
    assert!(Arc::ptr_eq(&again, scene.primary_asset().unwrap()));
}

#[test]
fn a_pointer_to_one_morph_weight_plays() {
    let mut model = workshop();
    let times = add_floats(&mut model, "SCALAR", &[0.0, 1.0]);
    let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/1/weights/2"}}});
    model["animations"] =
        json!([{"samplers": [{"input": times, "output": times}], "channels": [{"sampler": 0, "target": target}]}]);
    let scene = Folder::new().scene(&model);
    let (_, asset) = scene.assets().next().unwrap();
    let channel = &asset.animations[0].channels[0];
    assert_eq!((channel.node, channel.property), (1, maquette_scene::Property::Weight(2)));
}
