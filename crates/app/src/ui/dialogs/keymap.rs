//! The keymap editor: a preset, and any command's keys on top of it.

use egui::{Id, Label, RichText, ScrollArea, Shape, Ui};
use lucide_icons::Icon;
use maquette_editor::{Chord, Command, Group, Keymap, Preset};

use super::shortcuts::ShortcutFilter;
use crate::state::{AppState, KeyCapture};
use crate::ui::theme::{RADIUS, colors};
use crate::ui::widgets::{self, ButtonWidget, Tip};
use crate::ui::{commands, focus};

#[derive(Default)]
pub(super) struct KeymapEditor {
    query: String,
    /// The command that the next key press is for.
    listening: Option<&'static str>,
    /// What the last binding did to another command.
    remark: String,
}

impl KeymapEditor {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        let mut keymap = state.editor.keymap().clone();
        if let (KeyCapture::Caught(chord), Some(id)) = (&state.key_capture, self.listening) {
            self.bind(&mut keymap, id, *chord);
        }
        if state.key_capture != KeyCapture::Waiting || ui.input(|input| input.pointer.any_pressed()) {
            self.listening = None;
        }
        presets(ui, &mut keymap);
        widgets::search_field(ui, Id::unique("keymap search"), "Search commands and keys", &mut self.query);
        if !self.remark.is_empty() {
            ui.colored_label(colors(ui).warning, &self.remark);
        }
        let mut filter = ShortcutFilter::new(&self.query);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.set_width(ui.available_width() - 10.0);
            for group in Group::all() {
                let bindable = group.commands().iter().filter(|command| !command.is_for_scripts);
                let listed: Vec<_> =
                    bindable.filter(|command| filter.passes(command.label, keymap.chords_for(command.id))).collect();
                if !listed.is_empty() {
                    ui.add_space(6.0);
                    widgets::menu_caption(ui, group.label());
                }
                for command in listed {
                    // A band under the pointer leads the eye from a name across to its keys.
                    let band = ui.painter().add(Shape::Noop);
                    let row = ui.push_id(command.id, |ui| ui.horizontal(|ui| self.row(ui, &mut keymap, command)));
                    if ui.rect_contains_pointer(row.response.rect) {
                        ui.painter().set(band, Shape::rect_filled(row.response.rect, RADIUS, colors(ui).control));
                    }
                }
            }
        });
        state.key_capture = if self.listening.is_some() { KeyCapture::Waiting } else { KeyCapture::Off };
        state.editor.set_keymap(keymap);
    }

    fn bind(&mut self, keymap: &mut Keymap, id: &str, chord: Chord) {
        if focus::is_reserved(chord) {
            self.remark = format!("{chord} moves between the panels, so it cannot be a shortcut.");
            return;
        }
        let previous = keymap.command_for(chord).filter(|previous| *previous != id);
        self.remark =
            previous.map(|id| format!("{chord} was taken from “{}”.", commands::label(id))).unwrap_or_default();
        keymap.bind(id, chord);
    }

    fn row(&mut self, ui: &mut Ui, keymap: &mut Keymap, command: &'static Command) {
        let id = command.id;
        let label = command.label;
        let name =
            if keymap.is_changed(id) { RichText::new(label).color(colors(ui).accent) } else { RichText::new(label) };
        ui.add_space(8.0);
        ui.add(Label::new(name)).on_hover_text(command.help);
        widgets::trailing(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let add = format!("Add a key to {label}");
            let button = if self.listening == Some(id) {
                ButtonWidget::new("Press a key…").on(true)
            } else {
                ButtonWidget::icon(Icon::Plus, &add)
            };
            if Tip::new("Add a key", "Then press it. Escape cancels.").on(ui.add(button.height(22.0))).clicked() {
                self.listening = Some(id);
            }
            for chord in keymap.chords_for(id).into_iter().rev() {
                let text = chord.to_string();
                let remove = format!("Remove {chord} from {label}");
                if Tip::new("Remove this key", "")
                    .on(ui.add(ButtonWidget::new(&text).named(&remove).height(22.0)))
                    .clicked()
                {
                    keymap.unbind(id, chord);
                }
            }
            let reset = format!("Reset the keys of {label}");
            if keymap.is_changed(id)
                && Tip::new("Back to the preset", "")
                    .on(ui.add(ButtonWidget::icon(Icon::Undo2, &reset).height(22.0)))
                    .clicked()
            {
                keymap.reset(id);
                self.remark.clear();
            }
        });
    }
}

fn presets(ui: &mut Ui, keymap: &mut Keymap) {
    ui.horizontal(|ui| {
        widgets::trailing(ui, |ui| {
            let mut preset = keymap.preset();
            let reset = ui.add_enabled(*keymap != Keymap::new(preset), ButtonWidget::new("Reset all keys"));
            if reset.on_disabled_hover_text("No key has been changed").clicked() {
                *keymap = Keymap::new(preset);
            }
            widgets::segmented(
                ui,
                &mut preset,
                &Preset::all().map(|preset| (preset, preset.label())).collect::<Vec<_>>(),
            );
            keymap.set_preset(preset);
        });
    });
}
