//! Exports obey the rules of the extensions that they use.

use std::sync::Arc;

use glam::{DVec4, Vec3, Vec4};
use maquette_formats::{ExportOptions, load_image};
use maquette_scene::{AssetId, Edit, Material, MaterialId, Scene, Shape, StableId, TextureSlot, TextureUse};
use serde_json::{Value, json};

use crate::edits::*;
use crate::models::*;
use crate::support::*;

const VARIANTS: &str = "KHR_materials_variants";

/// A model with one node, and a material and a variant of each name.
fn product(name: &str, finishes: &[&str]) -> Value {
    let mut model = model(json!([{"name": name, "mesh": 0}]));
    model["materials"] = finishes.iter().map(|finish| json!({"name": format!("{name} {finish}")})).collect();
    let mappings: Vec<Value> = (0..finishes.len()).map(|at| json!({"material": at, "variants": [at]})).collect();
    model["meshes"][0]["primitives"][0]["material"] = 0.into();
    model["meshes"][0]["primitives"][0]["extensions"] = json!({VARIANTS: {"mappings": mappings}});
    model["extensions"] =
        json!({VARIANTS: {"variants": finishes.iter().map(|name| json!({"name": name})).collect::<Value>()}});
    model["extensionsUsed"] = json!([VARIANTS]);
    model
}

fn mappings(model: &Value, mesh: usize) -> &Value {
    &model["meshes"][mesh]["primitives"][0]["extensions"][VARIANTS]["mappings"]
}

fn with_material(material: Value) -> Value {
    let mut model = room();
    model["extensionsUsed"] = material["extensions"].as_object().unwrap().keys().cloned().collect();
    model["materials"] = json!([material]);
    model["meshes"][0]["primitives"][0]["material"] = 0.into();
    model
}

fn set_texture(scene: &mut Scene, id: MaterialId, slot: TextureSlot, path: &std::path::Path) {
    let texture = TextureUse::new(load_image(scene, path).unwrap());
    repaint(scene, id, |material| drop(material.textures.insert(slot, texture)));
}

#[test]
fn merged_variants_of_one_name_become_one() {
    let folder = Folder::new();
    let mut scene = folder.scene(&product("Sofa", &["Blue", "Red"]));
    import(&mut scene, &folder.write_model("chair.gltf", &product("Chair", &["Red", "Green", "Red"])));
    let exported = folder.export(&scene, "out.gltf");
    assert_eq!(names(&exported["extensions"][VARIANTS]["variants"]), ["Blue", "Red", "Green", "Red"]);
    let expected =
        json!([{"material": 2, "variants": [1]}, {"material": 3, "variants": [2]}, {"material": 4, "variants": [3]}]);
    assert_eq!(mappings(&exported, 1), &expected);
}

#[test]
fn a_chosen_variant_leaves_the_unmapped_ones_as_they_looked() {
    for has_default in [true, false] {
        let mut model = product("Car", &["Standard", "Sport"]);
        let primitive = &mut model["meshes"][0]["primitives"][0];
        primitive["extensions"][VARIANTS]["mappings"].as_array_mut().unwrap().remove(0);
        if !has_default {
            primitive.as_object_mut().unwrap().remove("material");
        }
        let folder = Folder::new();
        let mut scene = folder.scene(&model);
        apply(&mut scene, Edit::Variant(AssetId(0), Some(1)));
        folder.export(&scene, "out.gltf");
        let mut scene = folder.open("out.gltf");
        let shown = |scene: &Scene| (**scene.material(material_of(scene, "Car")).unwrap()).clone();
        assert_eq!(shown(&scene).name.as_deref(), Some("Car Sport"));
        apply(&mut scene, Edit::Variant(AssetId(0), Some(0)));
        assert_eq!(shown(&scene), Material { name: has_default.then(|| "Car Standard".into()), ..Material::default() });
    }
}

#[test]
fn a_variant_that_gets_a_texture_gets_uvs() {
    let folder = Folder::new();
    let mut scene = folder.scene(&product("Sofa", &["Blue", "Red"]));
    let red = MaterialId::Source { asset: AssetId(0), index: 1 };
    set_texture(&mut scene, red, TextureSlot::BaseColor, &folder.write("a.png", png(1)));
    assert!(folder.export(&scene, "out.glb")["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"].is_number());
}

#[test]
fn unlit_and_spec_gloss_materials_get_no_extension_that_they_exclude() {
    let (unlit, clearcoat, spec_gloss) =
        ("KHR_materials_unlit", "KHR_materials_clearcoat", "KHR_materials_pbrSpecularGlossiness");
    type MaterialEdit = fn(&mut Material);
    let cases: [(Value, MaterialEdit, &str); 4] = [
        (json!({clearcoat: {"clearcoatFactor": 1}}), |material| material.unlit = true, unlit),
        (json!({unlit: {}}), |material| material.clearcoat = 1.0, unlit),
        (json!({spec_gloss: {}}), |material| material.clearcoat = 1.0, spec_gloss),
        (json!({spec_gloss: {"diffuseFactor": [1, 0, 0, 1]}}), |material| material.unlit = true, unlit),
    ];
    for (extensions, edit, remaining) in cases {
        let folder = Folder::new();
        let mut scene = folder.scene(&with_material(json!({"extensions": extensions})));
        let id = material_of(&scene, "Cup");
        repaint(&mut scene, id, edit);
        let exported = folder.export(&scene, "out.gltf");
        assert_eq!(exported["materials"][0]["extensions"], json!({remaining: {}}));
        assert_eq!(exported["extensionsUsed"], json!([remaining]));
        let color = |scene: &Scene| -> DVec4 { scene.material(id).unwrap().base_color };
        assert_eq!(color(&folder.open("out.gltf")), color(&scene));
    }
}

#[test]
fn anisotropy_brings_tangents_or_a_normal_texture() {
    let folder = Folder::new();
    let mut scene = folder.scene(&room());
    let brushed = MaterialId::Made(StableId(1));
    repaint(&mut scene, brushed, |material| material.anisotropy = 0.5);
    let plane = add(&mut scene, "Plane", None);
    alter(&mut scene, plane, |details| details.shape = Some(Shape::Plane));
    alter(&mut scene, plane, |details| details.materials = vec![(0, brushed)]);
    assert!(folder.export(&scene, "out.glb")["materials"][0]["normalTexture"].is_null());
    let reopened = folder.open("out.glb");
    let tangents = &reopened.mesh(find(&reopened, "Plane")).unwrap().primitives[0].geometry.tangents;
    assert_eq!(tangents, &[Vec4::from((Vec3::X, 1.0)); 4]);

    // The cup has no normals, without which tangents are ignored.
    alter_named(&mut scene, "Cup", |details| details.materials = vec![(0, brushed)]);
    assert_eq!(folder.export(&scene, "out.gltf")["materials"][0]["normalTexture"], json!({"index": 0, "scale": 0}));
}

/// A KTX2 file of one uncompressed sRGB pixel.
fn plain_ktx2(pixel: [u8; 4]) -> Vec<u8> {
    const R8G8B8A8_SRGB: u32 = 43;
    let header = [R8G8B8A8_SRGB, 1, 1, 1, 0, 0, 1, 1, 0, 104, 4, 0, 0, 0, 0, 0, 0];
    let level = [108, 0, 4, 0, 4, 0];
    let words: Vec<u8> = header.into_iter().chain(level).chain([4]).flat_map(u32::to_le_bytes).collect();
    [b"\xABKTX 20\xBB\r\n\x1A\n".as_slice(), &words, &pixel].concat()
}

#[test]
fn only_basis_universal_data_is_written_as_basisu() {
    let exported_with = |bytes: &[u8]| {
        let folder = Folder::new();
        let mut scene = folder.scene(&workshop());
        let paint = material_of(&scene, "Vice");
        set_texture(&mut scene, paint, TextureSlot::BaseColor, &folder.write("a.ktx2", bytes));
        let exported = folder.export(&scene, "out.glb");
        (exported, folder.open("out.glb").primary_asset().unwrap().images[0].decode().unwrap().rgba)
    };
    let (plain, pixels) = exported_with(&plain_ktx2([1, 2, 3, 4]));
    assert_eq!((&plain["images"][0]["mimeType"], &plain["extensionsRequired"]), (&json!("image/png"), &Value::Null));
    assert_eq!(pixels, [1, 2, 3, 4]);
    let (basis, _) = exported_with(include_bytes!("../fixtures/quarters-etc1s.ktx2"));
    assert_eq!(basis["extensionsRequired"], json!(["KHR_texture_basisu"]));
}

#[test]
fn an_extension_is_no_longer_required_once_its_last_use_is_gone() {
    let mut model = textured(
        model(json!([{"name": "Packed", "mesh": 0}, {"name": "Plain", "mesh": 1}])),
        json!({"uri": data_uri(&encode(1, image::ImageFormat::WebP))}),
    );
    add_triangle(&mut model, "plain", 1.0);
    model["textures"][0] = json!({"extensions": {"EXT_texture_webp": {"source": 0}}});
    let view = add_view(&mut model, &[0; 12]);
    model["accessors"][1] = json!({"bufferView": view, "componentType": 5123, "count": 3, "type": "VEC2"});
    model["extensionsUsed"] = json!(["EXT_texture_webp", "KHR_mesh_quantization", "KHR_materials_sheen"]);
    model["extensionsRequired"] = json!(["EXT_texture_webp", "KHR_mesh_quantization"]);
    let lists_without = |name: &str| {
        let folder = Folder::new();
        let mut scene = folder.scene(&model);
        delete(&mut scene, name);
        let exported = folder.export(&scene, "out.gltf");
        [exported["extensionsUsed"].clone(), exported["extensionsRequired"].clone()]
    };
    assert_eq!(lists_without("Plain"), [model["extensionsUsed"].clone(), model["extensionsRequired"].clone()]);
    assert_eq!(lists_without("Packed"), [json!(["KHR_materials_sheen"]), Value::Null]);
}

#[test]
fn infinity_is_exported_as_the_value_that_was_shown() {
    let mut model = workshop();
    model["materials"][1] = json!({"emissiveFactor": ["?", 0.5, 0.25], "pbrMetallicRoughness": {"metallicFactor": "?"}, "extras": {"a": "?"}});
    model["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({"KHR_texture_transform": {"offset": ["?", 0]}});
    push(&mut model, "extensionsUsed", json!("KHR_texture_transform"));
    model["cameras"][0]["perspective"] = json!({"yfov": 0.7, "znear": "?", "zfar": "?"});
    model["extensions"]["KHR_lights_punctual"]["lights"][0]["range"] = "?".into();
    let folder = Folder::new();
    folder.write("room.gltf", model.to_string().replace("\"?\"", "inf"));
    let exported = folder.export(&folder.open("room.gltf"), "out.gltf");
    maquette_validator::assert_valid(&folder.path("out.gltf"));
    assert_eq!(
        exported["materials"][1],
        json!({"emissiveFactor": [0, 0.5, 0.25], "pbrMetallicRoughness": {}, "extras": {"a": null}})
    );
    assert_eq!(exported["cameras"][0]["perspective"], json!({"yfov": 0.7, "znear": 0.1}));
}

#[test]
fn reserved_characters_of_a_uri_are_encoded() {
    for (name, uri) in [("wood#1.png", "wood%231.png"), ("100%.png", "100%25.png")] {
        let folder = Folder::new();
        folder.write(name, png(1));
        let scene = folder.scene(&textured(room(), json!({"uri": name})));
        for output in ["beside.gltf", "out/apart.gltf"] {
            assert_eq!(folder.export(&scene, output)["images"][0]["uri"], uri);
            maquette_validator::assert_valid(&folder.path(output));
        }
    }
}

#[test]
fn deeply_nested_extras_never_give_a_file_that_cannot_be_opened() {
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    let folder = Folder::new();
    let mut scene = folder.scene(&room());
    folder.write("other.gltf", format!(r#"{{"asset": {{"version": "2.0"}}, "extras": {}}}"#, nested(126)));
    import(&mut scene, &folder.path("other.gltf"));
    let mut export_at = |depth: usize| {
        alter_named(&mut scene, "Cup", |details| details.extras = Some(Arc::from(nested(depth))));
        export(&scene, &folder.path("out.glb"), &ExportOptions::default())
    };
    export_at(124).unwrap();
    assert_names(export_at(125).unwrap_err(), &["Cup", "nested"]);
    assert_eq!(messages(&folder.open("out.glb")), "");
}

#[test]
fn visibility_is_written_and_read_back() {
    let folder = Folder::new();
    let mut scene = folder.scene(&room());
    for (invisible, name) in [(true, "off.gltf"), (false, "on.gltf")] {
        alter_named(&mut scene, "Cup", |details| details.invisible = invisible);
        assert_eq!(
            folder.export(&scene, name)["nodes"][1]["extensions"],
            json!({"KHR_node_visibility": {"visible": !invisible}})
        );
        scene = folder.open(name);
        assert_eq!(scene[find(&scene, "Cup")].details.invisible, invisible);
    }
}
