//! The list of differences from the file that the scene is compared with. A click selects and frames the node.

use egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use maquette_editor::SelectMode;

use crate::state::{AppState, ChangeKind};
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, ButtonWidget, ListRow};
use crate::ui::{commands, wording};

/// Says in the drawer's header what is compared, or offers to compare.
pub(super) fn summary(ui: &mut Ui, state: &mut AppState) {
    let Some(comparison) = &state.comparison else {
        return commands::button(ui, state, "compare", ButtonWidget::new(commands::label("compare")));
    };
    ui.weak(format!("{} since {}", wording::counted(comparison.rows.len(), "change"), comparison.file_name));
}

pub(super) fn show(ui: &mut Ui, state: &mut AppState) {
    let rows = state.comparison.as_ref().map_or(&[][..], |comparison| &comparison.rows);
    if rows.is_empty() {
        let advice = "Nodes that were added, removed or moved are listed here and marked in the viewport.";
        return widgets::empty_state(ui, Icon::GitCompare, "No changes", advice);
    }
    let mut clicked = None;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, visible| {
        ui.skip_ahead_auto_ids(visible.start);
        for row in &rows[visible] {
            let icon = match row.kind {
                ChangeKind::Added => Icon::Plus,
                ChangeKind::Removed => Icon::Minus,
                ChangeKind::Moved => Icon::Move,
                ChangeKind::Changed => Icon::Pencil,
            };
            if ui.add(ListRow::new(&row.name).icon(icon).detail(&row.detail)).clicked() {
                clicked = row.node;
            }
        }
    });
    if let Some(node) = clicked.filter(|&node| state.editor.scene().contains(node)) {
        state.editor.select(&[node], SelectMode::Replace);
        commands::run(state, "frame-selection", &[]);
    }
}
