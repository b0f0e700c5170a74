//! Ways to pick one of several: menus, drop-downs, segmented controls, and pop-overs of settings.

use egui::menu::SubMenu;
use egui::{
    Align, Color32, Popup, PopupCloseBehavior, RectAlign, Response, ScrollArea, Shape, Stroke, Style, Ui, vec2,
};
use lucide_icons::Icon;

use super::{ButtonWidget, ListRow, caption, paint};
use crate::ui::fonts;
use crate::ui::theme::{self, RADIUS, ROW, colors};

pub(in crate::ui) fn menu_style(style: &mut Style) {
    style.spacing.item_spacing.y = 0.0;
    style.visuals.widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
    style.visuals.widgets.active.bg_stroke = Stroke::NONE;
}

/// The menu that `button` opens.
pub(in crate::ui) fn menu<R>(button: &Response, rows: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    let window = button.ctx.content_rect();
    let room = (window.bottom() - button.rect.bottom()).max(button.rect.top() - window.top());
    let shown = Popup::menu(button).style(menu_style).gap(4.0).show(|ui| {
        ui.set_min_width(button.rect.width() - 14.0);
        menu_rows(ui, room, rows)
    });
    shown.map(|shown| shown.inner)
}

/// Shows a menu's rows, which scroll if they are taller than `room`.
pub(in crate::ui) fn menu_rows<R>(ui: &mut Ui, room: f32, rows: impl FnOnce(&mut Ui) -> R) -> R {
    let tallest = (room - 26.0).min(640.0);
    ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest).show(ui, rows).inner
}

pub(in crate::ui) fn submenu(ui: &mut Ui, label: &str, icon: Option<Icon>, enabled: bool, rows: impl FnOnce(&mut Ui)) {
    let row = ui.add_enabled(enabled, ListRow::new(label).icon(icon).opens_menu());
    SubMenu::new().show(ui, &row, |ui| menu_rows(ui, ui.content_rect().height(), rows));
}

/// Whether `menu` has a submenu open, which then has a use for the left and right keys.
pub(in crate::ui) fn has_submenu_open(ui: &Ui, menu: egui::Id) -> bool {
    egui::menu::MenuState::from_id(ui, menu, |state| state.open_item.is_some())
}

pub(in crate::ui) fn menu_line(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(9.0));
}

pub(in crate::ui) fn menu_caption(ui: &mut Ui, text: &str) {
    ui.horizontal(|ui| {
        ui.add_space(8.0);
        caption(ui, text);
    });
}

/// A card of settings under `button`, which stays open while they are changed. It lines up with the button's `side`.
pub(in crate::ui) fn popover(ui: &Ui, button: &Response, side: Align, width: f32, content: impl FnOnce(&mut Ui)) {
    Popup::from_toggle_button_response(button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .align(if side == Align::Min { RectAlign::BOTTOM_START } else { RectAlign::BOTTOM_END })
        .frame(theme::card(ui))
        .gap(4.0)
        .show(|ui| {
            ui.set_width(width);
            content(ui);
        });
}

/// A field that fills its row and opens a menu of `options`, which are only listed while it is open.
pub(in crate::ui) fn dropdown<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    (current, current_label): (T, &str),
    options: impl Iterator<Item = (T, String)>,
) -> Option<T> {
    let button = ui.add(ButtonWidget::new(current_label).named(name).opens_menu().width(ui.available_width()));
    let chosen = menu(&button, |ui| {
        let mut chosen = None;
        for (option, label) in options {
            if ui.add(ListRow::new(&label).checked(option == current)).clicked() {
                chosen = Some(option);
                ui.close();
            }
        }
        chosen
    });
    chosen.flatten().filter(|option| *option != current)
}

fn label_width(ui: &Ui, label: &str) -> f32 {
    paint::line(ui, label, fonts::body(), f32::INFINITY).size().x
}

/// Options side by side where the row has room for that, and otherwise in a menu. Returns the one that is chosen.
pub(in crate::ui) fn one_of(ui: &mut Ui, name: &str, mut chosen: usize, labels: &[String]) -> usize {
    const MIN_PADDING: f32 = 12.0;
    if labels.iter().map(|label| label_width(ui, label) + MIN_PADDING).sum::<f32>() > ui.available_width() {
        return dropdown(ui, name, (chosen, &labels[chosen]), labels.iter().cloned().enumerate()).unwrap_or(chosen);
    }
    segmented(ui, &mut chosen, &labels.iter().map(String::as_str).enumerate().collect::<Vec<_>>());
    chosen
}

/// Options side by side, sharing the row. Returns whether `value` changed.
pub(in crate::ui) fn segmented<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str)]) -> bool {
    let before = *value;
    let widths: Vec<f32> = options.iter().map(|(_, label)| label_width(ui, label)).collect();
    let padding = (ui.available_width() - widths.iter().sum::<f32>()) / options.len() as f32;
    let track = ui.painter().add(Shape::Noop);
    let layout = egui::Layout::left_to_right(Align::Center);
    let row = ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), layout, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (&(option, label), width) in options.iter().zip(widths) {
            if ui.add(ButtonWidget::new(label).quiet().on(option == before).width(width + padding)).clicked() {
                *value = option;
            }
        }
    });
    ui.painter().set(track, Shape::rect_filled(row.response.rect, RADIUS, colors(ui).control));
    *value != before
}
