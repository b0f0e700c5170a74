//! Material variants. They go by name, as an export joins the variants of all models by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{AssetId, MaterialId, NodeId, NodeProperties, Scene};

/// How the scene's variants differ from those of its files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VariantChanges {
    /// The variants that the editor made, oldest first.
    pub made: Vec<Arc<str>>,
    /// By asset and index, the new name of a file's variant, or `None` if it was deleted.
    pub renamed: BTreeMap<(AssetId, u32), Option<Arc<str>>>,
    /// The one that is shown by every node whose own file has none chosen.
    pub chosen: Option<Arc<str>>,
}

/// The material that one of a node's primitives has in one variant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VariantMaterial {
    /// The variant's name.
    pub variant: Arc<str>,
    /// An index into the mesh's primitives.
    pub primitive: u32,
    /// Its material in that variant.
    pub material: MaterialId,
}

impl NodeProperties {
    /// Gives a primitive a material in one variant, or with `None` takes that back.
    pub fn assign_in_variant(&mut self, variant: &Arc<str>, primitive: u32, material: Option<MaterialId>) {
        let others = self.variant_materials.iter().filter(|old| (&old.variant, old.primitive) != (variant, primitive));
        let new = material.map(|material| VariantMaterial { variant: variant.clone(), primitive, material });
        let mut all: Vec<VariantMaterial> = others.cloned().chain(new).collect();
        all.sort_by(|a, b| (&a.variant, a.primitive).cmp(&(&b.variant, b.primitive)));
        self.variant_materials = all.into_iter().collect();
    }

    /// Every material that the editor gave the node, in a variant or not.
    pub fn assigned_materials(&self) -> impl Iterator<Item = MaterialId> + '_ {
        self.materials.iter().map(|entry| entry.1).chain(self.variant_materials.iter().map(|entry| entry.material))
    }
}

impl Scene {
    /// How the variants differ from the files'. [`crate::Edit::Variants`] changes it.
    pub fn variant_changes(&self) -> &VariantChanges {
        &self.variant_changes
    }

    /// The present name of one of an asset's variants. `None` if it was deleted.
    pub fn variant_name(&self, asset: AssetId, index: u32) -> Option<&Arc<str>> {
        let renamed = self.variant_changes.renamed.get(&(asset, index));
        renamed.map_or_else(|| self.asset(asset).variants.get(index as usize), Option::as_ref)
    }

    /// The variants that an asset still has, by index.
    pub fn asset_variants(&self, asset: AssetId) -> impl Iterator<Item = (u32, &Arc<str>)> {
        let indices = 0..self.asset(asset).variants.len() as u32;
        indices.filter_map(move |index| Some((index, self.variant_name(asset, index)?)))
    }

    /// The variants of the placed models and then the made ones, each name once.
    pub fn variant_names(&self) -> Vec<Arc<str>> {
        let with_variants = self.placements.iter().filter(|placement| !self.asset(placement.asset).variants.is_empty());
        let placed = with_variants.filter(|placement| placement.node_ids().iter().any(|entry| self.contains(entry.1)));
        let in_files = placed.flat_map(|placement| self.asset_variants(placement.asset)).map(|entry| entry.1);
        let mut seen = std::collections::HashSet::new();
        in_files.chain(&self.variant_changes.made).filter(|name| seen.insert(*name)).cloned().collect()
    }

    /// The variant that was chosen for the whole scene, or else for the first file that has one chosen.
    pub fn overall_variant(&self) -> Option<&Arc<str>> {
        let of_a_file = || self.assets().find_map(|(asset, _)| self.variant_name(asset, self.variant(asset)?));
        self.variant_changes.chosen.as_ref().or_else(of_a_file)
    }

    /// The variant that a node shows: the one chosen for its file, or else the scene's.
    pub fn shown_variant(&self, id: NodeId) -> Option<&Arc<str>> {
        let asset = self.primitive_asset(id, 0).or(self.source(id).map(|source| source.0));
        let of_file = asset.and_then(|asset| self.variant_name(asset, self.variant(asset)?));
        of_file.or(self.variant_changes.chosen.as_ref())
    }

    /// Logs a change of variant, which may alter every node that has variant materials of its own.
    pub(crate) fn log_variant_change(&mut self) {
        // In the middle of an edit the hierarchy may still list removed nodes, so it is not walked.
        let has_own = |id: &NodeId| self.get(*id).is_some_and(|node| !node.details.variant_materials.is_empty());
        let assigned: Vec<NodeId> = (0..self.id_limit() as u32).map(NodeId).filter(has_own).collect();
        self.log.altered.ids.extend(assigned);
        self.log.materials += 1;
    }

    /// The material that the editor gave a primitive in the variant that its node shows.
    pub fn variant_material(&self, id: NodeId, primitive: usize) -> Option<MaterialId> {
        let mut assigned = self.get(id)?.details.variant_materials.iter();
        let is_shown = |variant| Some(variant) == self.shown_variant(id);
        assigned
            .find(|entry| entry.primitive as usize == primitive && is_shown(&entry.variant))
            .map(|entry| entry.material)
    }
}
