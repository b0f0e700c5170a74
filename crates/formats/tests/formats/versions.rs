//! Documents of every version open whole, and are saved as the current one.

use glam::DVec4;
use maquette_scene::{LightKind, Scene, Shape};

use crate::edits::{find, material_of, origin};
use crate::support::{Folder, messages};

fn open_fixture(text: &str) -> (Folder, Scene) {
    let folder = Folder::new();
    folder.write("workshop.gltf", include_bytes!("../fixtures/workshop.gltf"));
    folder.write("yard.gltf", include_bytes!("../fixtures/yard.gltf"));
    folder.write("red.png", include_bytes!("../fixtures/red.png"));
    folder.write("scene.ron", text);
    let scene = folder.open("scene.ron");
    (folder, scene)
}

/// Sorted, and without the comments and brackets that version 1 laid its tables out with.
fn record_lines(text: &str) -> Vec<&str> {
    let is_layout = |line: &str| line.trim().starts_with("//") || line.ends_with('{') || line.ends_with("},");
    let mut lines: Vec<&str> = text.lines().filter(|line| !is_layout(line)).collect();
    lines.sort_unstable();
    lines
}

#[test]
fn a_version_1_document_keeps_every_record() {
    let text = include_str!("../fixtures/version-1.ron").replace('\r', "");
    let (folder, scene) = open_fixture(&text);
    assert_eq!(messages(&scene), "");
    let saved = folder.save(&scene, "scene.ron");
    assert_eq!(record_lines(&saved), record_lines(&text.replace("version: 1,", "version: 2,")));
    assert_eq!((scene.node_count(), origin(&scene, "Ball")), (21, [1.0, 3.0, 3.0]));
    assert_eq!(scene[find(&scene, "Ball")].details.shape, Some(Shape::Sphere));
    assert!(matches!(scene[find(&scene, "Bulb")].details.light.as_deref().unwrap().kind, LightKind::Spot { .. }));
    assert_eq!(scene.material(material_of(&scene, "Ball")).unwrap().base_color, DVec4::new(1.0, 0.5, 0.25, 1.0));
}

#[test]
fn offset_groups_are_marked_in_version_1_alone() {
    let text = include_str!("../fixtures/version-1-offsets.ron");
    let extras = |text: &str| {
        let (_, scene) = open_fixture(text);
        ["Vice Offset", "Pair Offset", "Empty Offset"].map(|name| {
            let extras = scene[find(&scene, name)].details.extras.as_deref();
            extras.map(|extras| serde_json::from_str::<serde_json::Value>(extras).unwrap())
        })
    };
    assert_eq!(extras(text), [Some(serde_json::json!({"mass": 2, "maquette_offset_parent": true})), None, None]);
    assert_eq!(extras(&text.replace("version: 1", "version: 2")), [Some(serde_json::json!({"mass": 2})), None, None]);
}

#[test]
fn version_2_recipes_open_and_save_the_same() {
    let text = include_str!("../fixtures/version-2-mended.ron").replace('\r', "");
    let (folder, scene) = open_fixture(&text);
    assert_eq!(messages(&scene), "");
    assert_eq!(["Bench", "Bench.001"].map(|name| scene.triangle_count(find(&scene, name))), [1, 12]);
    assert_eq!(folder.save(&scene, "scene.ron"), text);
}

#[test]
fn a_version_2_document_opens_and_saves_the_same() {
    let text = include_str!("../fixtures/version-2.ron").replace('\r', "");
    let (folder, scene) = open_fixture(&text);
    assert_eq!(messages(&scene), "");
    assert_eq!(folder.save(&scene, "scene.ron"), text);
    assert_eq!(scene.scenes_of_root(find(&scene, "Wide view")), [0, 1]);
}

#[test]
fn a_version_2_level_opens_whole_and_saves_the_same() {
    let text = include_str!("../fixtures/version-2-level.ron").replace('\r', "");
    let (folder, scene) = open_fixture(&text);
    assert_eq!(messages(&scene), "");
    assert_eq!(["Posts", "Group copies"].map(|name| scene.instance_count(find(&scene, name))), [2, 3]);
    assert_eq!(scene.variant_names().join(" "), "Aged Dry Night");
    assert_eq!(scene.material_label(material_of(&scene, "Sign")), "Rust");
    assert_eq!(scene.keyed_nodes().collect::<Vec<_>>(), [find(&scene, "Kite")]);
    assert_eq!((scene.lighting().time_of_day, scene.export_settings().unwrap().skip_hidden), (17.0, true));
    assert_eq!(folder.save(&scene, "scene.ron"), text);
}
