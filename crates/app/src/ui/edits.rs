//! Turns what a field reports into the editor's transactions, so that one gesture is one undo step.

use std::sync::Arc;

use maquette_editor::{Editor, PropertyDef, PropertyOwner, PropertyValue, Refusal};
use maquette_scene::{NodeId, NodeProperties};

use super::commands;
use super::widgets::FieldChange;
use crate::state::AppState;

/// Previews, commits or cancels a change. `preview` sees the scene as it was before the gesture began.
pub(super) fn transact<T>(
    state: &mut AppState,
    label: &str,
    change: FieldChange<T>,
    preview: impl FnOnce(&mut Editor, T) -> Result<(), Refusal>,
) {
    let editor = &mut state.editor;
    editor.cancel();
    let (value, last) = match change {
        FieldChange::Preview(value) => (value, false),
        FieldChange::Commit(value) => (value, true),
        FieldChange::Cancel => return,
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

/// Gives a property one value, as one undo step.
pub(super) fn set<T: PropertyOwner>(
    state: &mut AppState,
    label: &str,
    property: &PropertyDef<T>,
    ids: &[T::Id],
    value: PropertyValue,
) {
    transact(state, label, FieldChange::Commit(value), |editor, value| {
        editor.preview_property(property, ids, |_, _| value.clone())
    });
}

/// Gives a property the values that the owners' files have, as one undo step.
pub(super) fn revert<T: PropertyOwner>(state: &mut AppState, property: &PropertyDef<T>, ids: &[T::Id]) {
    let label = format!("Revert {}", property.label.to_lowercase());
    transact(state, &label, FieldChange::Commit(()), |editor, ()| editor.preview_revert(property, ids));
}

/// The entry of the property table that a panel has a control of its own for.
pub(super) fn property<T: PropertyOwner>(name: &str) -> &'static PropertyDef<T> {
    T::property(name).expect("panels name only properties of the table")
}

pub(super) fn rename(state: &mut AppState, id: NodeId, name: &str) {
    let name = (!name.is_empty()).then(|| Arc::from(name));
    set(state, "Rename", property::<NodeProperties>("name"), &[id], name.into());
}
