//! Edits follow a source that is exported again.

use maquette_formats::{OpenOptions, counterparts, reload, watched_files};
use maquette_scene::{Scene, TextureSlot};
use serde_json::{Value, json};

use crate::documents::{assert_raised, saved_room};
use crate::edits::*;
use crate::models::*;
use crate::support::*;

/// Raises the last of `before`'s nodes, re-exports the source as `after`, and returns the indices of the raised nodes.
fn raised_after(before: Value, after: Value) -> Vec<u32> {
    let with_meshes = |nodes| {
        let mut model = model(nodes);
        add_triangle(&mut model, "large", 2.0);
        model
    };
    let folder = Folder::new();
    let mut scene = folder.scene(&with_meshes(before));
    let last = scene.walk().max_by_key(|&id| scene.source(id)).unwrap();
    apply(
        &mut scene,
        maquette_scene::Edit::Transform(last, maquette_scene::Transform::from_translation(glam::DVec3::Y)),
    );
    folder.save(&scene, "room.ron");
    folder.write_model("room.gltf", &with_meshes(after));
    let scene = folder.open("room.ron");
    let raised: Vec<u32> = scene
        .walk()
        .filter(|&id| scene[id].transform.translation.y == 1.0)
        .map(|id| scene.source(id).unwrap().1)
        .collect();
    assert_eq!(raised.is_empty(), messages(&scene).contains("no sure match"));
    raised
}

#[test]
fn each_rule_finds_the_node() {
    let twins = json!([{"name": "A"}, {"name": "A"}]);
    assert_eq!(raised_after(twins.clone(), twins), [1], "by index");
    let tagged = |name: &str, id: u32| json!({"name": name, "extras": {"UUID": id}});
    assert_eq!(
        raised_after(json!([tagged("A", 1), tagged("B", 2)]), json!([tagged("C", 2), tagged("B", 3)])),
        [0],
        "by id"
    );
    let (left, right, leg) = (
        |at| json!({"name": "L", "children": [at]}),
        |at| json!({"name": "R", "children": [at]}),
        json!({"name": "Leg"}),
    );
    assert_eq!(
        raised_after(json!([left(1), leg, right(3), leg]), json!([right(1), leg, left(3), leg])),
        [1],
        "by path"
    );
    assert_eq!(raised_after(json!([left(1), leg]), json!([leg, {"name": "X"}])), [0], "by name");
    assert_eq!(
        raised_after(json!([{"mesh": 0}, {"mesh": 1}]), json!([{"name": "Y", "mesh": 1}, {"name": "Z", "mesh": 0}])),
        [0],
        "by geometry"
    );
}

#[test]
fn a_clue_must_be_unique_in_both_files() {
    let (a, b) = (json!({"name": "A", "mesh": 0}), json!({"name": "B", "mesh": 0}));
    assert_eq!(raised_after(json!([b, a]), json!([a, a, b])), [0_u32; 0]);
    assert_eq!(raised_after(json!([a, a]), json!([a])), [0_u32; 0]);
}

#[test]
fn whatever_refers_to_a_missing_node_or_asset_survives_saving() {
    let folder = Folder::new();
    let mut scene = folder.scene(&workshop());
    let vice = find(&scene, "Vice");
    raise(&mut scene, "Vice");
    duplicate(&mut scene, vice);
    let (tag, paint) = (add(&mut scene, "Tag", Some(vice)), material_of(&scene, "Vice"));
    repaint(&mut scene, paint, |material| material.roughness = 0.25);
    alter(&mut scene, tag, |details| details.materials = vec![(0, paint)]);
    delete(&mut scene, "Eye");
    let before = folder.save(&scene, "room.ron");
    let original = folder.read("room.gltf");

    folder.write_model("room.gltf", &model(json!([{"name": "Other"}])));
    assert_names(messages(&folder.open("room.ron")), &["node \"Vice\"", "material \"Paint\""]);
    assert_eq!(folder.save(&folder.open("room.ron"), "room.ron"), before);
    std::fs::remove_file(folder.path("room.gltf")).unwrap();
    assert_names(messages(&folder.open("room.ron")), &["room.gltf"]);
    assert_eq!(folder.save(&folder.open("room.ron"), "room.ron"), before);

    folder.write("room.gltf", original);
    let scene = folder.open("room.ron");
    assert_eq!((messages(&scene), scene.parent(find(&scene, "Tag"))), (String::new(), Some(find(&scene, "Vice"))));
}

fn reloaded(scene: &Scene) -> Option<Scene> {
    reload(scene, &OpenOptions::default()).unwrap()
}

#[test]
fn reloading_keeps_edits_and_the_selection() {
    let folder = Folder::new();
    saved_room(&folder);
    let scene = folder.open("room.ron");
    assert!(reloaded(&scene).is_none());
    let mut model = room();
    model["nodes"] = json!([model["nodes"][2], model["nodes"][1], model["nodes"][0], {"name": "Rug"}]);
    model["scenes"][0]["nodes"] = json!([3, 2, 0]);
    folder.write_model("room.gltf", &model);
    let new = reloaded(&scene).unwrap();
    assert_raised(&new);
    assert_eq!(counterparts(&scene, &new, &[find(&scene, "Table")]), [find(&new, "Table")]);
    assert!(new.node_count() == 4 && reloaded(&new).is_none());
}

#[test]
fn a_half_written_model_or_texture_is_not_taken() {
    let folder = Folder::new();
    let texture = folder.write("wood.png", png(1));
    let scene = folder.scene(&textured(room(), json!({"uri": "wood.png"})));
    assert_eq!(watched_files(&scene), [folder.path("room.gltf"), texture]);
    for half in [png(2), encode(2, image::ImageFormat::Jpeg)] {
        folder.write("wood.png", &half[..half.len() - 24]);
        assert_names(reload(&scene, &OpenOptions::default()).unwrap_err(), &["wood.png"]);
    }
    folder.write("wood.png", encode(2, image::ImageFormat::WebP));
    let new = reloaded(&scene).unwrap();
    assert_eq!(
        new.material(material_of(&new, "Cup")).unwrap().textures[&TextureSlot::BaseColor].image.decode().unwrap().rgba
            [0],
        2
    );

    folder.write("room.gltf", "{\"asset\":");
    assert_names(reload(&new, &OpenOptions::default()).unwrap_err(), &["room.gltf"]);
    std::fs::remove_file(folder.path("room.gltf")).unwrap();
    assert!(reloaded(&new).is_none());
}

#[test]
fn a_model_is_reloaded_once_its_missing_buffer_arrives() {
    let folder = Folder::new();
    saved_room(&folder);
    let mut model = room();
    model["buffers"][0]["uri"] = "late.bin".into();
    folder.write_model("room.gltf", &model);
    let scene = folder.open("room.ron");
    assert!(scene.node_count() == 0 && reloaded(&scene).is_none());
    folder.write("late.bin", bytemuck::cast_slice(&TRIANGLE));
    assert_raised(&reloaded(&scene).unwrap());
}
