//! The arrangement of the panels, which is remembered between runs.

use std::ops::RangeInclusive;

use egui::{Frame, Panel, Ui};
use serde::{Deserialize, Serialize};

use super::theme::colors;

/// Sizes are in points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Layout {
    pub(super) outliner: bool,
    pub(super) outliner_width: f32,
    pub(super) inspector: bool,
    pub(super) inspector_width: f32,
    /// What the drawer under the viewport shows, unless it is closed.
    pub(super) drawer: Option<Tab>,
    pub(super) drawer_height: f32,
    /// Whether the panel that adjusts the last operation shows its fields.
    pub(super) adjust_unfolded: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            outliner: true,
            outliner_width: 248.0,
            inspector: true,
            inspector_width: 296.0,
            drawer: None,
            drawer_height: 196.0,
            adjust_unfolded: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Tab {
    Assets,
    Problems,
    History,
}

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

/// What overflows `rect` is clipped, rather than allowed to push an edge.
pub(super) fn confined(ui: &mut Ui, name: &str, rect: egui::Rect) -> Ui {
    let mut inside = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
    inside.shrink_clip_rect(rect);
    inside
}
