//! The parts of a panel: headers, folding sections, labelled rows, and what to say when there is nothing to show.

use egui::text::LayoutJob;
use egui::{Align, Frame, Label, Layout, Margin, Rect, RichText, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::{ButtonWidget, Tip, paint};
use crate::ui::fonts;
use crate::ui::theme::{PADDING, ROW, colors};

/// The height of the toolbar and of the panel headers beside it.
pub(in crate::ui) const HEADER: f32 = 38.0;

/// How much of a row its label takes.
pub(in crate::ui) const LABEL_SHARE: f32 = 0.42;

/// A padded strip across the top of a panel.
pub(in crate::ui) fn header<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEADER), Sense::hover());
    let inner = rect.shrink2(vec2(f32::from(PADDING), 0.0));
    content(&mut ui.new_child(UiBuilder::new().max_rect(inner).layout(Layout::left_to_right(Align::Center))))
}

/// The rest of a row, filled from its far end.
pub(in crate::ui) fn trailing<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), content).inner
}

/// What [`trailing`] has left of a row, filled from its start.
pub(in crate::ui) fn leading<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::left_to_right(Align::Center), content).inner
}

pub(in crate::ui) fn caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(fonts::semibold(11.0)).color(colors(ui).weak));
}

/// A quiet explanation of the controls near it.
pub(in crate::ui) fn remark(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).small().weak()).wrap());
}

/// A titled part of a panel, which folds away. Returns whether its title was clicked.
pub(in crate::ui) fn section(ui: &mut Ui, title: &str, open: bool, content: impl FnOnce(&mut Ui)) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 30.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, true, open, title));
    let colors = colors(ui);
    ui.painter().hline(rect.x_range(), rect.top(), (1.0, colors.line));
    let rect = rect.translate(vec2(0.0, 2.0));
    let chevron = if open { Icon::ChevronDown } else { Icon::ChevronRight };
    let ink = if response.hovered() { colors.text } else { colors.weak };
    paint::sized_icon(ui, rect.right_center() - vec2(f32::from(PADDING) + 8.0, 0.0), chevron, 12.0, ink);
    let galley = paint::line(ui, title, fonts::strong(), rect.width() - 40.0);
    paint::line_at(ui, rect.left() + f32::from(PADDING), rect, galley, colors.text);
    paint::focus_ring(ui, &response);
    if open {
        let margin = Margin { left: PADDING, right: PADDING, top: 0, bottom: PADDING };
        ui.push_id(title, |ui| Frame::new().inner_margin(margin).show(ui, content));
    }
    response.clicked()
}

/// A label, and beside it whatever changes the value.
pub(in crate::ui) fn property<R>(ui: &mut Ui, label: &str, field: impl FnOnce(&mut Ui) -> R) -> R {
    revertible(ui, label, false, field).0
}

/// Like [`property`]. While the value `differs` from its file's it offers to go back, and tells if that was chosen.
pub(in crate::ui) fn revertible<R>(
    ui: &mut Ui,
    label: &str,
    differs: bool,
    field: impl FnOnce(&mut Ui) -> R,
) -> (R, bool) {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let split = row.left() + (row.width() * LABEL_SHARE).round();
    let part = |rect: Rect, salt: &str| {
        UiBuilder::new().id_salt((label, salt)).max_rect(rect).layout(Layout::left_to_right(Align::Center))
    };
    let button_room = if differs { ROW } else { 4.0 };
    let galley = paint::line(ui, label, fonts::body(), split - row.left() - button_room);
    paint::line_at(ui, row.left(), row, galley, if differs { colors(ui).text } else { colors(ui).weak });
    let inner = field(&mut ui.new_child(part(row.with_min_x(split), "field")));
    let corner = part(row.with_min_x(split - 22.0).with_max_x(split), "revert");
    let reverted = revert_button(&mut ui.new_child(corner), label, differs);
    (inner, reverted)
}

/// Appears while a value `differs` from its file's. Returns whether it was clicked.
pub(in crate::ui) fn revert_button(ui: &mut Ui, label: &str, differs: bool) -> bool {
    differs && {
        let name = format!("Revert {}", label.to_lowercase());
        let button = ui.add(ButtonWidget::icon(Icon::Undo2, &name).ink(colors(ui).accent).height(20.0));
        Tip::new("Revert to source", "Go back to the value in the glTF file.").on(button).clicked()
    }
}

/// A value that can only be read. A long one takes a second line.
pub(in crate::ui) fn fact(ui: &mut Ui, label: &str, value: &str) {
    let width = ui.available_width();
    let split = (width * LABEL_SHARE).round();
    let mut job = LayoutJob::simple(paint::shortened(value), fonts::body(), colors(ui).text, width - split);
    job.wrap.max_rows = 2;
    let galley = ui.painter().layout_job(job);
    let (_, row) = ui.allocate_space(vec2(width, galley.size().y + 3.0));
    let inner = row.with_min_y(row.top() + 3.0);
    ui.painter().galley(inner.min, paint::line(ui, label, fonts::body(), split - 4.0), colors(ui).weak);
    ui.new_child(UiBuilder::new().max_rect(inner.with_min_x(row.left() + split))).label(galley);
}

/// Leaves a row's space empty if it is far out of sight, and returns whether it did. A file can make a list very long.
pub(in crate::ui) fn skipped_row(ui: &mut Ui) -> bool {
    let is_far = !ui.clip_rect().expand(ROW * 30.0).y_range().contains(ui.cursor().top());
    if is_far {
        ui.allocate_space(vec2(0.0, ROW));
    }
    is_far
}

pub(in crate::ui) fn empty_state(ui: &mut Ui, icon: Icon, title: &str, advice: &str) {
    let height = ui.available_height();
    Frame::new().inner_margin(Margin::symmetric(20, if height > 240.0 { 40 } else { 8 })).show(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            if height > 130.0 {
                let (rect, _) = ui.allocate_exact_size(vec2(32.0, 32.0), Sense::hover());
                paint::sized_icon(ui, rect.center(), icon, 24.0, colors(ui).weak.gamma_multiply(0.7));
            }
            ui.label(RichText::new(title).font(fonts::strong()));
            ui.weak(advice);
        });
    });
}
