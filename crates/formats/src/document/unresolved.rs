//! The parts of a document that its scene cannot show but must not lose. They are the scene's attachment.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use maquette_scene::{AssetId, Image, MaterialId, MeshInput, MeshRecipe, NodeId, Scene, StableId};

use super::bindings::{Binding, Subject};
use super::clips::UnresolvedClips;
use super::material_records::MaterialRecord;
use super::mesh_records::MeshRef;
use super::node_records::NodeRecord;
use super::references::{ImageRef, MaterialRef, NodeRef};
use super::variants::{VariantAssignments, VariantChangeRecords};
use crate::Problem;

/// Edits whose node, material or image is missing, with the names under which the document stored its assets.
#[derive(Clone, Debug, Default)]
pub(crate) struct UnresolvedEdits {
    /// Where the document was read from.
    pub(super) path: Option<PathBuf>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) assets: BTreeMap<AssetId, AssetBindings>,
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
    /// The recipes that `overrides` name.
    pub(super) recipes: HashMap<MeshRef, Arc<MeshRecipe>>,
    /// The orphaned nodes whose skin and morph weights parts are to use.
    pub(super) deformers: HashMap<NodeId, NodeRef>,
    /// Assignments of orphaned materials in variants.
    pub(super) variant_assignments: HashMap<NodeId, VariantAssignments>,
    /// Clips that are not there, and what refers to them.
    pub(super) clips: UnresolvedClips,
    /// The orphaned tops of duplicates, by placement.
    pub(super) subtrees: HashMap<StableId, Vec<String>>,
    /// Placements that show nothing because of what is missing, not because the artist deleted them.
    pub(super) dormant: HashSet<StableId>,
    /// The placeholders of orphaned images.
    pub(super) images: Vec<(Arc<Image>, ImageRef)>,
}

/// The id and binding keys under which the document stored one asset.
#[derive(Clone, Debug, Default)]
pub(crate) struct AssetBindings {
    pub(crate) id: String,
    /// A variant that the file no longer has.
    pub(super) variant: Option<String>,
    /// Changes to variants that the file no longer has.
    pub(super) variant_changes: VariantChangeRecords,
    /// By subject, the key that each index is stored under.
    pub(super) keys: [HashMap<u32, String>; Subject::ALL.len()],
    /// By subject, the bindings that match nothing.
    pub(super) orphans: [BTreeMap<String, Binding>; Subject::ALL.len()],
}

impl UnresolvedEdits {
    pub(crate) fn of(scene: &Scene) -> &Self {
        static NOTHING: LazyLock<UnresolvedEdits> = LazyLock::new(UnresolvedEdits::default);
        scene.attachment().unwrap_or(&NOTHING)
    }

    /// What still waits once `scene` is exported into a file that becomes the only asset: the orphaned edits of its
    /// first asset. Everything else is in that file.
    pub(crate) fn after_export(scene: &Scene, document: Option<&Path>) -> Self {
        let old = Self::of(scene);
        let mut unresolved =
            Self { path: document.map(Path::to_owned).or_else(|| old.path.clone()), ..Self::default() };
        if let Some(main) = scene.primary().and_then(|main| old.assets.get(&scene.placement(main).asset)) {
            let orphans = &main.orphans[Subject::Node as usize];
            let is_waiting =
                |node: &NodeRef| matches!(node, NodeRef::Source(StableId::PRIMARY, key) if orphans.contains_key(key));
            unresolved.overrides = old.overrides.clone().into_iter().filter(|(node, _)| is_waiting(node)).collect();
            // A recipe that draws on what was exported has lost its input.
            let waits =
                |recipe| !MeshRecipe::reachable([recipe]).any(|own| matches!(own.input(), MeshInput::Source { .. }));
            unresolved.recipes = old
                .recipes
                .iter()
                .filter(|entry| waits(entry.1))
                .map(|(name, recipe)| (name.clone(), recipe.clone()))
                .collect();
            unresolved.materials = old.materials.clone();
            unresolved.assets.insert(AssetId(0), AssetBindings { keys: Default::default(), ..main.clone() });
        }
        unresolved
    }
}
