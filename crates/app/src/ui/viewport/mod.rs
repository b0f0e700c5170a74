//! The viewport area and what floats over it. Whatever can be clicked is an [`egui::Area`], which keeps the click
//! from the scene.

mod adjust;
mod asset_drop;
mod axes;
mod before_after;
mod camera_preview;
mod changes;
mod dividers;
mod eyedropper;
mod header;
mod marks;
mod material_drop;
mod pane;
pub(super) mod readout;
mod tool_options;

use egui::{Align2, CentralPanel, Color32, CursorIcon, Rect, Ui, Vec2, vec2};
use lucide_icons::Icon;
use maquette_editor::{PointerShape, ViewportLayout};

use self::pane::Pane;
use super::theme::{self, colors};
use super::widgets::{self, ButtonWidget};
use super::{commands, notices, start};
use crate::state::AppState;

/// Shown until the first picture is ready.
const EMPTY_VIEWPORT: Color32 = Color32::from_gray(52);
const MARGIN: f32 = 12.0;
/// In a narrower viewport a proposal would hide the model that it is about, so it lies over the inspector.
const MIN_WIDTH_FOR_PROPOSAL: f32 = 760.0;

/// Returns the part of the area that is left for notices.
pub(super) fn show(ui: &mut Ui, state: &mut AppState) -> Rect {
    CentralPanel::no_frame().show(ui, |ui| paint_area(ui, state));
    let area = state.viewport.rect;
    if state.file_hovering {
        return area;
    }
    if state.start_screen {
        start::show(ui, state);
        return area;
    }
    let panes = Pane::all(state);
    for pane in &panes {
        before_after::grip(ui, state, pane);
        axes::show(ui, state, pane);
    }
    if is_single(state) {
        view_buttons(ui, state);
    } else {
        panes.iter().for_each(|pane| header::show(ui, state, pane));
        dividers::show(ui, state, &panes);
    }
    let mut free = area;
    if let Some(preview) = camera_preview::show(ui, state) {
        free = free.with_max_y(preview.top());
    }
    let has_options = tool_options::show(ui, state, area.shrink(MARGIN).left_bottom());
    if state.editor.is_busy() {
        return free;
    }
    modes(ui, state);
    let Some(operation) = state.editor.last_operation().filter(|operation| !operation.fields.is_empty()) else {
        return free;
    };
    let window = ui.content_rect();
    if operation.is_proposal && area.width() < MIN_WIDTH_FOR_PROPOSAL && window.right() > area.right() + MARGIN {
        let over_inspector = (Align2::RIGHT_BOTTOM, egui::pos2(window.right(), area.bottom()));
        let card = widgets::floating(ui, "Last operation", over_inspector, |ui| adjust::show(ui, state, &operation));
        return free.with_max_x(card.left().min(free.right()));
    }
    let beside_options = vec2(if has_options { tool_options::CARD_WIDTH + MARGIN } else { 0.0 }, 0.0);
    let corner = (Align2::LEFT_BOTTOM, area.shrink(MARGIN).left_bottom() + beside_options);
    let card = widgets::floating(ui, "Last operation", corner, |ui| adjust::show(ui, state, &operation));
    if area.right() - card.right() >= notices::MIN_ROOM {
        free.with_min_x(card.right())
    } else {
        free.with_max_y(card.top().min(free.bottom()))
    }
}

/// Paints the pictures, and the marks that cannot be clicked.
fn paint_area(ui: &mut Ui, state: &mut AppState) {
    let area = egui::emath::GuiRounding::round_to_pixels(ui.max_rect(), ui.pixels_per_point());
    state.viewport.rect = area;
    // The background shows between the viewports.
    ui.painter().rect_filled(area, 0.0, if is_single(state) { EMPTY_VIEWPORT } else { colors(ui).chrome });
    let panes = Pane::all(state);
    for (pane, view) in panes.iter().zip(state.editor.views()) {
        pane::paint_picture(ui, state, view.id, pane.rect);
        before_after::paint(ui, state, pane);
        marks::paint(ui, state, pane, &view);
    }
    if state.editor.display().statistics {
        marks::statistics(ui, state, area.left_top() + vec2(MARGIN, 48.0) + header_room(state));
    }
    if let Some((values, pane)) = state.editor.readout().zip(panes.iter().find(|pane| pane.is_active)) {
        readout::show(ui, area, pane.rect.center_top() + vec2(0.0, 19.0) + header_room(state), &values);
    }
    if state.editor.is_dragging() || (ui.rect_contains_pointer(area.shrink(4.0)) && ui.dragged_id().is_none()) {
        ui.set_cursor_icon(cursor_icon(state.editor.pointer_shape()));
    }
    asset_drop::receive(ui, state);
    material_drop::receive(ui, state, &panes);
    eyedropper::show(ui, state, &panes);
    if state.file_hovering {
        asset_drop::paint_drop_hint(ui, area);
    }
}

fn is_single(state: &AppState) -> bool {
    state.editor.viewports().layout() == ViewportLayout::Single
}

/// How far things at the top of a viewport move down to clear its header.
fn header_room(state: &AppState) -> Vec2 {
    if is_single(state) { Vec2::ZERO } else { vec2(0.0, header::HEIGHT) }
}

/// Buttons under the axes, for those who have not learnt the keys yet.
fn view_buttons(ui: &Ui, state: &mut AppState) {
    let area = state.viewport.rect;
    if area.height() <= 300.0 {
        return;
    }
    let below_axes = area.right_top() + vec2(-MARGIN - axes::SIZE / 2.0, MARGIN + axes::SIZE + 6.0);
    widgets::floating(ui, "View", (Align2::CENTER_TOP, below_axes), |ui| {
        button_strip(ui, marks::BACKING, |ui| {
            for id in ["frame-selection", "orthographic", "four-views"] {
                commands::icon_button(ui, state, id);
            }
        });
    });
}

/// A row of buttons on the scene. Like the other marks there, they are light on dark in either theme.
fn button_strip(ui: &mut Ui, fill: Color32, buttons: impl FnOnce(&mut Ui)) {
    ui.set_style(ui.style_of(egui::Theme::Dark));
    egui::Frame::new().fill(fill).corner_radius(7).inner_margin(1).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            buttons(ui);
        });
    });
}

/// Says when things are isolated, cut open, compared or seen through a camera, and offers the way out.
fn modes(ui: &Ui, state: &mut AppState) {
    let mut modes = vec![
        ("isolate", "Leave isolation", Icon::Focus),
        ("section-box", "End section", Icon::Slice),
        ("pilot", "Stop piloting", Icon::Joystick),
    ];
    // Each of several viewports names its camera in its header.
    if is_single(state) && state.editor.is_checked("pilot") != Some(true) {
        modes.push(("view-camera", "Leave the camera", Icon::Video));
    }
    modes.retain(|(id, ..)| state.editor.is_checked(id) == Some(true));
    if modes.is_empty() && state.comparison.is_none() {
        return;
    }
    let corner = state.viewport.rect.shrink(MARGIN).left_top() + header_room(state);
    widgets::floating(ui, "View modes", (Align2::LEFT_TOP, corner), |ui| {
        theme::card(ui).inner_margin(2).show(ui, |ui| {
            ui.horizontal(|ui| {
                for (id, text, icon) in modes {
                    commands::button(ui, state, id, ButtonWidget::new(text).with_icon(icon));
                }
                if state.comparison.is_some()
                    && ui.add(ButtonWidget::new("Stop comparing").with_icon(Icon::GitCompare)).clicked()
                {
                    state.comparison = None;
                }
            });
        });
    });
}

fn cursor_icon(shape: PointerShape) -> CursorIcon {
    match shape {
        PointerShape::Grab => CursorIcon::Grab,
        PointerShape::Grabbing => CursorIcon::Grabbing,
        PointerShape::Move => CursorIcon::Move,
        PointerShape::Crosshair => CursorIcon::Crosshair,
        _ => CursorIcon::Default,
    }
}
