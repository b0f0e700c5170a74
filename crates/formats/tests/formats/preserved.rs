//! Extensions that are not shown still merge, renumber and follow edits.

use glam::{DQuat, DVec3};
use maquette_formats::ExportOptions;
use maquette_scene::Edit;
use serde_json::{Value, json};

use crate::edits::*;
use crate::models::*;
use crate::support::*;

const XMP: &str = "KHR_xmp_json_ld";
const IES: &str = "EXT_lights_ies";

fn node<'a>(model: &'a Value, name: &str) -> &'a Value {
    model["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap()
}

/// A model with a packet for the file and one for its first node.
fn credited(name: &str) -> Value {
    let flags = json!({XMP: {"packet": 1}, "KHR_node_selectability": {"selectable": false}, "KHR_node_hoverability": {"hoverable": false}});
    let mut model = model(json!([{"name": name, "extensions": flags}, {"name": format!("{name} spare")}]));
    model["asset"] = json!({"version": "2.0", "extras": {"author": name}, "extensions": {XMP: {"packet": 0}}});
    model["extensions"] =
        json!({XMP: {"packets": [{"dc:rights": format!("File {name}")}, {"dc:rights": format!("Node {name}")}]}});
    model["extensionsUsed"] = json!([XMP, "KHR_node_selectability", "KHR_node_hoverability"]);
    model
}

fn rights<'a>(model: &'a Value, holder: &Value) -> &'a Value {
    &model["extensions"][XMP]["packets"][holder["extensions"][XMP]["packet"].as_u64().unwrap() as usize]["dc:rights"]
}

#[test]
fn credits_survive_merging_and_deleting() {
    let folder = Folder::new();
    let mut scene = folder.scene(&credited("A"));
    assert_eq!(messages(&scene), "");
    let wrapper = import(&mut scene, &folder.write_model("b.gltf", &credited("B")));
    alter(&mut scene, wrapper, |details| details.extras = Some(r#"{"mine":1}"#.into()));
    delete(&mut scene, "A");
    let exported = folder.export(&scene, "out.glb");
    assert_eq!(names(&exported["nodes"]), ["A spare", "B", "B spare", "b"]);
    let holders = [&exported["asset"], node(&exported, "b"), node(&exported, "B")];
    assert_eq!(holders.map(|holder| rights(&exported, holder)), ["File A", "File B", "Node B"]);
    assert_eq!(node(&exported, "b")["extras"], json!({"mine": 1, "asset": {"author": "B"}}));
    assert_eq!(node(&exported, "B")["extensions"]["KHR_node_selectability"], json!({"selectable": false}));

    reparent(&mut scene, "B spare", None);
    apply(&mut scene, Edit::Remove(wrapper));
    let exported = folder.export(&scene, "out.glb");
    assert_eq!(rights(&exported, node(&exported, "B spare")), "File B");
    assert_eq!(
        exported["asset"]["extras"],
        json!({"author": "A", "merged": [{"name": "b", "asset": {"author": "B"}}]})
    );
}

/// A tree with two lower levels that are in no scene, and a rock.
fn tree() -> Value {
    let mut model = model(json!([
        {"name": "Rock", "mesh": 0},
        {"name": "Tree", "mesh": 0, "translation": [4, 0, 0], "extensions": {"MSFT_lod": {"ids": [2, 3]}},
            "extras": {"MSFT_screencoverage": [0.5, 0.2, 0.01]}},
        {"name": "Medium", "mesh": 1, "translation": [4, 0, 0]},
        {"name": "Low", "translation": [5, 0, 0], "children": [4]},
        {"name": "Card", "mesh": 1},
    ]));
    add_triangle(&mut model, "coarse", 1.0);
    model["scenes"][0]["nodes"] = json!([0, 1]);
    model["extensionsUsed"] = json!(["MSFT_lod"]);
    model
}

/// The name and the position of each level of each node that has levels.
fn levels(model: &Value) -> Vec<Vec<(&str, [i64; 3])>> {
    let describe = |id: &Value| {
        let level = &model["nodes"][id.as_u64().unwrap() as usize];
        (
            level["name"].as_str().unwrap(),
            [0, 1, 2].map(|axis| level["translation"][axis].as_f64().unwrap().round() as i64),
        )
    };
    let lists =
        model["nodes"].as_array().unwrap().iter().filter_map(|node| node["extensions"]["MSFT_lod"]["ids"].as_array());
    lists.map(|ids| ids.iter().map(describe).collect()).collect()
}

#[test]
fn levels_of_detail_follow_their_node_and_its_copies() {
    for is_imported in [false, true] {
        let folder = Folder::new();
        let mut scene = folder.scene(&if is_imported { room() } else { tree() });
        if is_imported {
            import(&mut scene, &folder.write_model("tree.gltf", &tree()));
        }
        let original = find(&scene, "Tree");
        duplicate(&mut scene, original);
        let mut moved = scene[original].transform;
        moved.translation += DVec3::Y;
        moved.rotation = DQuat::from_rotation_y(std::f64::consts::PI);
        apply(&mut scene, Edit::Transform(original, moved));
        delete(&mut scene, "Rock");
        let exported = folder.export(&scene, "out.gltf");
        let mut levels = levels(&exported);
        levels.sort();
        assert_eq!(levels, [[("Medium", [4, 0, 0]), ("Low", [5, 0, 0])], [("Medium", [4, 1, 0]), ("Low", [3, 1, 0])]]);
        assert_eq!(names(&exported["nodes"]).iter().filter(|name| **name == "Card").count(), 2);
    }
}

#[test]
fn a_level_that_viewers_place_at_its_node_stays_without_a_transform() {
    let mut model = tree();
    model["nodes"][2] = json!({"name": "Medium", "mesh": 1});
    let folder = Folder::new();
    let mut scene = folder.scene(&model);
    raise(&mut scene, "Tree");
    assert_eq!(
        differences(&model, &folder.export(&scene, "out.gltf")),
        ["/nodes/1/translation/1", "/nodes/3/translation/1"]
    );
}

#[test]
fn levels_of_detail_are_deleted_with_their_node_or_alone() {
    let without = |name: &str| {
        let folder = Folder::new();
        let mut scene = folder.scene(&tree());
        delete(&mut scene, name);
        folder.export(&scene, "out.gltf")
    };
    let exported = without("Tree");
    assert_eq!((names(&exported["nodes"]), names(&exported["meshes"])), (vec!["Rock"], vec!["triangle"]));
    let exported = without("Medium");
    assert_eq!(levels(&exported), [[("Low", [5, 0, 0])]]);
    assert_eq!(node(&exported, "Tree")["extras"]["MSFT_screencoverage"], json!([0.2, 0.01]));
}

#[test]
fn material_levels_are_renumbered_and_go_with_their_material() {
    let mut model = model(json!([{"name": "A", "mesh": 0}, {"name": "B", "mesh": 1}]));
    add_triangle(&mut model, "b", 1.0);
    let with_level = |id: u32| json!({"extensions": {"MSFT_lod": {"ids": [id]}}});
    model["materials"] = json!([{"name": "Low A"}, with_level(0), {"name": "Low B"}, with_level(2)]);
    model["meshes"][0]["primitives"][0]["material"] = 1.into();
    model["meshes"][1]["primitives"][0]["material"] = 3.into();
    model["extensionsUsed"] = json!(["MSFT_lod"]);
    let folder = Folder::new();
    let mut scene = folder.scene(&model);
    delete(&mut scene, "A");
    assert_eq!(folder.export(&scene, "out.gltf")["materials"], json!([{"name": "Low B"}, with_level(0)]));
}

#[test]
fn light_profiles_travel_with_their_nodes() {
    let lamp = |name: &str| {
        let mut model = model(json!([{"name": name, "extensions": {IES: {"light": 0}}}]));
        model["extensions"] = json!({IES: {"lights": [{"uri": format!("{name}.ies")}]}});
        model["extensionsUsed"] = json!([IES]);
        model
    };
    let folder = Folder::new();
    folder.write("a.ies", "IESNA:LM-63-2002 a");
    folder.write("kit/b.ies", "IESNA:LM-63-2002 b");
    let mut scene = folder.scene(&lamp("a"));
    import(&mut scene, &folder.write_model("kit/other.gltf", &lamp("b")));
    assert_eq!(node(&folder.export(&scene, "out/both.gltf"), "b")["extensions"][IES]["light"], 1);
    assert_eq!([folder.text("out/a.ies"), folder.text("out/b.ies")], ["IESNA:LM-63-2002 a", "IESNA:LM-63-2002 b"]);

    delete(&mut scene, "a");
    let exported = folder.export(&scene, "one.glb");
    assert_eq!(
        exported["extensions"][IES]["lights"],
        json!([{"bufferView": 2, "mimeType": "application/x-ies-lm-63"}])
    );
    assert!(folder.read("one.glb").windows(10).any(|bytes| bytes == b"-63-2002 b"));
}

#[test]
fn a_single_root_is_promised_only_while_it_holds() {
    let mut model = model(json!([{"name": "Root", "children": [1, 2]}, {"name": "A"}, {"name": "B"}]));
    model["extensionsUsed"] = json!(["GODOT_single_root"]);
    let edits: [(SceneEdit, bool); 4] = [
        (|scene| drop(raise(scene, "A")), true),
        (|scene| delete(scene, "A"), true),
        (|scene| drop(raise(scene, "Root")), true),
        (|scene| reparent(scene, "A", None), false),
    ];
    for (edit, holds) in edits {
        let folder = Folder::new();
        let mut scene = folder.scene(&model);
        edit(&mut scene);
        assert_eq!(folder.export(&scene, "out.gltf")["extensionsUsed"].is_array(), holds);
    }
    let folder = Folder::new();
    let mut scene = folder.scene(&model);
    raise(&mut scene, "Root");
    let exported = export(&scene, &folder.path("out.glb"), &ExportOptions::default()).unwrap();
    assert_names(exported.report, &["GODOT_single_root", "transform"]);
}

#[test]
fn copying_an_unknown_extension_is_reported() {
    let mut model = room();
    model["nodes"][2]["extensions"] = json!({"ACME_link": {"node": 0}});
    model["extensionsUsed"] = json!(["ACME_link"]);
    let report_after_copying = |name: &str| {
        let folder = Folder::new();
        let mut scene = folder.scene(&model);
        let id = find(&scene, name);
        duplicate(&mut scene, id);
        export(&scene, &folder.path("out.glb"), &ExportOptions::default()).unwrap().report.to_string()
    };
    assert_names(report_after_copying("Lamp"), &["ACME_link", "still point at the original's"]);
    assert_eq!(report_after_copying("Cup"), "1 node added");
}
