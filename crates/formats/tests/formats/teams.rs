//! Merging branches of a document, and comparing scenes.

use std::sync::Arc;

use glam::{DQuat, DVec3, DVec4};
use maquette_formats::{Conflict, diff, merge};
use maquette_scene::{Edit, EnvironmentSource, Light, LightKind, Lighting, MaterialId, Scene, StableId};
use proptest::prelude::*;
use serde_json::json;

use crate::edits::*;
use crate::models::*;
use crate::support::*;

/// Saves `base` and a branch of it for each edit, and merges them into `merged.ron`.
fn merged(
    folder: &Folder,
    base: &Scene,
    ours: impl FnOnce(&mut Scene),
    theirs: impl FnOnce(&mut Scene),
) -> (Scene, Vec<Conflict>) {
    folder.save(base, "base.ron");
    let [mut our_scene, mut their_scene] = [(); 2].map(|()| folder.open("base.ron"));
    ours(&mut our_scene);
    theirs(&mut their_scene);
    folder.save(&our_scene, "ours.ron");
    folder.save(&their_scene, "theirs.ron");
    let [base, ours, theirs, output] =
        ["base.ron", "ours.ron", "theirs.ron", "merged.ron"].map(|name| folder.path(name));
    let conflicts = merge(&base, &ours, &theirs, &output).unwrap();
    let scene = folder.open("merged.ron");
    assert_eq!(messages(&scene), "");
    (scene, conflicts)
}

fn named(conflicts: &[Conflict]) -> Vec<(&str, &str)> {
    conflicts.iter().map(|conflict| (conflict.name.as_str(), conflict.field.as_str())).collect()
}

fn differences(old: &Scene, new: &Scene) -> Vec<String> {
    diff(old, new).iter().map(|found| format!("{} {}", found.name, found.field)).collect()
}

const FIELD_COUNT: usize = 9;
const NODES: [&str; 4] = ["Table", "Cup", "Lamp", "Made"];

/// Changes one field of one node. An `amount` of zero takes back the change of most fields.
fn set_field(scene: &mut Scene, node: usize, field: usize, amount: u8) {
    let number = f64::from(amount);
    let id = scene.walk_all().find(|&id| scene[id].name().unwrap().starts_with(NODES[node])).unwrap();
    let name = scene.label(id);
    let light = |scene: &Scene| {
        let default = Light { kind: LightKind::Point, color: DVec3::ONE, intensity: 1.0, range: None };
        scene[id].details.light.as_deref().copied().unwrap_or(default)
    };
    let set_light = |scene: &mut Scene, light| alter(scene, id, |details| details.light = Some(Arc::new(light)));
    match field {
        0 => drop(transform(scene, &name, |transform| transform.translation.z = number)),
        1 => drop(transform(scene, &name, |transform| transform.rotation = DQuat::from_rotation_y(number))),
        2 => drop(transform(scene, &name, |transform| transform.scale.y = number + 1.0)),
        3 => alter(scene, id, |details| details.name = Some(format!("{} \"{amount}\": (,", NODES[node]).into())),
        4 => alter(scene, id, |details| details.hidden = amount % 2 == 1),
        5 => set_light(scene, Light { intensity: number + 1.0, ..light(scene) }),
        6 => set_light(scene, Light { range: Some(number).filter(|&range| range > 0.0), ..light(scene) }),
        7 => {
            let made = MaterialId::Made(StableId(node as u64 + 1));
            repaint(scene, made, |material| material.roughness = number / 8.0);
            alter(scene, id, |details| details.assign_material(0, Some(made)));
        }
        _ => {
            let mut lighting = scene.lighting().clone();
            *[&mut lighting.exposure, &mut lighting.rotation, &mut lighting.intensity, &mut lighting.time_of_day]
                [node] = number;
            apply(scene, Edit::Lighting(Box::new(lighting)));
        }
    }
}

fn changes() -> impl Strategy<Value = Vec<(usize, usize, u8)>> {
    prop::collection::vec((0..NODES.len(), 0..FIELD_COUNT, 0..3_u8), 0..10)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn edits_to_different_fields_never_conflict(earlier in changes(), later in changes(), owners: u64) {
        let folder = Folder::new();
        let mut base = folder.scene(&room());
        add(&mut base, "Made", None);
        // Each branch that makes a light sets all of its fields.
        (0..NODES.len()).for_each(|node| set_field(&mut base, node, 5, 0));
        earlier.into_iter().for_each(|(node, field, amount)| set_field(&mut base, node, field, amount));
        let edit = |scene: &mut Scene, side: u64| {
            let own = later.iter().filter(|(node, field, _)| owners >> (node * FIELD_COUNT + field) & 1 == side);
            own.for_each(|&(node, field, amount)| set_field(scene, node, field, amount));
        };
        let (scene, conflicts) = merged(&folder, &base, |scene| edit(scene, 0), |scene| edit(scene, 1));
        let mut expected = folder.open("base.ron");
        edit(&mut expected, 0);
        edit(&mut expected, 1);
        prop_assert_eq!(conflicts, []);
        prop_assert_eq!(folder.save(&scene, "merged.ron"), folder.save(&expected, "expected.ron"));
    }
}

#[test]
fn a_conflict_keeps_ours_and_the_rest_of_theirs() {
    let folder = Folder::new();
    let theirs = |scene: &mut Scene| {
        transform(scene, "Cup", |transform| transform.translation.x = 7.0);
        raise(scene, "Lamp");
    };
    let (scene, conflicts) = merged(&folder, &folder.scene(&room()), |scene| drop(raise(scene, "Cup")), theirs);
    assert_eq!(named(&conflicts), [("Cup", "translation")]);
    assert_eq!([origin(&scene, "Cup"), origin(&scene, "Lamp")], [[0.0, 2.0, 0.0], [5.0, 1.0, 0.0]]);
}

#[test]
fn deleting_what_the_other_side_changed_is_a_conflict() {
    let folder = Folder::new();
    let mut base = folder.scene(&room());
    import(&mut base, &folder.write_model("kit.gltf", &model(json!([{"name": "Rug", "mesh": 0}]))));
    let remove: SceneEdit = |scene| ["kit", "Lamp"].into_iter().for_each(|name| delete(scene, name));
    let change: SceneEdit = |scene| ["Rug", "Lamp"].into_iter().for_each(|name| drop(raise(scene, name)));
    let (scene, conflicts) = merged(&folder, &base, change, remove);
    assert_eq!(named(&conflicts), [("kit", "removed"), ("Lamp", "removed")]);
    assert_eq!([origin(&scene, "Rug"), origin(&scene, "Lamp")], [[0.0, 1.0, 0.0], [5.0, 1.0, 0.0]]);
    let (scene, conflicts) = merged(&folder, &base, remove, change);
    assert_eq!((conflicts.len(), scene.node_count()), (2, 2));
}

#[test]
fn two_files_of_one_name_both_arrive() {
    let folder = Folder::new();
    let [first, second] = ["a/kit.gltf", "b/kit.gltf"].map(|name| folder.write_model(name, &workshop()));
    let paint = |path, shade| {
        move |scene: &mut Scene| {
            import(scene, path);
            repaint(scene, material_of(scene, "Vice"), |material| material.base_color = DVec4::splat(shade));
        }
    };
    let (scene, conflicts) = merged(&folder, &folder.scene(&room()), paint(&first, 0.25), paint(&second, 0.5));
    let shade = |(id, material): (MaterialId, &Arc<maquette_scene::Material>)| {
        (scene.asset(id.asset().unwrap()).path.clone(), material.base_color.x)
    };
    assert_eq!(conflicts, []);
    assert_eq!(scene.edited_materials().map(shade).collect::<Vec<_>>(), [(first, 0.25), (second, 0.5)]);
}

#[test]
fn what_one_side_stopped_using_stays_for_the_other() {
    let folder = Folder::new();
    let (mut base, made) = (folder.scene(&room()), MaterialId::Made(StableId(9)));
    repaint(&mut base, made, |material| material.roughness = 0.125);
    alter_named(&mut base, "Cup", |details| details.assign_material(0, Some(made)));
    let unassign = |scene: &mut Scene| {
        alter_named(scene, "Cup", |details| details.assign_material(0, None));
        apply(scene, Edit::Material(made, None));
    };
    let assign = |scene: &mut Scene| alter_named(scene, "Lamp", |details| details.assign_material(0, Some(made)));
    let (scene, conflicts) = merged(&folder, &base, unassign, assign);
    assert_eq!((conflicts, scene.material(material_of(&scene, "Lamp")).unwrap().roughness), (vec![], 0.125));
}

#[test]
fn custom_properties_merge_by_name() {
    let folder = Folder::new();
    let set =
        |text: &'static str| move |scene: &mut Scene| alter_named(scene, "Cup", |cup| cup.extras = Some(text.into()));
    let mut base = folder.scene(&room());
    set(r#"{"a":1,"b":1,"c":1}"#)(&mut base);
    let (scene, conflicts) = merged(&folder, &base, set(r#"{"a":2,"b":1,"c":2}"#), set(r#"{"a":1,"c":3,"d":4}"#));
    assert_eq!(named(&conflicts), [("Cup", "extras.c")]);
    assert_eq!(scene[find(&scene, "Cup")].details.extras.as_deref(), Some(r#"{"a":2,"c":2,"d":4}"#));
}

#[test]
fn a_merge_reads_no_asset_and_takes_an_empty_base() {
    let folder = Folder::new();
    let base = folder.write("base", "");
    let ours = folder.write("ours", include_str!("../fixtures/version-2.ron"));
    assert_eq!(merge(&base, &ours, &ours, &base).unwrap(), []);
    assert_eq!(folder.text("base"), folder.text("ours").replace('\r', ""));
    let model = folder.write_model("room.gltf", &room());
    assert_names(merge(&base, &ours, &model, &ours).unwrap_err(), &["room.gltf", "only scene documents"]);
}

#[test]
fn a_diff_names_each_change_once_in_documents_and_exports() {
    let folder = Folder::new();
    let old = folder.scene(&room());
    let mut new = old.clone();
    raise(&mut new, "Cup");
    delete(&mut new, "Lamp");
    let group = add(&mut new, "Shelf", None);
    add(&mut new, "Book", Some(group));
    let expected = ["Cup translation", "Shelf added", "Lamp removed"];
    assert_eq!(differences(&old, &new), expected);
    assert_eq!(
        (&diff(&old, &new)[0].from, &diff(&old, &new)[0].to),
        (&json!([0.0, 1.0, 0.0]), &json!([0.0, 2.0, 0.0]))
    );
    folder.export(&new, "out.glb");
    assert_eq!(differences(&old, &folder.open("out.glb")), expected);
    assert_eq!(differences(&new, &folder.open("out.glb")), [""; 0]);
}

#[test]
fn a_diff_gives_the_places_of_a_reordered_node() {
    let mut old = Scene::new();
    ["A", "B", "C"].into_iter().for_each(|name| _ = add(&mut old, name, None));
    let mut new = old.clone();
    reparent(&mut new, "A", None);
    assert_eq!(differences(&old, &new), ["A order"]);
    let found = diff(&old, &new);
    assert_eq!((&found[0].from, &found[0].to), (&json!(0), &json!(2)));
}

#[test]
fn a_diff_covers_parents_materials_and_lighting() {
    let folder = Folder::new();
    let old = folder.scene(&workshop());
    let mut new = old.clone();
    let root = new.roots().last().unwrap();
    let parent = new.label(root);
    reparent(&mut new, "Vice", Some(&parent));
    repaint(&mut new, material_of(&old, "Vice"), |material| material.roughness = 0.125);
    apply(
        &mut new,
        Edit::Lighting(Box::new(Lighting { environment: EnvironmentSource::Night, ..Lighting::default() })),
    );
    assert_eq!(differences(&old, &new), ["Vice parent", "Paint roughness", "Lighting environment"]);
}
