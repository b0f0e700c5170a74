//! Edits made while the files under a scene change.

use maquette_formats::{Migration, SaveOptions, export, refresh, save_with};
use maquette_scene::{Edit, MaterialId, NodeId, ParentLink, Scene, Shape, StableId};
use proptest::prelude::*;
use serde_json::json;

use crate::edits::*;
use crate::models::*;
use crate::support::*;

/// What the artist sees of each node, in the outliner's order. The parents that hold shear are left out.
fn appearance(scene: &Scene) -> Vec<String> {
    let is_own = |id: &NodeId| !scene.label(*id).ends_with("(shear)");
    let describe = |id: NodeId| {
        let world = scene.world(id).to_cols_array().map(|value| (value * 1e3).round() + 0.0);
        let material = scene.material_of(id, 0).and_then(|material| scene.material(material));
        let surface = material.map(|material| (material.roughness, material.textures.len()));
        let depth = scene.ancestors(id).filter(is_own).count();
        let triangles = scene.mesh(id).map(|mesh| mesh.triangle_count());
        let details = &scene[id].details;
        format!("{depth} {} {world:?} {surface:?} {triangles:?} {}", scene.label(id), details.hidden)
    };
    scene.walk().filter(is_own).map(describe).collect()
}

/// Makes one of many kinds of edit, to the nodes at positions `first` and `second`.
fn edit(scene: &mut Scene, folder: &Folder, (kind, first, second): (u8, usize, usize)) {
    let nodes: Vec<NodeId> = scene.walk().collect();
    let (Some(&id), Some(&other)) = (nodes.get(first % nodes.len().max(1)), nodes.get(second % nodes.len().max(1)))
    else {
        return;
    };
    let mut transform = scene[id].transform;
    transform.translation.x += 1.0;
    let is_movable = !scene.lineage(other).any(|above| above == id);
    match kind {
        0 => drop(apply(scene, Edit::Transform(id, transform))),
        1 => {
            transform.shear.x += 0.5;
            apply(scene, Edit::Transform(id, transform));
        }
        2 => drop(apply(scene, Edit::Remove(id))),
        3 => {
            // The editor copies only nodes that are alive.
            let alive: Vec<_> = scene.subtree(id).map(|id| scene.source(id)).collect();
            let copy = duplicate(scene, id);
            let revived = |scene: &Scene| scene.subtree(copy?).find(|&id| !alive.contains(&scene.source(id)));
            while let Some(id) = revived(scene) {
                apply(scene, Edit::Remove(id));
            }
        }
        4 if is_movable => drop(apply(scene, Edit::Place(id, scene.last_slot(Some(other))))),
        5 if is_movable => {
            let slot = ParentLink { order: scene[other].slot.order - 0.001 * (first + 1) as f64, ..scene[other].slot };
            apply(scene, Edit::Place(id, slot));
        }
        6 => {
            let cube = add(scene, "Cube", Some(id));
            alter(scene, cube, |details| details.shape = Some(Shape::Cube));
        }
        7 => alter(scene, id, |details| details.name = Some(format!("Node {second}").into())),
        8 => alter(scene, id, |details| details.hidden ^= true),
        9 => drop(import(scene, &folder.path(["chair.gltf", "room.gltf"][second % 2]))),
        10 if scene.mesh(id).is_some() => {
            let material = scene.material_of(other, 0).unwrap_or(MaterialId::Made(StableId::random()));
            repaint(scene, material, |_| {});
            alter(scene, id, |details| details.assign_material(0, Some(material)));
        }
        _ => {
            if let Some(material) = scene.material_of(id, 0) {
                repaint(scene, material, |material| material.roughness = second as f64 / 64.0);
            }
        }
    }
}

fn export_over_source(scene: &Scene, folder: &Folder) -> Migration {
    let options = exporting(|options| options.document = Some(folder.path("room.ron")));
    export(scene, &folder.path("room.gltf"), &options).unwrap().migrated.unwrap().migration
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: prop::test_runner::RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn edits_made_during_an_export_over_the_source_apply_exactly_once(
        before in prop::collection::vec((0..12_u8, 0..64_usize, 0..64_usize), 0..6),
        during in prop::collection::vec((0..12_u8, 0..64_usize, 0..64_usize), 1..6),
    ) {
        let folder = Folder::new();
        folder.write_model("chair.gltf", &textured(model(json!([{"name": "Seat", "mesh": 0}])), json!({"uri": data_uri(&png(9))})));
        let mut scene = folder.scene(&textured(room(), json!({"uri": data_uri(&png(1))})));
        before.into_iter().for_each(|step| edit(&mut scene, &folder, step));
        let snapshot = scene.clone();
        // An import waits for the export, so only models that are in the snapshot can be placed meanwhile.
        let is_placed = |name: &str| snapshot.walk().any(|id| snapshot.label(id) == name);
        let during = during.into_iter().filter(|step| step.0 != 9 || step.2 % 2 == 0 || ["Table", "Cup", "Lamp"].iter().all(|name| is_placed(name)));
        during.for_each(|step| edit(&mut scene, &folder, step));

        let (migrated, nodes) = export_over_source(&snapshot, &folder).apply(&scene).unwrap();
        prop_assert_eq!(appearance(&folder.open("room.ron")), appearance(&snapshot));
        prop_assert_eq!(appearance(&migrated), appearance(&scene));
        prop_assert!(scene.walk().all(|id| migrated.label(nodes.get(id).unwrap()) == scene.label(id)));
        folder.save(&migrated, "later.ron");
        prop_assert_eq!(appearance(&folder.open("later.ron")), appearance(&scene));
    }
}

#[test]
fn a_character_copied_during_the_export_keeps_its_own_joints() {
    let folder = Folder::new();
    let mut scene = folder.scene(&workshop());
    delete(&mut scene, "Eye");
    let migration = export_over_source(&scene, &folder);
    let rig = find(&scene, "Rig");
    let copy = duplicate(&mut scene, rig).unwrap();
    let (migrated, nodes) = migration.apply(&scene).unwrap();
    let copy = nodes.get(copy).unwrap();
    let joints = migrated.joints(migrated.children(copy)[1]);
    assert!(joints.len() == 2 && joints.iter().all(|&joint| migrated.ancestors(joint).any(|above| above == copy)));
    assert_eq!(migrated.assets().count(), 1);
}

#[test]
fn a_variant_chosen_during_the_export_stays_chosen() {
    let folder = Folder::new();
    let mut scene = folder.scene(&workshop());
    let migration = export_over_source(&scene, &folder);
    apply(&mut scene, Edit::Variant(maquette_scene::AssetId(0), Some(0)));
    let (migrated, _) = migration.apply(&scene).unwrap();
    assert_eq!(migrated.material_label(material_of(&migrated, "Vice")), "Rust");
    assert!(migrated.walk_all().all(|id| migrated[id].details.materials.is_empty()));
}

#[test]
fn edits_made_during_a_save_with_assets_move_to_the_copies() {
    let folder = Folder::new();
    let mut scene = folder.scene(&room());
    let mut options = SaveOptions::default();
    options.with_assets = true;
    let migration = save_with(&scene, &folder.path("out/room.ron"), &options).unwrap().migrated.unwrap().migration;
    raise(&mut scene, "Lamp");
    let (migrated, _) = migration.apply(&scene).unwrap();
    assert_eq!(migrated.primary_asset().unwrap().path, folder.path("out/room.gltf"));
    assert_eq!((origin(&migrated, "Lamp")[1], origin(&folder.open("out/room.ron"), "Lamp")[1]), (1.0, 0.0));
}

#[test]
fn an_older_state_follows_a_reload_without_reading_the_file_again() {
    let folder = Folder::new();
    let older = folder.scene(&room());
    let mut scene = older.clone();
    delete(&mut scene, "Lamp");
    folder.write_model("room.gltf", &model(json!([{"name": "Rug"}, {"name": "Lamp", "translation": [7, 0, 0]}])));
    let refreshed = refresh(&scene, &Default::default()).unwrap().unwrap();
    assert_eq!((refreshed.files, refreshed.migrated.scene.node_count()), (vec![folder.path("room.gltf")], 1));
    folder.write("room.gltf", "half written");
    assert_eq!(origin(&refreshed.migrated.migration.apply(&older).unwrap().0, "Lamp"), [7.0, 0.0, 0.0]);
}
