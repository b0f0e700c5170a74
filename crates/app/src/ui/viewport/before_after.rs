//! Before and after an optimised export, either side of a divider in the active viewport.

use egui::{Align2, Color32, CursorIcon, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use maquette_editor::ViewId;

use super::marks::BACKING;
use super::pane::{self, Pane};
use crate::state::AppState;
use crate::ui::fonts;
use crate::ui::widgets::{self, paint};

/// How far the line can be grabbed on each side. It is narrow, since the wheel and orbiting stop there.
const REACH: f32 = 2.0;
const KNOB_RADIUS: f32 = 13.0;
/// The share of the viewport that each side keeps, so that the divider cannot be lost.
const MIN_SHARE: f32 = 0.02;

/// Where the divider is, while there is an optimised picture to show.
fn divider_x(state: &AppState, pane: &Pane) -> Option<f32> {
    let dialog = state.export.as_ref().filter(|dialog| dialog.compared_scene().is_some())?;
    let has_picture = pane.is_active && state.viewport.textures.contains_key(&ViewId::ExportPreview);
    has_picture.then(|| pane.rect.lerp_inside([dialog.divider, 0.0]).x.round())
}

/// Paints the optimised picture right of the divider, and the divider itself.
pub(super) fn paint(ui: &mut Ui, state: &AppState, pane: &Pane) {
    let Some(x) = divider_x(state, pane) else { return };
    ui.scope(|ui| {
        ui.shrink_clip_rect(pane.rect.with_min_x(x));
        pane::paint_picture(ui, state, ViewId::ExportPreview, pane.rect);
    });
    let painter = ui.painter().with_clip_rect(pane.rect);
    painter.vline(x, pane.rect.y_range(), (1.0, Color32::WHITE));
    let knob = pos2(x, pane.rect.center().y);
    painter.circle(knob, KNOB_RADIUS, Color32::from_gray(32), (1.0, Color32::WHITE));
    paint::icon(ui, knob, Icon::ChevronsLeftRight, Color32::WHITE);
    for (text, side, anchor) in [("Before", -1.0, Align2::RIGHT_BOTTOM), ("After", 1.0, Align2::LEFT_BOTTOM)] {
        let galley = painter.layout_no_wrap(text.to_owned(), fonts::body(), Color32::WHITE);
        let label = anchor.anchor_size(pos2(x + side * 16.0, pane.rect.bottom() - 16.0), galley.size());
        painter.rect_filled(label.expand2(vec2(8.0, 4.0)), 6.0, BACKING);
        painter.galley(label.min, galley, Color32::WHITE);
    }
}

/// Lets the divider be dragged. A double click centres it.
pub(super) fn grip(ui: &Ui, state: &mut AppState, pane: &Pane) {
    let Some(x) = divider_x(state, pane).filter(|_| !state.editor.is_busy()) else { return };
    let line = Rect::from_x_y_ranges(x - REACH..=x + REACH, pane.rect.y_range());
    let knob = Rect::from_center_size(line.center(), egui::Vec2::splat(2.0 * KNOB_RADIUS));
    drag_area(ui, state, pane, "Before and after line", line);
    drag_area(ui, state, pane, "Before and after divider", knob);
}

fn drag_area(ui: &Ui, state: &mut AppState, pane: &Pane, name: &str, grip: Rect) {
    widgets::floating(ui, &format!("{name} area"), (Align2::LEFT_TOP, grip.min), |ui| {
        let (_, response) = ui.allocate_exact_size(grip.size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, name));
        let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        let Some(dialog) = &mut state.export else { return };
        dialog.divider = match response.interact_pointer_pos() {
            _ if response.double_clicked() => 0.5,
            Some(pointer) if response.dragged() => {
                ((pointer.x - pane.rect.left()) / pane.rect.width()).clamp(MIN_SHARE, 1.0 - MIN_SHARE)
            }
            _ => return,
        };
    });
}
