//! What a scene cannot show of its document but must not lose: it rides along as the scene's attachment.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use maquette_scene::{AssetId, Image, MaterialId, NodeId, Scene, StableId};

use super::bindings::{Binding, Subject};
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
    /// The orphaned materials that made ones are copies of.
    pub(super) material_originals: HashMap<MaterialId, MaterialRef>,
    /// Nodes shown as roots while their parent is an orphan.
    pub(super) parents: HashMap<NodeId, NodeRef>,
    /// Assignments of orphaned materials, by primitive.
    pub(super) assignments: HashMap<NodeId, BTreeMap<u32, MaterialRef>>,
    /// The orphaned tops of duplicates, by placement.
    pub(super) subtrees: HashMap<StableId, Vec<String>>,
    /// Placements that show nothing because of what is missing, not because the artist deleted them.
    pub(super) dormant: HashSet<StableId>,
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
        scene.attachment().unwrap_or(&NOTHING)
    }

    /// What still waits once `scene` is exported into a file that becomes the only asset: the orphaned edits of its
    /// first asset. Everything else is in that file.
    pub(crate) fn after_export(scene: &Scene, document: Option<&Path>) -> Self {
        let old = Self::of(scene);
        let mut kept = Self { path: document.map(Path::to_owned).or_else(|| old.path.clone()), ..Self::default() };
        if let Some(main) = scene.primary().and_then(|main| old.assets.get(&scene.placement(main).asset)) {
            let orphans = &main.orphans[Subject::Node as usize];
            let is_waiting =
                |node: &NodeRef| matches!(node, NodeRef::Source(StableId::PRIMARY, key) if orphans.contains_key(key));
            kept.overrides = old.overrides.clone().into_iter().filter(|(node, _)| is_waiting(node)).collect();
            kept.materials = old.materials.clone();
            kept.assets.insert(AssetId(0), KeptAsset { keys: Default::default(), ..main.clone() });
        }
        kept
    }
}
