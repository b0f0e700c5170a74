//! Made, renamed and deleted variants, and the materials that nodes have in variants.

use std::collections::BTreeMap;
use std::sync::Arc;

use maquette_scene::{AssetId, Edit, NodeId, NodeProperties, Scene};
use serde::{Deserialize, Serialize};

use super::links::{Expansion, Link};
use super::namer::Namer;
use super::records::Document;
use super::references::MaterialRef;
use super::unresolved::UnresolvedEdits;
use crate::ProblemKind;

/// What became of one of a file's variants.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum VariantChange {
    Renamed(String),
    Removed,
}

/// The changes to variants, by the name that each has in its file.
pub(super) type VariantChangeRecords = BTreeMap<String, VariantChange>;

/// Assigned materials, by variant and primitive.
pub(super) type VariantAssignments = BTreeMap<String, BTreeMap<u32, MaterialRef>>;

/// The changes to an asset's variants, with those to variants that its file lacks at present.
pub(super) fn capture_changes(scene: &Scene, asset: AssetId) -> VariantChangeRecords {
    let saved = UnresolvedEdits::of(scene).assets.get(&asset);
    let mut records = saved.map(|saved| saved.variant_changes.clone()).unwrap_or_default();
    for (&(_, index), name) in scene.variant_changes().renamed.range((asset, 0)..=(asset, u32::MAX)) {
        let change = name.as_ref().map_or(VariantChange::Removed, |name| VariantChange::Renamed(name.to_string()));
        records.extend(scene.asset(asset).variants.get(index as usize).map(|old| (old.to_string(), change)));
    }
    records
}

pub(super) fn capture_assignments(scene: &Scene, namer: &mut Namer<'_>, id: NodeId) -> VariantAssignments {
    let mut records = UnresolvedEdits::of(scene).variant_assignments.get(&id).cloned().unwrap_or_default();
    for (asset, _) in records.values().flat_map(BTreeMap::values).filter_map(MaterialRef::source) {
        namer.keep(asset);
    }
    for entry in scene[id].details.variant_materials.iter() {
        records.entry(entry.variant.to_string()).or_default().insert(entry.primitive, namer.material(entry.material));
    }
    records
}

impl Expansion<'_> {
    /// Returns the changes to variants that the file lacks.
    pub(super) fn apply_variant_changes(
        &mut self,
        asset: AssetId,
        mut records: VariantChangeRecords,
    ) -> VariantChangeRecords {
        let names = &self.scene.asset(asset).variants;
        for (index, name) in (0..).zip(names) {
            let new_name = match records.get(&**name) {
                Some(VariantChange::Renamed(name)) => Some(Arc::from(name.as_str())),
                Some(VariantChange::Removed) => None,
                None => continue,
            };
            self.variant_changes.renamed.insert((asset, index), new_name);
        }
        records.retain(|old, _| !names.iter().any(|name| **name == **old));
        records
    }

    pub(super) fn expand_variants(&mut self, document: &Document) {
        let mut changes = std::mem::take(&mut self.variant_changes);
        changes.made = document.variants.iter().map(|name| Arc::from(name.as_str())).collect();
        changes.chosen = document.variant.as_deref().map(Arc::from);
        self.edits.push(Edit::Variants(Box::new(changes)));
    }

    pub(super) fn assign_in_variants(
        &mut self,
        id: NodeId,
        assignments: &VariantAssignments,
        document: &Document,
        details: &mut NodeProperties,
        place: &dyn Fn() -> String,
    ) {
        for (variant, materials) in assignments {
            for (&primitive, name) in materials {
                match self.material(name, &document.materials) {
                    Link::Found(found) => details.assign_in_variant(&variant.as_str().into(), primitive, Some(found)),
                    Link::Orphan => {
                        let awaited = self.unresolved.variant_assignments.entry(id).or_default();
                        awaited.entry(variant.clone()).or_default().insert(primitive, name.clone());
                    }
                    Link::Dangling => {
                        self.note(ProblemKind::Orphan, place(), format!("its material \"{name}\" is gone"))
                    }
                }
            }
        }
    }
}
