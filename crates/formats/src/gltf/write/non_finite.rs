//! `NaN` and `Infinity` are read as `null`, which glTF allows nowhere outside `extras`. The export has the value that
//! the editor shows instead, which is mostly the default.

use maquette_scene::Asset;

use super::draft::Draft;
use super::lights::lens_fields;
use crate::gltf::extensions::is_known_extension;
use crate::gltf::tables::Table;
use crate::gltf::{material_fields, read};
use crate::json::{self, Json};

pub(super) fn replace_nulls(draft: &mut Draft<'_>, asset: &Asset) {
    for table in [Table::Nodes, Table::Cameras, Table::Lights, Table::Meshes, Table::Materials, Table::Accessors] {
        for index in 0..draft[table].len() {
            let element = draft[table].get(index);
            if !has_null(element) {
                continue;
            }
            let mut text = element.text().to_owned();
            for (path, shown) in shown_values(table, index, element, asset) {
                if is_or_lists_null(element.get(path)) {
                    text = json::put(&text, path, shown);
                }
            }
            draft[table].replace(index, without_nulls(&text));
        }
    }
}

/// Lists the values that cannot simply be left out: required ones, and lists whose other numbers count.
fn shown_values(table: Table, index: u32, element: Json<'_>, asset: &Asset) -> Vec<(&'static str, Option<String>)> {
    match table {
        Table::Cameras => read::lens(element).as_ref().map(lens_fields).unwrap_or_default(),
        Table::Nodes | Table::Meshes => {
            let weights: Vec<f64> =
                element.get("weights").items().map(|weight| weight.number().unwrap_or(0.0)).collect();
            vec![("weights", (!weights.is_empty()).then(|| json::numbers(&weights)))]
        }
        Table::Materials => {
            let mut material = (*asset.materials[index as usize]).clone();
            let mut lists = Vec::new();
            for (path, field) in material_fields::numbers(material.specular_glossiness.is_some()) {
                if let list @ [_, _, ..] = field(&mut material) {
                    lists.push((path, Some(json::numbers(list))));
                }
            }
            lists
        }
        _ => Vec::new(),
    }
}

fn has_null(value: Json<'_>) -> bool {
    value.text().contains("null")
}

fn is_or_lists_null(value: Json<'_>) -> bool {
    value.items().chain([value]).any(|item| item.text() == "null")
}

/// Removes the members that are or list `null`, other than within `extras` and unknown extensions.
fn without_nulls(text: &str) -> String {
    let mut result = text.to_owned();
    let is_opaque = |key: &str| key == "extras" || (key.contains('_') && !is_known_extension(key));
    for (key, value) in Json::new(text).members().filter(|(key, value)| has_null(*value) && !is_opaque(key)) {
        if is_or_lists_null(value) {
            result = json::remove(&result, &key);
        } else if value.is_object() && !key.contains('/') {
            result = json::set(&result, &key, without_nulls(value.text()));
        }
    }
    result
}
