//! The public face of transactions, the history and the saved state.

use std::sync::Arc;

use maquette_scene::{Edit, NodeMap, Scene};

use super::Editor;
use crate::{History, Migration, Refusal, StateId, scene_swap};

impl Editor {
    /// Starts an undo step. A gesture that is running is cancelled, and an open transaction is committed.
    pub fn begin(&mut self, label: &str) {
        self.interrupt();
        self.context.document.begin_for_host(label);
    }

    /// Shows `edits` in place of the previous preview.
    pub fn preview(&mut self, edits: Vec<Edit>) -> Result<(), Refusal> {
        self.context.document.preview(edits)
    }

    /// Keeps the preview as one undo step, if it changed anything. The step's label gains the names of its nodes.
    pub fn commit(&mut self) {
        let is_tools = self.context.document.has_tool_transaction();
        if !is_tools || self.context.input.modal.is_some() {
            self.context.document.commit();
        }
        if is_tools {
            self.tools.cancel(&mut self.context);
        }
    }

    /// Restores the scene and the selection exactly as they were at [`Editor::begin`].
    pub fn cancel(&mut self) {
        if self.context.document.has_tool_transaction() {
            self.tools.cancel(&mut self.context);
        }
        self.context.document.cancel();
    }

    /// Applies `edits` as one undo step.
    pub fn edit(&mut self, label: &str, edits: Vec<Edit>) -> Result<(), Refusal> {
        self.interrupt();
        self.context.document.edit(label, edits)
    }

    /// The undo steps.
    pub fn history(&self) -> &History {
        &self.context.document.history
    }

    /// Undoes or redoes until `position` of the history's steps are in effect.
    pub fn go_to_history(&mut self, position: usize) -> Result<(), Refusal> {
        self.interrupt();
        scene_swap::go_to_history(&mut self.context, position)
    }

    /// Forgets every undo step, as when the files they refer to are gone. The state and its id stay.
    pub fn clear_history(&mut self) {
        self.interrupt();
        self.context.document.history.clear();
        self.context.document.adjustable = None;
    }

    /// Forgets the undo steps that led to `state`, as when it was exported over a source. Later ones stay.
    pub fn clear_history_before(&mut self, state: StateId) {
        self.interrupt();
        self.context.document.history.forget_before(state);
    }

    /// Refuses to undo the steps that led to `state`, until this is called with `None`.
    pub fn limit_undo(&mut self, state: Option<StateId>) {
        self.context.document.history.undo_limit = state;
    }

    /// The last committed state of the document.
    pub fn state(&self) -> StateId {
        self.context.document.state()
    }

    /// Whether [`Editor::scene`] may hold a preview that is not part of [`Editor::state`].
    pub fn is_previewing(&self) -> bool {
        self.context.document.is_previewing()
    }

    /// A copy of the scene as it is in [`Editor::state`], without any preview.
    pub fn committed_scene(&self) -> Scene {
        self.context.document.committed_scene()
    }

    /// Notes which [`Editor::state`] is in the file. Edits may have gone on while it was written.
    pub fn mark_saved(&mut self, state: StateId) {
        self.context.document.saved = Some(state);
    }

    /// Notes that the scene is in no file, as after a recovery.
    pub fn mark_unsaved(&mut self) {
        self.context.document.saved = None;
    }

    /// Whether the document differs from what was last saved.
    pub fn is_modified(&self) -> bool {
        self.context.document.saved != Some(self.state())
    }

    /// Swaps in another version of the scene as one undo step, keeping the view. The selection is cleared.
    pub fn replace_scene(&mut self, label: &str, scene: Scene) -> Result<(), Refusal> {
        self.interrupt();
        scene_swap::replace_scene(&mut self.context, label, scene)
    }

    /// Swaps in `scene`, which `migration` made from the present one, with `nodes` leading from that one to it.
    /// This is not an edit: the state, the undo and redo steps and the selection stay.
    pub fn migrate(&mut self, scene: Scene, nodes: NodeMap, migration: Arc<dyn Migration>) {
        self.interrupt();
        scene_swap::migrate(&mut self.context, scene, nodes, &migration);
    }

    /// Where each node went, if the scene was swapped for another version of itself since the last call. A panel that
    /// remembers nodes uses it to follow them.
    pub fn take_node_map(&mut self) -> Option<NodeMap> {
        self.context.document.node_map.take()
    }
}
