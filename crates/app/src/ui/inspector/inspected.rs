//! The nodes that the inspector shows, sorted by kind once for each selection so that no frame looks at every node.

use egui::Ui;
use maquette_editor::Editor;
use maquette_scene::{Changes, NodeId, Revision};

use super::contents::ContentsCache;

#[derive(Default)]
pub(super) struct InspectedNodes {
    /// The selected nodes, all alive, with the active one first.
    pub(super) nodes: Vec<NodeId>,
    /// Those of `nodes` that have a light.
    pub(super) lights: Vec<NodeId>,
    /// Those of `nodes` that have a camera.
    pub(super) cameras: Vec<NodeId>,
    /// One of `nodes` for each pairing of its visibility with that in its file.
    pub(super) visibility_samples: Vec<NodeId>,
    /// The meshes and materials of `nodes` and their descendants.
    pub(super) contents: ContentsCache,
    /// Whether none of `nodes` may move.
    pub(super) is_locked: bool,
    /// The revision of the selection that `nodes` were read from.
    pub(super) selection: Option<u64>,
    seen: Revision,
}

impl InspectedNodes {
    /// Follows the selection, unless `keep_selection` is set.
    pub(super) fn update(&mut self, ui: &Ui, editor: &Editor, keep_selection: bool) {
        let same_selection = keep_selection || self.selection == Some(editor.selection().revision());
        let same_nodes = matches!(editor.scene().changes_since(self.seen), Changes::Some { altered: [], .. });
        self.seen = editor.scene().revision();
        if !same_selection || !same_nodes {
            self.read_selection(editor);
        }
        self.contents.update(ui, editor, self.selection, self.nodes.iter().copied());
    }

    fn read_selection(&mut self, editor: &Editor) {
        let scene = editor.scene();
        let selection = editor.selection();
        for list in [&mut self.nodes, &mut self.lights, &mut self.cameras, &mut self.visibility_samples] {
            list.clear();
        }
        let active = selection.active();
        let others = selection.nodes().iter().copied().filter(|&id| Some(id) != active);
        let mut sampled = Vec::new();
        for (id, node) in active.into_iter().chain(others).filter_map(|id| Some((id, scene.get(id)?))) {
            self.nodes.push(id);
            self.lights.extend(node.details.light.is_some().then_some(id));
            self.cameras.extend(node.details.lens.is_some().then_some(id));
            let visibility = (node.details.invisible, scene.source_node(id).map(|source| source.invisible));
            if !sampled.contains(&visibility) {
                sampled.push(visibility);
                self.visibility_samples.push(id);
            }
        }
        self.is_locked = self.nodes.iter().all(|&id| scene.is_locked(id));
        self.selection = Some(selection.revision());
    }
}
