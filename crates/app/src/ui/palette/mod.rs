//! The command palette: type a few letters of any command, or a command followed by its arguments.

mod arguments;
mod entries;
mod keywords;
mod ranking;

use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Color32, Id, Key, Modal, Modifiers, RichText, ScrollArea, TextEdit, Ui, vec2};
use maquette_editor::Refusal;

use self::entries::PaletteEntry;
use super::theme::{self, ROW, colors};
use super::widgets::{self, ListRow};
use super::{commands, icons, wording};
use crate::state::AppState;

const WIDTH: f32 = 520.0;
const MAX_ROWS: f32 = 12.0;
const MAX_RECENT: usize = 6;

#[derive(Default)]
pub(super) struct Palette {
    is_open: bool,
    query: String,
    /// The index of the highlighted row.
    chosen: usize,
    /// Why the highlighted row did not run. The palette stays open so that its arguments can be corrected.
    refusal: Option<Refusal>,
    /// The ids of the commands last run from here, newest first.
    recent: Vec<&'static str>,
}

impl Palette {
    pub(super) fn open(&mut self) {
        *self = Self { is_open: true, recent: std::mem::take(&mut self.recent), ..Self::default() };
    }

    pub(super) fn is_open(&self) -> bool {
        self.is_open
    }

    pub(super) fn show(&mut self, ui: &Ui, state: &mut AppState) {
        if !self.is_open {
            return;
        }
        let id = Id::unique("palette");
        let drop = (ui.content_rect().height() * 0.12).round();
        let area =
            Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, drop)).accessible_name("Command palette");
        let modal = Modal::new(id)
            .area(area)
            .frame(theme::card(ui).inner_margin(8))
            .backdrop_color(Color32::from_black_alpha(40));
        let shown = modal.show(ui, |ui| self.contents(ui, state));
        self.is_open = !shown.should_close();
        match shown.inner {
            Some(entry) if entry.lacks_arguments() => self.complete(ui, entry.command.id),
            Some(entry) => self.run(state, &entry),
            None => {}
        }
        if !self.is_open {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
    }

    fn run(&mut self, state: &mut AppState, entry: &PaletteEntry) {
        let id = entry.command.id;
        let arguments: Vec<&str> = entry.arguments.iter().map(String::as_str).collect();
        self.refusal = state.editor.refusal(id).or_else(|| state.editor.run(id, &arguments).err());
        if self.refusal.is_none() {
            self.is_open = false;
            self.recent.retain(|other| *other != id);
            self.recent.insert(0, id);
            self.recent.truncate(MAX_RECENT);
        }
    }

    /// Puts a command's id into the field, ready for its arguments.
    fn complete(&mut self, ui: &Ui, id: &str) {
        self.query = format!("{id} ");
        self.chosen = 0;
        let mut field = TextEdit::load_state(ui, field_id()).unwrap_or_default();
        field.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.query.len()))));
        field.store(ui, field_id());
    }

    /// Returns the row that was clicked or entered.
    fn contents(&mut self, ui: &mut Ui, state: &AppState) -> Option<PaletteEntry> {
        widgets::keep_early_keys(ui);
        ui.set_width(WIDTH.min(ui.content_rect().width() - 40.0));
        let take = |key: Key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let down = take(Key::ArrowDown);
        let up = take(Key::ArrowUp);
        let entered = take(Key::Enter) > 0;
        ui.memory_mut(|memory| {
            memory.move_focus(egui::FocusDirection::None);
            if !memory.has_focus(field_id()) {
                memory.request_focus(field_id());
            }
        });
        let retyped = widgets::search_field(ui, field_id(), "Type a command", &mut self.query).changed();
        let found = entries::find(&self.query, &self.recent, &state.editor);
        let start = if retyped { 0 } else { self.chosen };
        // The list wraps round, so one row up is all but one row down.
        let rows_down = down + up * found.len().saturating_sub(1);
        self.chosen = (start + rows_down).checked_rem(found.len()).unwrap_or(0);
        let has_moved = retyped || down + up > 0;
        if has_moved {
            self.refusal = None;
        }
        let clicked = self.list(ui, state, &found, has_moved);
        self.footer(ui, state, found.get(self.chosen));
        found.get(self.chosen).filter(|_| clicked || entered).cloned()
    }

    /// Returns whether a row was clicked, which also highlights it.
    fn list(&mut self, ui: &mut Ui, state: &AppState, found: &[PaletteEntry], scroll_to_chosen: bool) -> bool {
        let height = (ROW * MAX_ROWS).min(ui.content_rect().height() * 0.55);
        let mut clicked = false;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, entry) in found.iter().enumerate() {
                let id = entry.command.id;
                let title = title(entry);
                let detail = format!("{}     {}", commands::keys(state, id), entry.command.group().label());
                let row = ListRow::new(&title).icon(icons::of_command(id)).detail(detail.trim_start());
                let row = row.checked(commands::is_checked(state, id)).dimmed(state.editor.refusal(id).is_some());
                let response = ui.add(row.highlighted(index == self.chosen));
                if scroll_to_chosen && index == self.chosen {
                    response.scroll_to_me(None);
                }
                if response.clicked() {
                    self.chosen = index;
                    clicked = true;
                }
            }
        });
        clicked
    }

    fn footer(&self, ui: &mut Ui, state: &AppState, chosen: Option<&PaletteEntry>) {
        let refusal = self.refusal.clone().or_else(|| state.editor.refusal(chosen?.command.id));
        let color = if refusal.is_some() { colors(ui).warning } else { colors(ui).weak };
        let text = match (refusal, chosen) {
            (Some(refusal), _) => wording::sentence(refusal),
            (None, None) => "No command has these words.".to_owned(),
            (None, Some(entry)) if entry.lacks_arguments() || !entry.arguments.is_empty() => entry.command.usage(),
            (None, Some(entry)) => entry.command.help.to_owned(),
        };
        widgets::menu_line(ui);
        egui::Frame::new().inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
            ui.add(egui::Label::new(RichText::new(text).color(color).small()).wrap());
        });
    }
}

fn field_id() -> Id {
    Id::unique("palette query")
}

fn title(entry: &PaletteEntry) -> String {
    let label = entry.command.label;
    match entry.keyword {
        Some(keyword) if !label.to_lowercase().contains(keyword) => format!("{label}  ({keyword})"),
        _ if entry.arguments.is_empty() => label.to_owned(),
        _ => format!("{}: {}", label.trim_end_matches('…'), entry.arguments.join(" ")),
    }
}
