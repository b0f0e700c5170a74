//! What the inspector is about, sorted by kind once for each selection so that no frame has to look at every node.

use std::collections::BTreeSet;

use maquette_editor::Editor;
use maquette_scene::{Changes, MaterialId, NodeId, Revision, Scene};

#[derive(Default)]
pub(super) struct Subject {
    /// All alive.
    pub(super) nodes: Vec<NodeId>,
    pub(super) active: Option<NodeId>,
    /// The selected nodes with a light, the active one first; likewise those with a camera.
    pub(super) lights: Vec<NodeId>,
    pub(super) cameras: Vec<NodeId>,
    /// Every mesh in the selected subtrees: a click on a downloaded model's group should lead to its materials.
    pub(super) meshes: Vec<NodeId>,
    /// Those of `meshes`, in order of first use. `None` is glTF's default material.
    pub(super) materials: Vec<Option<MaterialId>>,
    pub(super) totals: Totals,
    /// Whether none of `nodes` may move.
    pub(super) is_locked: bool,
    /// Changes whenever `nodes` does.
    pub(super) selection: Option<u64>,
    seen: Revision,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub(super) triangles: u64,
    pub(super) vertices: u64,
    pub(super) primitives: usize,
}

impl Totals {
    pub(super) fn of(scene: &Scene, nodes: impl Iterator<Item = NodeId>) -> Self {
        let mut totals = Self::default();
        for (id, mesh) in nodes.filter_map(|id| Some((id, scene.mesh(id)?))) {
            totals.triangles += scene.triangle_count(id);
            totals.vertices += (mesh.vertex_count() * scene.instances(id).len()) as u64;
            totals.primitives += mesh.primitives.len();
        }
        totals
    }
}

impl Subject {
    /// While `held`, a new selection waits.
    pub(super) fn update(&mut self, editor: &Editor, held: bool) {
        let (scene, selection) = (editor.scene(), editor.selection());
        let same_selection = held || self.selection == Some(selection.revision());
        let same_scene = matches!(scene.changes_since(self.seen), Changes::Some { altered: [], .. });
        let same_materials = matches!(scene.changes_since(self.seen), Changes::Some { materials: false, .. });
        self.seen = scene.revision();
        if same_selection && same_scene {
            if !same_materials {
                self.materials = materials_of(scene, &self.meshes);
            }
            return;
        }
        self.selection = Some(selection.revision());
        self.nodes = selection.nodes().iter().copied().filter(|&id| scene.contains(id)).collect();
        self.active = selection.active().filter(|&id| scene.contains(id)).or(self.nodes.last().copied());
        let active_first =
            || self.active.into_iter().chain(self.nodes.iter().copied().filter(|&id| Some(id) != self.active));
        self.lights = active_first().filter(|&id| scene[id].details.light.is_some()).collect();
        self.cameras = active_first().filter(|&id| scene[id].details.lens.is_some()).collect();
        self.meshes = meshes_under(scene, active_first());
        self.materials = materials_of(scene, &self.meshes);
        self.is_locked = self.nodes.iter().all(|&id| scene.is_locked(id));
        self.totals = Totals::of(scene, self.meshes.iter().copied());
    }
}

fn meshes_under(scene: &Scene, tops: impl Iterator<Item = NodeId>) -> Vec<NodeId> {
    let mut visited = vec![false; scene.id_limit()];
    let (mut meshes, mut stack) = (Vec::new(), Vec::new());
    for top in tops {
        stack.push(top);
        while let Some(id) = stack.pop() {
            if !std::mem::replace(&mut visited[id.index()], true) {
                meshes.extend(scene.mesh(id).map(|_| id));
                stack.extend(scene.children(id).iter().rev());
            }
        }
    }
    meshes
}

fn materials_of(scene: &Scene, meshes: &[NodeId]) -> Vec<Option<MaterialId>> {
    let mut listed = BTreeSet::new();
    let of_node = |&id: &NodeId| {
        (0..scene.mesh(id).map_or(0, |mesh| mesh.primitives.len())).map(move |index| scene.material_of(id, index))
    };
    meshes.iter().flat_map(of_node).filter(|material| listed.insert(*material)).collect()
}
