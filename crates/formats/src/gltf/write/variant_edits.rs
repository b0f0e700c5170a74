//! Writes the variants that were made, renamed or deleted, and the materials that nodes were given in them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use maquette_scene::{AssetId, NodeId, Scene};

use super::Export;
use super::draft::Draft;
use super::meshes::edit_primitives;
use super::variants::MAPPINGS;
use crate::gltf::extensions::PRIMITIVE_VARIANTS;
use crate::gltf::tables::Table;
use crate::json::{self, Json};

/// The index of a material, by variant.
type Mappings = BTreeMap<u32, u32>;

/// The index of the material that a node was given, by primitive and variant.
pub(super) type NodeMappings = BTreeMap<u32, BTreeMap<Arc<str>, u32>>;

/// Gives an asset's own draft the present names, by which it is then merged.
pub(super) fn rename(draft: &mut Draft<'_>, scene: &Scene, asset: AssetId) {
    for (&(_, index), name) in scene.variant_changes().renamed.range((asset, 0)..=(asset, u32::MAX)) {
        if let Some(name) = name.as_ref().filter(|_| index < draft[Table::Variants].len()) {
            draft[Table::Variants].set(index, "name", json::string(name));
        }
    }
}

pub(super) fn read_mappings(primitive: Json<'_>) -> Mappings {
    let pairs = primitive.get(MAPPINGS).items().flat_map(|mapping| {
        let material = mapping.get("material").index();
        mapping.get("variants").items().filter_map(move |variant| variant.index().zip(material))
    });
    pairs.collect()
}

/// The primitive with these mappings. Those that it has keep their order, names and extras.
fn with_mappings(primitive: Json<'_>, mappings: &Mappings) -> String {
    let mut by_material = BTreeMap::<u32, Vec<u32>>::new();
    mappings.iter().for_each(|(&variant, &material)| by_material.entry(material).or_default().push(variant));
    let mut texts = Vec::new();
    for old in primitive.get(MAPPINGS).items() {
        let Some(variants) = old.get("material").index().and_then(|material| by_material.remove(&material)) else {
            continue;
        };
        let is_same = old.get("variants").items().filter_map(Json::index).eq(variants.iter().copied());
        texts.push(if is_same {
            old.text().to_owned()
        } else {
            json::set(old.text(), "variants", json::list(variants))
        });
    }
    for (material, variants) in by_material {
        texts.push(json::object([("material", material.to_string()), ("variants", json::list(variants))]));
    }
    if texts.is_empty() {
        return json::remove(primitive.text(), PRIMITIVE_VARIANTS);
    }
    json::set(primitive.text(), MAPPINGS, json::list(texts))
}

impl Export<'_> {
    /// Appends the made variants, and takes the deleted ones out of their models' meshes.
    pub(super) fn write_variant_list(&mut self, keeps_indices: bool) {
        let changes = self.scene.variant_changes();
        for name in &changes.made {
            self.variant_index(name);
        }
        if changes.renamed.values().any(Option::is_some) {
            self.report.note("variants renamed");
        }
        let names = self.scene.variant_names();
        for (&asset, offsets) in &self.offsets {
            let indices = (0..).zip(&self.variant_indices[&asset]);
            let deleted = indices.filter(|&(own, _)| self.scene.variant_name(asset, own).is_none());
            let deleted: BTreeSet<u32> = deleted.map(|(_, &merged)| merged).collect();
            if deleted.is_empty() {
                continue;
            }
            for mesh in (offsets[Table::Meshes]..).take(self.scene.asset(asset).meshes.len()) {
                let text = edit_primitives(self.draft[Table::Meshes].get(mesh).text(), |_, primitive| {
                    let (gone, kept): (Mappings, Mappings) =
                        read_mappings(primitive).into_iter().partition(|(variant, _)| deleted.contains(variant));
                    self.released.extend(gone.values().map(|&material| (Table::Materials, material)));
                    (!gone.is_empty()).then(|| with_mappings(primitive, &kept))
                });
                self.draft[Table::Meshes].replace(mesh, text);
            }
            // Another model or a made variant may have the name still.
            let is_listed = |index: u32| names.iter().any(|name| self.is_variant_named(index, name));
            let unlisted: Vec<_> = deleted.into_iter().filter(|&index| !is_listed(index)).collect();
            self.released.extend(unlisted.into_iter().map(|index| (Table::Variants, index)));
            self.report.note(if keeps_indices { "deleted variants keep their places" } else { "variants removed" });
        }
    }

    fn is_variant_named(&self, index: u32, name: &str) -> bool {
        self.draft[Table::Variants].get(index).get("name").string().as_deref() == Some(name)
    }

    /// The index of the variant with this name, which is added if the file lacks it.
    pub(super) fn variant_index(&mut self, name: &str) -> u32 {
        (0..self.draft[Table::Variants].len()).find(|&index| self.is_variant_named(index, name)).unwrap_or_else(|| {
            self.draft.declare(MAPPINGS);
            self.report.note(format!("the variant \"{name}\" added"));
            self.draft[Table::Variants].push(json::object([("name", json::string(name))]))
        })
    }

    /// The text of a node's mesh with its own mappings. As for a file's variants, the shown one becomes the default,
    /// and the variants that showed the old default get a mapping to it.
    pub(super) fn with_variant_materials(&mut self, id: NodeId, mesh: &str, assigned: &NodeMappings) -> String {
        let shown = self.scene.shown_variant(id);
        edit_primitives(mesh, |position, primitive| {
            let assigned = assigned.get(&position)?;
            let mut mappings = read_mappings(primitive);
            for (variant, &material) in assigned {
                mappings.insert(self.variant_index(variant), material);
            }
            let old_default = primitive.get("material").index();
            let new_default = shown.and_then(|shown| assigned.get(shown)).filter(|&&new| Some(new) != old_default);
            let Some(new_default) = new_default else { return Some(with_mappings(primitive, &mappings)) };
            for name in self.scene.variant_names() {
                let variant = self.variant_index(&name);
                mappings.entry(variant).or_insert_with(|| old_default.unwrap_or_else(|| self.default_material()));
            }
            self.report.note(format!("the variant \"{}\" made the default", shown.map_or("", |name| name)));
            Some(json::set(&with_mappings(primitive, &mappings), "material", new_default))
        })
    }

    /// A material that looks like none at all.
    fn default_material(&mut self) -> u32 {
        let materials = &mut self.draft[Table::Materials];
        let found = materials.iter().find(|(_, material)| material.text() == "{}").map(|entry| entry.0);
        found.unwrap_or_else(|| materials.push("{}".to_owned()))
    }
}
