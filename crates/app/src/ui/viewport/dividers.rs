//! The dividers between viewports. Dragging one resizes its neighbours, and a double click centres it.

use egui::{Align2, CursorIcon, Rect, Role, Sense, Ui, Vec2, WidgetInfo};

use super::pane::Pane;
use crate::state::AppState;
use crate::ui::theme::colors;
use crate::ui::widgets;

/// How far a divider can be grabbed on each side of its gap.
const REACH: f32 = 3.0;

pub(super) fn show(ui: &Ui, state: &mut AppState, panes: &[Pane]) {
    let area = state.viewport.rect;
    if let [left, right, ..] = panes {
        let gap = Rect::from_x_y_ranges(left.rect.right()..=right.rect.left(), area.y_range());
        divider(ui, state, 0, gap);
    }
    if let [upper, _, lower, ..] = panes {
        let gap = Rect::from_x_y_ranges(area.x_range(), upper.rect.bottom()..=lower.rect.top());
        divider(ui, state, 1, gap);
    }
}

/// The divider in `gap`, which moves along `axis`.
fn divider(ui: &Ui, state: &mut AppState, axis: usize, gap: Rect) {
    let area = state.viewport.rect;
    let name = ["Vertical divider", "Horizontal divider"][axis];
    let grip = gap.expand2([Vec2::X, Vec2::Y][axis] * REACH);
    widgets::floating(ui, &format!("{name} area"), (Align2::LEFT_TOP, grip.min), |ui| {
        let (_, response) = ui.allocate_exact_size(grip.size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, name));
        if (response.hovered() || response.dragged()) && !state.editor.is_busy() {
            ui.set_cursor_icon([CursorIcon::ResizeHorizontal, CursorIcon::ResizeVertical][axis]);
            ui.painter().rect_filled(gap, 0.0, colors(ui).weak);
        }
        let mut arrangement = state.editor.viewports().arrangement();
        arrangement.dividers[axis] = match response.interact_pointer_pos() {
            _ if response.double_clicked() => 0.5,
            Some(pointer) if response.dragged() => ((pointer - area.min) / area.size())[axis].into(),
            _ => return,
        };
        state.editor.arrange_viewports(&arrangement);
    });
}
