//! The line at the top of the active viewport that shows the values of a running transform.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Stroke, TextFormat, Ui, Vec2, vec2};
use maquette_geom::{AXIS_NAMES, Color};
use maquette_gizmo::Readout;

use super::marks::{self, BACKING, HIGHLIGHT, TEXT, WEAK_TEXT};
use crate::ui::fonts;

const INVALID: Color32 = Color32::from_rgb(255, 120, 120);
const PADDING: Vec2 = vec2(14.0, 7.0);
const FIELD_GAP: f32 = 14.0;

/// Paints the readout centred under `top`, or as near to that as `area` allows.
pub(super) fn show(ui: &Ui, area: Rect, top: Pos2, readout: &Readout) {
    let painter = ui.painter_at(area);
    let (galley, caret) = lay_out(&painter, readout);
    let slack = ((area.width() - galley.size().x) / 2.0 - PADDING.x - 4.0).max(0.0);
    let x = top.x.clamp(area.center().x - slack, area.center().x + slack);
    let rect = Align2::CENTER_TOP.anchor_size(Pos2 { x, ..top }, galley.size());
    painter.rect_filled(rect.expand2(PADDING), 8.0, BACKING);
    if let Some(caret) = caret {
        painter.vline(rect.left() + caret, rect.y_range(), Stroke::new(1.5, HIGHLIGHT));
    }
    painter.galley(rect.min, galley, TEXT);
    marks::describe(ui, rect, "readout", || readout.to_string());
}

/// The readout's text, and the caret's distance from its left edge.
pub(in crate::ui) fn lay_out(painter: &Painter, readout: &Readout) -> (Arc<Galley>, Option<f32>) {
    let plain = |color| TextFormat::simple(FontId::proportional(13.5), color);
    let strong = |color| TextFormat::simple(fonts::semibold(13.5), color);
    let mut job = LayoutJob::default();
    job.append(readout.title, 0.0, strong(TEXT));
    let mut last_typed = None;
    for field in &readout.fields {
        if let Some(axis) = field.axis {
            job.append(AXIS_NAMES[axis], FIELD_GAP, strong(marks::legible(Color::AXES[axis])));
        }
        let gap = if field.axis.is_some() { " " } else { "   " };
        job.append(&format!("{gap}{}", field.text), 0.0, plain(if field.is_invalid { INVALID } else { TEXT }));
        if field.has_caret {
            last_typed = Some(job.text.chars().count() - 1);
        }
        job.append(&field.suffix, 0.0, plain(WEAK_TEXT));
    }
    if !readout.constraint.is_empty() {
        job.append(&readout.constraint, FIELD_GAP, plain(WEAK_TEXT));
    }
    let galley = painter.layout_job(job);
    // The caret follows the last typed glyph. egui's own cursor position lies after the gap, on the next label.
    let caret = last_typed.and_then(|index| Some(galley.rows.first()?.glyphs.get(index)?.max_x() + 1.0));
    (galley, caret)
}
