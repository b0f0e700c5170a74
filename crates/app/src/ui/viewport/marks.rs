//! What is painted over the scene and cannot be clicked. Like the backdrop, it is light on dark in either theme.

use egui::{Color32, Painter, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use maquette_editor::SceneView;
use maquette_geom::Color;

use super::pane::Pane;
use crate::state::AppState;
use crate::ui::{fonts, theme};

pub(super) const TEXT: Color32 = Color32::from_gray(240);
pub(super) const WEAK_TEXT: Color32 = Color32::from_gray(185);
pub(super) const HIGHLIGHT: Color32 = Color32::from_rgb(255, 184, 71);
/// The translucent fill behind text and buttons.
pub(super) const BACKING: Color32 = Color32::from_black_alpha(175);

/// Paints one viewport's camera frame, labels and selection box, and outlines it if it is the active one of several.
pub(super) fn paint(ui: &Ui, state: &AppState, pane: &Pane, view: &SceneView) {
    let painter = ui.painter_at(pane.rect);
    if let Some(frame) = pane.camera_frame {
        camera_frame(&painter, pane.rect, frame);
    }
    if let Some(comparison) = &state.comparison {
        super::changes::paint(&painter, pane, comparison);
    }
    for label in &view.draw_list.labels {
        if let Some(at) = view.camera.project(label.at) {
            let galley = painter.layout_no_wrap(label.text.clone(), fonts::strong(), legible(label.color));
            let rect = Rect::from_center_size(pane.to_window(at), galley.size());
            painter.rect_filled(rect.expand2(vec2(5.0, 2.0)), 5.0, BACKING.gamma_multiply(label.color.0[3]));
            painter.galley(rect.min, galley, TEXT);
        }
    }
    if !pane.is_active {
        return;
    }
    if let Some([from, to]) = state.editor.selection_box() {
        let rect = Rect::from_two_pos(pane.to_window(from), pane.to_window(to));
        let outline = Stroke::new(1.0, Color32::from_white_alpha(200));
        painter.rect(rect, 0.0, Color32::from_white_alpha(16), outline, StrokeKind::Middle);
    }
    if !super::is_single(state) {
        painter.rect_stroke(pane.rect, 0.0, Stroke::new(1.0, HIGHLIGHT.gamma_multiply(0.45)), StrokeKind::Inside);
    }
}

/// Dims what a scene camera does not see.
fn camera_frame(painter: &Painter, viewport: Rect, frame: Rect) {
    let outside = Stroke::new(viewport.size().max_elem(), Color32::from_black_alpha(130));
    painter.rect_stroke(frame, 0.0, outside, StrokeKind::Outside);
    painter.rect_stroke(frame, 0.0, Stroke::new(1.0, Color32::from_white_alpha(110)), StrokeKind::Inside);
}

pub(super) fn statistics(ui: &Ui, state: &AppState, corner: Pos2) {
    let painter = ui.painter_at(state.viewport.rect);
    let rows = &state.viewport.statistics;
    let column = |lines: Vec<&str>, color| painter.layout_no_wrap(lines.join("\n"), fonts::small(), color);
    let names = column(rows.iter().map(|row| row.0).collect(), WEAK_TEXT);
    let values = column(rows.iter().map(|row| row.1.as_str()).collect(), TEXT);
    let rect = Rect::from_min_size(corner, vec2(names.size().x + values.size().x + 34.0, names.size().y + 16.0));
    painter.rect_filled(rect, 6.0, BACKING);
    describe(ui, rect, "statistics", || rows.iter().map(|(name, value)| format!("{name} {value}\n")).collect());
    painter.galley(corner + vec2(names.size().x + 24.0, 8.0), values, TEXT);
    painter.galley(corner + vec2(10.0, 8.0), names, TEXT);
}

/// Tells screen readers what was painted.
pub(super) fn describe(ui: &Ui, rect: Rect, name: &str, text: impl Fn() -> String) {
    ui.interact(rect, ui.make_persistent_id(name), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(Role::Status, true, text()));
}

/// Lightens a colour, since the axes' red and blue are too dark for small text on a dark backing.
pub(super) fn legible(color: Color) -> Color32 {
    theme::drawn(color.mix(Color::WHITE.faded(color.0[3]), 0.25))
}
