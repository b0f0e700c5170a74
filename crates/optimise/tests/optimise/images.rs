//! Images and the materials that read them.

use maquette_optimise::Optimised;
use maquette_scene::{Fidelity, ImageOverride, OptimiseSettings, OptimiseTarget};
use serde_json::json;

use crate::models::*;

/// The texel of the first image that lies where (x, y) did in an image of 128 a side.
fn sampler(optimised: &Optimised) -> impl Fn(u32, u32) -> [u8; 4] + use<> {
    let pixels = optimised.asset.images[0].decode().unwrap();
    move |x, y| pixels.rgba.as_chunks().0[(y * pixels.height / 128 * pixels.width + x * pixels.width / 128) as usize]
}

fn texels() -> impl Iterator<Item = (u32, u32)> {
    (0..128).flat_map(|y| (0..128).map(move |x| (x, y)))
}

fn mean_error(optimised: &Optimised, texels: impl Iterator<Item = (u32, u32)>, channel: usize) -> f32 {
    let found = sampler(optimised);
    let errors: Vec<f32> =
        texels.map(|(x, y)| found(x, y)[channel].abs_diff(photograph(x, y)[channel]).into()).collect();
    errors.iter().sum::<f32>() / errors.len() as f32
}

#[test]
fn each_target_has_its_format_and_stays_close_to_the_source() {
    let expected = [("WebP", 3.0), ("KTX2", 5.0), ("JPEG", 3.0), ("WebP", 0.0)];
    for (wanted, (format, most)) in TARGETS.into_iter().zip(expected) {
        let optimised = Model::textured().optimise(&target(wanted));
        let error = mean_error(&optimised, texels(), 1);
        assert!(
            optimised.audit.images[0].format == format && error <= most,
            "{wanted:?}: {:?}, {error}",
            optimised.audit.images
        );
    }
}

#[test]
fn a_cut_out_keeps_its_outline() {
    let is_inside = |x: u32, y: u32| (x as f32 - 64.0).hypot(y as f32 - 64.0) < 40.0;
    let leaf = |x, y| [40, photograph(x, y)[1], 30, if is_inside(x, y) { 255 } else { 0 }];
    let model = Model::with_material(
        |model| json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": model.texture(128, leaf)}}),
    );
    for settings in TARGETS.map(target) {
        let found = sampler(&model.optimise(&settings));
        assert!(texels().all(|(x, y)| (found(x, y)[3] > 127) == is_inside(x, y)), "{settings:?}");
    }
}

#[test]
fn flat_images_become_factors() {
    let model = Model::with_material(|model| {
        let mut flat = |texel: [u8; 4]| model.texture(8, move |_, _| texel);
        let pbr = json!({"baseColorTexture": flat([255, 188, 0, 255]), "baseColorFactor": [0.5, 1, 1, 1], "metallicRoughnessTexture": flat([9, 51, 0, 255])});
        json!({"pbrMetallicRoughness": pbr, "normalTexture": flat([128, 128, 255, 255]), "occlusionTexture": flat([255; 4])})
    });
    let optimised = model.optimise(&OptimiseSettings::default());
    let material = &optimised.asset.materials[0];
    assert!(
        optimised.asset.images.is_empty() && material.base_color.abs_diff_eq(glam::dvec4(0.5, 0.503, 0.0, 1.0), 1e-3)
    );
    assert_eq!((material.roughness, material.metallic), (0.2, 0.0));
}

#[test]
fn texels_and_channels_that_nothing_reads_cost_nothing() {
    let whole = Model::textured().optimise(&OptimiseSettings::default());
    let mut corner = Model::textured();
    let transform = json!({"KHR_texture_transform": {"offset": [0.625, 0.125], "scale": [0.25, 0.25]}});
    corner.root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = transform;
    corner.root["extensionsUsed"] = json!(["KHR_texture_transform"]);
    let corner = corner.optimise(&OptimiseSettings::default());
    assert!(corner.audit.images[0].bytes * 3 < whole.audit.images[0].bytes);
    assert!(mean_error(&corner, texels().filter(|(x, y)| (80..112).contains(x) && (16..48).contains(y)), 1) < 3.0);

    let occlusion = Model::with_material(|model| json!({"occlusionTexture": model.texture(128, photograph)}));
    let occlusion = occlusion.optimise(&OptimiseSettings::default());
    let found = sampler(&occlusion);
    assert!(
        mean_error(&occlusion, texels(), 0) < 4.0
            && texels().all(|(x, y)| found(x, y)[0].abs_diff(found(x, y)[2]) <= 1)
    );
}

#[test]
fn an_override_caps_an_images_size_or_keeps_its_pixels() {
    let with = |choice| {
        Model::textured().optimise(&OptimiseSettings {
            images: [("image0".to_owned(), choice)].into(),
            ..target(OptimiseTarget::Web)
        })
    };
    assert_eq!(with(ImageOverride { max_side: Some(32), ..ImageOverride::default() }).audit.images[0].size, [32, 32]);
    let [low, high, exact] = [Fidelity::Low, Fidelity::High, Fidelity::Exact]
        .map(|fidelity| with(ImageOverride { fidelity, max_side: None }));
    assert!(low.glb.len() < high.glb.len() && mean_error(&exact, texels(), 0) == 0.0);
}
