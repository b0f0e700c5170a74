//! What is painted over the scene and cannot be clicked. It is light on dark in either theme, like the scene's backdrop.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{
    Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Role, Sense, Stroke, StrokeKind, TextFormat, Ui, WidgetInfo,
    vec2,
};
use glam::{DVec2, DVec3};
use maquette_geom::{AXIS_NAMES, Color};
use maquette_gizmo::Readout;

use crate::state::AppState;
use crate::ui::{fonts, theme};

const INK: Color32 = Color32::from_gray(240);
const WEAK_INK: Color32 = Color32::from_gray(185);
const INVALID: Color32 = Color32::from_rgb(255, 120, 120);
const HIGHLIGHT: Color32 = Color32::from_rgb(255, 184, 71);
pub(super) const PLATE: Color32 = Color32::from_black_alpha(175);

pub(super) fn paint(ui: &Ui, state: &AppState) {
    let (editor, viewport) = (&state.editor, state.viewport.rect);
    let painter = ui.painter_at(viewport);
    let place = |point: DVec2| on_screen(viewport, point);
    let rect_of = |[a, b]: [DVec2; 2]| Rect::from_two_pos(place(a), place(b));
    if let Some(frame) = editor.camera_frame() {
        camera_frame(&painter, viewport, rect_of(frame));
    }
    let camera = editor.camera();
    for label in &editor.draw_list().labels {
        if let Some(at) = camera.project(label.at) {
            let galley = painter.layout_no_wrap(label.text.clone(), fonts::strong(), legible(label.color));
            let rect = Rect::from_center_size(place(at), galley.size());
            painter.rect_filled(rect.expand2(vec2(5.0, 2.0)), 5.0, PLATE.gamma_multiply(label.color.0[3]));
            painter.galley(rect.min, galley, INK);
        }
    }
    if let Some(corners) = editor.selection_box() {
        let outline = Stroke::new(1.0, Color32::from_white_alpha(200));
        painter.rect(rect_of(corners), 0.0, Color32::from_white_alpha(16), outline, StrokeKind::Middle);
    }
    if editor.display().statistics {
        statistics(ui, &painter, viewport.left_top() + vec2(12.0, 48.0), &state.viewport.statistics);
    }
    if let Some(values) = editor.readout() {
        readout(ui, &painter, viewport.center_top() + vec2(0.0, 19.0), &values);
    }
}

/// Dims what a scene camera does not see.
fn camera_frame(painter: &Painter, viewport: Rect, frame: Rect) {
    let outside = Stroke::new(viewport.size().max_elem(), Color32::from_black_alpha(130));
    painter.rect_stroke(frame, 0.0, outside, StrokeKind::Outside);
    painter.rect_stroke(frame, 0.0, Stroke::new(1.0, Color32::from_white_alpha(110)), StrokeKind::Inside);
}

fn statistics(ui: &Ui, painter: &Painter, corner: Pos2, rows: &[(&str, String)]) {
    let column = |lines: Vec<&str>, ink| painter.layout_no_wrap(lines.join("\n"), fonts::small(), ink);
    let names = column(rows.iter().map(|row| row.0).collect(), WEAK_INK);
    let values = column(rows.iter().map(|row| row.1.as_str()).collect(), INK);
    let plate = Rect::from_min_size(corner, vec2(names.size().x + values.size().x + 34.0, names.size().y + 16.0));
    painter.rect_filled(plate, 6.0, PLATE);
    describe(ui, plate, "statistics", || rows.iter().map(|(name, value)| format!("{name} {value}\n")).collect());
    painter.galley(corner + vec2(names.size().x + 24.0, 8.0), values, INK);
    painter.galley(corner + vec2(10.0, 8.0), names, INK);
}

fn readout(ui: &Ui, painter: &Painter, top: Pos2, readout: &Readout) {
    let (galley, caret) = lay_out_readout(painter, readout);
    let rect = Align2::CENTER_TOP.anchor_size(top, galley.size());
    painter.rect_filled(rect.expand2(vec2(14.0, 7.0)), 8.0, PLATE);
    if let Some(caret) = caret {
        painter.vline(rect.left() + caret, rect.y_range(), Stroke::new(1.5, HIGHLIGHT));
    }
    painter.galley(rect.min, galley, INK);
    describe(ui, rect, "readout", || readout.to_string());
}

/// The readout's text, and the caret's distance from its left edge.
pub(in crate::ui) fn lay_out_readout(painter: &Painter, readout: &Readout) -> (Arc<Galley>, Option<f32>) {
    let mut job = LayoutJob::default();
    let mut add = |text: &str, gap: f32, font: FontId, color: Color32| {
        job.append(text, gap, TextFormat::simple(font, color));
        job.text.chars().count()
    };
    let (plain, strong) = (FontId::proportional(13.5), fonts::semibold(13.5));
    add(readout.title, 0.0, strong.clone(), INK);
    let mut caret = None;
    for field in &readout.fields {
        if let Some(axis) = field.axis {
            add(AXIS_NAMES[axis], 14.0, strong.clone(), legible(Color::AXES[axis]));
        }
        let gap = if field.axis.is_some() { " " } else { "   " };
        let end =
            add(&format!("{gap}{}", field.text), 0.0, plain.clone(), if field.is_invalid { INVALID } else { INK });
        caret = caret.or(field.has_caret.then_some(end));
        add(&field.suffix, 0.0, plain.clone(), WEAK_INK);
    }
    if !readout.constraint.is_empty() {
        add(&readout.constraint, 14.0, plain, WEAK_INK);
    }
    let galley = painter.layout_job(job);
    // The caret follows the last typed glyph. egui's own cursor position lies after the gap, on the next label.
    let last_typed = caret.and_then(|end| galley.rows.first()?.glyphs.get(end - 1));
    let caret = last_typed.map(|glyph| glyph.max_x() + 1.0);
    (galley, caret)
}

/// Tells screen readers what was painted.
fn describe(ui: &Ui, rect: Rect, name: &str, text: impl Fn() -> String) {
    ui.interact(rect, ui.make_persistent_id(name), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(Role::Status, true, text()));
}

/// A level ring round the point where something is about to land.
pub(super) fn landing(ui: &Ui, state: &AppState, at: DVec3) {
    let (camera, viewport) = (state.editor.camera(), state.viewport.rect);
    let radius = camera.metres_per_point(at) * 26.0;
    let on_ring = |step: u32| {
        let (sin, cos) = (f64::from(step) * std::f64::consts::TAU / 48.0).sin_cos();
        camera.project(at + DVec3::new(cos, 0.0, sin) * radius).map(|point| on_screen(viewport, point))
    };
    let painter = ui.painter_at(viewport);
    painter.add(egui::Shape::closed_line((0..48).filter_map(on_ring).collect(), Stroke::new(2.0, HIGHLIGHT)));
    painter
        .extend(camera.project(at).map(|point| egui::Shape::circle_filled(on_screen(viewport, point), 3.0, HIGHLIGHT)));
}

/// The axes' red and blue are too dark for small text on a plate.
fn legible(color: Color) -> Color32 {
    theme::drawn(color.mix(Color::WHITE.faded(color.0[3]), 0.25))
}

fn on_screen(viewport: Rect, point: DVec2) -> Pos2 {
    viewport.min + vec2(point.x as f32, point.y as f32)
}
