//! The tables of a document. Records are flat and sorted by id, so that two branches rarely touch the same lines.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use maquette_scene::{DerivedMesh, StableId};
use serde::{Deserialize, Serialize};

use super::bindings::{Binding, Subject};
use super::clip_records::{ChoiceRecord, ClipRecord};
use super::export_record::ExportRecord;
use super::lighting_record::LightingRecord;
use super::material_records::MaterialRecord;
use super::mesh_records::{MeshRecord, MeshRef};
use super::node_records::NodeRecord;
use super::references::{ClipRef, Hex, ImageRef, MaterialRef, NodeRef};
use super::syntax::unique_keys;
use super::values::is_default;
use super::variants::VariantChangeRecords;
use super::version::Version;
use crate::gltf::FixCategory;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Document {
    pub(super) version: Version,
    /// The asset that the scene began as. Its placement is called `main` and has no wrapper.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) main: Option<String>,
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) assets: BTreeMap<String, AssetRecord>,
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) nodes: BTreeMap<Hex, NodeRecord>,
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) overrides: BTreeMap<NodeRef, NodeRecord>,
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) materials: BTreeMap<MaterialRef, MaterialRecord>,
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) meshes: BTreeMap<Hex, MeshRecord>,
    /// In a captured document: the meshes that its scene had, which rebuilding it may use again.
    #[serde(skip)]
    pub(super) mesh_results: HashMap<MeshRef, Arc<DerivedMesh>>,
    /// The names of the made variants.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) variants: Vec<String>,
    /// The variant that is shown where no asset's is chosen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) variant: Option<String>,
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) clips: BTreeMap<ClipRef, ClipRecord>,
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) playing: BTreeMap<NodeRef, ChoiceRecord>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) lighting: LightingRecord,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) export: Option<ExportRecord>,
    /// The lines of each list of scattered copies. It is filled only while the document is read or printed.
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "is_default")]
    pub(super) copies: BTreeMap<String, Vec<String>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AssetRecord {
    pub(crate) path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) variant: Option<String>,
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) variants: VariantChangeRecords,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) fixes: BTreeSet<FixCategory>,
    /// The file that replaces each image URI.
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) relinked: BTreeMap<String, String>,
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    nodes: BTreeMap<String, Binding>,
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    materials: BTreeMap<String, Binding>,
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    images: BTreeMap<String, Binding>,
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    clips: BTreeMap<String, Binding>,
}

impl AssetRecord {
    pub(crate) fn bindings_mut(&mut self, subject: Subject) -> &mut BTreeMap<String, Binding> {
        match subject {
            Subject::Node => &mut self.nodes,
            Subject::Material => &mut self.materials,
            Subject::Image => &mut self.images,
            Subject::Clip => &mut self.clips,
        }
    }
}

impl Document {
    /// The image of every texture that was replaced.
    pub(crate) fn images_mut(&mut self) -> impl Iterator<Item = &mut ImageRef> {
        self.materials.values_mut().flat_map(MaterialRecord::images_mut)
    }

    /// The stored path of the environment's image, if it has one.
    pub(crate) fn environment_file_mut(&mut self) -> Option<&mut String> {
        self.lighting.file_mut()
    }

    /// Whether the document has the placement or made node that a key of `playing` names.
    pub(super) fn has_model(&self, model: &NodeRef) -> bool {
        match model {
            NodeRef::Source(StableId::PRIMARY, _) => self.main.is_some(),
            NodeRef::Source(key, _) | NodeRef::Made(key) => self.nodes.contains_key(&Hex(key.0)),
            NodeRef::Root => false,
        }
    }

    /// Every binding that some record refers to, as its asset's id and its key.
    pub(super) fn mentions(&self) -> HashSet<(&str, &str)> {
        let asset_of = |placement: StableId| match placement {
            StableId::PRIMARY => self.main.as_deref(),
            _ => self.nodes.get(&Hex(placement.0))?.asset.as_deref(),
        };
        let records = || self.nodes.values().chain(self.overrides.values());
        let parents = records().filter_map(|record| record.parent.as_ref());
        let deformers = records().filter_map(|record| record.rig.as_ref()?.deformer.as_ref());
        let nodes = self.overrides.keys().chain(parents).chain(deformers).filter_map(|node| match node {
            NodeRef::Source(placement, key) => Some((asset_of(*placement)?, key.as_str())),
            _ => None,
        });
        let mut mentions: HashSet<_> = nodes.collect();
        for record in self.nodes.values().chain(self.overrides.values()) {
            mentions
                .extend(record.subtrees.iter().flatten().filter_map(|key| Some((record.asset.as_deref()?, &**key))));
            mentions.extend(record.materials.values().filter_map(MaterialRef::source));
            mentions.extend(record.variants.values().flat_map(BTreeMap::values).filter_map(MaterialRef::source));
            mentions.extend(record.keys.keys().filter_map(ClipRef::source));
        }
        let meshes = records().filter_map(|record| record.mesh.as_ref());
        mentions.extend(meshes.chain(self.meshes.values().flat_map(MeshRecord::inputs)).filter_map(MeshRef::source));
        for (material, record) in &self.materials {
            mentions.extend(material.source());
            mentions.extend(record.copy_of.as_ref().and_then(MaterialRef::source));
            mentions.extend(
                record.textures.iter().flatten().flat_map(|(_, texture)| texture.images()).filter_map(ImageRef::source),
            );
        }
        let clips = self.clips.iter().flat_map(|(clip, record)| record.from.iter().chain([clip]));
        mentions.extend(clips.chain(self.playing.values().map(|choice| &choice.clip)).filter_map(ClipRef::source));
        mentions
    }

    /// By asset, the keys that records refer to and it does not bind. A clean merge leaves one when a branch takes back
    /// the last edit of a node while another starts to use it.
    pub(super) fn lost_bindings(&self) -> HashMap<String, HashSet<String>> {
        let binds = |asset: &AssetRecord, key| {
            [&asset.nodes, &asset.materials, &asset.images, &asset.clips].iter().any(|table| table.contains_key(key))
        };
        let mut lost: HashMap<_, HashSet<_>> = HashMap::new();
        for (asset, key) in self.mentions() {
            if !self.assets.get(asset).is_some_and(|asset| binds(asset, key)) {
                lost.entry(asset.to_owned()).or_default().insert(key.to_owned());
            }
        }
        lost
    }

    /// Gives each asset that is placed but not listed a record, which opens as a placeholder to relink. A clean merge
    /// leaves one when a branch deletes the last placement of an asset while another adds one.
    pub(super) fn list_lost_assets(&mut self) {
        for id in self.main.iter().chain(self.nodes.values().filter_map(|record| record.asset.as_ref())) {
            if !self.assets.contains_key(id) {
                self.assets.insert(id.clone(), AssetRecord { path: id.clone(), ..AssetRecord::default() });
            }
        }
    }

    /// Removes every reference to one binding of `asset`. Two assets with the same names and hierarchy have the same
    /// keys, so the key alone does not identify it.
    pub(crate) fn forget(&mut self, asset: &str, binding: &str) {
        let source = Some((asset, binding));
        let main = self.main.as_deref().map(|main| (StableId::PRIMARY, main));
        let placed = self.nodes.iter().filter_map(|(id, record)| Some((StableId(id.0), record.asset.as_deref()?)));
        let other_placements: HashSet<StableId> =
            placed.chain(main).filter(|&(_, other)| other != asset).map(|(placement, _)| placement).collect();
        let is_forgotten = |node: &NodeRef| match node {
            NodeRef::Source(placement, key) => key == binding && !other_placements.contains(placement),
            NodeRef::Root | NodeRef::Made(_) => false,
        };
        let forget_mesh = |mesh: &mut MeshRef| {
            if mesh.source() == source {
                *mesh = MeshRef::None;
            }
        };
        self.overrides.retain(|node, _| !is_forgotten(node));
        self.materials.retain(|material, _| material.source() != source);
        self.clips.retain(|clip, record| record.from.iter().chain([clip]).all(|clip| clip.source() != source));
        self.playing.retain(|_, choice| choice.clip.source() != source);
        for record in self.nodes.values_mut().chain(self.overrides.values_mut()) {
            if record.parent.as_ref().is_some_and(is_forgotten) {
                record.parent = Some(NodeRef::Root);
            }
            if let Some(roots) = record.subtrees.as_mut().filter(|_| record.asset.as_deref() == Some(asset)) {
                roots.retain(|root| root != binding);
            }
            record.materials.retain(|_, material| material.source() != source);
            record.mesh.iter_mut().for_each(forget_mesh);
            if let Some(rig) = &mut record.rig {
                rig.deformer.take_if(|node| is_forgotten(node));
            }
            for materials in record.variants.values_mut() {
                materials.retain(|_, material| material.source() != source);
            }
            record.keys.retain(|clip, _| clip.source() != source);
        }
        self.meshes.values_mut().flat_map(MeshRecord::inputs_mut).for_each(forget_mesh);
        for material in self.materials.values_mut() {
            material.copy_of.take_if(|original| original.source() == source);
        }
        for textures in self.materials.values_mut().filter_map(|material| material.textures.as_mut()) {
            textures.retain(|_, texture| texture.images().all(|image| image.source() != source));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::parse;

    #[test]
    fn forgetting_a_binding_spares_another_asset_with_the_same_key() {
        let text = r#"(
            version: 2,
            main: "red",
            nodes: {"1": (asset: "blue")},
            overrides: {"main/key": (hidden: true), "1/key": (hidden: true)},
            materials: {"red/key": (), "blue/key": ()},
        )"#;
        let mut document = parse(text).unwrap();
        document.forget("red", "key");
        assert_eq!(document.mentions(), HashSet::from([("blue", "key")]));
        assert_eq!((document.overrides.len(), document.materials.len()), (1, 1));
    }
}
