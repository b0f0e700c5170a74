//! Transforming a whole model equals transforming every sampled pose, in the scene and in its export.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};
use maquette_editor::{Editor, parse_script};
use maquette_formats::{ExportOptions, OpenOptions, export, open, save};
use maquette_scene::{AssetId, CameraProjection, NodeId, Playback, Scene};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::rigged_model::{Part, parts, write_model};
use crate::sandbox::Sandbox;

/// A way to transform everything: its script, and the matrix that it should apply.
#[derive(Clone, Debug)]
struct Change {
    script: String,
    matrix: DAffine3,
}

fn changes() -> impl Strategy<Value = Change> {
    (0..13_usize, 0..3_usize, 0.25..4.0_f64).prop_map(|(kind, axis, amount)| {
        let amount = (amount * 100.0).round() / 100.0;
        let name = ["x", "y", "z"][axis];
        let degrees = amount * 40.0;
        let turn = DAffine3::from_axis_angle(DVec3::AXES[axis], degrees.to_radians());
        let scale = |factor: f64| DAffine3::from_scale(DVec3::splat(factor));
        let stretch = |factor: f64| DAffine3::from_scale(DVec3::ONE + DVec3::AXES[axis] * (factor - 1.0));
        let angles = DVec3::AXES[axis] * degrees;
        let grouped = "keys a\nrun group\nrun origin-to-cursor";
        let (script, matrix) = match kind {
            0 => ("run unit-scale dm".to_owned(), scale(0.1)),
            1 => ("run z-up-to-y-up".to_owned(), DAffine3::from_rotation_x(-90_f64.to_radians())),
            2 => (format!("keys a ctrl+m {name} Enter"), stretch(-1.0)),
            3 => (format!("keys a g {name} {amount} Enter"), DAffine3::from_translation(DVec3::AXES[axis] * amount)),
            4 => (format!("keys a\nrun rotate-by {name} {degrees}"), turn),
            5 => (format!("keys a s {amount} Enter"), scale(amount)),
            6 => (format!("keys a\nrun scale-by -{amount}"), scale(-amount)),
            7 => (format!("{grouped}\nrun set-scale {amount} {amount} {amount}"), scale(amount)),
            8 => (format!("{grouped}\nrun set-rotation {} {} {}", angles.x, angles.y, angles.z), turn),
            9 => (format!("{grouped}\nkeys s {name} {amount} Enter"), stretch(amount)),
            10 => ("keys a\nrun origin-to-bottom".to_owned(), DAffine3::IDENTITY),
            11 => ("keys a\nrun group\nrun select-children\nrun unparent".to_owned(), DAffine3::IDENTITY),
            _ => ("run unit-scale ft".to_owned(), scale(0.3048)),
        };
        Change { script, matrix }
    })
}

/// What can be seen of one node in one pose.
#[derive(Debug)]
struct Sample {
    /// Its vertices, or else its origin and the ends of its axes.
    points: Vec<DVec3>,
    /// Of its camera and light.
    lengths: Vec<f64>,
    /// By our renderer's rule, and by that of other viewers.
    is_mirrored: [bool; 2],
    material: Option<String>,
}

fn sample(scene: &Scene, id: NodeId) -> Sample {
    let mut points = Vec::new();
    scene.for_each_vertex(id, |point| points.push(point));
    if points.is_empty() {
        points.extend([DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z].map(|point| scene.world(id).transform_point3(point)));
    }
    let mut lengths = match scene[id].details.lens.as_deref() {
        Some(&CameraProjection::Perspective { near, far, .. }) => [near].into_iter().chain(far).collect(),
        Some(&CameraProjection::Orthographic { half_width, half_height, near, far }) => {
            vec![half_width, half_height, near, far]
        }
        None => Vec::new(),
    };
    lengths.extend(scene[id].details.light.as_ref().and_then(|light| light.range));
    let is_mirrored = [scene.mesh_world(id), scene.world(id)].map(|matrix| matrix.matrix3.determinant() < 0.0);
    Sample { points, lengths, is_mirrored, material: scene.material_of(id, 0).map(|id| scene.material_label(id)) }
}

/// The model's own nodes in one of its scenes, by name and pose.
fn samples(scene: &Scene, file_scene: u32) -> BTreeMap<(String, usize), Sample> {
    let mut scene = scene.clone();
    scene.show_scene(file_scene);
    let moments = [None, Some((0, 0.0)), Some((0, 0.4)), Some((0, 1.0)), Some((1, 0.7))];
    let mut all = BTreeMap::new();
    for (pose, moment) in moments.into_iter().enumerate() {
        scene.set_playback(moment.map(|(clip, seconds)| Playback { asset: AssetId(0), clip, seconds }));
        for id in scene.walk() {
            let label = scene.label(id);
            if !label.contains(' ') && !label.starts_with("Group") {
                assert!(all.insert((label, pose), sample(&scene, id)).is_none(), "a node is shown twice");
            }
        }
    }
    all
}

fn expect_transformed(
    before: &Scene,
    after: &Scene,
    matrix: DAffine3,
    length_factor: f64,
) -> Result<(), TestCaseError> {
    let (old, new) = (samples(before, 0), samples(after, 0));
    prop_assert!(old.keys().eq(new.keys()));
    for ((key, old), new) in old.iter().zip(new.values()) {
        let wanted: Vec<DVec3> = old.points.iter().map(|&point| matrix.transform_point3(point)).collect();
        let tolerance = 1e-4 * wanted.iter().map(|point| point.length()).fold(0.0, f64::max);
        let is_close = wanted.iter().zip(&new.points).all(|(wanted, got)| wanted.abs_diff_eq(*got, tolerance));
        prop_assert!(is_close, "{key:?} is at {:?}, not {wanted:?}", new.points);
        prop_assert_eq!(old.lengths.len(), new.lengths.len());
        for (old, new) in old.lengths.iter().zip(&new.lengths) {
            prop_assert!((new / old / length_factor - 1.0).abs() < 1e-6, "{key:?} has the length {new}, from {old}");
        }
        let flips = matrix.matrix3.determinant() < 0.0;
        prop_assert_eq!(new.is_mirrored, old.is_mirrored.map(|was| was != flips), "{:?}", key);
        prop_assert_eq!(&old.material, &new.material);
    }
    let (old, new) = (samples(before, 1), samples(after, 1));
    prop_assert!(old.keys().eq(new.keys()), "the other scene shows {:?}", new.keys());
    let private = ("Moon".to_owned(), 0);
    prop_assert_eq!(&old[&private].points, &new[&private].points);
    Ok(())
}

fn check(parts: &[Part], changes: &[Change]) -> Result<(), TestCaseError> {
    let sandbox = Sandbox::new();
    write_model(&sandbox, "model.gltf", parts);
    let read = |name: &str| open(&sandbox.path(name), &OpenOptions::default()).unwrap().scene;
    let mut editor = Editor::new(read("model.gltf"));
    let play = |editor: &mut Editor, script: &str| {
        parse_script(script).unwrap().iter().for_each(|line| editor.step(&line.step).expect(script));
    };
    play(&mut editor, "run pivot-cursor\nrun space-world\nrun variant Red");
    let before = editor.scene().clone();
    let mut matrix = DAffine3::IDENTITY;
    let mut length_factor = 1.0;
    for change in changes {
        // A lone root is converted about its own origin, so a second root is added.
        play(&mut editor, "run add-empty\nrun rename 'An empty'\nrun select-none");
        play(&mut editor, &change.script);
        matrix = change.matrix * matrix;
        let (scale, ..) = change.matrix.to_scale_rotation_translation();
        if scale.abs().max_element() - scale.abs().min_element() < 1e-9 {
            length_factor *= scale.x.abs();
        }
    }
    expect_transformed(&before, editor.scene(), matrix, length_factor)?;
    save(editor.scene(), &sandbox.path("saved.ron")).unwrap();
    expect_transformed(&before, &read("saved.ron"), matrix, length_factor)?;
    export(editor.scene(), &sandbox.path("out.glb"), &ExportOptions::default()).unwrap();
    expect_transformed(&before, &read("out.glb"), matrix, length_factor)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..ProptestConfig::default()
    })]

    #[test]
    fn transforming_the_whole_model_transforms_every_pose(
        parts in parts(),
        changes in prop::collection::vec(changes(), 1..4),
    ) {
        check(&parts, &changes)?;
    }
}
