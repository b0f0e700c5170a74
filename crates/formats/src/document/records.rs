//! The tables of a document. Records are flat and sorted by id, so that two branches rarely touch the same lines.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::bindings::{Binding, Subject};
use super::material_records::MaterialRecord;
use super::node_records::NodeRecord;
use super::references::{Hex, ImageRef, MaterialRef, NodeRef};
use super::syntax::unique_keys;
use super::values::Version;
use crate::gltf::Mend;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Document {
    version: Version,
    /// The asset that the scene began as. Its placement is called `main` and has no wrapper.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) main: Option<String>,
    #[serde(default, deserialize_with = "unique_keys")]
    pub(crate) assets: BTreeMap<String, AssetRecord>,
    #[serde(default, deserialize_with = "unique_keys")]
    pub(super) nodes: BTreeMap<Hex, NodeRecord>,
    #[serde(default, deserialize_with = "unique_keys")]
    pub(super) overrides: BTreeMap<NodeRef, NodeRecord>,
    #[serde(default, deserialize_with = "unique_keys")]
    pub(super) materials: BTreeMap<MaterialRef, MaterialRecord>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AssetRecord {
    pub(crate) path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) variant: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) fixes: BTreeSet<Mend>,
    /// The file that replaces each image URI.
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) relinked: BTreeMap<String, String>,
    #[serde(default, deserialize_with = "unique_keys")]
    nodes: BTreeMap<String, Binding>,
    #[serde(default, deserialize_with = "unique_keys")]
    materials: BTreeMap<String, Binding>,
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "BTreeMap::is_empty")]
    images: BTreeMap<String, Binding>,
}

impl AssetRecord {
    pub(crate) fn bindings_mut(&mut self, subject: Subject) -> &mut BTreeMap<String, Binding> {
        match subject {
            Subject::Node => &mut self.nodes,
            Subject::Material => &mut self.materials,
            Subject::Image => &mut self.images,
        }
    }
}

impl Document {
    /// The image of every texture that was replaced.
    pub(crate) fn images_mut(&mut self) -> impl Iterator<Item = &mut ImageRef> {
        self.materials.values_mut().flat_map(MaterialRecord::images_mut)
    }

    /// The key of every binding that some record refers to.
    pub(super) fn mentions(&self) -> HashSet<&str> {
        let mut keys: HashSet<&str> = self.overrides.keys().filter_map(NodeRef::binding).collect();
        for record in self.nodes.values().chain(self.overrides.values()) {
            keys.extend(record.parent.as_ref().and_then(NodeRef::binding));
            keys.extend(record.subtrees.iter().flatten().map(String::as_str));
            keys.extend(record.materials.values().filter_map(MaterialRef::binding));
        }
        for (material, record) in &self.materials {
            keys.extend(material.binding());
            keys.extend(record.textures.iter().flatten().filter_map(|(_, texture)| texture.image.as_ref()?.binding()));
        }
        keys
    }

    /// The keys that records refer to and no asset binds. A clean merge leaves one when a branch takes back the last
    /// edit of a node while another starts to use it.
    pub(super) fn lost_bindings(&self) -> HashSet<String> {
        let mut lost = self.mentions();
        for asset in self.assets.values() {
            for key in asset.nodes.keys().chain(asset.materials.keys()).chain(asset.images.keys()) {
                lost.remove(key.as_str());
            }
        }
        lost.into_iter().map(str::to_owned).collect()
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

    /// Removes every reference to a binding.
    pub(crate) fn forget(&mut self, binding: &str) {
        let key = Some(binding);
        self.overrides.retain(|node, _| node.binding() != key);
        self.materials.retain(|material, _| material.binding() != key);
        for record in self.nodes.values_mut().chain(self.overrides.values_mut()) {
            if record.parent.as_ref().and_then(NodeRef::binding) == key {
                record.parent = Some(NodeRef::Root);
            }
            if let Some(roots) = &mut record.subtrees {
                roots.retain(|root| root != binding);
            }
            record.materials.retain(|_, material| material.binding() != key);
        }
        for textures in self.materials.values_mut().filter_map(|material| material.textures.as_mut()) {
            textures.retain(|_, texture| texture.image.as_ref().and_then(ImageRef::binding) != key);
        }
    }
}
