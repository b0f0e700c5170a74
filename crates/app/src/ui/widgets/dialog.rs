//! What lies over the panels: dialogs that hold the window until they are answered, and cards that do not.

use egui::{Align2, Area, Color32, Event, Id, Key, Modal, Pos2, Rect, Sense, Ui, vec2};
use lucide_icons::Icon;

use super::{ButtonWidget, TextField, trailing};
use crate::ui::theme;

#[must_use]
pub(in crate::ui) struct Dialog<'a> {
    title: &'a str,
    width: f32,
    closable: bool,
    is_question: bool,
}

impl<'a> Dialog<'a> {
    pub(in crate::ui) fn new(title: &'a str, width: f32) -> Self {
        Self { title, width, closable: true, is_question: false }
    }

    /// Makes the dialog a question. A stray click beside it does not answer it, and Escape does so at once.
    pub(in crate::ui) fn question(self, closable: bool) -> Self {
        Self { closable, is_question: true, ..self }
    }

    /// Returns what `content` does, and whether the artist dismissed the dialog.
    pub(in crate::ui) fn show<R>(self, ui: &Ui, content: impl FnOnce(&mut Ui) -> R) -> (R, bool) {
        let id = Id::unique(("dialog", self.title));
        let area = Modal::default_area(id).anchor(Align2::CENTER_CENTER, vec2(0.0, -10.0)).accessible_name(self.title);
        let backdrop = Color32::from_black_alpha(if ui.visuals().dark_mode { 110 } else { 50 });
        let frame = theme::card(ui).inner_margin(18).corner_radius(10);
        let mut closed = false;
        let shown = Modal::new(id).area(area).frame(frame).backdrop_color(backdrop).show(ui, |ui| {
            keep_early_keys(ui);
            ui.set_width(self.width.min(ui.content_rect().width() - 60.0));
            ui.horizontal(|ui| {
                trailing(ui, |ui| {
                    closed = self.closable && ui.add(ButtonWidget::icon(Icon::X, "Close")).clicked();
                    super::leading(ui, |ui| {
                        ui.add(egui::Label::new(egui::RichText::new(self.title).heading()).truncate());
                    });
                });
            });
            ui.add_space(6.0);
            content(ui)
        });
        // Escape first gives up a half-typed value, and only then the dialog.
        let was_typing = ui.data_mut(|data| data.remove_temp::<bool>(id)).unwrap_or(false);
        let typing = TextField::any_has_draft(ui);
        ui.data_mut(|data| data.insert_temp(id, typing));
        let escaped = shown.is_top_modal && !shown.any_popup_open && ui.input(|input| input.key_pressed(Key::Escape));
        let left =
            if self.is_question { escaped } else { (escaped && !was_typing) || shown.backdrop_response.clicked() };
        (shown.inner, closed || left)
    }
}

/// A dialog's last row, filled from the right.
pub(in crate::ui) fn dialog_buttons<R>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(12.0);
    ui.horizontal(|ui| trailing(ui, buttons)).inner
}

/// egui measures a new dialog in a pass where nothing takes input. What is typed just then is kept for the next pass.
pub(in crate::ui) fn keep_early_keys(ui: &Ui) {
    let id = Id::unique("early keys");
    let mut keys: Vec<Event> = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    if ui.is_sizing_pass() {
        ui.input_mut(|input| {
            keys.extend(input.events.extract_if(.., |event| matches!(event, Event::Text(_) | Event::Key { .. })))
        });
        ui.data_mut(|data| data.insert_temp(id, keys));
    } else {
        ui.input_mut(|input| drop(input.events.splice(..0, keys)));
    }
}

/// Content that hangs by its `pivot` from a point over the viewport, and keeps clicks from what is under it.
/// Returns where it lies.
pub(in crate::ui) fn floating(
    ui: &Ui,
    name: &str,
    (pivot, position): (Align2, Pos2),
    content: impl FnOnce(&mut Ui),
) -> Rect {
    let id = Id::unique(name);
    let size_before = ui.memory(|memory| memory.area_rect(id)).map(|rect| rect.size());
    let area = Area::new(id).accessible_name(name).pivot(pivot).fixed_pos(position).sense(Sense::CLICK);
    let rect = area.show(ui, content).response.rect;
    if Some(rect.size()) != size_before {
        ui.request_discard("a card was placed by its former size");
        ui.request_repaint();
    }
    rect
}
