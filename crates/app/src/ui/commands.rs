//! Controls that stand for the editor's commands. Label, keys, help and the reason for being greyed out all come from
//! the command table, so menus, toolbar and palette cannot disagree.

use egui::{Response, Ui};
use maquette_editor::{Refusal, command};

use super::widgets::{ButtonWidget, ListRow, Tip};
use super::{icons, wording};
use crate::config::DrawerTab;
use crate::state::{AppState, Level};

pub(super) fn run(state: &mut AppState, id: &str, words: &[&str]) {
    let outcome = state.editor.run(id, words);
    report(state, outcome);
}

pub(super) fn report(state: &mut AppState, outcome: Result<(), Refusal>) {
    if let Err(refusal) = outcome {
        state.notify(Level::Warning, wording::sentence(refusal));
    }
}

pub(super) fn label(id: &str) -> &'static str {
    command(id).map_or("", |command| command.label)
}

/// The text of a command's first chord, which is empty if it has none.
pub(super) fn keys(state: &AppState, id: &str) -> String {
    state.editor.keymap().chords_for(id).first().map(ToString::to_string).unwrap_or_default()
}

/// Whether a command that toggles is on. The layout answers for the drawer and the timeline, and the editor for the
/// rest.
pub(super) fn is_checked(state: &AppState, id: &str) -> Option<bool> {
    let tab = DrawerTab::ALL.into_iter().find(|tab| tab.command() == id);
    let is_open = tab.map(|tab| state.layout.drawer == Some(tab));
    is_open.or((id == "timeline").then_some(state.layout.timeline)).or_else(|| state.editor.is_checked(id))
}

pub(super) fn tip(ui: &Ui, state: &AppState, id: &str, response: Response) -> Response {
    tip_with_keys_of(ui, state, id, id, response)
}

/// Adds the tooltip of command `id`, with the keys of `other` if `id` has none.
pub(super) fn tip_with_keys_of(ui: &Ui, state: &AppState, id: &str, other: &str, response: Response) -> Response {
    let Some(command) = command(id).filter(|_| response.contains_pointer()) else { return response };
    let refusal = state.editor.refusal(id).map(wording::sentence).unwrap_or_default();
    let keys = Some(keys(state, id)).filter(|keys| !keys.is_empty()).unwrap_or_else(|| keys(state, other));
    let title = if egui::menu::is_in_menu(ui) { "" } else { command.label };
    Tip { title, keys: &keys, help: command.help, refusal: &refusal }.on(response)
}

pub(super) fn button(ui: &mut Ui, state: &mut AppState, id: &str, button: ButtonWidget<'_>) {
    let button = is_checked(state, id).into_iter().fold(button, ButtonWidget::on);
    let response = ui.add_enabled(state.editor.refusal(id).is_none(), button);
    if tip(ui, state, id, response).clicked() {
        run(state, id, &[]);
    }
}

pub(super) fn icon_button(ui: &mut Ui, state: &mut AppState, id: &str) {
    button(ui, state, id, ButtonWidget::icon(icons::of_button(id), label(id)).height(26.0));
}

pub(super) fn wide_button(ui: &mut Ui, state: &mut AppState, id: &str) {
    let wide = ButtonWidget::new(label(id)).width(ui.available_width());
    button(ui, state, id, icons::of_command(id).into_iter().fold(wide, ButtonWidget::with_icon));
}

pub(super) fn menu_item(ui: &mut Ui, state: &mut AppState, id: &str) {
    let keys = keys(state, id);
    // The menu of things to add has said "Add" already.
    let text = wording::sentence(label(id).trim_start_matches("Add "));
    let row = ListRow::new(&text).icon(icons::of_command(id)).detail(&keys).checked(is_checked(state, id));
    let response = ui.add_enabled(state.editor.refusal(id).is_none(), row);
    if tip(ui, state, id, response).clicked() {
        run(state, id, &[]);
        ui.close();
    }
}
