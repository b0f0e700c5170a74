//! The sections for the clip that the selected models play, and for the weights of morph targets.

use egui::Ui;
use maquette_editor::{AnimatedModel, morph_target_names, selected_models};
use maquette_scene::{ClipId, ModelId, NodeId, Scene};

use super::inspected::InspectedNodes;
use super::section;
use crate::config::Section;
use crate::state::AppState;
use crate::ui::widgets::{self, FieldChange, NumberField, Quantity};
use crate::ui::{clip_choice, commands, edits};

/// Only this many of the selection's meshes are searched for morph targets.
const MAX_SEARCHED_MESHES: usize = 256;

#[derive(Default)]
pub(super) struct ClipSection {
    models: Vec<AnimatedModel>,
    /// The revisions of the clips and the selection that `models` were read at.
    read_at: Option<((u64, u64), Option<u64>)>,
}

impl ClipSection {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState, inspected: &InspectedNodes) {
        let scene = state.editor.scene();
        let revisions = Some((scene.clips_revision(), inspected.selection));
        if std::mem::replace(&mut self.read_at, revisions) != revisions {
            self.models = selected_models(scene, &inspected.nodes);
        }
        if !self.models.is_empty() {
            section(ui, state, Section::Animation, |ui, state| {
                self.clip_row(ui, state);
                clip_choice::timing_rows(ui, state, &self.models.iter().map(|model| model.id).collect::<Vec<_>>());
                if self.models.iter().any(|model| matches!(model.id, ModelId::Placement(_))) {
                    commands::wide_button(ui, state, "import-clips");
                }
            });
        }
    }

    /// Shows the menu of clips. The chosen clip is given to those of the models that have it.
    fn clip_row(&self, ui: &mut Ui, state: &mut AppState) {
        let scene = state.editor.scene();
        let played = |model: &AnimatedModel| scene.clip_choice(model.id).map(|choice| choice.clip);
        let label = |clip: Option<ClipId>| clip.map_or("None".to_owned(), |clip| scene.clip_label(clip));
        let common =
            Some(played(&self.models[0])).filter(|&first| self.models.iter().all(|model| played(model) == first));
        let mut listed = std::collections::BTreeSet::new();
        let clips = self.models.iter().flat_map(|model| &model.clips).filter(|&&clip| listed.insert(clip));
        let options = std::iter::once(None).chain(clips.copied().map(Some)).map(|clip| (Some(clip), label(clip)));
        let shown = common.map_or(widgets::MIXED.to_owned(), label);
        if let Some(Some(clip)) =
            widgets::property(ui, "Clip", |ui| widgets::dropdown(ui, "Clip", (common, &shown), options))
        {
            let able = self.models.iter().filter(|model| clip.is_none_or(|clip| model.clips.contains(&clip)));
            clip_choice::choose(state, &able.map(|model| model.id).collect::<Vec<ModelId>>(), clip);
        }
    }
}

/// Shows one field for each morph target's name, which sets the weight on every selected mesh that has it.
pub(super) fn morph_targets(ui: &mut Ui, state: &mut AppState, inspected: &InspectedNodes) {
    let scene = state.editor.scene();
    let meshes = &inspected.contents.get().meshes;
    let targets = targets_of(scene, &meshes[..meshes.len().min(MAX_SEARCHED_MESHES)]);
    if targets.is_empty() {
        return;
    }
    section(ui, state, Section::MorphTargets, |ui, state| {
        for (name, id, index) in targets {
            if widgets::skipped_row(ui) {
                continue;
            }
            let scene = state.editor.scene();
            let [weight, in_file] = [scene.rest_weights(id), scene.source_weights(id)]
                .map(|weights| f64::from(weights.get(index).copied().unwrap_or(0.0)));
            let field = NumberField::new(&name, weight, Quantity::Factor).range(weight.min(0.0)..=weight.max(1.0));
            let (change, is_reverted) = widgets::revertible(ui, &name, weight != in_file, |ui| field.show(ui));
            let change = change.map(|change| change.map(|entry| entry.applied_to(weight)));
            if let Some(change) = change.or(is_reverted.then_some(FieldChange::Commit(in_file))) {
                edits::transact(state, "Change morph weight", change, |editor, weight| {
                    editor.preview_morph_weight(meshes, &name, weight)
                });
            }
        }
        if state.editor.scene().playhead().is_some() {
            widgets::remark(ui, "These are the weights at rest. A clip that has keys for them shows its own.");
        }
    });
}

/// Lists each morph target's name once, with the first mesh that has it and its index there.
fn targets_of(scene: &Scene, meshes: &[NodeId]) -> Vec<(String, NodeId, usize)> {
    let mut seen_meshes = std::collections::HashSet::new();
    let mut seen_names = std::collections::HashSet::new();
    let mut targets = Vec::new();
    for &id in meshes {
        let mesh = scene.mesh(id).filter(|mesh| mesh.morph_target_count() > 0);
        if mesh.is_some_and(|mesh| seen_meshes.insert(std::sync::Arc::as_ptr(mesh))) {
            let names = morph_target_names(scene, id).into_iter().enumerate();
            targets.extend(
                names.filter(|(_, name)| seen_names.insert(name.clone())).map(|(index, name)| (name, id, index)),
            );
        }
    }
    targets
}
