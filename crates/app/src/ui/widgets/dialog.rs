//! Dialogs that hold the window until they are answered or closed.

use egui::{Align2, Color32, Id, Key, Modal, Ui, vec2};
use lucide_icons::Icon;

use super::{Button, trailing};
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

    /// A stray click beside a question does not answer it, and Escape does so at once.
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
            ui.set_width(self.width.min(ui.content_rect().width() - 60.0));
            ui.horizontal(|ui| {
                trailing(ui, |ui| {
                    closed = self.closable && ui.add(Button::icon(Icon::X, "Close")).clicked();
                    super::leading(ui, |ui| {
                        ui.add(egui::Label::new(egui::RichText::new(self.title).heading()).truncate());
                    });
                });
            });
            ui.add_space(6.0);
            content(ui)
        });
        // Escape first leaves a field, and only then the dialog.
        let was_typing = ui.data_mut(|data| data.remove_temp::<bool>(id)).unwrap_or(false);
        let typing = ui.text_edit_focused();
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
