//! The keys that are selected in the timeline, and what can be done to them together.

use egui::{Key, Ui, vec2};
use lucide_icons::Icon;
use maquette_editor::{KeyChange, KeySpan};
use maquette_scene::{ClipId, Interpolation, KEY_TIME_TOLERANCE, ModelId, NodeId};

use super::list::{ClipList, KeyRow};
use crate::state::AppState;
use crate::ui::commands;
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, ButtonWidget, Tip};

const INTERPOLATIONS: [(Option<Interpolation>, &str); 3] = [
    (Some(Interpolation::Step), "Step"),
    (Some(Interpolation::Linear), "Linear"),
    (Some(Interpolation::CubicSpline), "Smooth"),
];

/// The keys of a row between two times of the untrimmed clip.
#[derive(Clone, Copy)]
struct RowSpan {
    model: ModelId,
    /// The row's node, or `None` for all the model's nodes.
    node: Option<NodeId>,
    times: [f32; 2],
}

impl RowSpan {
    /// The row that the span was selected in, if it is still listed.
    fn row<'a>(&self, list: &'a ClipList) -> Option<&'a KeyRow> {
        list.key_rows.iter().find(|row| row.model == self.model && row.node == self.node)
    }

    fn covers(&self, row: &KeyRow) -> bool {
        self.model == row.model && (self.node.is_none() || self.node == row.node)
    }

    fn contains(&self, time: f32) -> bool {
        (self.times[0] - KEY_TIME_TOLERANCE..=self.times[1] + KEY_TIME_TOLERANCE).contains(&time)
    }
}

#[derive(Default)]
pub(super) struct KeySelection {
    clip: Option<ClipId>,
    spans: Vec<RowSpan>,
}

impl KeySelection {
    pub(super) fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Clears the selection when another clip is shown.
    pub(super) fn follow(&mut self, clip: Option<ClipId>) {
        if self.clip != clip {
            *self = Self { clip, spans: Vec::new() };
        }
    }

    pub(super) fn clear(&mut self) {
        self.spans.clear();
    }

    /// Adds the keys that a row has between two times.
    pub(super) fn add(&mut self, row: &KeyRow, times: [f32; 2]) {
        if let keys @ [first, ..] = keys_between(row, times) {
            self.spans.push(RowSpan { model: row.model, node: row.node, times: [first.0, keys[keys.len() - 1].0] });
        }
    }

    pub(super) fn contains(&self, row: &KeyRow, time: f32) -> bool {
        self.spans.iter().any(|span| span.covers(row) && span.contains(time))
    }

    /// The time of the earliest selected key.
    pub(super) fn first_time(&self) -> f32 {
        self.spans.iter().map(|span| span.times[0]).fold(f32::INFINITY, f32::min)
    }

    pub(super) fn apply(&mut self, state: &mut AppState, list: &ClipList, change: KeyChange) {
        let Some(clip) = self.clip else { return };
        let mut spans = Vec::new();
        for span in &self.spans {
            let row = span.row(list);
            spans.extend(row.into_iter().flat_map(|row| &row.nodes).map(|&node| KeySpan { node, times: span.times }));
        }
        let outcome = state.editor.edit_keys(clip, &spans, change);
        match change {
            KeyChange::Move(seconds) if outcome.is_ok() => {
                self.spans.iter_mut().for_each(|span| span.times = span.times.map(|time| time + seconds))
            }
            KeyChange::Delete => self.clear(),
            _ => {}
        }
        commands::report(state, outcome);
    }

    /// Delete removes the keys. Escape, or a press anywhere else, lets go of them.
    pub(super) fn follow_input(&mut self, ui: &Ui, state: &mut AppState, list: &ClipList) {
        // An undo may have taken the keys away.
        self.spans.retain(|span| {
            list.key_rows.iter().any(|row| span.covers(row) && !keys_between(row, span.times).is_empty())
        });
        if self.is_empty() || ui.text_edit_focused() {
            return;
        }
        let pressed = |key: Key| ui.input(|input| input.key_pressed(key) && input.modifiers.is_none());
        let is_pressed_elsewhere =
            ui.input(|input| input.pointer.any_pressed()) && !ui.rect_contains_pointer(ui.max_rect());
        if [Key::Delete, Key::Backspace, Key::X].into_iter().any(pressed) {
            self.apply(state, list, KeyChange::Delete);
        } else if is_pressed_elsewhere || pressed(Key::Escape) {
            self.clear();
        }
    }

    /// The header's controls for the selected keys, laid out from the far end.
    pub(super) fn controls(&mut self, ui: &mut Ui, state: &mut AppState, list: &ClipList) {
        if self.is_empty() {
            return;
        }
        let delete = ui.add(ButtonWidget::icon(Icon::Trash2, "Delete keys").height(26.0));
        if (Tip { keys: "Delete", ..Tip::new("Delete keys", "") }).on(delete).clicked() {
            return self.apply(state, list, KeyChange::Delete);
        }
        let mut kind = self.interpolation(list);
        let size = vec2(ui.available_width().min(170.0), ROW);
        let is_changed = ui.allocate_ui(size, |ui| widgets::segmented(ui, &mut kind, &INTERPOLATIONS)).inner;
        if let Some(kind) = kind.filter(|_| is_changed) {
            self.apply(state, list, KeyChange::Interpolation(kind));
        }
    }

    /// The interpolation of the selected keys, unless they differ.
    fn interpolation(&self, list: &ClipList) -> Option<Interpolation> {
        let of_span = |span: &RowSpan| span.row(list).map_or(&[][..], |row| keys_between(row, span.times));
        let mut kinds = self.spans.iter().flat_map(of_span).map(|key| key.1);
        kinds.next().filter(|&first| kinds.all(|kind| kind == first))
    }
}

pub(super) fn keys_between(row: &KeyRow, [from, to]: [f32; 2]) -> &[(f32, Interpolation)] {
    let keys = row.times.keys();
    let keys = &keys[keys.partition_point(|key| key.0 < from - KEY_TIME_TOLERANCE)..];
    &keys[..keys.partition_point(|key| key.0 <= to + KEY_TIME_TOLERANCE)]
}
