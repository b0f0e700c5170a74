//! `KHR_materials_variants`: merges the lists of several models by name, and writes the chosen variants.

use std::collections::{BTreeSet, HashMap, VecDeque};

use super::draft::Draft;
use super::meshes::edit_primitives;
use super::{Export, variant_edits};
use crate::gltf::tables::Table;
use crate::json::{self, Json};

pub(super) const MAPPINGS: &str = "extensions/KHR_materials_variants/mappings";

/// Adds the variants of `other` whose names `draft` lacks, and returns the index in `draft` of each.
/// Variants of one model that share a name stay distinct, since a primitive may map each variant only once.
pub(super) fn merge(draft: &mut Draft<'_>, other: &Draft<'_>) -> Vec<u32> {
    let mut indices = Vec::new();
    if other[Table::Variants].len() == 0 {
        return indices;
    }
    let name = |variant: Json<'_>| variant.get("name").string().unwrap_or_default().into_owned();
    let mut unmatched = HashMap::<String, VecDeque<u32>>::new();
    for (index, variant) in draft[Table::Variants].iter() {
        unmatched.entry(name(variant)).or_default().push_back(index);
    }
    for (_, variant) in other[Table::Variants].iter() {
        let existing = unmatched.get_mut(&name(variant)).and_then(VecDeque::pop_front);
        indices.push(existing.unwrap_or_else(|| draft[Table::Variants].push(variant.text().to_owned())));
    }
    indices
}

impl Export<'_> {
    /// glTF has no place for a chosen variant, so its materials become the primitives' defaults. The variants that
    /// showed a primitive's old default get a mapping to it, so that they look as they did.
    pub(super) fn write_variants(&mut self) {
        let mut default_material = None;
        let made: Vec<u32> = self.scene.variant_changes().made.iter().map(|name| self.variant_index(name)).collect();
        for (&id, offsets) in &self.offsets {
            let Some(chosen) = self.scene.variant(id) else { continue };
            let asset = self.scene.asset(id);
            for (index, mesh) in (offsets[Table::Meshes]..).zip(&asset.meshes) {
                let text = self.draft[Table::Meshes].get(index).text().to_owned();
                let text = edit_primitives(&text, |position, text| {
                    let primitive = &mesh.primitives[position as usize];
                    let &(_, material) = primitive.variants.iter().find(|mapping| mapping.0 == chosen)?;
                    if primitive.material == Some(material) {
                        return None;
                    }
                    let is_mapped = |variant: u32| primitive.variants.iter().any(|mapping| mapping.0 == variant);
                    let unmapped = (0..)
                        .zip(&self.variant_indices[&id])
                        .filter(|&(variant, _)| !is_mapped(variant) && self.scene.variant_name(id, variant).is_some());
                    let unmapped: BTreeSet<u32> =
                        unmapped.map(|(_, &merged)| merged).chain(made.iter().copied()).collect();
                    let listed = variant_edits::read_mappings(text);
                    let unmapped: Vec<u32> =
                        unmapped.into_iter().filter(|variant| !listed.contains_key(variant)).collect();
                    let new = offsets[Table::Materials] + material;
                    self.reassigned_materials.insert(new);
                    let edited = json::set(text.text(), "material", new);
                    if unmapped.is_empty() {
                        return Some(edited);
                    }
                    let old = text.get("material").index().unwrap_or_else(|| {
                        *default_material.get_or_insert_with(|| self.draft[Table::Materials].push("{}".to_owned()))
                    });
                    Some(with_mapping(&edited, old, &unmapped))
                });
                self.draft[Table::Meshes].replace(index, text);
            }
            let name = self.scene.variant_name(id, chosen);
            self.report.notes.extend(name.map(|name| format!("the variant \"{name}\" made the default")));
        }
    }
}

/// Maps the variants to a material, in that material's mapping if the primitive has one.
fn with_mapping(primitive: &str, material: u32, variants: &[u32]) -> String {
    let mut mappings: Vec<String> =
        Json::new(primitive).get(MAPPINGS).items().map(|old| old.text().to_owned()).collect();
    let position = mappings.iter().position(|mapping| Json::new(mapping).get("material").index() == Some(material));
    let position = position.unwrap_or(mappings.len());
    if position == mappings.len() {
        mappings.push(json::object([("material", material)]));
    }
    let mapping = &mut mappings[position];
    let all = Json::new(mapping).get("variants").items().filter_map(Json::index).chain(variants.iter().copied());
    *mapping = json::set(mapping, "variants", json::list(all));
    json::set(primitive, MAPPINGS, json::list(mappings))
}
