//! Tells whether a result that was worked out from the scene is out of date.

use std::sync::Arc;

use maquette_editor::{Editor, StateId};

/// A value that changes with each committed edit and each reload.
#[derive(PartialEq)]
pub(super) struct SceneVersion {
    state: StateId,
    /// The addresses of the assets. A reload is no undo step, but brings new ones.
    assets: Vec<usize>,
}

impl SceneVersion {
    pub(super) fn of(editor: &Editor) -> Self {
        let assets = editor.scene().assets().map(|(_, asset)| Arc::as_ptr(asset).addr()).collect();
        Self { state: editor.state(), assets }
    }
}
