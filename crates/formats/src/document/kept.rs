//! What a scene cannot show of its document but must not lose: it rides along as the scene's attachment.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use maquette_scene::{AssetId, Image, Key, NodeId, Scene};

use super::bindings::Binding;
use super::material_records::MaterialRecord;
use super::node_records::NodeRecord;
use super::references::{ImageRef, MaterialRef, NodeRef};
use crate::Problem;

#[derive(Clone, Debug, Default)]
pub(crate) struct Kept {
    /// Where the document was read from.
    pub(super) path: Option<PathBuf>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) assets: BTreeMap<AssetId, KeptAsset>,
    /// Edits of nodes that are not there.
    pub(super) overrides: BTreeMap<NodeRef, NodeRecord>,
    /// Edits of materials that are not there.
    pub(super) materials: BTreeMap<MaterialRef, MaterialRecord>,
    /// Nodes shown as roots while their parent is an orphan.
    pub(super) parents: HashMap<NodeId, NodeRef>,
    /// Assignments of orphaned materials, by primitive.
    pub(super) assignments: HashMap<NodeId, BTreeMap<u32, MaterialRef>>,
    /// The orphaned tops of duplicates, by placement.
    pub(super) subtrees: HashMap<Key, Vec<String>>,
    /// Placements that show nothing because of what is missing, not because the artist deleted them.
    pub(super) dormant: HashSet<Key>,
    /// The placeholders of orphaned images.
    pub(super) images: Vec<(Arc<Image>, ImageRef)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct KeptAsset {
    pub(crate) id: String,
    /// A variant that the file no longer has.
    pub(super) variant: Option<String>,
    /// By subject, the key that each index is stored under.
    pub(super) keys: [HashMap<u32, String>; 3],
    /// By subject, the bindings that match nothing.
    pub(super) orphans: [BTreeMap<String, Binding>; 3],
}

impl Kept {
    pub(crate) fn of(scene: &Scene) -> &Self {
        static NOTHING: LazyLock<Kept> = LazyLock::new(Kept::default);
        scene.attachment.as_deref().and_then(|attachment| attachment.downcast_ref()).unwrap_or(&NOTHING)
    }
}
