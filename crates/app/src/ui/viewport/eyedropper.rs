//! Takes the click with which a colour field's eyedropper samples a viewport.

use egui::{Area, CursorIcon, Id, Key, Order, Sense, Ui};
use maquette_editor::ViewId;

use super::pane::Pane;
use crate::state::{AppState, ColorSample};
use crate::ui::widgets::{self, Eyedropper};

pub(super) fn show(ui: &Ui, state: &mut AppState, panes: &[Pane]) {
    if let Some(ColorSample::Read(srgb)) = state.viewport.color_sample {
        state.viewport.color_sample = None;
        Eyedropper::finish(ui, srgb);
        ui.request_repaint();
    }
    if !Eyedropper::is_active(ui) {
        return;
    }
    // It covers the window, so that the click selects and presses nothing.
    let window = ui.content_rect();
    let cover = Area::new(Id::unique("eyedropper")).order(Order::Foreground).fixed_pos(window.min);
    let response = cover.show(ui, |ui| ui.allocate_exact_size(window.size(), Sense::CLICK).1).inner;
    let pointer = response.hover_pos().or(response.interact_pointer_pos());
    let over = pointer.and_then(|pointer| Some((panes.iter().find(|pane| pane.rect.contains(pointer))?, pointer)));
    match over {
        Some((pane, pointer)) if response.clicked() => {
            let at = (pointer - pane.rect.min) / pane.rect.size();
            state.viewport.color_sample = Some(ColorSample::Wanted(ViewId::Viewport(pane.index), at));
        }
        _ if response.clicked() || response.secondary_clicked() || ui.input(|input| input.key_pressed(Key::Escape)) => {
            Eyedropper::finish(ui, None)
        }
        Some(_) => ui.set_cursor_icon(CursorIcon::Crosshair),
        None => widgets::drag_label(ui, "Click a colour in the viewport"),
    }
}
