//! The scratch document that a mending operation works in, and what it has to tell the artist.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DAffine3;
use maquette_mesh::Evaluator;
use maquette_scene::{DerivedMesh, Edit, MAX_RECIPE_DEPTH, MeshStep, NodeId, NodeProperties, RigAdjustment, Scene};

use crate::document::Document;
use crate::node_set::NodeSet;
use crate::refusal::{Outcome, require};

/// A notice names this many of the nodes that were left, and counts the rest.
const MAX_NAMED_NODES: usize = 3;

pub(super) struct Workspace<'a> {
    /// The scratch document, which has an open transaction.
    pub(super) document: &'a mut Document,
    pub(super) evaluator: Evaluator,
    /// Takes the share that is done, and says whether to go on.
    progress: &'a dyn Fn(f32) -> bool,
    /// The labels of the nodes that were left as they were, by the reason.
    skipped: BTreeMap<&'static str, Vec<String>>,
    /// What the adjust panel says about the result, as labels and values.
    pub(super) summary: Vec<(&'static str, String)>,
}

impl<'a> Workspace<'a> {
    pub(super) fn new(document: &'a mut Document, progress: &'a dyn Fn(f32) -> bool) -> Self {
        Self {
            evaluator: Evaluator::new(&document.scene),
            document,
            progress,
            skipped: BTreeMap::new(),
            summary: Vec::new(),
        }
    }

    pub(super) fn scene(&self) -> &Scene {
        &self.document.scene
    }

    /// Reports progress, and fails once the artist has cancelled.
    pub(super) fn report_progress(&self, done: usize, total: usize) -> Outcome {
        require((self.progress)(done as f32 / total.max(1) as f32), "it was cancelled")
    }

    /// Notes that the operation cannot be done to one node. `reason` follows "because".
    pub(super) fn skip(&mut self, id: NodeId, reason: &'static str) {
        self.skipped.entry(reason).or_default().push(self.document.scene.label(id));
    }

    pub(super) fn has_skipped_any(&self) -> bool {
        !self.skipped.is_empty()
    }

    /// One notice for each reason why nodes were left.
    pub(super) fn take_reports(&mut self) -> Vec<String> {
        let report = |(reason, labels): (&str, Vec<String>)| {
            let named = labels[..labels.len().min(MAX_NAMED_NODES)].join(", ");
            match labels.len().saturating_sub(MAX_NAMED_NODES) {
                0 => format!("Left {named}, because {reason}"),
                others => format!("Left {named} and {others} more, because {reason}"),
            }
        };
        std::mem::take(&mut self.skipped).into_iter().map(report).collect()
    }

    /// The tops of the unlocked selection, or without a selection the unlocked roots.
    pub(super) fn tops(&self) -> Vec<NodeId> {
        let scene = self.scene();
        match self.document.selection.is_empty() {
            true => scene.roots().filter(|&id| !scene.is_locked(id)).collect(),
            false => scene.topmost(&self.document.movable_selection()),
        }
    }

    /// The unlocked meshes in and under [`Workspace::tops`].
    pub(super) fn all_meshes(&self) -> Vec<NodeId> {
        let scene = self.scene();
        let nodes = self.tops().into_iter().flat_map(|top| scene.subtree(top));
        nodes.filter(|&id| scene.mesh(id).is_some() && !scene.is_locked(id)).collect()
    }

    /// The selected meshes and those in selected groups, without the locked ones.
    pub(super) fn selected_meshes(&self) -> Vec<NodeId> {
        let scene = self.scene();
        let (mut meshes, groups): (Vec<_>, Vec<_>) =
            self.document.selection.nodes().iter().partition(|&&id| scene.mesh(id).is_some());
        meshes.extend(scene.topmost(&groups).into_iter().flat_map(|group| scene.subtree(group)));
        let mut seen = NodeSet::default();
        meshes.retain(|&id| scene.mesh(id).is_some() && !scene.is_locked(id) && seen.insert(id));
        meshes
    }

    pub(super) fn mesh_of(&self, id: NodeId) -> Option<DerivedMesh> {
        self.evaluator.mesh_of(self.scene(), id)
    }

    /// Gives `details` the node's mesh with `matrix` in its vertices.
    pub(super) fn bake(&mut self, id: NodeId, matrix: &DAffine3, details: &mut NodeProperties) -> Outcome {
        let Some(base) = self.mesh_of(id).filter(|_| *matrix != DAffine3::IDENTITY) else { return Ok(()) };
        let bounds = base.mesh.bounds().transformed(matrix);
        let fits = bounds.is_empty() || (bounds.min.as_vec3().is_finite() && bounds.max.as_vec3().is_finite());
        require(fits && matrix.is_finite(), "the result is too large for a glTF file")?;
        if let Some(baked) = self.evaluator.then(&base, MeshStep::Transform(*matrix)) {
            details.mesh = Some(Arc::new(baked));
        }
        Ok(())
    }

    /// Stages `edits`. If there are none and no node was skipped, it shows the notice `otherwise`.
    pub(super) fn stage_or_notify(&mut self, edits: Vec<Edit>, otherwise: &str) -> Outcome {
        if edits.is_empty() && !self.has_skipped_any() {
            self.document.notify(otherwise);
        }
        self.document.stage(edits)
    }
}

/// The edit that gives a node these properties, unless it has them.
pub(super) fn details_edit(scene: &Scene, id: NodeId, details: NodeProperties) -> Option<Edit> {
    (scene[id].details != details).then(|| Edit::Details(id, Box::new(details)))
}

/// Changes a node's rig adjustment. One that changes nothing is dropped.
pub(super) fn adjust_rig(details: &mut NodeProperties, change: impl FnOnce(&mut RigAdjustment)) {
    let mut rig = details.rig.as_deref().copied().unwrap_or_default();
    change(&mut rig);
    details.rig = (rig != RigAdjustment::default()).then(|| Arc::new(rig));
}

/// Refuses a mesh that a document could not be opened with.
pub(super) fn require_storable(derived: &DerivedMesh) -> Outcome {
    let reason = format!("a mesh can be separated and joined {MAX_RECIPE_DEPTH} times; export it and go on from there");
    require(derived.recipe.depth() < MAX_RECIPE_DEPTH, &reason)
}

/// A count before and after, for the summary.
pub(super) fn change_text(before: u64, after: u64) -> String {
    let grouped = |count: u64| {
        let digits = count.to_string();
        let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        groups.join(",")
    };
    if before == after { grouped(after) } else { format!("{} → {}", grouped(before), grouped(after)) }
}
