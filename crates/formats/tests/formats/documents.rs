//! The RON document: its text, its merges, and saving it.

use glam::DVec3;
use maquette_formats::{Choice, Needs, load_image, save, save_with_assets};
use maquette_scene::{Edit, EnvironmentSource, Lighting, MaterialId, Scene, StableId, TextureSlot, TextureUse};
use serde_json::json;

use crate::edits::*;
use crate::fixes::fix;
use crate::models::*;
use crate::support::*;

/// The room with its cup and lamp raised, saved as `room.ron`.
pub(crate) fn saved_room(folder: &Folder) -> String {
    let mut scene = folder.scene(&room());
    raise(&mut scene, "Cup");
    raise(&mut scene, "Lamp");
    folder.save(&scene, "room.ron")
}

#[track_caller]
pub(crate) fn assert_raised(scene: &Scene) {
    assert_eq!([origin(scene, "Cup"), origin(scene, "Lamp")], [[0.0, 2.0, 0.0], [5.0, 1.0, 0.0]]);
}

#[test]
fn an_undone_edit_leaves_no_trace_and_a_changed_value_is_one_line() {
    let folder = Folder::new();
    let before = saved_room(&folder);
    assert!(before.starts_with("(\n    version: 2,\n"));
    let mut scene = folder.open("room.ron");
    let undo = raise(&mut scene, "Table");
    scene.apply(undo).unwrap();
    assert_eq!(folder.save(&scene, "room.ron"), before);

    transform(&mut scene, "Lamp", |transform| transform.translation = DVec3::new(-0.0, 0.1, 4_500_000.123));
    let after = folder.save(&scene, "room.ron");
    let changed: Vec<&str> =
        after.lines().zip(before.lines()).filter(|(new, old)| new != old).map(|(new, _)| new.trim()).collect();
    assert_eq!(changed, ["translation: (0.0, 0.1, 4500000.123),"]);
}

#[test]
fn saving_elsewhere_rebases_paths() {
    let folder = Folder::new();
    saved_room(&folder);
    assert_names(folder.save(&folder.open("room.ron"), "a/b/copy.ron"), &["path: \"../../room.gltf\""]);
    assert_raised(&folder.open("a/b/copy.ron"));
}

#[cfg(unix)]
#[test]
fn links_stay_links() {
    let folder = Folder::new();
    folder.write_model("library/room.gltf", &room());
    std::os::unix::fs::symlink(folder.path("library"), folder.path("project/models")).unwrap();
    std::os::unix::fs::symlink(folder.write("project/real.ron", ""), folder.path("project/link.ron")).unwrap();
    folder.save(&folder.open("project/models/room.gltf"), "project/link.ron");
    assert_names(folder.text("project/real.ron"), &["path: \"models/room.gltf\""]);
}

#[test]
fn what_a_windows_editor_adds_is_accepted() {
    let folder = Folder::new();
    let text = saved_room(&folder).replace('\n', "\r\n").replace("\"room.gltf\"", "\".\\\\room.gltf\"");
    folder.write("room.ron", format!("\u{FEFF}// a note\r\n{text}"));
    assert_raised(&folder.open("room.ron"));
}

#[test]
fn nothing_in_a_document_is_silently_dropped() {
    let folder = Folder::new();
    let text = saved_room(&folder);
    let faults: [(&str, &str, &[&str]); 9] = [
        ("version: 2,", "version: 999, future: true,", &["999", "newer"]),
        ("version: 2,", "version: 2,\n    mystery: 1,", &["line 3", "mystery"]),
        ("translation:", "position:", &["line", "position"]),
        ("(0.0, 2.0, 0.0)", "(0.0, 1e999, 0.0)", &["line", "not finite"]),
        ("translation: (0.0, 2.0, 0.0)", "rotation: (0, 0, 0, 0)", &["Cup", "rotation"]),
        ("translation:", "light: (range: NaN), translation:", &["line", "not finite"]),
        ("main:", "materials: {\"1\": (textures: {Normal: (rotation: inf)})}, main:", &["line", "not finite"]),
        ("main:", "nodes: {\"1\": (), \"01\": ()}, main:", &["two records"]),
        ("\n", "\n<<<<<<< HEAD\n=======\n>>>>>>> other\n", &["line 2", "conflict"]),
    ];
    for (old, new, words) in faults {
        folder.write("bad.ron", text.replacen(old, new, 1));
        assert_names(folder.try_open("bad.ron").unwrap_err(), &[&["bad.ron"], words].concat());
    }
}

#[test]
fn a_merged_cycle_and_lost_parents_are_repaired_and_reported() {
    let folder = Folder::new();
    let nodes = r#""a": (name: "A", parent: "b"), "b": (name: "B", parent: "a"), "c": (name: "C", parent: "f"),
        "d": (name: "D", parent: "e"), "e": (removed: true)"#;
    folder.write("merged.ron", format!("(version: 1, nodes: {{{nodes}}})"));
    let scene = folder.open("merged.ron");
    assert_eq!((scene.node_count(), scene.roots().count()), (4, 3));
    assert_names(messages(&scene), &["cycle", "parent is gone", "parent was removed"]);
    folder.save(&scene, "merged.ron");
    assert_eq!(messages(&folder.open("merged.ron")), "");
}

#[test]
fn a_document_holds_no_comment_and_no_empty_table() {
    let text = saved_room(&Folder::new());
    assert!(!text.contains("//") && !text.contains("{}"), "{text}");
}

#[test]
fn a_binding_or_an_asset_that_a_merge_took_away_loses_no_edit() {
    let folder = Folder::new();
    let text = saved_room(&folder);
    let without =
        |start: &str, end: &str| [&text[..text.find(start).unwrap()], &text[text.find(end).unwrap()..]].concat();
    folder.write("merged.ron", without("\n            nodes: {", "\n        ),\n    },\n    overrides"));
    assert_eq!(folder.save(&folder.open("merged.ron"), "merged.ron"), text);

    folder.write("merged.ron", without("\n    assets: {", "\n    overrides: {"));
    folder.save(&folder.open("merged.ron"), "merged.ron");
    let relinked = fix(&folder.open("merged.ron"), Needs::ModelFile, Choice::File(&folder.path("room.gltf"))).unwrap();
    assert_eq!(folder.save(&relinked, "merged.ron"), text);
}

#[test]
fn a_lost_binding_is_recovered_though_a_twin_asset_has_the_same_key() {
    let folder = Folder::new();
    let mut scene = folder.scene(&room());
    let twin = import(&mut scene, &folder.write_model("twin.gltf", &room()));
    let tables = [scene.roots().next().unwrap(), scene.children(twin)[0]];
    for id in tables {
        alter(&mut scene, id, |details| details.hidden = true);
    }
    let text = folder.save(&scene, "room.ron");
    let bindings = text.rfind("\n            nodes: {").unwrap()..text.find("\n        ),\n    },\n    nodes").unwrap();
    folder.write("room.ron", [&text[..bindings.start], &text[bindings.end..]].concat());
    assert_eq!(folder.save(&folder.open("room.ron"), "room.ron"), text);
}

#[test]
fn a_texture_transform_too_large_for_32_bits_does_not_spoil_the_document() {
    let mut model = textured(room(), json!({"uri": data_uri(&png(9))}));
    let transform = json!({"KHR_texture_transform": {"scale": [1e39, 1], "rotation": -1e39}});
    model["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = transform;
    let folder = Folder::new();
    let mut scene = folder.scene(&model);
    let (made, copy) = (MaterialId::Made(StableId(7)), scene.primary_asset().unwrap().materials[0].clone());
    apply(&mut scene, Edit::Material(made, Some(copy)));
    alter_named(&mut scene, "Cup", |details| details.assign_material(0, Some(made)));
    folder.save(&scene, "room.ron");
    let texture = folder.open("room.ron").material(made).unwrap().textures[&TextureSlot::BaseColor].clone();
    assert_eq!(texture.transform, Default::default());
}

#[test]
fn a_failed_save_leaves_the_folder_as_it_was() {
    let folder = Folder::new();
    let before = saved_room(&folder);
    let scene = folder.open("room.gltf");
    assert_names(save(&scene, &folder.path("room.gltf")).unwrap_err(), &["own models"]);
    let mut permissions = std::fs::metadata(folder.path("room.ron")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("room.ron"), permissions).unwrap();
    assert_names(save(&scene, &folder.path("room.ron")).unwrap_err(), &["room.ron", "read-only"]);
    assert_eq!((folder.text("room.ron"), folder.names("").len()), (before, 2));
}

#[test]
fn saving_with_assets_makes_a_folder_that_stands_alone() {
    let (library, project) = (Folder::new(), Folder::new());
    library.write("textures/wood.png", png(1));
    library.write("b/wood.png", png(2));
    library.write_model("a/room.gltf", &textured(room(), json!({"uri": "../textures/wood.png"})));
    let other = library
        .write_model("b/room.gltf", &textured(model(json!([{"name": "Rug", "mesh": 0}])), json!({"uri": "wood.png"})));
    let mut scene = library.open("a/room.gltf");
    import(&mut scene, &other);
    raise(&mut scene, "Cup");
    raise(&mut scene, "Lamp");
    let image = load_image(&scene, &library.write("loose/wood.png", png(3))).unwrap();
    let made = MaterialId::Made(StableId::random());
    repaint(&mut scene, made, |material| {
        drop(material.textures.insert(TextureSlot::BaseColor, TextureUse::new(image)))
    });
    alter_named(&mut scene, "Lamp", |details| details.materials = vec![(0, made)]);

    save_with_assets(&scene, &project.path("scene.ron")).unwrap();
    drop(library);
    let scene = project.open("scene.ron");
    assert_raised(&scene);
    let shown = |name| {
        scene.material(material_of(&scene, name)).unwrap().textures[&TextureSlot::BaseColor].image.bytes().to_vec()
    };
    assert_eq!((["Cup", "Rug", "Lamp"].map(shown), messages(&scene)), ([1, 2, 3].map(png), String::new()));
    let names = project.names("");
    save_with_assets(&scene, &project.path("scene.ron")).unwrap();
    assert_eq!(project.names(""), names);
}

#[test]
fn lighting_is_saved_copied_with_assets_and_outlives_an_export_over_the_source() {
    let (library, project) = (Folder::new(), Folder::new());
    let mut scene = library.scene(&room());
    let environment = EnvironmentSource::File(library.write("skies/dusk.hdr", "pixels"));
    let lighting = Lighting { environment, exposure: -2.0, ground: true, ..Lighting::default() };
    apply(&mut scene, Edit::Lighting(Box::new(lighting.clone())));
    assert_names(library.save(&scene, "room.ron"), &["File(\"skies/dusk.hdr\")"]);
    assert_eq!(*library.open("room.ron").lighting(), lighting);

    save_with_assets(&scene, &project.path("scene.ron")).unwrap();
    assert_eq!(project.open("scene.ron").lighting().environment, EnvironmentSource::File(project.path("dusk.hdr")));
    assert_eq!(project.text("dusk.hdr"), "pixels");

    let exported = export(&scene, &library.path("room.gltf"), &Default::default()).unwrap();
    assert_eq!(*exported.rebased.unwrap().lighting(), lighting);
}
