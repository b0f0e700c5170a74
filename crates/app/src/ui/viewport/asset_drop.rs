//! Assets dragged into a viewport from the asset browser, and files dragged over the window from outside.

use egui::{Align2, Color32, DragAndDrop, Rect, Shape, Stroke, StrokeKind, Ui, vec2};
use glam::DVec3;
use lucide_icons::Icon;

use super::marks::HIGHLIGHT;
use super::pane::Pane;
use crate::state::{Action, AppState};
use crate::ui::drawer::DraggedAsset;
use crate::ui::fonts;
use crate::ui::theme::colors;
use crate::ui::widgets::paint;

const RING_RADIUS_PT: f64 = 26.0;
const RING_SEGMENTS: u32 = 48;

/// Marks the surface under a dragged asset in every viewport, and places the asset when it is let go.
pub(super) fn receive(ui: &Ui, state: &mut AppState, panes: &[Pane]) {
    let Some(asset) = DragAndDrop::payload::<DraggedAsset>(ui) else { return };
    let Some(pointer) = ui.pointer_interact_pos() else { return };
    let Some(pane) = panes.iter().find(|pane| pane.rect.contains(pointer)) else { return };
    state.editor.activate_viewport(pane.index);
    let at = state.editor.surface_under(pane.to_viewport(pointer));
    if ui.input(|input| input.pointer.primary_released()) {
        DragAndDrop::clear_payload(ui);
        state.actions.push(Action::Import { path: asset.0.clone(), at: Some(at) });
    } else {
        panes.iter().for_each(|pane| paint_landing_ring(ui, pane, at));
    }
}

/// Paints a level ring round the point where the asset would land.
fn paint_landing_ring(ui: &Ui, pane: &Pane, at: DVec3) {
    let project = |point: DVec3| pane.camera.project(point).map(|point| pane.to_window(point));
    let Some(centre) = project(at) else { return };
    let radius = pane.camera.metres_per_point(at) * RING_RADIUS_PT;
    let on_ring = |segment: u32| {
        let (sin, cos) = (f64::from(segment) * std::f64::consts::TAU / f64::from(RING_SEGMENTS)).sin_cos();
        project(at + DVec3::new(cos, 0.0, sin) * radius)
    };
    let painter = ui.painter_at(pane.rect);
    painter.add(Shape::closed_line((0..RING_SEGMENTS).filter_map(on_ring).collect(), Stroke::new(2.0, HIGHLIGHT)));
    painter.circle_filled(centre, 3.0, HIGHLIGHT);
}

/// Shows that a file from outside can be dropped on `area`.
pub(super) fn invite(ui: &Ui, area: Rect) {
    let rect = area.shrink(8.0);
    let outline = Stroke::new(2.0, colors(ui).accent);
    ui.painter().rect(rect, 10.0, Color32::from_black_alpha(110), outline, StrokeKind::Inside);
    paint::sized_icon(ui, rect.center() - vec2(0.0, 26.0), Icon::Import, 32.0, Color32::WHITE);
    let below_icon = rect.center() + vec2(0.0, 12.0);
    ui.painter().text(below_icon, Align2::CENTER_CENTER, "Drop the file here", fonts::heading(), Color32::WHITE);
}
