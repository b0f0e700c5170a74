//! Saved scenes placed inside scenes.

use maquette_formats::{ExportOptions, OpenOptions, export, reload, save, save_with_assets};
use maquette_scene::Scene;

use crate::edits::{alter_named, delete, find, import, origin, raise};
use crate::models::room;
use crate::support::{Folder, assert_names, messages};

/// `house.ron` is the room with its lamp raised, and `town.ron` places it.
fn town(folder: &Folder) -> Scene {
    let mut house = folder.scene(&room());
    raise(&mut house, "Lamp");
    folder.save(&house, "house.ron");
    let mut town = Scene::new();
    import(&mut town, &folder.path("house.ron"));
    folder.save(&town, "town.ron");
    town
}

#[test]
fn a_placement_follows_its_document_and_that_ones_sources_with_its_overrides() {
    let folder = Folder::new();
    let mut town = town(&folder);
    raise(&mut town, "Cup");
    let mut house = folder.open("house.ron");
    raise(&mut house, "Lamp");
    alter_named(&mut house, "Cup", |details| details.name = Some("Mug".into()));
    folder.save(&house, "house.ron");
    let town = reload(&town, &OpenOptions::default()).unwrap().unwrap();
    assert_eq!((origin(&town, "Lamp"), origin(&town, "Mug")), ([5.0, 2.0, 0.0], [0.0, 2.0, 0.0]));
    assert_eq!(messages(&town), "");

    let mut model = room();
    model["nodes"][0]["translation"] = serde_json::json!([0, 0, 7.5]);
    folder.write_model("room.gltf", &model);
    assert_eq!(origin(&reload(&town, &OpenOptions::default()).unwrap().unwrap(), "Mug"), [0.0, 2.0, 7.5]);
}

#[test]
fn an_export_flattens_and_shares_the_meshes_of_different_scenes() {
    let folder = Folder::new();
    let mut town = town(&folder);
    let mut shed = Scene::new();
    import(&mut shed, &folder.path("room.gltf"));
    delete(&mut shed, "Table");
    folder.save(&shed, "shed.ron");
    ["house.ron", "shed.ron", "room.gltf"].into_iter().for_each(|name| _ = import(&mut town, &folder.path(name)));
    assert!(town.source_node(find(&town, "room")).unwrap().is_model);
    export(&town, &folder.path("out.glb"), &ExportOptions::default()).unwrap();
    maquette_validator::assert_no_new_errors(&folder.path("out.glb"), &[]);
    let output = folder.json("out.glb");
    let drawn = output["nodes"].as_array().unwrap().iter().filter(|node| node["mesh"] == 0).count();
    assert_eq!((drawn, output["meshes"].as_array().unwrap().len()), (10, 1));
}

#[test]
fn a_scene_cannot_come_to_contain_itself() {
    let folder = Folder::new();
    let town = town(&folder);
    let mut house = folder.open("house.ron");
    import(&mut house, &folder.path("town.ron"));
    assert_names(save(&house, &folder.path("house.ron")).unwrap_err(), &["house.ron → town.ron → house.ron"]);
    let refusal = export(&town, &folder.path("room.gltf"), &ExportOptions::default());
    assert_names(refusal.unwrap_err(), &["room.gltf → house.ron → room.gltf"]);

    // A merge can still leave a loop on disk. It opens, so that the loop can be deleted.
    let text = folder.save(&house, "copy.ron");
    folder.write("house.ron", text);
    assert_names(messages(&folder.open("town.ron")), &["house.ron → town.ron → house.ron"]);
}

#[test]
fn saving_with_assets_copies_a_nested_scene_and_what_it_uses() {
    let folder = Folder::new();
    save_with_assets(&town(&folder), &folder.path("packed/town.ron")).unwrap();
    assert_eq!(folder.names("packed"), ["house.ron", "room.gltf", "town.ron"].map(String::from).into());
    ["room.gltf", "house.ron"].into_iter().for_each(|name| std::fs::remove_file(folder.path(name)).unwrap());
    assert_eq!(origin(&folder.open("packed/town.ron"), "Lamp"), [5.0, 1.0, 0.0]);
}
