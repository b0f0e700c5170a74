//! Painting helpers that several controls share: icons, single lines of text, fills and outlines.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Galley, Pos2, Rect, Response, Stroke, StrokeKind, Ui, pos2};
use lucide_icons::Icon;

use crate::ui::fonts;
use crate::ui::theme::{RADIUS, colors};

pub(in crate::ui) const ICON: f32 = 14.0;
/// No line shows more characters than this, so a name of megabytes is never shaped whole.
const MAX_LINE_LENGTH: usize = 300;

pub(in crate::ui) fn icon(ui: &Ui, centre: Pos2, icon: Icon, color: Color32) {
    sized_icon(ui, centre, icon, ICON, color);
}

/// An icon in the middle of a space of its own.
pub(in crate::ui) fn inline_icon(ui: &mut Ui, space: egui::Vec2, picture: Icon, color: Color32) {
    let (_, rect) = ui.allocate_space(space);
    icon(ui, rect.center(), picture, color);
}

pub(in crate::ui) fn sized_icon(ui: &Ui, centre: Pos2, icon: Icon, size: f32, color: Color32) {
    // The font draws its icons a little above the middle of their line.
    let centre = centre + egui::vec2(0.0, size * 0.04);
    ui.painter().text(centre, Align2::CENTER_CENTER, char::from(icon), fonts::icons(size), color);
}

/// A name made fit to show on one line.
pub(in crate::ui) fn shortened(text: &str) -> String {
    let text: String = text.chars().take(MAX_LINE_LENGTH).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.is_ascii() { text } else { crate::ui::wording::in_visual_order(&text) }
}

/// One line of text, ending in an ellipsis if it is wider than `width`. It takes its colour when painted.
pub(in crate::ui) fn line(ui: &Ui, text: &str, font: FontId, width: f32) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(shortened(text), font, Color32::PLACEHOLDER);
    job.wrap = TextWrapping::truncate_at_width(width.max(1.0));
    ui.painter().layout_job(job)
}

/// Paints a line from `left`, in the middle of `row`'s height.
pub(in crate::ui) fn line_at(ui: &Ui, left: f32, row: Rect, galley: Arc<Galley>, color: Color32) {
    ui.painter().galley(pos2(left, row.center().y - galley.size().y / 2.0), galley, color);
}

/// Paints a name in `room`. One too long loses its middle, since names often differ only in how they end.
/// Returns whether it was cut.
pub(in crate::ui) fn name_at(ui: &Ui, room: Rect, name: &str, color: Color32) -> bool {
    const KEPT_END: usize = 5;
    let whole = line(ui, name, fonts::body(), room.width());
    let is_cut = whole.elided;
    // Cutting is left to the layout for scripts that join their letters or run from right to left.
    match name.split_at_checked(name.len().saturating_sub(KEPT_END)).filter(|_| is_cut && name.is_ascii()) {
        Some((start, end)) => {
            let end = line(ui, end, fonts::body(), room.width());
            let start = line(ui, start, fonts::body(), room.width() - end.size().x);
            line_at(ui, room.left() + start.size().x, room, end, color);
            line_at(ui, room.left(), room, start, color);
        }
        None => line_at(ui, room.left(), room, whole, color),
    }
    is_cut
}

pub(in crate::ui) fn fill(ui: &Ui, rect: Rect, color: Color32) {
    ui.painter().rect_filled(rect, RADIUS, color);
}

pub(in crate::ui) fn outline(ui: &Ui, rect: Rect, color: Color32) {
    ui.painter().rect_stroke(rect, RADIUS, Stroke::new(1.0, color), StrokeKind::Inside);
}

/// Rings the control that has the keyboard, and scrolls it into view when it gets it.
pub(in crate::ui) fn focus_ring(ui: &Ui, response: &Response) {
    if response.has_focus() {
        outline(ui, response.rect, colors(ui).accent);
    }
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
}
