//! The meshes and materials in some subtrees, so that selecting a model's group shows what is in it.

use std::collections::{BTreeMap, BTreeSet};

use egui::Ui;
use maquette_editor::Editor;
use maquette_scene::{AssetId, Changes, MaterialId, NodeId, Revision, Scene};

use super::incremental::{Incremental, NODES_PER_STEP};

/// Totals and lists for some subtrees. In a large scene they lag behind, so an id may name a deleted node.
#[derive(Default)]
pub(in crate::ui) struct Contents {
    pub(super) node_count: usize,
    pub(super) meshes: Vec<NodeId>,
    /// The materials in order of first use. `None` is glTF's default material.
    pub(super) materials: Vec<Option<MaterialId>>,
    /// How many nodes use each material.
    pub(in crate::ui) users: BTreeMap<Option<MaterialId>, usize>,
    pub(in crate::ui) assets: BTreeSet<AssetId>,
    pub(super) triangles: u64,
    pub(super) vertices: u64,
    pub(super) primitives: usize,
}

/// Keeps [`Contents`] up to date. Moving nodes leaves them alone.
#[derive(Default)]
pub(in crate::ui) struct ContentsCache {
    walk: Incremental<Option<u64>, Walk>,
    seen: Revision,
    last_altered: Revision,
}

impl ContentsCache {
    pub(in crate::ui) fn get(&self) -> &Contents {
        &self.walk.value().found
    }

    pub(in crate::ui) fn is_up_to_date(&self) -> bool {
        self.walk.is_up_to_date()
    }

    /// Counts the subtrees of `roots`. `selection` is the revision of the selection that they come from, if any.
    pub(in crate::ui) fn update(
        &mut self,
        ui: &Ui,
        editor: &Editor,
        selection: Option<u64>,
        roots: impl DoubleEndedIterator<Item = NodeId>,
    ) {
        let scene = editor.scene();
        if !matches!(scene.changes_since(self.seen), Changes::Some { altered: [], materials: false, .. }) {
            self.last_altered = scene.revision();
        }
        self.seen = scene.revision();
        self.walk.update(ui, editor, (selection, self.last_altered), |walk, step| {
            if step == 0 {
                walk.stack = roots.rev().collect();
                walk.visited = vec![false; scene.id_limit()];
            }
            walk.advance(scene)
        });
    }
}

#[derive(Default)]
struct Walk {
    found: Contents,
    stack: Vec<NodeId>,
    /// Which nodes were counted, by index, since one root may lie under another.
    visited: Vec<bool>,
    /// The materials of the node that is being counted.
    node_materials: Vec<Option<MaterialId>>,
}

impl Walk {
    /// Returns whether it has reached the end.
    fn advance(&mut self, scene: &Scene) -> bool {
        let limit = self.found.node_count + NODES_PER_STEP;
        while self.found.node_count < limit
            && let Some(id) = self.stack.pop()
        {
            if !std::mem::replace(&mut self.visited[id.index()], true) {
                self.stack.extend(scene.children(id).iter().rev());
                self.count(scene, id);
            }
        }
        self.stack.is_empty()
    }

    fn count(&mut self, scene: &Scene, id: NodeId) {
        let found = &mut self.found;
        found.node_count += 1;
        found.assets.extend(scene.source(id).map(|(asset, _)| asset));
        let Some(mesh) = scene.mesh(id) else { return };
        found.meshes.push(id);
        found.triangles += scene.triangle_count(id);
        found.vertices += (mesh.vertex_count() * scene.instance_count(id)) as u64;
        found.primitives += mesh.primitives.len();
        self.node_materials.clear();
        for material in (0..mesh.primitives.len()).map(|index| scene.material_of(id, index)) {
            if let Err(position) = self.node_materials.binary_search(&material) {
                self.node_materials.insert(position, material);
                let users = found.users.entry(material).or_default();
                found.materials.extend((*users == 0).then_some(material));
                *users += 1;
            }
        }
    }
}
