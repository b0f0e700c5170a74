//! The viewport and what floats over it. Whatever can be clicked is an [`egui::Area`], which keeps the click from the scene.

mod adjust;
mod axes;
pub(super) mod marks;

use egui::{Align2, CentralPanel, Color32, CursorIcon, DragAndDrop, Pos2, Rect, Stroke, StrokeKind, Ui, pos2, vec2};
use glam::DVec2;
use lucide_icons::Icon;
use maquette_editor::PointerShape;

use super::drawer::DraggedAsset;
use super::theme::{self, colors};
use super::widgets::{self, Button, paint};
use super::{commands, fonts, notices, start};
use crate::state::{Action, AppState};

/// Shown until the first picture is ready.
pub(crate) const EMPTY_VIEWPORT: Color32 = Color32::from_gray(52);
const MARGIN: f32 = 12.0;

/// Returns the part of it that is left for notices.
pub(super) fn show(ui: &mut Ui, state: &mut AppState) -> Rect {
    CentralPanel::no_frame().show(ui, |ui| {
        let rect = egui::emath::GuiRounding::round_to_pixels(ui.max_rect(), ui.pixels_per_point());
        state.viewport.rect = rect;
        match state.viewport.texture {
            Some(texture) => {
                ui.painter().image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE)
            }
            None => ui.painter().rect_filled(rect, 0.0, EMPTY_VIEWPORT),
        };
        marks::paint(ui, state);
        if state.editor.is_busy() || (ui.rect_contains_pointer(rect.shrink(4.0)) && ui.dragged_id().is_none()) {
            ui.set_cursor_icon(cursor(state.editor.pointer_shape()));
        }
        receive_asset(ui, state);
        if state.file_hovering {
            drop_invitation(ui, state);
        }
    });
    let viewport = state.viewport.rect;
    if state.file_hovering {
        return viewport;
    }
    if state.start_screen {
        start::show(ui, state);
        return viewport;
    }
    corner(ui, state, "Axes", Align2::RIGHT_TOP, axes::show);
    if viewport.height() > 300.0 {
        let below_axes = viewport.right_top() + vec2(-MARGIN - axes::SIZE / 2.0, MARGIN + axes::SIZE + 6.0);
        widgets::floating(ui, "View", (Align2::CENTER_TOP, below_axes), |ui| view_buttons(ui, state));
    }
    if state.editor.is_busy() {
        return viewport;
    }
    modes(ui, state);
    let Some(operation) = state.editor.last_operation().filter(|operation| !operation.fields.is_empty()) else {
        return viewport;
    };
    let card =
        corner(ui, state, "Last operation", Align2::LEFT_BOTTOM, |ui, state| adjust::show(ui, state, &operation));
    if viewport.right() - card.right() >= notices::LEAST_ROOM {
        viewport.with_min_x(card.right())
    } else {
        viewport.with_max_y(card.top())
    }
}

fn corner(
    ui: &Ui,
    state: &mut AppState,
    name: &str,
    corner: Align2,
    content: impl FnOnce(&mut Ui, &mut AppState),
) -> Rect {
    let position = corner.pos_in_rect(&state.viewport.rect.shrink(MARGIN));
    widgets::floating(ui, name, (corner, position), |ui| content(ui, state))
}

/// For those who have not learnt the keys yet.
fn view_buttons(ui: &mut Ui, state: &mut AppState) {
    // Like the other marks on the scene, they are light on dark in either theme.
    ui.set_style(ui.style_of(egui::Theme::Dark));
    egui::Frame::new().fill(marks::PLATE).corner_radius(7).inner_margin(1).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ["frame-selection", "orthographic"].into_iter().for_each(|id| commands::icon_button(ui, state, id));
        });
    });
}

/// A view that hides things or is not the artist's own says so, and offers the way out.
fn modes(ui: &Ui, state: &mut AppState) {
    let modes = [("isolate", "Leave isolation", Icon::Focus), ("view-camera", "Leave the camera", Icon::Video)];
    let active: Vec<_> = modes.into_iter().filter(|(id, ..)| state.editor.is_checked(id) == Some(true)).collect();
    if active.is_empty() {
        return;
    }
    corner(ui, state, "View modes", Align2::LEFT_TOP, |ui, state| {
        theme::card(ui).inner_margin(2).show(ui, |ui| {
            ui.horizontal(|ui| {
                for (id, text, icon) in active {
                    commands::button(ui, state, id, Button::new(text).with_icon(icon));
                }
            });
        });
    });
}

fn cursor(shape: PointerShape) -> CursorIcon {
    match shape {
        PointerShape::Grab => CursorIcon::Grab,
        PointerShape::Grabbing => CursorIcon::Grabbing,
        PointerShape::Move => CursorIcon::Move,
        PointerShape::Crosshair => CursorIcon::Crosshair,
        _ => CursorIcon::Default,
    }
}

/// Marks the surface under an asset that is dragged from the browser, and places the asset when it is let go.
fn receive_asset(ui: &Ui, state: &mut AppState) {
    let rect = state.viewport.rect;
    let Some(asset) = DragAndDrop::payload::<DraggedAsset>(ui) else { return };
    let Some(pointer) = ui.pointer_interact_pos().filter(|pointer| rect.contains(*pointer)) else { return };
    let within = pointer - rect.min;
    let at = state.editor.surface_under(DVec2::new(within.x.into(), within.y.into()));
    if ui.input(|input| input.pointer.primary_released()) {
        DragAndDrop::clear_payload(ui);
        state.actions.push(Action::Import { path: asset.0.clone(), at: Some(at) });
    } else {
        marks::landing(ui, state, at);
    }
}

fn drop_invitation(ui: &Ui, state: &AppState) {
    let (rect, accent) = (state.viewport.rect.shrink(8.0), colors(ui).accent);
    ui.painter().rect(rect, 10.0, Color32::from_black_alpha(110), Stroke::new(2.0, accent), StrokeKind::Inside);
    paint::sized_icon(ui, rect.center() - vec2(0.0, 26.0), Icon::Import, 32.0, Color32::WHITE);
    ui.painter().text(
        rect.center() + vec2(0.0, 12.0),
        Align2::CENTER_CENTER,
        "Drop the file here",
        fonts::heading(),
        Color32::WHITE,
    );
}
