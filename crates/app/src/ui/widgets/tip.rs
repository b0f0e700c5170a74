//! Tooltips: what a control is called, its keys, what it does, and why it cannot be used just now.

use egui::{RectAlign, Response, RichText, Role, Sense, Tooltip, Ui, WidgetInfo, vec2};

use super::paint;
use crate::ui::fonts;
use crate::ui::theme::colors;

#[derive(Default)]
pub(in crate::ui) struct Tip<'a> {
    /// The control's name. It is empty for a menu's row, which shows its own; that tip opens beside the menu.
    pub(in crate::ui) title: &'a str,
    pub(in crate::ui) keys: &'a str,
    pub(in crate::ui) help: &'a str,
    pub(in crate::ui) refusal: &'a str,
}

impl<'a> Tip<'a> {
    pub(in crate::ui) fn new(title: &'a str, help: &'a str) -> Self {
        Self { title, help, ..Self::default() }
    }

    pub(in crate::ui) fn on(&self, response: Response) -> Response {
        // egui would leave it up over a dialog that opens while the pointer rests.
        if !response.contains_pointer() {
            return response;
        }
        let mut tooltip =
            if response.enabled() { Tooltip::for_enabled(&response) } else { Tooltip::for_disabled(&response) };
        if self.title.is_empty() {
            tooltip.popup = tooltip.popup.align(RectAlign::RIGHT_START).gap(10.0);
        }
        tooltip.show(|ui| self.show(ui));
        response
    }

    fn show(&self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.set_max_width(ui.spacing().tooltip_width);
        if !self.title.is_empty() {
            ui.horizontal(|ui| {
                ui.label(RichText::new(self.title).font(fonts::strong()));
                if !self.keys.is_empty() {
                    key_cap(ui, self.keys);
                }
            });
        }
        for (text, color) in [(self.help, colors(ui).weak), (self.refusal, colors(ui).warning)] {
            if !text.is_empty() {
                ui.colored_label(color, text);
            }
        }
    }
}

/// A key or chord, drawn as a key.
pub(in crate::ui) fn key_cap(ui: &mut Ui, keys: &str) {
    let galley = paint::line(ui, keys, fonts::small(), f32::INFINITY);
    let (rect, response) = ui.allocate_exact_size(vec2((galley.size().x + 10.0).max(17.0), 17.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, keys));
    ui.painter().rect_filled(rect, 4.0, colors(ui).hover);
    paint::line_at(ui, rect.center().x - galley.size().x / 2.0, rect, galley, colors(ui).text);
}

/// Says what the pointer is carrying.
pub(in crate::ui) fn drag_label(ui: &Ui, text: &str) {
    let tooltip = Tooltip::always_open(
        ui.ctx().clone(),
        ui.layer_id(),
        egui::Id::unique("drag label"),
        egui::PopupAnchor::Pointer,
    );
    tooltip.gap(16.0).show(|ui| ui.add(egui::Label::new(paint::shortened(text)).extend()));
}
