//! The command palette: type a few letters of any command. An id followed by values runs it as a script would.

use egui::{Align2, Color32, Id, Key, Modal, Modifiers, RichText, ScrollArea, Ui, vec2};
use maquette_editor::{Command, command, commands};

use super::theme::{self, ROW, colors};
use super::widgets::{self, ListRow};
use super::{commands as controls, icons, wording};
use crate::state::AppState;

const WIDTH: f32 = 520.0;
const MOST_ROWS: f32 = 12.0;
const MOST_RECENT: usize = 6;

#[derive(Default)]
pub(super) struct Palette {
    is_open: bool,
    query: String,
    chosen: usize,
    /// Newest first.
    recent: Vec<&'static str>,
}

impl Palette {
    pub(super) fn open(&mut self) {
        (self.is_open, self.chosen) = (true, 0);
        self.query.clear();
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
        self.is_open = !shown.should_close() && shown.inner.is_none();
        if let Some(command) = shown.inner {
            self.recent.retain(|id| *id != command.id);
            self.recent.insert(0, command.id);
            self.recent.truncate(MOST_RECENT);
            let words = scripted(&self.query).map(|(_, words)| words).unwrap_or_default();
            controls::run(state, command.id, &words);
        }
        if !self.is_open {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
    }

    /// Returns the command to run.
    fn contents(&mut self, ui: &mut Ui, state: &AppState) -> Option<&'static Command> {
        widgets::keep_early_keys(ui);
        ui.set_width(WIDTH.min(ui.content_rect().width() - 40.0));
        let take = |key: Key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let (down, up, entered) = (take(Key::ArrowDown), take(Key::ArrowUp), take(Key::Enter) > 0);
        let field = Id::unique("palette query");
        ui.memory_mut(|memory| {
            memory.move_focus(egui::FocusDirection::None);
            if !memory.has_focus(field) {
                memory.request_focus(field);
            }
        });
        let retyped = widgets::search_field(ui, field, "Type a command", &mut self.query).changed();
        let found = self.find(state);
        let start = if retyped { 0 } else { self.chosen };
        self.chosen = (start + down + found.len() * up - up.min(found.len())).checked_rem(found.len()).unwrap_or(0);
        let clicked = self.list(ui, state, &found, retyped || down + up > 0);
        footer(ui, state, found.get(self.chosen).copied());
        clicked
            .or(found.get(self.chosen).copied().filter(|_| entered))
            .filter(|command| state.editor.refusal(command.id).is_none())
    }

    fn list(
        &mut self,
        ui: &mut Ui,
        state: &AppState,
        found: &[&'static Command],
        reveal: bool,
    ) -> Option<&'static Command> {
        let height = (ROW * MOST_ROWS).min(ui.content_rect().height() * 0.55);
        let mut clicked = None;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, &command) in found.iter().enumerate() {
                let detail = format!("{}     {}", controls::keys(state, command.id), command.group().label());
                let row = ListRow::new(command.label).icon(icons::of_command(command.id)).detail(detail.trim_start());
                let row = row
                    .checked(controls::is_checked(state, command.id))
                    .dimmed(state.editor.refusal(command.id).is_some());
                let response = ui.add(row.highlighted(index == self.chosen));
                if reveal && index == self.chosen {
                    response.scroll_to_me(None);
                }
                if response.clicked() {
                    (self.chosen, clicked) = (index, Some(command));
                }
            }
        });
        clicked
    }

    /// The best first: by how well they match, then those used lately, then those that can run.
    fn find(&self, state: &AppState) -> Vec<&'static Command> {
        if let Some((command, _)) = scripted(&self.query) {
            return vec![command];
        }
        let query = self.query.trim().to_lowercase();
        let offered = commands().filter(|command| !command.is_for_scripts && command.id != "palette");
        let mut found: Vec<_> = offered.filter_map(|command| Some((distance(command, &query)?, command))).collect();
        found.sort_by_cached_key(|&(distance, command)| {
            let recency = self.recent.iter().position(|id| *id == command.id).unwrap_or(MOST_RECENT);
            (distance, recency, state.editor.refusal(command.id).is_some())
        });
        found.into_iter().map(|(_, command)| command).collect()
    }
}

/// How far a command is from what was typed, if it matches at all.
fn distance(command: &Command, query: &str) -> Option<usize> {
    let label = command.label.trim_end_matches('…').to_lowercase();
    let names = format!("{label} {} {}", command.id, command.group().label().to_lowercase());
    let has_all = |text: &str| query.split_whitespace().all(|word| text.contains(word));
    let starts_all = query.split_whitespace().all(|word| label.split([' ', '-']).any(|own| own.starts_with(word)));
    let initials: String = label.split(' ').filter_map(|word| word.chars().next()).collect();
    let in_help = has_all(&format!("{names} {}", command.help.to_lowercase()));
    [label == query, label.starts_with(query), starts_all, initials == query, has_all(&names), in_help]
        .iter()
        .position(|&hit| hit)
}

/// A query such as `move-by 0 1 0`. Without a digit or a hyphenated id it is taken for words to search for.
fn scripted(query: &str) -> Option<(&'static Command, Vec<&str>)> {
    let mut words = query.split_whitespace();
    let command = command(words.next()?).filter(|command| !command.parameters.is_empty())?;
    let words: Vec<&str> = words.collect();
    let is_script = command.id.contains('-') || words.concat().contains(|c: char| c.is_ascii_digit());
    (is_script && (command.is_for_scripts || !words.is_empty())).then_some((command, words))
}

fn footer(ui: &mut Ui, state: &AppState, chosen: Option<&Command>) {
    let (text, color) = match chosen.map(|command| (command, state.editor.refusal(command.id))) {
        None => ("No command has these words.".to_owned(), colors(ui).weak),
        Some((_, Some(refusal))) => (wording::sentence(refusal), colors(ui).warning),
        Some((command, None)) if command.is_for_scripts => (command.usage(), colors(ui).weak),
        Some((command, None)) => (command.help.to_owned(), colors(ui).weak),
    };
    widgets::menu_line(ui);
    ui.horizontal(|ui| {
        ui.add_space(8.0);
        ui.add(egui::Label::new(RichText::new(text).color(color).small()).truncate());
    });
}
