//! The rows that choose a material variant.

use std::sync::Arc;

use egui::Ui;
use maquette_scene::{AssetId, NodeId};

use crate::state::AppState;
use crate::ui::{commands, widgets};

/// Returns the name that was chosen, as the commands take it.
fn row(ui: &mut Ui, title: &str, current: Option<&Arc<str>>, names: Vec<Arc<str>>) -> Option<Arc<str>> {
    let label = |name: Option<&Arc<str>>| name.map_or("Default".to_owned(), ToString::to_string);
    let options = std::iter::once(None).chain(names.iter().map(Some)).map(|name| (name, label(name)));
    let chosen =
        widgets::property(ui, title, |ui| widgets::dropdown(ui, "Variant", (current, &label(current)), options))?;
    Some(chosen.map_or("none".into(), Arc::clone))
}

/// Shows the row that chooses the selection's variant, among those of a node's file and the made ones.
pub(super) fn of_node(ui: &mut Ui, state: &mut AppState, id: NodeId) {
    let scene = state.editor.scene();
    let in_file = scene.source(id).into_iter().flat_map(|(asset, _)| scene.asset_variants(asset)).map(|entry| entry.1);
    let names: Vec<Arc<str>> = in_file.chain(&scene.variant_changes().made).cloned().collect();
    if !names.is_empty()
        && let Some(name) = row(ui, "Variant", scene.shown_variant(id), names)
    {
        commands::run(state, "set-variant", &[&name]);
    }
}

/// Shows the row that chooses the whole scene's variant.
pub(super) fn of_scene(ui: &mut Ui, state: &mut AppState) {
    let scene = state.editor.scene();
    if let Some(name) = row(ui, "Variant", scene.overall_variant(), scene.variant_names()) {
        commands::run(state, "variant", &[&name]);
    }
}

/// Shows the row that chooses among a file's own variants, for its models alone.
pub(super) fn of_asset(ui: &mut Ui, state: &mut AppState, asset: AssetId) {
    let scene = state.editor.scene();
    let current = scene.variant(asset).and_then(|index| scene.variant_name(asset, index));
    let names = scene.asset_variants(asset).map(|entry| entry.1.clone()).collect();
    if let Some(name) = row(ui, &scene.asset(asset).label(), current, names) {
        let index = scene.asset_variants(asset).find(|entry| *entry.1 == name).map(|entry| entry.0);
        let outcome = state.editor.set_variant(asset, index);
        commands::report(state, outcome);
    }
}
