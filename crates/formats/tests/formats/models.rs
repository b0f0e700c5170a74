//! Small glTF files, built as JSON.

use base64::Engine;
use serde_json::{Value, json};

pub(crate) const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

pub(crate) fn data_uri(bytes: &[u8]) -> String {
    let media_type = image::guess_format(bytes).map_or("application/octet-stream", |format| format.to_mime_type());
    format!("data:{media_type};base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

pub(crate) fn push(model: &mut Value, table: &str, element: Value) -> usize {
    let list = model.as_object_mut().unwrap().entry(table).or_insert(json!([])).as_array_mut().unwrap();
    list.push(element);
    list.len() - 1
}

/// A view with a buffer of its own.
pub(crate) fn add_view(model: &mut Value, bytes: &[u8]) -> usize {
    let buffer = push(model, "buffers", json!({"byteLength": bytes.len(), "uri": data_uri(bytes)}));
    push(model, "bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}))
}

pub(crate) fn add_floats(model: &mut Value, kind: &str, values: &[f32]) -> usize {
    let width = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4)].iter().find(|entry| entry.0 == kind).unwrap().1;
    let end = |pick: fn(f32, f32) -> f32| -> Vec<f32> {
        (0..width).map(|at| values.iter().copied().skip(at).step_by(width).reduce(pick).unwrap()).collect()
    };
    let view = add_view(model, bytemuck::cast_slice(values));
    let accessor = json!({"bufferView": view, "componentType": 5126, "count": values.len() / width, "type": kind,
        "min": end(f32::min), "max": end(f32::max)});
    push(model, "accessors", accessor)
}

pub(crate) fn add_triangle(model: &mut Value, name: &str, size: f32) -> usize {
    let positions = add_floats(model, "VEC3", &TRIANGLE.map(|part| part * size));
    push(model, "meshes", json!({"name": name, "primitives": [{"attributes": {"POSITION": positions}}]}))
}

/// One scene of these nodes, with a triangle as mesh 0.
pub(crate) fn model(nodes: Value) -> Value {
    let all = nodes.as_array().unwrap();
    let is_child = |index: &usize| {
        all.iter().any(|node| node["children"].as_array().is_some_and(|list| list.contains(&json!(index))))
    };
    let roots: Vec<usize> = (0..all.len()).filter(|index| !is_child(index)).collect();
    let mut model = json!({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": roots}], "nodes": nodes});
    add_triangle(&mut model, "triangle", 1.0);
    model
}

/// A table with a cup on it, and a lamp.
pub(crate) fn room() -> Value {
    model(json!([
        {"name": "Table", "mesh": 0, "scale": [2, 1, 2], "children": [1]},
        {"name": "Cup", "mesh": 0, "translation": [0, 1, 0]},
        {"name": "Lamp", "mesh": 0, "translation": [5, 0, 0]},
    ]))
}

/// Gives mesh 0 a material called Paint that shows the image.
pub(crate) fn textured(mut model: Value, image: Value) -> Value {
    let uvs = add_floats(&mut model, "VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]);
    let source = push(&mut model, "images", image);
    let index = push(&mut model, "textures", json!({"source": source}));
    let paint = json!({"name": "Paint", "pbrMetallicRoughness": {"baseColorTexture": {"index": index}}});
    model["meshes"][0]["primitives"][0]["material"] = push(&mut model, "materials", paint).into();
    model["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = uvs.into();
    model
}

/// A bit of everything: a texture, a variant, a light, a camera, a matrix, a second scene, a skin and an animation.
pub(crate) fn workshop() -> Value {
    let nodes = json!([
        {"name": "Bench", "mesh": 0, "matrix": [0, 0, -2, 0, 0, 1, 0, 0, 3, 0, 0, 0, 1, 2, 3, 1], "children": [1, 2]},
        {"name": "Vice", "mesh": 0, "rotation": [0, 0, 0.6, 0.8], "extras": {"uuid": "v-1"}},
        {"name": "Bulb", "translation": [0, 2, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"name": "Eye", "camera": 0},
        {"name": "Rig", "children": [5, 7]},
        {"name": "Hip", "children": [6]},
        {"name": "Knee", "translation": [0, -1, 0]},
        {"name": "Leg", "mesh": 1, "skin": 0},
        {"name": "Spare", "mesh": 0},
    ]);
    let mut model = textured(model(nodes), json!({"uri": data_uri(&png(200))}));
    model["scenes"] = json!([{"nodes": [0, 3, 4]}, {"name": "Store", "nodes": [8]}]);
    push(&mut model, "materials", json!({"name": "Rust", "emissiveFactor": [0.5, 0.1, 0]}));
    model["meshes"][0]["primitives"][0]["extensions"] =
        json!({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}});
    model["extensionsUsed"] = json!(["KHR_lights_punctual", "KHR_materials_variants"]);
    model["extensions"] = json!({
        "KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 40, "extras": {"socket": "E27"}}]},
        "KHR_materials_variants": {"variants": [{"name": "Old"}]},
    });
    model["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}]);

    let leg = add_triangle(&mut model, "leg", 2.0);
    let view = add_view(&mut model, &[0, 1, 0, 0].repeat(3));
    let joints =
        push(&mut model, "accessors", json!({"bufferView": view, "componentType": 5121, "count": 3, "type": "VEC4"}));
    let weights = add_floats(&mut model, "VEC4", &[0.5, 0.5, 0.0, 0.0].repeat(3));
    model["meshes"][leg]["primitives"][0]["attributes"]["JOINTS_0"] = joints.into();
    model["meshes"][leg]["primitives"][0]["attributes"]["WEIGHTS_0"] = weights.into();
    model["skins"] = json!([{"joints": [5, 6], "skeleton": 5}]);
    let times = add_floats(&mut model, "SCALAR", &[0.0, 1.0]);
    let [growth, bend] = [2.0, 3.0].map(|end| add_floats(&mut model, "VEC3", &[1.0, 1.0, 1.0, end, end, end]));
    model["animations"] = json!([{
        "samplers": [{"input": times, "output": growth}, {"input": times, "output": bend}],
        "channels": [{"sampler": 0, "target": {"node": 1, "path": "scale"}}, {"sampler": 1, "target": {"node": 6, "path": "scale"}}],
    }]);
    model
}

pub(crate) fn encode(red: u8, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(4, 2, image::Rgb([red, 30, 30])).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub(crate) fn png(red: u8) -> Vec<u8> {
    encode(red, image::ImageFormat::Png)
}

/// The room with its triangle in the binary chunk. `padding` follows the JSON, which is one byte past a multiple of four.
pub(crate) fn room_glb(padding: &[u8], extra_length: usize) -> Vec<u8> {
    let mut model = room();
    model["buffers"] = json!([{"byteLength": 36}]);
    let mut text = model.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4) + 1, b' ');
    text.extend(padding);
    let word = |value: usize| (value as u32).to_le_bytes();
    let chunks = [&word(text.len())[..], b"JSON", &text, &word(36), b"BIN\0", bytemuck::cast_slice(&TRIANGLE)].concat();
    [&b"glTF"[..], &word(2), &word(12 + chunks.len() + extra_length), &chunks].concat()
}
