//! The undo history. A click goes to the moment after that step; what was undone stays until something new is done.

use egui::{ScrollArea, Ui};
use lucide_icons::Icon;

use crate::state::AppState;
use crate::ui::commands;
use crate::ui::theme::ROW;
use crate::ui::widgets::ListRow;

#[derive(Default)]
pub(super) struct HistoryPanel {
    seen_position: Option<usize>,
}

impl HistoryPanel {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        let history = state.editor.history();
        let steps = history.labels().len();
        let position = history.position();
        let mut list = ScrollArea::vertical().auto_shrink(false);
        if self.seen_position.replace(position) != Some(position) {
            let last_offset = (steps + 1) as f32 * ROW - ui.available_height();
            list = list.vertical_scroll_offset(
                (position as f32 * ROW - ui.available_height() / 2.0).min(last_offset).max(0.0),
            );
        }
        let mut chosen = None;
        list.show_rows(ui, ROW, steps + 1, |ui, visible| {
            ui.skip_ahead_auto_ids(visible.start);
            let labels = std::iter::once("Start").chain(history.labels());
            for (index, label) in labels.enumerate().skip(visible.start).take(visible.len()) {
                let row = ListRow::new(label).icon((index == position).then_some(Icon::ArrowRight));
                if ui.add(row.highlighted(index == position).dimmed(index > position)).clicked() {
                    chosen = Some(index);
                }
            }
        });
        if let Some(position) = chosen {
            let outcome = state.editor.go_to_history(position);
            commands::report(state, outcome);
            self.seen_position = Some(position);
        }
    }
}
