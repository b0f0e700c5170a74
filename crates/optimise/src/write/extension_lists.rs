//! Makes `extensionsUsed` and `extensionsRequired` fit what was written.

use std::collections::HashSet;

use serde_json::Value;

use super::views::set_table;
use crate::column::{FLOAT, UNSIGNED_BYTE, UNSIGNED_SHORT};
use crate::json::{self, index, items, members};
use crate::model::{BASISU, DRACO, MESHOPT, Model, QUANTIZATION, WEBP};

/// The extensions that say how data is stored. They are written without a fallback, so they are required.
const STORAGE: [&str; 6] = [DRACO, MESHOPT[0], MESHOPT[1], QUANTIZATION, WEBP, BASISU];

pub(super) fn update(root: &mut Value, model: &Model) {
    let before = occurring(&model.root);
    let mut now = occurring(root);
    if has_quantized_attributes(root) {
        now.insert(QUANTIZATION.to_owned());
    }
    // An unknown extension may hold known ones, which the tree does not show.
    let has_gone = |name: &str| before.contains(name) && !now.contains(name) && !model.keeps_indices();
    for key in ["extensionsUsed", "extensionsRequired"] {
        let listed = items(&root[key]).iter().filter_map(Value::as_str);
        let kept = listed.filter(|name| !STORAGE.contains(name) && !has_gone(name));
        let names = kept.chain(STORAGE.into_iter().filter(|name| now.contains(*name))).map(Value::from).collect();
        set_table(root, key, names);
    }
}

fn occurring(root: &Value) -> HashSet<String> {
    let mut names = HashSet::new();
    json::visit_extensions(root, &mut |name, _| {
        names.insert(name.to_owned());
    });
    names
}

/// Whether any vertex attribute has a component type that core glTF does not allow for it.
fn has_quantized_attributes(root: &Value) -> bool {
    let is_quantized = |(name, accessor): (&String, &Value), is_morph_target: bool| {
        let accessor = index(accessor).map_or(&Value::Null, |accessor| &root["accessors"][accessor]);
        match accessor["componentType"].as_u64().map(|code| code as u32) {
            None | Some(FLOAT) => false,
            Some(UNSIGNED_BYTE | UNSIGNED_SHORT) if name.starts_with("TEXCOORD_") && !is_morph_target => {
                accessor["normalized"] != true
            }
            _ => name.starts_with("TEXCOORD_") || matches!(name.as_str(), "POSITION" | "NORMAL" | "TANGENT"),
        }
    };
    items(&root["meshes"]).iter().flat_map(|mesh| items(&mesh["primitives"])).any(|primitive| {
        members(&primitive["attributes"]).any(|attribute| is_quantized(attribute, false))
            || items(&primitive["targets"]).iter().flat_map(members).any(|attribute| is_quantized(attribute, true))
    })
}
