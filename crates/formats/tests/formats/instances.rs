//! Scattered and erased instances save, reopen and export.

use glam::{DAffine3, DVec3, Quat, Vec3};
use maquette_scene::{Edit, Instance, Instances, NodeId, Scene};
use serde_json::{Value, json};

use crate::edits::{alter, apply, delete, duplicate, find};
use crate::models::{add_floats, room};
use crate::support::{Folder, assert_names, export, exporting};

fn copies(count: usize) -> Instances {
    let copy = |index: usize| Instance {
        translation: Vec3::new(index as f32 * 0.37, 1.0, (index * 7 % 50) as f32),
        rotation: Quat::from_rotation_y(index as f32),
        scale: Vec3::splat(1.0 + (index % 9) as f32 * 0.1),
    };
    Instances::default().extended((0..count).map(copy).collect())
}

fn scatter(scene: &mut Scene, piece: &str, name: &str, instances: Instances) -> NodeId {
    let id = duplicate(scene, find(scene, piece)).unwrap();
    alter(scene, id, |details| details.name = Some(name.into()));
    apply(scene, Edit::instances(id, Some(instances)));
    id
}

/// The world matrix of every mesh that is drawn, sorted.
fn drawn(scene: &Scene) -> Vec<DAffine3> {
    let meshes = scene.walk().filter(|&id| scene.mesh(id).is_some());
    let mut all: Vec<_> =
        meshes.flat_map(|id| scene.instance_matrices(id).map(move |one| scene.world(id) * one)).collect();
    let key = |matrix: &DAffine3| matrix.translation.dot(DVec3::new(1.0, 1e3, 1e5));
    all.sort_by(|a, b| key(a).total_cmp(&key(b)));
    all
}

#[track_caller]
fn assert_draws_the_same(a: &Scene, b: &Scene) {
    let (a, b) = (drawn(a), drawn(b));
    assert_eq!(a.len(), b.len());
    a.iter().zip(&b).for_each(|(a, b)| assert!(a.abs_diff_eq(*b, 1e-4), "{a} is not {b}"));
}

fn row_of_lamps(places: &[f32]) -> Value {
    let mut model = room();
    let translations = add_floats(&mut model, "VEC3", &places.iter().flat_map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>());
    let ids = add_floats(&mut model, "SCALAR", places);
    let attributes = json!({"TRANSLATION": translations, "_ID": ids});
    model["nodes"][2]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    model["extensionsUsed"] = json!(["EXT_mesh_gpu_instancing"]);
    model
}

#[test]
fn the_meshes_of_a_piece_store_their_copies_once_and_exactly() {
    let folder = Folder::new();
    let mut scene = folder.scene(&room());
    let shared = copies(3000);
    scatter(&mut scene, "Lamp", "Stems", shared.clone());
    scatter(&mut scene, "Lamp", "Shades", shared.with_copy_from_mesh(DAffine3::from_translation(DVec3::Y)));
    let text = folder.save(&scene, "scene.ron");
    assert!(text.len() < 3000 * 32, "{} bytes", text.len());
    let reopened = folder.open("scene.ron");
    assert_eq!(drawn(&reopened), drawn(&scene));
    assert_eq!(reopened.instance_parts(find(&reopened, "Stems")).len(), 2);
    assert_eq!(folder.save(&reopened, "scene.ron"), text);

    folder.write("damaged.ron", text.replacen("\"1024:", "\"1023:", 1));
    assert_names(folder.try_open("damaged.ron").unwrap_err(), &["damaged.ron", "copies[", "damaged"]);
    folder.write("huge.ron", format!("(version: 2, copies: {{\"a\": [{}]}})", "\"1024:\",".repeat(20_000)));
    assert_names(folder.try_open("huge.ron").unwrap_err(), &["huge.ron", "20 million instances"]);
}

#[test]
fn copies_export_as_gpu_instances_or_as_nodes() {
    let mirrored = DAffine3::from_scale(DVec3::new(-1.0, 2.0, 1.0));
    let sheared = mirrored * DAffine3::from_rotation_z(0.5);
    for (offset, as_nodes, node_count) in [(mirrored, false, 3), (mirrored, true, 23), (sheared, false, 43)] {
        let folder = Folder::new();
        let mut scene = folder.scene(&room());
        scatter(&mut scene, "Lamp", "Lamps", copies(20).with_copy_from_mesh(offset));
        delete(&mut scene, "Lamp");
        export(&scene, &folder.path("out.glb"), &exporting(|options| options.instances_as_nodes = as_nodes)).unwrap();
        assert_draws_the_same(&folder.open("out.glb"), &scene);
        let output = folder.json("out.glb");
        assert_eq!(output["nodes"].as_array().unwrap().len(), node_count);
        assert_eq!(output["extensionsUsed"].is_array(), node_count == 3);
    }
}

#[test]
fn copies_of_a_rigged_mesh_stand_still() {
    let folder = Folder::new();
    folder.write("workshop.gltf", include_bytes!("../fixtures/workshop.gltf"));
    let mut scene = folder.open("workshop.gltf");
    let is_leaf_mesh = |&id: &NodeId| scene.mesh(id).is_some() && scene.children(id).is_empty();
    for id in scene.walk().filter(is_leaf_mesh).collect::<Vec<_>>() {
        let copy = duplicate(&mut scene, id).unwrap();
        apply(&mut scene, Edit::instances(copy, Some(copies(2))));
        assert!(scene.skin(copy).is_none());
    }
    let (before, after) = (folder.json("workshop.gltf"), folder.export(&scene, "out.glb"));
    assert_eq!((&after["skins"], &after["animations"]), (&before["skins"], &before["animations"]));
}

#[test]
fn an_erased_instance_of_a_file_stays_erased() {
    let folder = Folder::new();
    let mut scene = folder.scene(&row_of_lamps(&[1.0, 2.0, 3.0]));
    let lamp = find(&scene, "Lamp");
    let left = scene.gpu_instances(lamp).unwrap().without_index(1);
    apply(&mut scene, Edit::instances(lamp, Some(left)));
    folder.save(&scene, "scene.ron");
    let output = folder.export(&scene, "out.gltf");
    assert_draws_the_same(&folder.open("out.gltf"), &scene);
    let ids = output["nodes"][2]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["_ID"].as_u64().unwrap();
    assert_eq!(output["accessors"][ids as usize]["count"], 2);
    assert_eq!(output["accessors"].as_array().unwrap().len(), 3);

    folder.write_model("room.gltf", &row_of_lamps(&[9.0, 3.0, 1.0, 2.0]));
    let reopened = folder.open("scene.ron");
    let places = reopened.instance_matrices(find(&reopened, "Lamp")).map(|matrix| matrix.translation.x);
    assert_eq!(places.collect::<Vec<_>>(), [9.0, 3.0, 1.0]);
}
