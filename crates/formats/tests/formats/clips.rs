//! Clips and keys look the same in the scene, in its reopened document and in its export.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use maquette_formats::{ExportOptions, OpenOptions, load_asset};
use maquette_scene::{
    ClipChoice, ClipId, ClipProperties, Edit, ImportedClip, Interpolation, Keyframe, NodeMatching, Playhead, Property,
    RigAdjustment, Scene, StableId, Track,
};
use serde_json::{Value, json};

use crate::edits::{add, alter_named, apply, delete, duplicate, find, import, origin};
use crate::models::{add_floats, model, push, workshop};
use crate::support::{Folder, assert_names, export, exporting, messages, names};

/// Adds a clip that takes a node from the origin to `end` in `seconds`.
fn with_clip(mut model: Value, name: &str, node: usize, end: [f32; 3], seconds: f32) -> Value {
    let input = add_floats(&mut model, "SCALAR", &[0.0, seconds]);
    let output = add_floats(&mut model, "VEC3", &[[0.0; 3], end].concat());
    let channels = json!([{"sampler": 0, "target": {"node": node, "path": "translation"}}]);
    push(
        &mut model,
        "animations",
        json!({"name": name, "samplers": [{"input": input, "output": output}], "channels": channels}),
    );
    model
}

fn lift() -> Value {
    let model = with_clip(model(json!([{"name": "Lift", "mesh": 0}])), "Up", 0, [0.0, 4.0, 0.0], 4.0);
    with_clip(with_clip(model, "Left", 0, [-1.0, 0.0, 0.0], 1.0), "Back", 0, [0.0, 0.0, -2.0], 2.0)
}

fn clip(scene: &Scene, name: &str) -> ClipId {
    scene.clip_ids().into_iter().find(|&id| scene.clip_label(id) == name).unwrap_or_else(|| panic!("no clip is {name}"))
}

fn change_clip(scene: &mut Scene, name: &str, change: impl FnOnce(&mut ClipProperties)) {
    let id = clip(scene, name);
    let mut properties = scene.clip(id);
    change(&mut properties);
    apply(scene, scene.clip_edit(id, properties));
}

fn make_clip(scene: &mut Scene, name: &str) -> ClipId {
    let id = ClipId::Made(StableId::random());
    apply(scene, scene.clip_edit(id, ClipProperties { name: Some(name.into()), ..ClipProperties::default() }));
    id
}

fn key_height(scene: &mut Scene, node: &str, clip: ClipId, keys: &[(f32, f32, Interpolation)]) {
    let key = |&(time, y, interpolation): &_| Keyframe {
        time,
        value: vec![0.0, y, 0.0],
        interpolation,
        tangents: Vec::new(),
    };
    let track = Track::new(clip, Property::Translation, keys.iter().map(key).collect());
    alter_named(scene, node, |details| details.set_track(track));
}

#[track_caller]
fn assert_at(scene: &Scene, name: Option<&str>, seconds: f32, node: &str, expected: [f64; 3]) {
    let mut scene = scene.clone();
    scene.set_playhead(Some(Playhead { clip: name.map(|name| clip(&scene, name)), seconds }));
    let found = origin(&scene, node);
    assert!(DVec3::from(found).abs_diff_eq(expected.into(), 1e-3), "{node} is at {found:?} after {seconds} s");
}

/// The scene itself, its reopened document and its reopened export.
fn versions(folder: &Folder, scene: &Scene) -> [Scene; 3] {
    let text = folder.save(scene, "scene.ron");
    let reopened = folder.open("scene.ron");
    assert_eq!((messages(&reopened), folder.save(&reopened, "scene.ron")), (String::new(), text));
    export(&reopened, &folder.path("out.gltf"), &ExportOptions::default()).unwrap();
    [scene.clone(), reopened, folder.open("out.gltf")]
}

#[test]
fn renaming_trimming_and_deleting_leave_the_other_clips_alone() {
    let folder = Folder::new();
    let mut scene = folder.scene(&with_clip(lift(), "Gone", 0, [1.0; 3], 1.0));
    change_clip(&mut scene, "Back", |clip| clip.trim = Some([0.5, 1.5]));
    change_clip(&mut scene, "Left", |clip| clip.name = Some("West".into()));
    change_clip(&mut scene, "Gone", |clip| clip.is_removed = true);
    for scene in versions(&folder, &scene) {
        assert_eq!(scene.clip_duration(clip(&scene, "Back")), 1.0);
        assert_at(&scene, Some("Back"), 0.25, "Lift", [0.0, 0.0, -0.75]);
        assert_at(&scene, Some("Back"), 9.0, "Lift", [0.0, 0.0, -1.5]);
    }
    let output = folder.json("out.gltf");
    assert_eq!(names(&output["animations"]), ["Up", "West", "Back"]);
    assert_eq!(output["animations"][0], lift()["animations"][0]);
    assert_eq!(output["accessors"].as_array().unwrap().len(), 7);
}

#[test]
fn keys_move_a_made_node_a_matrix_node_and_one_copy_alone() {
    let folder = Folder::new();
    let mut scene = folder.scene(&workshop());
    add(&mut scene, "Drone", None);
    let vice = find(&scene, "Vice");
    duplicate(&mut scene, vice);
    let made = make_clip(&mut scene, "Rise");
    let keys =
        [(0.0, 0.0, Interpolation::Step), (1.0, 2.0, Interpolation::CubicSpline), (3.0, 4.0, Interpolation::Linear)];
    for node in ["Drone", "Bench"] {
        key_height(&mut scene, node, made, &keys);
    }
    let own = clip(&scene, "Animation 1");
    key_height(&mut scene, "Vice", own, &keys);
    for scene in versions(&folder, &scene) {
        assert_at(&scene, Some("Rise"), 0.9, "Drone", [0.0; 3]);
        assert_at(&scene, Some("Rise"), 3.0, "Bench", [0.0, 4.0, 0.0]);
        assert_at(&scene, Some("Animation 1"), 1.0, "Vice", [1.0, 4.0, 3.0]);
    }
    assert_eq!(folder.json("out.gltf")["animations"][0]["channels"].as_array().unwrap().len(), 4);
}

#[test]
fn the_scene_clip_plays_each_models_choice_at_its_speed() {
    let folder = Folder::new();
    let mut scene = folder.scene(&lift());
    let cart = with_clip(model(json!([{"name": "Cart", "mesh": 0}])), "Roll", 0, [2.0, 0.0, 0.0], 2.0);
    import(&mut scene, &folder.write_model("cart.gltf", &cart));
    let choices = [
        ("Lift", ClipChoice::new(clip(&scene, "Up"))),
        ("Cart", ClipChoice { speed: 2.0, start: 1.0, ..ClipChoice::new(clip(&scene, "Roll")) }),
    ];
    for (node, choice) in choices {
        let edit = Edit::ClipChoice(scene.model_of(find(&scene, node)), Some(choice));
        apply(&mut scene, edit);
    }
    for (scene, name) in versions(&folder, &scene).iter().zip([None, None, Some("Scene")]) {
        for (seconds, x) in [(0.5, 0.0), (1.5, 1.0), (3.25, 0.5)] {
            assert_at(scene, name, seconds, "Cart", [x, 0.0, 0.0]);
            assert_at(scene, name, seconds, "Lift", [0.0, seconds.into(), 0.0]);
        }
    }
    assert_at(&scene, Some("Left"), 1.5, "Cart", [1.0, 0.0, 0.0]);
    assert_eq!(names(&folder.json("out.gltf")["animations"]), ["Scene", "Up", "Left", "Back", "Roll"]);

    let exported = export(&scene, &folder.path("room.gltf"), &ExportOptions::default()).unwrap();
    let rebased = exported.rebased.unwrap();
    assert_at(&rebased, None, 1.5, "Cart", [1.0, 0.0, 0.0]);
    assert_eq!(folder.export(&rebased, "again.gltf")["animations"], folder.json("room.gltf")["animations"]);

    change_clip(&mut scene, "Left", |clip| clip.name = Some("West".into()));
    let (merged, _) = exported.migrated.unwrap().migration.apply(&scene).unwrap();
    assert_at(&merged, Some("West"), 1.0, "Lift", [-1.0, 0.0, 0.0]);
}

#[test]
fn an_imported_clip_finds_its_joints_in_other_units_and_axes() {
    let folder = Folder::new();
    let skeleton = json!([{"name": "Hips", "children": [1]}, {"name": "Spine", "mesh": 0, "translation": [0, 0.5, 0]}]);
    let mut scene = folder.scene(&model(skeleton));
    let half = std::f64::consts::FRAC_1_SQRT_2;
    let motion = model(json!([
        {"name": "Armature", "rotation": [-half, 0, 0, half], "children": [1]},
        {"name": "mixamorig:Hips", "children": [2]},
        {"name": "mixamorig:Spine", "translation": [0, 50, 0]},
    ]));
    let path = folder.write_model("jump.gltf", &with_clip(motion.clone(), "Jump", 1, [0.0, 0.0, 200.0], 1.0));
    let file = load_asset(&scene, &path, &OpenOptions::default()).unwrap();
    let onto = scene.source(find(&scene, "Hips")).unwrap().0;
    let animation = NodeMatching::new(&file, scene.asset(onto)).retarget(&file.animations[0]);
    let imported = Some(Arc::new(ImportedClip { from: scene.add_asset(file), index: 0, onto, animation }));
    make_clip(&mut scene, "Jump!");
    change_clip(&mut scene, "Jump!", |clip| clip.imported = imported);
    assert!(scene.is_driven(find(&scene, "Hips"), Property::Translation));
    for scene in versions(&folder, &scene) {
        assert_at(&scene, Some("Jump!"), 1.0, "Hips", [0.0, 2.0, 0.0]);
        assert_eq!(scene.node_count(), 2);
    }
    folder.write_model("jump.gltf", &with_clip(motion, "Jump", 1, [0.0, 0.0, 300.0], 1.0));
    assert_at(&folder.open("scene.ron"), Some("Jump!"), 1.0, "Hips", [0.0, 3.0, 0.0]);
}

#[test]
fn edits_follow_a_clip_through_a_re_export_and_wait_while_it_is_missing() {
    let folder = Folder::new();
    let mut scene = folder.scene(&lift());
    change_clip(&mut scene, "Back", |clip| clip.name = Some("North".into()));
    let back = clip(&scene, "North");
    key_height(&mut scene, "Lift", back, &[(0.0, 7.0, Interpolation::Linear)]);
    let edit = Edit::ClipChoice(scene.model_of(find(&scene, "Lift")), Some(ClipChoice::new(back)));
    apply(&mut scene, edit);
    folder.save(&scene, "scene.ron");

    let bare = model(json!([{"name": "Lift", "mesh": 0}]));
    folder.write_model("room.gltf", &bare);
    let without = folder.open("scene.ron");
    assert_names(messages(&without), &["clip", "Back"]);
    assert!(folder.export(&without, "out.gltf")["animations"].is_null());
    folder.save(&without, "scene.ron");

    folder.write_model("room.gltf", &with_clip(bare, "Back", 0, [1.0; 3], 5.0));
    let restored = folder.open("scene.ron");
    assert_at(&restored, Some("North"), 0.0, "Lift", [0.0, 7.0, 0.0]);
    assert_at(&restored, None, 0.0, "Lift", [0.0, 7.0, 0.0]);
}

#[test]
fn adjusted_keys_are_exported_converted() {
    let folder = Folder::new();
    let mut scene = folder.scene(&lift());
    let rig = RigAdjustment { translation_keys: DAffine3::from_scale(DVec3::splat(0.5)), ..RigAdjustment::default() };
    alter_named(&mut scene, "Lift", |details| details.rig = Some(Arc::new(rig)));
    export(&scene, &folder.path("out.gltf"), &ExportOptions::default()).unwrap();
    assert_at(&folder.open("out.gltf"), Some("Up"), 4.0, "Lift", [0.0, 2.0, 0.0]);
}

#[test]
fn a_deleted_clip_exports_beside_deleted_nodes_and_with_kept_indices() {
    let folder = Folder::new();
    let mut scene = folder.scene(&workshop());
    change_clip(&mut scene, "Animation 1", |clip| clip.is_removed = true);
    assert!(!scene.is_driven(find(&scene, "Vice"), Property::Scale));
    delete(&mut scene, "Vice");
    for keep_indices in [false, true] {
        export(&scene, &folder.path("out.gltf"), &exporting(|options| options.keep_indices = keep_indices)).unwrap();
        assert!(
            folder.open("out.gltf").primary_asset().unwrap().animations.iter().all(|clip| clip.channels.is_empty())
        );
    }
}

#[test]
fn a_trimmed_clip_exports_after_one_of_its_nodes_is_deleted() {
    let folder = Folder::new();
    let nodes = json!([{"name": "Lift", "mesh": 0}, {"name": "Crane", "mesh": 0}]);
    let mut source = with_clip(model(nodes), "Up", 0, [0.0, 4.0, 0.0], 4.0);
    let animation = &mut source["animations"][0];
    let sampler = animation["samplers"][0].clone();
    push(animation, "samplers", sampler);
    push(animation, "channels", json!({"sampler": 1, "target": {"node": 1, "path": "translation"}}));
    let mut scene = folder.scene(&source);
    change_clip(&mut scene, "Up", |clip| clip.trim = Some([1.0, 3.0]));
    delete(&mut scene, "Crane");
    for scene in versions(&folder, &scene) {
        assert_at(&scene, Some("Up"), 0.5, "Lift", [0.0, 1.5, 0.0]);
    }
}

#[test]
fn morph_weights_are_saved_and_exported() {
    let folder = Folder::new();
    let mut model = model(json!([{"name": "Face", "mesh": 0}]));
    let offsets = add_floats(&mut model, "VEC3", &[0.0, 0.0, 4.0].repeat(3));
    model["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": offsets}]);
    let mut scene = folder.scene(&model);
    alter_named(&mut scene, "Face", |details| details.weights = [0.25].into_iter().collect());
    for scene in versions(&folder, &scene) {
        assert_eq!(scene.exact_bounds([find(&scene, "Face")]).min.z, 1.0);
    }
}

#[test]
fn a_diff_names_keys_and_clips_and_finds_none_in_the_export() {
    let folder = Folder::new();
    let old = folder.scene(&lift());
    let mut new = old.clone();
    let made = make_clip(&mut new, "Hop");
    key_height(&mut new, "Lift", made, &[(0.0, 0.0, Interpolation::Linear), (1.0, 2.0, Interpolation::Linear)]);
    change_clip(&mut new, "Left", |clip| clip.is_removed = true);
    let fields = |old: &Scene, new: &Scene| -> Vec<String> {
        maquette_formats::diff(old, new).into_iter().map(|found| found.field).collect()
    };
    assert_eq!(fields(&old, &new), ["keys.Hop.Translation", "keys.Left.Translation", "clips.Hop", "clips.Left"]);
    folder.export(&new, "out.glb");
    assert_eq!(fields(&new, &folder.open("out.glb")), [""; 0]);
}
