//! The rows that set which clip some models play, and how. The inspector and the timeline share them.

use egui::Ui;
use maquette_scene::{ClipChoice, ClipId, ModelId, Playhead};

use super::edits;
use super::widgets::{self, FieldChange, NumberField, Quantity};
use crate::state::AppState;

/// Makes the models play `clip` with the timing that they had, or nothing if it is `None`. The scene then shows the
/// chosen clips together.
pub(super) fn choose(state: &mut AppState, models: &[ModelId], clip: Option<ClipId>) {
    edits::transact(state, "Choose clip", FieldChange::Commit(clip), |editor, clip| {
        editor.preview_clip_choices(models, |old| {
            clip.map(|clip| ClipChoice { clip, ..old.unwrap_or(ClipChoice::new(clip)) })
        })
    });
    let scene = state.editor.scene();
    let seconds = scene.playhead().map_or(0.0, |playhead| playhead.seconds);
    if scene.chosen_duration().is_some() {
        state.editor.set_playhead(Some(Playhead { clip: None, seconds }));
    }
}

/// Shows the speed, loop and start rows for those of the models that play a clip.
pub(super) fn timing_rows(ui: &mut Ui, state: &mut AppState, models: &[ModelId]) {
    let choices: Vec<ClipChoice> = models.iter().filter_map(|&model| state.editor.scene().clip_choice(model)).collect();
    let Some(first) = choices.first() else { return };
    let common = |value: fn(&ClipChoice) -> f32| {
        choices.iter().all(|other| value(other) == value(first)).then(|| f64::from(value(first)))
    };
    let speed = NumberField::new("Speed", common(|choice| choice.speed), Quantity::Factor).range(0.01..=100.0);
    if let Some(change) = widgets::property(ui, "Speed", |ui| speed.show(ui)) {
        retime(state, models, change, |old, entry| ClipChoice {
            speed: entry.applied_to(old.speed.into()) as f32,
            ..old
        });
    }
    let loops = choices.iter().all(|other| other.loops == first.loops).then_some(first.loops);
    if let Some(loops) = widgets::property(ui, "Loop", |ui| widgets::switch(ui, "Loop", loops)) {
        retime(state, models, FieldChange::Commit(loops), |old, loops| ClipChoice { loops, ..old });
    }
    let start = NumberField::new("Start", common(|choice| choice.start), Quantity::Seconds);
    if let Some(change) = widgets::property(ui, "Start", |ui| start.show(ui)) {
        retime(state, models, change, |old, entry| ClipChoice {
            start: entry.applied_to(old.start.into()) as f32,
            ..old
        });
    }
}

fn retime<T: Copy>(
    state: &mut AppState,
    models: &[ModelId],
    change: FieldChange<T>,
    retimed: impl Fn(ClipChoice, T) -> ClipChoice,
) {
    edits::transact(state, "Change timing", change, |editor, value| {
        editor.preview_clip_choices(models, |old| old.map(|old| retimed(old, value)))
    });
}
