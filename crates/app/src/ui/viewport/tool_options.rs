//! The card that holds the options of the chosen tool, and says which pieces it uses.

use egui::{Align2, Pos2, Ui};
use lucide_icons::Icon;
use maquette_editor::{Editor, Group};

use super::adjust;
use crate::state::AppState;
use crate::ui::widgets::{self, ButtonWidget, Tip};
use crate::ui::{commands, theme};

const WIDTH: f32 = 200.0;
const PADDING: f32 = 10.0;
pub(super) const CARD_WIDTH: f32 = WIDTH + 2.0 * PADDING;
/// More pieces than this are counted instead of named.
const MAX_NAMED: usize = 2;

/// Returns whether the chosen tool has options.
pub(super) fn show(ui: &Ui, state: &mut AppState, corner: Pos2) -> bool {
    let options = state.editor.tool_options();
    let is_chosen = |id: &&str| id.starts_with("tool-") && state.editor.is_checked(id) == Some(true);
    let tool = Group::Tool.commands().iter().map(|command| command.id).find(is_chosen);
    let Some(tool) = tool.filter(|_| !options.is_empty()) else { return false };
    widgets::floating(ui, "Tool options", (Align2::LEFT_BOTTOM, corner), |ui| {
        theme::card(ui).inner_margin(PADDING).show(ui, |ui| {
            ui.set_width(WIDTH);
            widgets::caption(ui, commands::label(tool));
            let tallest = state.viewport.rect.height() - 80.0;
            egui::ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest).show(ui, |ui| {
                pieces(ui, &mut state.editor);
                for option in &options {
                    let value = adjust::row(ui, option);
                    if value != option.value {
                        let outcome = state.editor.set_tool_option(option.name, value);
                        commands::report(state, outcome);
                    }
                }
            });
        });
    });
    true
}

fn pieces(ui: &mut Ui, editor: &mut Editor) {
    let list = |count: usize, names: &mut dyn Iterator<Item = String>| match count {
        ..=MAX_NAMED => names.collect::<Vec<_>>().join(", "),
        _ => format!("{count} pieces"),
    };
    let chosen = editor.chosen_pieces();
    let selected = editor.selection().nodes();
    if !chosen.is_empty() {
        let text = list(chosen.len(), &mut chosen.iter().map(|asset| asset.label()));
        let button = ui.add(ButtonWidget::new(&text).named("Clear the pieces").with_icon(Icon::X).width(WIDTH));
        if Tip::new("Clear the pieces", "Use the selection instead.").on(button).clicked() {
            editor.choose_pieces(Vec::new());
        }
    } else if selected.is_empty() {
        widgets::remark(ui, "Select the pieces, or click them in the asset browser.");
    } else if !editor.is_previewing() {
        widgets::fact(ui, "Pieces", &list(selected.len(), &mut selected.iter().map(|&id| editor.scene().label(id))));
    } else {
        widgets::fact(ui, "Pieces", "The selection");
    }
}
