//! Shortens the JSON without changing what it says.

use serde_json::{Value, json};

use crate::json::{self, short_number};

/// Removes the values that are their defaults. Unless `is_lossless`, numbers also lose the digits that an `f32` lacks.
pub(super) fn tidy(root: &mut Value, is_lossless: bool) {
    if !is_lossless {
        let transforms = ["translation", "rotation", "scale", "matrix"].map(|key| format!("nodes/*/{key}/*"));
        let factors = ["materials/*/*Factor", "materials/*/pbrMetallicRoughness/*Factor"];
        let factors = factors.into_iter().flat_map(|site| [site.to_owned(), format!("{site}/*")]);
        transforms.into_iter().chain(factors).for_each(|site| json::visit_mut(root, &site, &mut shorten));
    }
    let defaults = [
        ("nodes/*", "translation", json!([0, 0, 0])),
        ("nodes/*", "rotation", json!([0, 0, 0, 1])),
        ("nodes/*", "scale", json!([1, 1, 1])),
        ("nodes/*", "matrix", json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1])),
        ("meshes/*/primitives/*", "mode", json!(4)),
        ("animations/*/samplers/*", "interpolation", json!("LINEAR")),
        ("materials/*", "alphaMode", json!("OPAQUE")),
        ("materials/*", "doubleSided", json!(false)),
        ("materials/*", "emissiveFactor", json!([0, 0, 0])),
        ("materials/*/*Texture", "texCoord", json!(0)),
        ("materials/*/pbrMetallicRoughness", "baseColorFactor", json!([1, 1, 1, 1])),
        ("materials/*/pbrMetallicRoughness", "metallicFactor", json!(1)),
        ("materials/*/pbrMetallicRoughness", "roughnessFactor", json!(1)),
        ("materials/*/pbrMetallicRoughness/*Texture", "texCoord", json!(0)),
    ];
    for (site, key, default) in defaults {
        json::visit_mut(root, site, &mut |holder| {
            if holder[key] == default {
                json::remove(holder, key);
            }
        });
    }
}

/// Drops the digits that an `f32` lacks. A coordinate far from the origin keeps them, since readers that work in `f64`
/// would see it move.
fn shorten(number: &mut Value) {
    const MAX_CHANGE: f64 = 1e-5;
    let Some(exact) = number.as_f64().filter(|exact| (*exact as f32).is_finite()) else { return };
    let short = short_number(exact as f32);
    if short.as_f64().is_some_and(|short| (short - exact).abs() <= MAX_CHANGE) {
        *number = short;
    }
}
