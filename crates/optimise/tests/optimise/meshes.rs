//! Meshes, skins, morphs and clips.

use std::collections::BTreeSet;

use glam::{Quat, Vec2, Vec3};
use maquette_optimise::Optimised;
use maquette_scene::{Fidelity, Geometry, MeshOverride, OptimiseSettings, OptimiseTarget};
use serde_json::json;

use crate::models::*;

fn geometry(optimised: &Optimised, mesh: usize) -> &Geometry {
    &optimised.asset.meshes[mesh].primitives[0].geometry
}

#[test]
fn a_seam_between_a_wide_and_a_narrow_mesh_stays_closed() {
    const SEAM: f32 = 0.3713;
    let mut model = Model::new();
    for (name, far) in [("Wide", -37.3), ("Narrow", 0.59)] {
        let patch = model.patch(Vec2::new(SEAM, 0.113), Vec2::new(far, 0.831), 24);
        model.show(name, patch);
    }
    let simplified = OptimiseSettings { simplify: Some(0.3), ..OptimiseSettings::default() };
    for settings in CODECS.map(codec).into_iter().chain([simplified]) {
        let optimised = model.optimise(&settings);
        let [wide, narrow] = [0, 1].map(|mesh| {
            let on_seam =
                geometry(&optimised, mesh).positions.iter().filter(|position| (position.x - SEAM).abs() < 0.004);
            on_seam.map(|position| position.to_array().map(f32::to_bits)).collect::<BTreeSet<_>>()
        });
        assert_eq!((wide.len(), &wide), (25, &narrow));
    }
}

#[test]
fn a_small_mesh_in_a_large_scene_keeps_its_shape_and_one_far_from_its_origin_stays_exact() {
    let mut model = Model::new();
    for (min, size) in [(-500.0, 1000.0), (2.0, 0.05), (1e6, 24.0)] {
        let patch = model.patch(Vec2::splat(min), Vec2::splat(min + size), 24);
        model.show("Patch", patch);
    }
    for optimised in CODECS.map(|forced| model.optimise(&codec(forced))) {
        let strays = |mesh, most: f32| {
            geometry(&optimised, mesh).positions.iter().any(|at| (at.z - height(at.truncate())).abs() > most)
        };
        assert!(!strays(1, 0.05 / 1000.0) && !strays(2, 0.0));
        assert_eq!(optimised.audit.triangles, 3 * 2 * 24 * 24);
    }
}

#[test]
fn weights_and_morph_targets_stay_with_their_vertices() {
    let mut model = Model::new();
    let mut primitive = model.patch(Vec2::ZERO, Vec2::ONE, 24);
    primitive["attributes"]["WEIGHTS_0"] = model.floats(Model::grid(24).map(|at| [at.x, 1.0 - at.x, 0.0, 0.0])).into();
    primitive["attributes"]["JOINTS_0"] = model.shorts("VEC4", 4, &[0, 1, 0, 0].repeat(25 * 25)).into();
    let unmorphed = primitive.clone();
    let lift = |y: f32| (y - 0.75).max(0.0);
    primitive["targets"] = json!([{"POSITION": model.floats(Model::grid(24).map(|at| [0.0, 0.0, lift(at.y)]))}]);
    for primitive in [primitive, unmorphed] {
        let node = model.show("Skinned", primitive);
        model.root["nodes"][node]["skin"] = 0.into();
    }
    let tip = model.push("nodes", json!({"name": "Tip"}));
    let hip = model.add_root(json!({"name": "Hip", "children": [tip]}));
    let binds = model.view(bytemuck::cast_slice(&[glam::Mat4::IDENTITY; 2]));
    let binds =
        model.push("accessors", json!({"bufferView": binds, "componentType": 5126, "count": 2, "type": "MAT4"}));
    model.push("skins", json!({"joints": [hip, tip], "inverseBindMatrices": binds}));
    // Keys and bind matrices may not share a buffer view.
    let sampler = json!({"input": model.floats([[0.0], [1.0]]), "output": model.floats([[0.0; 3], [1.0; 3]])});
    let channel = json!({"sampler": 0, "target": {"node": tip, "path": "translation"}});
    model.push("animations", json!({"samplers": [sampler], "channels": [channel]}));
    for settings in CODECS.map(codec).into_iter().chain(TARGETS.map(target)) {
        let optimised = model.optimise(&settings);
        for geometry in [0, 1].map(|mesh| geometry(&optimised, mesh)) {
            for (position, (joints, weights)) in geometry.positions.iter().zip(&geometry.influences[0]) {
                let of_hip: f32 = (0..4).filter(|&at| joints[at] == 0).map(|at| weights[at]).sum();
                assert!((of_hip - position.x).abs() < 0.004 && (weights.iter().sum::<f32>() - 1.0).abs() < 1e-6);
            }
        }
        let morphed = geometry(&optimised, 0);
        let offsets = &morphed.morph_targets[0].positions;
        assert_eq!(offsets.len(), morphed.positions.len());
        assert!(morphed.positions.iter().zip(offsets).all(|(at, offset)| (offset.z - lift(at.y)).abs() < 1e-3));
    }
}

#[test]
fn a_clip_loses_the_keys_that_interpolation_gives_and_keeps_its_motion() {
    let mut model = Model::textured();
    let times = || (0..=240).map(|key| key as f32 / 60.0);
    let place = |time: f32| Vec3::new(time.min(1.0), 0.0, 0.0);
    let turn = |time: f32| Quat::from_rotation_y(time * time * 0.2);
    let input = model.floats(times().map(|time| [time]));
    let outputs = [
        model.floats(times().map(|time| place(time).to_array())),
        model.floats(times().map(|time| turn(time).to_array())),
    ];
    let channel = |sampler: usize, path: &str| json!({"sampler": sampler, "target": {"node": 0, "path": path}});
    let samplers = outputs.map(|output| json!({"input": input, "output": output}));
    model.push(
        "animations",
        json!({"name": "Slide", "samplers": samplers, "channels": [channel(0, "translation"), channel(1, "rotation")]}),
    );
    for settings in CODECS.map(codec).into_iter().chain([target(OptimiseTarget::Compatible)]) {
        let optimised = model.optimise(&settings);
        let clip = &optimised.asset.animations[0];
        assert_eq!((clip.name.as_deref(), &*clip.channels[0].times), (Some("Slide"), &[0.0, 1.0, 4.0][..]));
        assert!(clip.channels[1].times.len() < 120);
        for time in times() {
            assert!(Vec3::from_slice(&clip.channels[0].sample(time)).abs_diff_eq(place(time), 1e-3));
            assert!(Quat::from_slice(&clip.channels[1].sample(time)).normalize().angle_between(turn(time)) < 3e-3);
        }
    }
}

#[test]
fn attributes_that_nothing_reads_go() {
    let unlit = json!({"extensions": {"KHR_materials_unlit": {}}});
    for (material, expected) in [(json!({}), &["POSITION", "NORMAL"][..]), (unlit, &["POSITION"])] {
        let mut model = Model::with_material(|_| material);
        model.root["extensionsUsed"] = json!(["KHR_materials_unlit"]);
        let json = json_of(&model.optimise(&OptimiseSettings::default()));
        assert!(json["meshes"][0]["primitives"][0]["attributes"].as_object().unwrap().keys().eq(expected));
    }
}

#[test]
fn an_override_simplifies_one_mesh_and_keeps_another_exact() {
    let mut model = Model::new();
    for (name, min) in [("Rough", 0.1), ("Exact", 2.1), ("Plain", 4.1)] {
        let patch = model.patch(Vec2::splat(min), Vec2::splat(min + 1.0), 24);
        model.show(name, patch);
    }
    let mut settings = OptimiseSettings { simplify: Some(0.5), ..OptimiseSettings::default() };
    settings.meshes.insert("Rough".into(), MeshOverride { simplify: Some(0.125), ..MeshOverride::default() });
    settings.meshes.insert("Exact".into(), MeshOverride { fidelity: Fidelity::Exact, simplify: None });
    let optimised = model.optimise(&settings);
    let counts = [0, 1, 2].map(|mesh| geometry(&optimised, mesh).triangle_count());
    assert!((130..=144).contains(&counts[0]) && counts[1] == 1152 && (560..=576).contains(&counts[2]), "{counts:?}");
    assert!(geometry(&optimised, 1).positions.iter().all(|at| at.z == height(at.truncate())));
}
