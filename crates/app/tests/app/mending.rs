//! Mending moves nothing in any pose or scene: not at once, not in the saved document and not in the export.

use glam::DVec3;
use maquette_editor::{Editor, parse_script};
use maquette_formats::{ExportOptions, OpenOptions, export, open, problems, save};
use maquette_scene::{AssetId, Playback, Scene};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::rigged_model::{parts, write_model};
use crate::sandbox::{Sandbox, room};

const SELECTIONS: &[&str] =
    &["keys a", "keys a\nrun group", "select @0", "select @1", "select @2 @1", "select @4 @5", "select @3"];
const COMMANDS: &[&str] = &[
    "apply-transform",
    "apply-transform",
    "flatten",
    "ungroup",
    "set-origin bottom",
    "join",
    "join\nrun separate loose",
    "join\nrun detach 0 0 0",
    "normals smooth 30",
    "share-meshes",
    "merge-materials",
    "clean-up m y keep",
];

fn opened(sandbox: &Sandbox, name: &str) -> Scene {
    open(&sandbox.path(name), &OpenOptions::default()).unwrap().scene
}

/// A step may be refused, as when earlier ones have removed the nodes that it names.
fn attempt(editor: &mut Editor, script: &str) -> bool {
    parse_script(script).unwrap().iter().all(|line| editor.step(&line.step).is_ok())
}

fn edited(sandbox: &Sandbox, name: &str, script: &str) -> Editor {
    let mut editor = Editor::new(opened(sandbox, name));
    assert!(attempt(&mut editor, script), "{script}");
    editor
}

fn exported(sandbox: &Sandbox, scene: &Scene) -> Value {
    export(scene, &sandbox.path("out.gltf"), &ExportOptions::default()).unwrap();
    maquette_validator::assert_no_new_errors(&sandbox.path("out.gltf"), &[]);
    serde_json::from_slice(&sandbox.read("out.gltf")).unwrap()
}

/// Sums over what is drawn that do not depend on the nodes that hold it: of corners, volumes, and lights' directions.
fn moments(scene: &Scene) -> [DVec3; 4] {
    let mut sums = [DVec3::ZERO; 4];
    for id in scene.walk() {
        let world = scene.mesh_world(id);
        if scene[id].details.light.is_some() || scene[id].details.lens.is_some() {
            sums[3] += world.translation + world.matrix3.z_axis.normalize();
        }
        for (index, primitive) in scene.mesh(id).into_iter().flat_map(|mesh| mesh.primitives.iter().enumerate()) {
            let posed = scene.deformed(id, index);
            let positions = &posed.as_ref().unwrap_or(&primitive.geometry).positions;
            for triangle in primitive.geometry.indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|corner| world.transform_point3(positions[corner as usize].as_dvec3()));
                sums[0] += a + b + c;
                sums[1] += a * a + b * b + c * c;
                sums[2].x += a.dot(b.cross(c)) * world.matrix3.determinant().signum();
            }
        }
    }
    sums
}

/// The moments of each of the file's scenes, at rest and at a moment of each clip.
fn appearance(scene: &Scene) -> Vec<DVec3> {
    let mut scene = scene.clone();
    let asset = scene.asset(AssetId(0)).clone();
    let mut all = Vec::new();
    for shown in 0..asset.scenes.len() as u32 {
        scene.show_scene(shown);
        let clips = (0..asset.animations.len()).map(|clip| Some(Playback { asset: AssetId(0), clip, seconds: 0.6 }));
        for playback in clips.chain([None]) {
            scene.set_playback(playback);
            all.extend(moments(&scene));
        }
    }
    all
}

#[track_caller]
fn assert_alike(scene: &Scene, expected: &[DVec3], what: &str) {
    let found = appearance(scene);
    let is_near = |(a, b): (&DVec3, &DVec3)| a.abs_diff_eq(*b, 1e-3 * (10.0 + b.length()));
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_near),
        "{what}: {found:?}, not {expected:?}"
    );
}

fn scripts() -> impl Strategy<Value = Vec<String>> {
    let script = (prop::sample::select(SELECTIONS), prop::sample::select(COMMANDS));
    prop::collection::vec(script.prop_map(|(selection, command)| format!("{selection}\nrun {command}")), 1..4)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_rigged_model_looks_the_same_after_any_mending(parts in parts(), is_mirrored: bool, first in scripts(), second in scripts()) {
        let sandbox = Sandbox::new();
        write_model(&sandbox, "rig.gltf", &parts);
        let mut editor = edited(&sandbox, "rig.gltf", if is_mirrored { "keys a\nrun group\nrun set-scale -2 2 2" } else { "" });
        let expected = appearance(editor.scene());
        for script in &first {
            attempt(&mut editor, script);
            assert_alike(editor.scene(), &expected, script);
        }
        save(editor.scene(), &sandbox.path("rig.ron")).unwrap();
        assert_alike(&opened(&sandbox, "rig.ron"), &expected, &format!("{first:?} reopened"));
        exported(&sandbox, editor.scene());
        assert_alike(&opened(&sandbox, "out.gltf"), &expected, &format!("{first:?} exported"));

        let over_source = export(editor.scene(), &sandbox.path("rig.gltf"), &ExportOptions::default()).unwrap();
        second.iter().for_each(|script| _ = attempt(&mut editor, script));
        let (followed, _) = over_source.migrated.unwrap().migration.apply(editor.scene()).unwrap();
        assert_alike(&followed, &expected, &format!("{second:?} during an export of {first:?}"));
    }
}

/// The room, with a morph target that a clip drives, and a custom attribute of bytes.
fn morphing_room(sandbox: &Sandbox) {
    let mut model = room();
    let keys = [0.0_f32, 1.0].map(f32::to_le_bytes).concat();
    sandbox.write("more.bin", [keys, (0..8_u8).flat_map(|id| [id, 0, 0, 0]).collect()].concat());
    let mut add = |table: &str, element| model[table].as_array_mut().unwrap().push(element);
    add("buffers", json!({"byteLength": 40, "uri": "more.bin"}));
    add("bufferViews", json!({"buffer": 1, "byteLength": 8}));
    add("bufferViews", json!({"buffer": 1, "byteOffset": 8, "byteLength": 32, "byteStride": 4}));
    add(
        "accessors",
        json!({"bufferView": 2, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]}),
    );
    add("accessors", json!({"bufferView": 3, "componentType": 5121, "count": 8, "type": "SCALAR"}));
    add("accessors", json!({"bufferView": 2, "componentType": 5126, "count": 2, "type": "SCALAR"}));
    let attributes = json!({"POSITION": 0, "_ID": 3});
    let primitive =
        json!({"attributes": attributes, "indices": 1, "targets": [{"POSITION": 0}], "extras": {"kept": true}});
    add("meshes", json!({"primitives": [primitive], "extras": {"targetNames": ["Grow"]}}));
    model["nodes"][2]["mesh"] = 1.into();
    let channel = json!({"sampler": 0, "target": {"node": 2, "path": "weights"}});
    model["animations"] = json!([{"channels": [channel], "samplers": [{"input": 2, "output": 4}]}]);
    sandbox.write_json("room.gltf", &model);
}

#[test]
fn pieces_keep_their_morphs_and_custom_attributes() {
    let sandbox = Sandbox::new();
    morphing_room(&sandbox);
    let expected = appearance(&opened(&sandbox, "room.gltf"));
    let editor = edited(
        &sandbox,
        "room.gltf",
        "select Cup Lamp\nrun join\nrun separate loose\nselect Lamp.001\nkeys ctrl+x ctrl+v",
    );
    save(editor.scene(), &sandbox.path("room.ron")).unwrap();
    let model = exported(&sandbox, &opened(&sandbox, "room.ron"));
    assert_alike(&opened(&sandbox, "out.gltf"), &expected, "the export");
    assert_eq!(model["animations"][0]["channels"].as_array().unwrap().len(), 2);
    let piece = model["meshes"].as_array().unwrap().last().unwrap();
    assert_eq!(
        (&piece["extras"]["targetNames"], &piece["primitives"][0]["extras"]),
        (&json!(["Grow"]), &json!({"kept": true}))
    );
    let ids = &model["accessors"][piece["primitives"][0]["attributes"]["_ID"].as_u64().unwrap() as usize];
    assert_eq!(ids["componentType"], 5121);
}

#[test]
fn a_mesh_that_was_not_touched_keeps_its_text_and_its_bytes() {
    let sandbox = Sandbox::new();
    let model = exported(&sandbox, edited(&sandbox, "room.gltf", "select Lamp\nrun normals flat").scene());
    let source = room();
    assert_eq!(
        [&model["meshes"][0], &model["accessors"][0], &model["buffers"][0]],
        ["meshes", "accessors", "buffers"].map(|table| &source[table][0])
    );
    assert_eq!(model["meshes"].as_array().unwrap().len(), 2);
}

#[test]
fn a_recipe_waits_for_a_node_that_its_source_has_lost() {
    let sandbox = Sandbox::new();
    save(
        edited(&sandbox, "room.gltf", "select Lamp Cup\nrun join\nrun detach 5 0 0").scene(),
        &sandbox.path("room.ron"),
    )
    .unwrap();
    let triangles = |scene: &Scene| scene.walk().map(|id| scene.triangle_count(id)).sum::<u64>();
    let mut without_lamp = room();
    without_lamp["nodes"].as_array_mut().unwrap().pop();
    without_lamp["scenes"][0]["nodes"] = json!([0]);
    sandbox.write_json("room.gltf", &without_lamp);
    let orphaned = opened(&sandbox, "room.ron");
    assert_eq!(triangles(&orphaned), 24);
    assert!(problems(&orphaned).iter().any(|problem| problem.message.contains("\"Cup.001\" needs geometry")));
    save(&orphaned, &sandbox.path("room.ron")).unwrap();
    sandbox.write_json("room.gltf", &room());
    let restored = opened(&sandbox, "room.ron");
    assert_eq!((triangles(&restored), problems(&restored).len()), (36, 0));
}

#[test]
fn a_mended_mesh_is_pasted_into_another_document() {
    let sandbox = Sandbox::new();
    sandbox.write_json("other.gltf", &room());
    let mut editor = edited(&sandbox, "room.gltf", "select Cup Lamp\nrun join\nrun detach 0 1 0\nkeys ctrl+c");
    editor.open(opened(&sandbox, "other.gltf"));
    assert!(attempt(&mut editor, "keys a x ctrl+v"));
    save(editor.scene(), &sandbox.path("other.ron")).unwrap();
    exported(&sandbox, &opened(&sandbox, "other.ron"));
    let scene = opened(&sandbox, "out.gltf");
    let bounds = scene.exact_bounds(scene.walk());
    assert_eq!([bounds.min, bounds.max], [DVec3::new(-0.5, 0.5, -0.5), DVec3::new(0.5, 1.5, 0.5)]);
}

#[test]
fn recipes_without_an_end_are_refused() {
    let sandbox = Sandbox::new();
    let refusal = |meshes: &str| {
        sandbox.write("bad.ron", format!(r#"(version: 2, nodes: {{"9": (mesh: "1")}}, meshes: {{{meshes}}})"#));
        open(&sandbox.path("bad.ron"), &OpenOptions::default()).unwrap_err().to_string()
    };
    assert!(refusal(r#""1": (from: "2", steps: [FlipNormals]), "2": (from: "1")"#).contains("made from itself"));
    let thousand = |mesh: &str| format!(r#"(join: [{}])"#, format!(r#"(mesh: "{mesh}"),"#).repeat(1000));
    assert!(refusal(&format!(r#""1": {}, "2": {}"#, thousand("2"), thousand("Sphere"))).contains("limit of 2 GiB"));
}
