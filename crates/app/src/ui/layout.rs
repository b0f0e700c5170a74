//! Panels that can be resized, and areas that clip their content.

use std::ops::RangeInclusive;

use egui::{Frame, Panel, Ui};

use super::theme::colors;

/// Shows a panel whose edge can be dragged, at `size` or as near as `limits` allow. Returns the size to remember,
/// which follows drags alone, so that a small window never shrinks the layout for good.
pub(super) fn resizable(
    ui: &mut Ui,
    panel: Panel,
    size: f32,
    limits: RangeInclusive<f32>,
    content: impl FnOnce(&mut Ui),
) -> f32 {
    let (least, most) = (*limits.start(), limits.end().max(*limits.start()));
    let wanted = size.max(least).min(most);
    let dragging = ui.dragged_id().is_some() || ui.drag_stopped_id().is_some();
    let panel = panel.resizable(true).frame(Frame::new().fill(colors(ui).panel)).default_size(wanted);
    let panel = if dragging { panel.size_range(least..=most) } else { panel.size_range(wanted..=wanted) };
    let room = ui.available_size();
    panel.show(ui, |ui| {
        let rect = ui.max_rect();
        ui.advance_cursor_after_rect(rect);
        content(&mut confined(ui, "content", rect));
    });
    let taken = (room - ui.available_size()).max_elem();
    if dragging && (taken - wanted).abs() > 1.0 { taken.round() } else { size }
}

/// Makes a child `Ui` in `rect`. What overflows it is clipped, rather than allowed to push an edge.
pub(super) fn confined(ui: &mut Ui, name: &str, rect: egui::Rect) -> Ui {
    let mut inside = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
    inside.shrink_clip_rect(rect);
    inside
}
