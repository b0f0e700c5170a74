//! Stores equal meshes, materials, textures and images once, and removes those that nothing uses.

use std::collections::{HashMap, HashSet};

use maquette_formats::raw::index_sites;
use serde_json::{Value, json};

use super::views::set_table;
use crate::dedup::first_equal_positions;
use crate::json::{self, index, items};
use crate::model::Model;

/// The tables that are pruned, each before those that it refers to.
const TABLES: [&str; 5] = ["meshes", "materials", "textures", "images", "samplers"];

/// Where the source's elements are in the output. `None` for one that is gone.
#[derive(Default)]
pub(crate) struct IndexMaps(HashMap<&'static str, Vec<Option<usize>>>);

impl IndexMaps {
    pub(crate) fn get(&self, table: &str, old: usize) -> Option<usize> {
        self.0.get(table).map_or(Some(old), |map| map[old])
    }
}

fn visit_references(root: &mut Value, table: &str, visit: &mut dyn FnMut(&mut Value)) {
    for [holder, path, _] in index_sites().filter(|site| site[2] == table) {
        json::visit_mut(root, &format!("{holder}/*/{path}"), visit);
    }
}

/// The elements of a table that anything refers to.
pub(super) fn referenced(root: &mut Value, table: &str) -> HashSet<usize> {
    let mut found = HashSet::new();
    visit_references(root, table, &mut |reference| found.extend(index(reference)));
    found
}

/// Whether a table's unused elements may go. A file without nodes is a library of meshes, and one without meshes a
/// library of materials.
fn may_prune(model: &Model, table: &str) -> bool {
    let users = if table == "meshes" { "nodes" } else { "meshes" };
    let is_library = matches!(table, "meshes" | "materials") && items(&model.root[users]).is_empty();
    !model.keeps_indices() && !model.animates(table) && !is_library
}

/// Empties the elements that nothing uses, so that their data is neither encoded nor counted.
pub(crate) fn blank_unused(root: &mut Value, model: &Model) {
    for table in ["meshes", "materials", "textures"].into_iter().filter(|table| may_prune(model, table)) {
        let used = referenced(root, table);
        (0..items(&root[table]).len()).filter(|at| !used.contains(at)).for_each(|at| root[table][at] = json!({}));
    }
}

pub(super) fn prune(root: &mut Value, model: &Model) -> IndexMaps {
    let tables: Vec<&str> = TABLES.into_iter().filter(|table| may_prune(model, table)).collect();
    let firsts: Vec<Vec<usize>> = tables.iter().rev().map(|table| merge_equal(root, table)).collect();
    let mut maps = IndexMaps::default();
    for (table, firsts) in tables.into_iter().zip(firsts.into_iter().rev()) {
        let places = remove_unused(root, table);
        maps.0.insert(table, firsts.into_iter().map(|first| places[first]).collect());
    }
    maps
}

/// Points every reference at the first of the elements that are equal, and returns that for each.
fn merge_equal(root: &mut Value, table: &str) -> Vec<usize> {
    let key = |element: &Value| {
        // Two copies of an image would take GPU memory twice, whatever they are called.
        let is_stored_image = table == "images" && !element["bufferView"].is_null();
        if is_stored_image {
            json!([element["bufferView"], element["extras"], element["extensions"]]).to_string()
        } else {
            element.to_string()
        }
    };
    let firsts = first_equal_positions(items(&root[table]).iter().map(key));
    visit_references(root, table, &mut |reference| {
        *reference = index(reference).and_then(|old| firsts.get(old)).copied().into()
    });
    firsts
}

/// Removes the elements that nothing refers to, and returns each element's new index.
fn remove_unused(root: &mut Value, table: &str) -> Vec<Option<usize>> {
    let used = referenced(root, table);
    let mut places = Vec::new();
    let mut kept = Vec::new();
    for (at, element) in items(&root[table]).iter().enumerate() {
        places.push(used.contains(&at).then_some(kept.len()));
        kept.extend(used.contains(&at).then(|| element.clone()));
    }
    set_table(root, table, kept);
    visit_references(root, table, &mut |reference| {
        *reference = index(reference).and_then(|old| *places.get(old)?).into()
    });
    places
}
