//! The export dialog. It stands in the inspector's place and blocks nothing, so the artist can orbit the comparison and
//! change the selection while choosing.

mod chart;
mod choices;
mod parts;

use egui::{Frame, Key, Panel, RichText, ScrollArea, Ui};
use lucide_icons::Icon;
use maquette_editor::SelectMode;

use super::focus::{self, Region};
use super::theme::{PADDING, colors};
use super::widgets::{self, ButtonWidget, TextField, Tip};
use super::{fonts, layout, wording};
use crate::state::{AppState, ExportDialog, UiAction};

const WIDTH: f32 = 340.0;
const MIN_WIDTH: f32 = 280.0;

#[derive(Default)]
pub(super) struct ExportPanel {
    /// The titles of the sections that are folded.
    folded: Vec<&'static str>,
    table: parts::PartTable,
    /// Whether Escape and Enter belonged to a field or a menu in the last pass.
    was_busy: bool,
    is_open: bool,
}

impl ExportPanel {
    /// Whether a key is the dialog's: Escape closes it, and Enter exports.
    pub(super) fn takes_key(&self, key: maquette_editor::Key) -> bool {
        self.is_open && matches!(key, maquette_editor::Key::Escape | maquette_editor::Key::Enter)
    }

    /// Shows the dialog if it is open, and returns whether it is. `spare` is the width that the viewport can do
    /// without.
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState, spare: f32, has_keys: bool) -> bool {
        self.is_open = state.export.is_some();
        let Some(mut dialog) = state.export.take() else { return false };
        let is_pressed = |key: Key| has_keys && !self.was_busy && ui.input(|input| input.key_pressed(key));
        let mut closes = is_pressed(Key::Escape);
        let mut exports = is_pressed(Key::Enter);
        let width = spare.clamp(MIN_WIDTH, WIDTH);
        Panel::right("export").resizable(false).frame(Frame::new().fill(colors(ui).panel)).exact_size(width).show(
            ui,
            |ui| {
                let rect = ui.max_rect();
                ui.advance_cursor_after_rect(rect);
                let (upper, lower) = rect.split_top_bottom_at_y(rect.bottom() - widgets::HEADER - 8.0);
                let body = &mut layout::confined(ui, "export choices", upper);
                closes |= title(body);
                focus::enter(body, Region::Inspector);
                ScrollArea::vertical().auto_shrink(false).show(body, |ui| self.sections(ui, &mut dialog, state));
                ui.painter().hline(lower.x_range(), lower.top(), (1.0, colors(ui).line));
                exports |=
                    footer(&mut layout::confined(ui, "export footer", lower.with_min_y(lower.top() + 4.0)), &dialog);
            },
        );
        self.was_busy =
            TextField::any_has_draft(ui) || ui.any_popup_open() || ui.memory(|memory| memory.focused().is_some());
        if exports {
            state.actions.push(UiAction::Export);
        }
        state.export = (!closes).then_some(dialog);
        true
    }

    fn section(&mut self, ui: &mut Ui, title: &'static str, content: impl FnOnce(&mut Ui, &mut parts::PartTable)) {
        let is_open = !self.folded.contains(&title);
        if widgets::section(ui, title, is_open, |ui| content(ui, &mut self.table)) {
            self.folded.retain(|folded| *folded != title);
            self.folded.extend(is_open.then_some(title));
        }
    }

    fn sections(&mut self, ui: &mut Ui, dialog: &mut ExportDialog, state: &mut AppState) {
        let ExportDialog { settings, preview, compares, .. } = dialog;
        self.section(ui, "Contents", |ui, _| choices::contents(ui, settings, state.editor.scene()));
        self.section(ui, "Optimise", |ui, _| choices::optimise(ui, settings, compares));
        let preview = match preview {
            None => return,
            Some(Err(error)) => {
                let text = RichText::new(format!("{}.", wording::sentence(error))).color(colors(ui).error);
                Frame::new().inner_margin(PADDING).show(ui, |ui| ui.add(egui::Label::new(text).wrap()));
                return;
            }
            Some(Ok(preview)) => preview,
        };
        self.section(ui, "Size", |ui, _| chart::sizes(ui, preview));
        self.section(ui, "Budget", |ui, _| chart::budget(ui, &preview.audit, &mut settings.budget));
        let (Some(optimised), Some(settings)) = (&preview.optimised, &mut settings.optimise) else { return };
        let mut selected = None;
        if !optimised.images.is_empty() {
            self.section(ui, "Images", |ui, table| selected = table.images(ui, optimised, settings));
        }
        if !optimised.meshes.is_empty() {
            self.section(ui, "Meshes", |ui, table| {
                selected = table.meshes(ui, optimised, settings).or(selected.take())
            });
        }
        if let Some(nodes) = selected {
            state.editor.select(&nodes, SelectMode::Replace);
        }
    }
}

/// Returns whether the dialog is to close.
fn title(ui: &mut Ui) -> bool {
    let closes = widgets::header(ui, |ui| {
        widgets::paint::inline_icon(ui, egui::vec2(16.0, 24.0), Icon::Share, colors(ui).accent);
        ui.label(RichText::new("Export").font(fonts::strong()));
        widgets::trailing(ui, |ui| ui.add(ButtonWidget::icon(Icon::X, "Close the export dialog")).clicked())
    });
    ui.add_space(-ui.spacing().item_spacing.y);
    closes
}

/// Shows the size and the Export button, which are always in view. Returns whether Export was clicked.
fn footer(ui: &mut Ui, dialog: &ExportDialog) -> bool {
    if let Some(done) = dialog.progress {
        let line = ui.max_rect();
        ui.painter().hline(line.left()..=line.lerp_inside([done, 0.0]).x, line.top(), (2.0, colors(ui).accent));
    }
    widgets::header(ui, |ui| {
        match (&dialog.preview, dialog.progress) {
            (_, Some(done)) => ui.weak(format!("Working out the size… {:.0}%", done * 100.0)),
            (Some(Ok(preview)), None) => ui.label(RichText::new(chart::total(preview)).font(fonts::heading())),
            _ => ui.weak("No size"),
        };
        let button = widgets::trailing(ui, |ui| ui.add(ButtonWidget::new("Export…").primary().min_width(88.0)));
        Tip { keys: "Enter", ..Tip::new("Export", "Choose where the file goes, and write it.") }.on(button).clicked()
    })
}
