//! Turns what a field reports into the editor's transactions, so that one gesture is one undo step.

use std::sync::Arc;

use maquette_editor::{Editor, Refusal};
use maquette_scene::{AssetNode, Edit, Material, MaterialId, NodeId, NodeProperties};

use super::commands;
use super::widgets::Change;
use crate::state::AppState;

/// `preview` sees the scene as it was before the gesture began.
pub(super) fn transact<T>(
    state: &mut AppState,
    label: &str,
    change: Change<T>,
    preview: impl FnOnce(&mut Editor, T) -> Result<(), Refusal>,
) {
    let editor = &mut state.editor;
    editor.cancel();
    let (value, last) = match change {
        Change::Preview(value) => (value, false),
        Change::Commit(value) => (value, true),
        Change::Cancel => return,
    };
    editor.begin(label);
    let outcome = preview(editor, value);
    match outcome {
        Ok(()) if last => editor.commit(),
        Ok(()) => {}
        Err(_) => editor.cancel(),
    }
    commands::report(state, outcome);
}

/// `set` is also given the node as its file has it.
pub(super) fn details<T: Clone>(
    state: &mut AppState,
    label: &str,
    nodes: &[NodeId],
    change: Change<T>,
    set: impl Fn(&mut NodeProperties, Option<&AssetNode>, T),
) {
    transact(state, label, change, |editor, value| {
        let edited = nodes.iter().filter_map(|&id| {
            let old = &editor.scene().get(id)?.details;
            let mut details = old.clone();
            set(&mut details, editor.scene().source_node(id), value.clone());
            (details != *old).then(|| Edit::Details(id, Box::new(details)))
        });
        editor.preview(edited.collect())
    });
}

pub(super) fn material<T>(
    state: &mut AppState,
    label: &str,
    id: MaterialId,
    change: Change<T>,
    set: impl FnOnce(&mut Material, T),
) {
    transact(state, label, change, |editor, value| {
        let Some(mut material) = editor.scene().material(id).map(|material| Material::clone(material)) else {
            return Ok(());
        };
        set(&mut material, value);
        editor.preview(vec![editor.scene().material_edit(id, material)])
    });
}

pub(super) fn rename(state: &mut AppState, id: NodeId, name: &str) {
    let name = (!name.is_empty()).then(|| Arc::from(name));
    details(state, "Rename", &[id], Change::Commit(name), |details, _, name| details.name = name);
}
