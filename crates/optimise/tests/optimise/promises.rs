//! What holds for every target.

use std::sync::atomic::AtomicBool;

use glam::Vec2;
use maquette_formats::raw::RawGltf;
use maquette_optimise::{Monitor, OptimiseError};
use maquette_scene::{GeometryCodec, OptimiseSettings, OptimiseTarget};
use serde_json::json;

use crate::models::*;

#[test]
fn every_target_keeps_what_programs_look_up_and_gives_the_same_bytes_twice() {
    let mut model = Model::textured();
    model.root["nodes"][0]["extras"] = json!({"id": 7, "ratio": 1.0});
    model.root["nodes"][0]["translation"] = json!([4_500_000.123, 0.5, 0]);
    model.push(
        "cameras",
        json!({"type": "perspective", "perspective": {"yfov": 0.660_592_555_999_755_9, "znear": 0.1}}),
    );
    model.add_root(json!({"name": "Eye", "camera": 0}));
    let other = json!({"name": "Other", "emissiveFactor": [1, 1, 1], "emissiveTexture": model.texture(32, photograph)});
    model.push("materials", other);
    model.root["extensionsUsed"] = json!(["KHR_materials_variants"]);
    model.root["extensions"] = json!({"KHR_materials_variants": {"variants": [{"name": "Lit"}]}});
    let mappings = json!({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}});
    model.root["meshes"][0]["primitives"][0]["extensions"] = mappings;
    let mut reused = model.optimiser();
    for settings in TARGETS.map(target) {
        let optimised = model.optimise(&settings);
        let json = json_of(&optimised);
        for key in ["asset", "scenes", "nodes", "cameras", "extensions"] {
            assert_eq!(json[key], model.root[key], "{key} of {settings:?}");
        }
        assert_eq!(optimised.asset.meshes[0].primitives[0].variants, [(0, 1)]);
        assert_eq!(optimised.audit.triangles, 2 * 24 * 24);
        assert!(reused.run(&settings, &Monitor::default()).unwrap().glb == optimised.glb, "{settings:?} differs");
        assert_eq!(optimised.extensions_required.is_empty(), settings.target == OptimiseTarget::Compatible);
        assert!(optimised.glb.len() < model.glb().len());
    }
}

#[test]
fn with_an_unknown_extension_indices_and_unused_data_stay_while_the_rest_shrinks() {
    let mut model = Model::textured();
    let accessor = model.floats([[1.0, 2.0, 3.0]]);
    let view = model.view(b"private");
    model.texture(16, photograph);
    model.root["nodes"][0]["extensions"] = json!({"ACME_link": {"accessor": accessor, "view": view, "picture": 1}});
    model.root["extensionsUsed"] = json!(["ACME_link"]);
    let source = model.optimise(&target(OptimiseTarget::Lossless)).asset;
    for settings in CODECS.map(codec).into_iter().chain(TARGETS.map(target)) {
        let optimised = model.optimise(&settings);
        let (json, raw) = (json_of(&optimised), RawGltf::of(&optimised.asset, &Default::default()).unwrap());
        assert_eq!(json["nodes"], model.root["nodes"]);
        assert_eq!(
            json["meshes"][0]["primitives"][0]["attributes"],
            model.root["meshes"][0]["primitives"][0]["attributes"]
        );
        assert_eq!(raw.accessors[accessor].as_ref().unwrap().bytes, bytemuck::cast_slice::<f32, u8>(&[1.0, 2.0, 3.0]));
        assert_eq!(raw.views[view].stored, &b"private"[..]);
        assert_eq!(optimised.asset.images[1].bytes(), source.images[1].bytes());
        assert_eq!(optimised.audit.images[1].format, "PNG");
        assert!(optimised.glb.len() < model.glb().len());
    }
}

#[test]
fn optimising_again_never_grows_a_file_and_can_undo_its_compression() {
    for first in CODECS.map(|forced| Model::textured().optimise(&codec(forced))) {
        let mut again = optimiser(first.glb.clone());
        let mut run = |wanted| validated(again.run(&target(wanted), &Monitor::default()).unwrap());
        assert!(run(OptimiseTarget::Web).glb.len() <= first.glb.len());
        assert!(run(OptimiseTarget::Lossless).glb.len() <= first.glb.len());
        assert!(json_of(&run(OptimiseTarget::Compatible))["extensionsUsed"].is_null());
    }
}

#[test]
fn equal_data_is_stored_once_and_unused_data_goes() {
    let mut model = Model::textured();
    let once = model.optimise(&target(OptimiseTarget::Web)).audit.bytes_by_kind;
    let mut copy = model.patch(Vec2::ZERO, Vec2::ONE, 24);
    let material =
        json!({"name": "Copy", "pbrMetallicRoughness": {"baseColorTexture": model.texture(128, photograph)}});
    copy["material"] = model.push("materials", material).into();
    model.show("Copy", copy);
    let unused = model.patch(Vec2::ZERO, Vec2::X + Vec2::ONE, 24);
    model.push("meshes", json!({"primitives": [unused]}));
    let twice = model.optimise(&target(OptimiseTarget::Web));
    assert_eq!((twice.audit.bytes_by_kind.images, twice.audit.bytes_by_kind.meshes), (once.images, once.meshes));
    assert_eq!((twice.audit.images.len(), twice.audit.meshes.len()), (1, 2));
    assert!(twice.meshes[2].after.is_none() && twice.images[1].after.is_some());
}

#[test]
fn contradictory_settings_and_a_cancel_are_errors() {
    let model = Model::textured();
    let forced = OptimiseSettings { geometry: Some(GeometryCodec::Draco), ..target(OptimiseTarget::Compatible) };
    let lossy = OptimiseSettings { simplify: Some(0.5), ..target(OptimiseTarget::Lossless) };
    let nothing = OptimiseSettings { simplify: Some(f32::NAN), ..OptimiseSettings::default() };
    for settings in [forced, lossy, nothing] {
        assert!(matches!(model.try_optimise(&settings), Err(OptimiseError::Settings(_))));
    }
    let (mut monitor, cancel) = (Monitor::default(), AtomicBool::new(true));
    monitor.cancel = Some(&cancel);
    assert!(matches!(model.optimiser().run(&OptimiseSettings::default(), &monitor), Err(OptimiseError::Cancelled)));
}
