//! Encodings, escapes and other spellings of the same file.

use encoding_rs::{Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use glam::DVec3;
use maquette_formats::{ExportOptions, decode_text};
use maquette_scene::{Edit, Transform};
use serde_json::json;

use crate::edits::*;
use crate::models::*;
use crate::support::*;

fn encoded(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

#[test]
fn a_single_western_name_is_read_as_it_was_written() {
    let names = "Café Tür Größe Niño Crème Müller Ærø São Château Île Fenêtre Bühne Lámpara Ström Þór Äpfel Öl Übung É à \
        ü ß © 90° m² µm ½ ×2 Ação Coração Piñón Città Naïve Søm Gård Ø20 Würfel.001 Küche_Tür éé öö Straße «a» €5 Œil";
    let misread: Vec<_> = (names.split(' ').map(|name| format!(r#"{{"name":"{name}"}}"#)))
        .filter(|text| decode_text(&encoded(text, WINDOWS_1252)) != *text)
        .collect();
    assert_eq!(misread, [""; 0]);
}

#[test]
fn other_legacy_encodings_are_detected() {
    for (name, encoding) in [("木のテーブル", SHIFT_JIS), ("Деревянный стол", WINDOWS_1251), ("客厅的木头桌子", GBK)]
    {
        let folder = Folder::new();
        folder.write("room.gltf", encoded(&room().to_string().replace("Table", name), encoding));
        let scene = folder.open("room.gltf");
        assert_names(messages(&scene), &[encoding.name()]);
        assert_eq!(folder.export(&scene, "out.gltf")["nodes"][0]["name"], name);
    }
}

#[test]
fn utf_8_names_survive_beside_a_legacy_one() {
    assert_eq!(decode_text(b"[\"T\xC3\xBCr\", \"\xA9 Caf\xE9\"]"), r#"["Tür", "© Café"]"#);
}

#[test]
fn a_document_bound_to_names_that_were_read_as_latin_1_keeps_its_edits() {
    let folder = Folder::new();
    let text = room().to_string().replace("Lamp", "Настольная лампа");
    let bytes = encoded(&text, WINDOWS_1251);
    folder.write("room.gltf", &*encoding_rs::mem::decode_latin1(&bytes));
    let mut scene = folder.open("room.gltf");
    let lamp = scene.walk().last().unwrap();
    apply(&mut scene, Edit::Transform(lamp, Transform::from_translation(DVec3::Z)));
    folder.save(&scene, "room.ron");
    folder.write("room.gltf", bytes);
    assert_eq!(origin(&folder.open("room.ron"), "Настольная лампа"), [0.0, 0.0, 1.0]);
}

#[test]
fn escaped_keys_and_decimal_indices_are_valid_and_stay() {
    let text = room().to_string().replace(r#""mesh":0"#, r#""m\u0065sh":0.0"#).replace("[1]", "[1e0]");
    let text = text.replace(r#""nodes""#, r#""\u006eodes""#).replace("translation", r"tr\u0061nslation");
    let folder = Folder::new();
    folder.write("room.gltf", &text);
    let mut scene = folder.open("room.gltf");
    assert_eq!((messages(&scene), origin(&scene, "Cup")), (String::new(), [0.0, 1.0, 0.0]));
    export(&scene, &folder.path("same.gltf"), &ExportOptions::default()).unwrap();
    assert_eq!(folder.text("same.gltf"), text);

    let lamp = find(&scene, "Lamp");
    assert!(scene.mesh(lamp).is_some());
    apply(&mut scene, Edit::Transform(lamp, Transform::from_translation(DVec3::Z)));
    export(&scene, &folder.path("moved.gltf"), &ExportOptions::default()).unwrap();
    assert_eq!(folder.text("moved.gltf"), text.replace("[5,0,0]", "[0,0,1]"));
}

#[test]
fn an_escaped_extension_name_is_still_known() {
    let folder = Folder::new();
    folder.write("room.gltf", workshop().to_string().replace("KHR_lights_", r"KHR\u005flights_"));
    let scene = folder.open("room.gltf");
    assert_eq!(messages(&scene), "");
    assert!(scene[find(&scene, "Bulb")].details.light.is_some());
}

#[test]
fn accents_match_composed_or_decomposed() {
    let spellings = ["B\u{FC}ro/T\u{FC}r.png", "Bu\u{308}ro/Tu\u{308}r.png"];
    for (uri, file) in [(spellings[0], spellings[1]), (spellings[1], spellings[0])] {
        let folder = Folder::new();
        folder.write(file, png(200));
        let scene = folder.scene(&textured(room(), json!({"uri": uri})));
        assert_eq!(scene.primary_asset().unwrap().images[0].size, Some([4, 2]));
    }
}

#[test]
fn features_of_a_newer_gltf_are_named() {
    let mut model = room();
    model["asset"] = json!({"version": "2.1", "minVersion": "2.1"});
    model["externalAssets"] = json!([{"file": 0}]);
    model["nodes"][2] = json!({"externalAsset": 0});
    assert_names(messages(&Folder::new().scene(&model)), &["needs glTF 2.1", "nodes[2]: its externalAsset"]);
}
