//! What the timeline lists. It is read when clips or the selection change, never for a frame of playback.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use egui::Rect;
use maquette_editor::{AnimatedModel, Editor, KeyTimes, animated_models, model_keys, selected_models};
use maquette_scene::{Changes, ClipId, ModelId, NodeId, Revision, Scene};

use super::axis::{ClipTiming, TimeAxis};

/// With more models than this, only the selected ones list their clips. It also limits how many show keys.
const MAX_UNFOLDED_MODELS: usize = 4;
/// With more keyed nodes than this in a model, only the selected ones have a row.
const MAX_UNSELECTED_KEY_ROWS: usize = 6;

/// One row of the timeline. Models and key rows are named by their positions in [`ClipList`].
#[derive(Clone, Copy)]
pub(super) enum TimelineRow {
    Model(usize),
    Clip(usize, ClipId),
    Keys(usize),
}

/// Where a row is drawn.
#[derive(Clone, Copy)]
pub(super) struct RowPlace {
    pub(super) name: Rect,
    pub(super) lane: Rect,
    pub(super) axis: TimeAxis,
}

pub(super) struct ClipSummary {
    pub(super) label: String,
    /// The part that plays, in seconds of the untrimmed clip.
    pub(super) range: [f32; 2],
    pub(super) untrimmed_duration: f32,
}

impl ClipSummary {
    pub(super) fn duration(&self) -> f32 {
        self.range[1] - self.range[0]
    }
}

/// The keys of one node, or of all of a model's.
pub(super) struct KeyRow {
    pub(super) model: ModelId,
    /// The keyed node, or `None` for the whole model.
    pub(super) node: Option<NodeId>,
    /// The nodes whose keys these are.
    pub(super) nodes: Vec<NodeId>,
    pub(super) times: KeyTimes,
}

#[derive(Default)]
pub(super) struct ClipList {
    pub(super) models: Vec<AnimatedModel>,
    pub(super) clips: BTreeMap<ClipId, ClipSummary>,
    /// How long the chosen clips play together, if any are chosen.
    pub(super) chosen_duration: Option<f32>,
    pub(super) selected: BTreeSet<ModelId>,
    /// The clip whose keys are shown.
    pub(super) open_clip: Option<ClipId>,
    pub(super) rows: Vec<TimelineRow>,
    pub(super) key_rows: Vec<KeyRow>,
    /// The rows of a model that has just been selected or keyed.
    pub(super) rows_to_reveal: Option<RangeInclusive<usize>>,
    seen: Revision,
    clips_revision: Option<(u64, u64)>,
    /// The revision of the selection that the rows were made for, or `None` while the timeline is folded.
    selection_revision: Option<u64>,
}

impl ClipList {
    pub(super) fn update(&mut self, editor: &Editor, is_unfolded: bool) {
        let scene = editor.scene();
        let mut clips_changed = self.clips_revision.replace(scene.clips_revision()) != Some(scene.clips_revision());
        // A model may have been renamed, or moved to another of its file's scenes.
        let is_altered = !matches!(scene.changes_since(self.seen), Changes::Some { altered: [], .. });
        self.seen = scene.revision();
        // The folded strip skips such changes, so unfolding has to catch up with them.
        let was_folded = self.selection_revision.is_none();
        if clips_changed || (is_unfolded && (is_altered || was_folded)) {
            let old_models = std::mem::take(&mut self.models);
            self.read_clips(scene);
            clips_changed |= self.models != old_models;
        }
        if !is_unfolded {
            self.selection_revision = None;
            return;
        }
        let selection = editor.selection().revision();
        let selection_changed = self.selection_revision.replace(selection) != Some(selection);
        let open_clip = scene.playhead().and_then(|playhead| playhead.clip).or_else(|| editor.edited_clip());
        if clips_changed || selection_changed || open_clip != self.open_clip {
            self.open_clip = open_clip;
            self.read_rows(editor);
        }
    }

    /// The clip that is shown alone, or that would be if play began. `None` stands for the chosen ones together.
    pub(super) fn shown_clip(&self, scene: &Scene) -> Option<ClipId> {
        match scene.playhead() {
            Some(playhead) => playhead.clip.filter(|clip| self.clips.contains_key(clip)),
            None if self.chosen_duration.is_some() => None,
            None => self.open_clip.or_else(|| self.models.first()?.clips.first().copied()),
        }
    }

    /// Whether a model lists its clips.
    pub(super) fn is_unfolded(&self, model: ModelId) -> bool {
        self.models.len() <= MAX_UNFOLDED_MODELS || self.selected.contains(&model)
    }

    /// The seconds that playback takes.
    pub(super) fn length(&self, scene: &Scene) -> f32 {
        let of_clip = self.shown_clip(scene).and_then(|clip| self.clips.get(&clip)).map(ClipSummary::duration);
        of_clip.or(self.chosen_duration).unwrap_or(0.0)
    }

    /// Where a model's clip lies in the time that is shown, and whether it plays there.
    pub(super) fn timing(&self, scene: &Scene, model: ModelId, clip: ClipId) -> (ClipTiming, bool) {
        let trim_start = self.clips.get(&clip).map_or(0.0, |summary| summary.range[0]);
        let is_shown_alone = self.shown_clip(scene) == Some(clip);
        match scene.clip_choice(model).filter(|choice| choice.clip == clip && !is_shown_alone) {
            Some(choice) => (ClipTiming { trim_start, start: choice.start, speed: choice.speed }, true),
            None => (ClipTiming { trim_start, start: 0.0, speed: 1.0 }, is_shown_alone),
        }
    }

    fn read_clips(&mut self, scene: &Scene) {
        self.models = animated_models(scene);
        self.chosen_duration = scene.chosen_duration();
        let clips: BTreeSet<ClipId> = self.models.iter().flat_map(|model| &model.clips).copied().collect();
        let summary = |clip: ClipId| ClipSummary {
            label: scene.clip_label(clip),
            range: scene.clip_range(clip),
            untrimmed_duration: scene.untrimmed_duration(clip),
        };
        self.clips = clips.into_iter().map(|clip| (clip, summary(clip))).collect();
    }

    fn read_rows(&mut self, editor: &Editor) {
        let selected = selected_models(editor.scene(), editor.selection().nodes());
        let were_selected = std::mem::replace(&mut self.selected, selected.into_iter().map(|model| model.id).collect());
        let mut rows = Vec::new();
        let mut key_rows = Vec::new();
        let mut models_with_keys = 0;
        for (position, model) in self.models.iter().enumerate() {
            let first_row = rows.len();
            let is_unfolded = self.is_unfolded(model.id);
            rows.push(TimelineRow::Model(position));
            for &clip in model.clips.iter().filter(|_| is_unfolded) {
                rows.push(TimelineRow::Clip(position, clip));
                if Some(clip) == self.open_clip && models_with_keys < MAX_UNFOLDED_MODELS {
                    models_with_keys += 1;
                    let first = key_rows.len();
                    key_rows.extend(key_rows_of(editor, model.id, clip));
                    rows.extend((first..key_rows.len()).map(TimelineRow::Keys));
                }
            }
            if self.selected.contains(&model.id) && !were_selected.contains(&model.id) {
                self.rows_to_reveal.get_or_insert(first_row..=rows.len() - 1);
            }
        }
        self.rows = rows;
        self.key_rows = key_rows;
    }
}

fn key_rows_of(editor: &Editor, model: ModelId, clip: ClipId) -> Vec<KeyRow> {
    let mut keyed = model_keys(editor.scene(), model, clip);
    let whole = (keyed.len() > 1).then(|| KeyRow {
        model,
        node: None,
        nodes: keyed.iter().map(|entry| entry.0).collect(),
        times: KeyTimes::new(keyed.iter().flat_map(|entry| entry.1.keys()).copied().collect()),
    });
    if keyed.len() > MAX_UNSELECTED_KEY_ROWS {
        keyed.retain(|entry| editor.selection().contains(entry.0));
    }
    let of_nodes = keyed.into_iter().map(|(id, times)| KeyRow { model, node: Some(id), nodes: vec![id], times });
    whole.into_iter().chain(of_nodes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_renamed_while_the_timeline_is_folded_has_its_new_name_on_unfolding() {
        let mut editor = Editor::new(Scene::new());
        editor.run("add-cube", &[]).unwrap();
        editor.run("key", &["1", "Slide"]).unwrap();
        let mut list = ClipList::default();
        list.update(&editor, false);
        editor.run("rename", &["Crate"]).unwrap();
        list.update(&editor, false);
        list.update(&editor, true);
        assert_eq!(list.models[0].label, "Crate");
    }
}
