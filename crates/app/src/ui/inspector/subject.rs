//! What the inspector is about, sorted by kind once for each selection so that no frame has to look at every node.

use egui::Ui;
use maquette_editor::Editor;
use maquette_scene::{Changes, NodeId, Revision};

use super::contents::Survey;

#[derive(Default)]
pub(super) struct Subject {
    /// All alive, the active one first.
    pub(super) nodes: Vec<NodeId>,
    /// Those of `nodes` with a light; likewise those with a camera.
    pub(super) lights: Vec<NodeId>,
    pub(super) cameras: Vec<NodeId>,
    /// Of `nodes` and all under them.
    pub(super) survey: Survey,
    /// Whether none of `nodes` may move.
    pub(super) is_locked: bool,
    /// Changes whenever `nodes` does.
    pub(super) selection: Option<u64>,
    seen: Revision,
}

impl Subject {
    /// While `held`, a new selection waits.
    pub(super) fn update(&mut self, ui: &Ui, editor: &Editor, held: bool) {
        let same_selection = held || self.selection == Some(editor.selection().revision());
        let same_nodes = matches!(editor.scene().changes_since(self.seen), Changes::Some { altered: [], .. });
        self.seen = editor.scene().revision();
        if !same_selection || !same_nodes {
            self.read_selection(editor);
        }
        self.survey.update(ui, editor, self.selection, self.nodes.iter().copied());
    }

    fn read_selection(&mut self, editor: &Editor) {
        let (scene, selection) = (editor.scene(), editor.selection());
        (self.nodes, self.lights, self.cameras) = Default::default();
        let active = selection.active();
        let others = selection.nodes().iter().copied().filter(|&id| Some(id) != active);
        for (id, node) in active.into_iter().chain(others).filter_map(|id| Some((id, scene.get(id)?))) {
            self.nodes.push(id);
            self.lights.extend(node.details.light.is_some().then_some(id));
            self.cameras.extend(node.details.lens.is_some().then_some(id));
        }
        self.is_locked = self.nodes.iter().all(|&id| scene.is_locked(id));
        self.selection = Some(selection.revision());
    }
}
