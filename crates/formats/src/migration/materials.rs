//! Merges the materials, assignments and variants that changed since an export into the rebased scene.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use maquette_scene::{Edit, EditError, Image, Material, MaterialId, NodeId, NodeMap, Scene, StableId, TextureUse};

use super::rebase::{NEW_FILE, Rebase};
use crate::document;

/// Stands for no material on a copy whose original had one when it was exported.
const BARE: MaterialId = MaterialId::Made(StableId(u64::MAX));

/// Makes every primitive of `scene` look as it does in `edited`. `nodes` leads from the second to the first.
pub(super) fn merge(rebase: &Rebase, edited: &Scene, nodes: &NodeMap, scene: &mut Scene) -> Result<(), EditError> {
    let mut merger =
        MaterialMigrator { rebase, edited, written: written_materials(rebase), merged: BTreeMap::new(), scene };
    merger.choose_variant()?;
    for (id, _) in edited.edited_materials() {
        if merger.exported_values(id).is_some() {
            merger.counterparts(Some(id))?;
        }
    }
    let to_exported = NodeMap::by_origin(edited, &rebase.exported, document::follow_node);
    let mut edits = Vec::new();
    for (id, new) in edited.walk_all().filter_map(|id| Some((id, nodes.get(id)?))) {
        let mut details = None;
        let exported = to_exported.get(id).map_or(&[][..], |old| &rebase.exported[old].details.variant_materials);
        for entry in edited[id].details.variant_materials.iter().filter(|entry| !exported.contains(entry)) {
            let material = merger.counterparts(Some(entry.material))?.first().copied();
            let details = details.get_or_insert_with(|| merger.scene[new].details.clone());
            details.assign_in_variant(&entry.variant, entry.primitive, material);
        }
        for primitive in 0..primitive_count(edited, id) {
            let wanted = edited.material_of(id, primitive);
            let shown = merger.scene.material_of(new, primitive);
            if (wanted.is_none() && shown.is_none()) || edited.variant_material(id, primitive).is_some() {
                continue;
            }
            let counterparts = merger.counterparts(wanted)?;
            if !shown.is_some_and(|shown| counterparts.contains(&shown)) {
                let material = counterparts.first().copied();
                let details = details.get_or_insert_with(|| merger.scene[new].details.clone());
                details.assign_material(primitive as u32, material);
            }
        }
        edits.extend(details.map(|details| Edit::Details(new, Box::new(details))));
    }
    scene.apply(edits).map(drop)
}

fn primitive_count(scene: &Scene, id: NodeId) -> usize {
    scene.mesh(id).map_or(0, |mesh| mesh.primitives.len())
}

/// What each material that was in use became in the new file. One may have been written as several.
fn written_materials(rebase: &Rebase) -> BTreeMap<MaterialId, BTreeSet<MaterialId>> {
    let Rebase { exported, rebased, nodes } = rebase;
    let mut written: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (id, new) in exported.walk_all().filter_map(|id| Some((id, nodes.get(id)?))) {
        for primitive in 0..primitive_count(exported, id) {
            if let (Some(old), Some(new)) = (exported.material_of(id, primitive), rebased.material_of(new, primitive)) {
                written.entry(old).or_default().insert(new);
            }
        }
    }
    written
}

struct MaterialMigrator<'a> {
    rebase: &'a Rebase,
    edited: &'a Scene,
    written: BTreeMap<MaterialId, BTreeSet<MaterialId>>,
    /// The result of [`MaterialMigrator::counterparts`] for each material so far.
    merged: BTreeMap<Option<MaterialId>, BTreeSet<MaterialId>>,
    scene: &'a mut Scene,
}

impl<'a> MaterialMigrator<'a> {
    /// The new file has one list of variants. Where that cannot show what was chosen, assignments make up for it.
    fn choose_variant(&mut self) -> Result<(), EditError> {
        let newly_chosen = self.edited.assets().find_map(|(id, asset)| {
            let before = self.rebase.exported.variant(self.rebase.exported_asset(asset)?);
            self.edited.variant_name(id, self.edited.variant(id).filter(|&variant| Some(variant) != before)?)
        });
        let newly_chosen = newly_chosen.or(self.scene.variant_changes().chosen.as_ref());
        let variant =
            self.scene.asset_variants(NEW_FILE).find(|&(_, name)| Some(name) == newly_chosen).map(|entry| entry.0);
        self.scene.apply(vec![Edit::Variant(NEW_FILE, variant)]).map(drop)
    }

    /// The id and values that a material of `edited` had at the export.
    fn exported_values(&self, id: MaterialId) -> Option<(MaterialId, &'a Arc<Material>)> {
        let id = match id {
            MaterialId::Source { asset, index } => {
                MaterialId::Source { asset: self.rebase.exported_asset(self.edited.asset(asset))?, index }
            }
            made => made,
        };
        Some((id, self.rebase.exported.material(id)?))
    }

    /// The materials of the merged scene that stand for one of `edited`. The first call gives them its values.
    fn counterparts(&mut self, id: Option<MaterialId>) -> Result<&BTreeSet<MaterialId>, EditError> {
        if !self.merged.contains_key(&id) {
            let edits = match id.and_then(|id| Some((id, self.edited.material(id)?))) {
                Some((id, values)) => self.material_edits(id, values),
                None => BTreeMap::from([(BARE, Material::default())]),
            };
            self.merged.insert(id, edits.keys().copied().collect());
            let edits = edits.into_iter().map(|(id, values)| self.scene.material_edit(id, values)).collect();
            self.scene.apply(edits)?;
        }
        Ok(&self.merged[&id])
    }

    /// Each counterpart of a material, with the values that it must have.
    fn material_edits(&mut self, id: MaterialId, values: &Material) -> BTreeMap<MaterialId, Material> {
        let rebased = &self.rebase.rebased;
        let in_new_file = self.in_new_file(id);
        let Some((_, exported)) = self.exported_values(id).filter(|_| !in_new_file.is_empty()) else {
            let mut values = self.merged_values(&Material::default(), values, &Material::default());
            values.copied_from =
                self.edited.material(id).and_then(|material| material.copied_from).map(|original| {
                    self.in_new_file(original).pop_first().unwrap_or_else(|| self.in_own_asset(original))
                });
            return BTreeMap::from([(self.in_own_asset(id), values)]);
        };
        let written = in_new_file.into_iter().filter_map(|id| Some((id, rebased.material(id)?)));
        written.map(|(id, written)| (id, self.merged_values(exported, values, written))).collect()
    }

    /// What a material of `edited` was written as. One that no primitive showed is found by its values.
    fn in_new_file(&self, id: MaterialId) -> BTreeSet<MaterialId> {
        let rebased = &self.rebase.rebased;
        let Some((id, exported)) = self.exported_values(id) else { return BTreeSet::new() };
        let is_equal = |other: &MaterialId| rebased.material(*other).is_some_and(|other| looks_same(exported, other));
        self.written.get(&id).cloned().unwrap_or_else(|| rebased.material_ids().find(is_equal).into_iter().collect())
    }

    /// The merged scene's id for a material that the new file lacks. Its model stays in the scene.
    fn in_own_asset(&mut self, id: MaterialId) -> MaterialId {
        match id {
            MaterialId::Source { asset, index } => {
                MaterialId::Source { asset: self.scene.add_asset(self.edited.asset(asset).clone()), index }
            }
            made => made,
        }
    }

    /// `written` with the changes from `exported` to `edited`.
    fn merged_values(&mut self, exported: &Material, edited: &Material, written: &Material) -> Material {
        if edited == exported {
            return written.clone();
        }
        let mut merged = Material { copied_from: None, ..edited.clone() };
        for (slot, texture) in &mut merged.textures {
            let unchanged = written.textures.get(slot).filter(|_| exported.textures.get(slot) == Some(texture));
            *texture =
                unchanged.cloned().unwrap_or_else(|| TextureUse { image: self.image(&texture.image), ..*texture });
        }
        merged
    }

    /// The new file's copy of a model's image. If it has none, that model stays in the scene.
    fn image(&mut self, image: &Arc<Image>) -> Arc<Image> {
        let Some((owner, _)) = document::owner_of(self.edited, image) else { return image.clone() };
        let copy = self.rebase.rebased.asset(NEW_FILE).images.iter().find(|other| other.bytes() == image.bytes());
        if copy.is_none() {
            self.scene.add_asset(self.edited.asset(owner).clone());
        }
        copy.unwrap_or(image).clone()
    }
}

/// Equality that compares images by their bytes.
fn looks_same(a: &Material, b: &Material) -> bool {
    *a == Material { textures: a.textures.clone(), packed_images: a.packed_images.clone(), ..b.clone() }
        && a.textures.keys().eq(b.textures.keys())
        && a.textures.values().zip(b.textures.values()).all(|(a, b)| a.image.bytes() == b.image.bytes())
}
