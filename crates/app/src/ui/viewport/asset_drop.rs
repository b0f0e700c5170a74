//! Assets dragged into a viewport from the asset browser, and files dragged over the window from outside.

use egui::{Align2, Color32, DragAndDrop, Rect, Stroke, StrokeKind, Ui, vec2};
use glam::dvec2;
use lucide_icons::Icon;
use maquette_editor::{Button, Event};

use crate::state::{AppState, UiAction};
use crate::ui::drawer::DraggedAsset;
use crate::ui::fonts;
use crate::ui::theme::colors;
use crate::ui::widgets::paint;

/// Leaves a dragged asset where it is let go. Its ghost was asked for when the drag began, and goes when that ends.
pub(super) fn receive(ui: &Ui, state: &mut AppState) {
    let asset = DragAndDrop::payload::<DraggedAsset>(ui);
    let is_released = ui.input(|input| input.pointer.primary_released());
    let was_dragging = std::mem::replace(&mut state.is_dragging_asset, asset.is_some() && !is_released);
    if !was_dragging || state.is_dragging_asset {
        return;
    }
    DragAndDrop::clear_payload(ui);
    let area = state.viewport.rect;
    let pointer = ui.pointer_interact_pos().filter(|&pointer| area.contains(pointer)).map(|pointer| pointer - area.min);
    match asset.zip(pointer.map(|pointer| dvec2(pointer.x.into(), pointer.y.into()))) {
        // The ghost may have been turned on the way.
        Some((_, pointer)) if state.editor.is_previewing() => {
            let click = [true, false].map(|pressed| Event::Button { button: Button::Left, pressed });
            [Event::PointerMoved(pointer)].into_iter().chain(click).for_each(|event| state.editor.handle(event));
            state.actions.push(UiAction::StopPlacing);
        }
        Some((asset, pointer)) => state.actions.push(UiAction::Drop(asset.0.clone(), pointer)),
        None => state.actions.push(UiAction::StopPlacing),
    }
}

/// Shows that a file from outside can be dropped on `area`.
pub(super) fn paint_drop_hint(ui: &Ui, area: Rect) {
    let rect = area.shrink(8.0);
    let outline = Stroke::new(2.0, colors(ui).accent);
    ui.painter().rect(rect, 10.0, Color32::from_black_alpha(110), outline, StrokeKind::Inside);
    paint::sized_icon(ui, rect.center() - vec2(0.0, 26.0), Icon::Import, 32.0, Color32::WHITE);
    let below_icon = rect.center() + vec2(0.0, 12.0);
    ui.painter().text(below_icon, Align2::CENTER_CENTER, "Drop the file here", fonts::heading(), Color32::WHITE);
}
