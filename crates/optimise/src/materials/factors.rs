//! Turns images of one colour into factors.

use serde_json::Value;

use super::{factor, slot_statistics};
use crate::images::ImageStatistics;
use crate::json::{self, get, short_number};

const PBR: &str = "pbrMetallicRoughness";

/// Removes each of the material's core textures that is flat where it is read, and multiplies its factor instead.
pub(crate) fn fold_flat_images(material: &mut Value, root: &Value, statistics: &[Option<ImageStatistics>]) {
    let flat = |material: &Value, path: &str| {
        slot_statistics(get(material, path), root, statistics)
            .map_or([None; 4], |statistics| statistics.flat_channels())
    };
    let is_opaque = !matches!(material["alphaMode"].as_str(), Some("MASK" | "BLEND"));

    let path = format!("{PBR}/baseColorTexture");
    if let [Some(red), Some(green), Some(blue), alpha] = flat(material, &path)
        && let Some(alpha) = if is_opaque { Some(1.0) } else { alpha }
    {
        multiply(material, &format!("{PBR}/baseColorFactor"), 1.0, &[linear(red), linear(green), linear(blue), alpha]);
        json::remove(material, &path);
    }
    if let [Some(red), Some(green), Some(blue), _] = flat(material, "emissiveTexture") {
        multiply(material, "emissiveFactor", 0.0, &[red, green, blue].map(linear));
        json::remove(material, "emissiveTexture");
    }
    if flat(material, "occlusionTexture")[0].is_some_and(|occlusion| occlusion > 0.99) {
        json::remove(material, "occlusionTexture");
    }
    // An anisotropic material needs a normal texture or tangents.
    if let [Some(x), Some(y), Some(_), _] = flat(material, "normalTexture")
        && (x - 0.5).abs().max((y - 0.5).abs()) < 0.005
        && get(material, "extensions/KHR_materials_anisotropy").is_null()
    {
        json::remove(material, "normalTexture");
    }

    let path = format!("{PBR}/metallicRoughnessTexture");
    let channels = flat(material, &path);
    let mut scale = |name: &str, by: f32| {
        let path = format!("{PBR}/{name}");
        let product = short_number(factor(material, &path, 1.0) * by);
        json::set(material, &path, product);
    };
    match channels {
        [_, Some(roughness), Some(metallic), _] => {
            scale("roughnessFactor", roughness);
            scale("metallicFactor", metallic);
            json::remove(material, &path);
        }
        // Then nothing reads the blue channel, and the image can be grey.
        [_, None, Some(metallic), _] if metallic < 0.005 => scale("metallicFactor", 0.0),
        _ => {}
    }
}

fn multiply(material: &mut Value, path: &str, default: f64, by: &[f32]) {
    let old = get(material, path);
    let product = by.iter().enumerate().map(|(at, by)| short_number(old[at].as_f64().unwrap_or(default) as f32 * by));
    let product: Value = product.collect();
    json::set(material, path, product);
}

fn linear(srgb: f32) -> f32 {
    maquette_geom::linear_from_srgb(srgb.into()) as f32
}
