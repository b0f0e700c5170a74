//! The card in the corner that shows what the selected camera sees.

use egui::{Align2, Rect, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::{MARGIN, pane};
use crate::state::AppState;
use crate::ui::commands;
use crate::ui::theme::{self, colors};
use crate::ui::widgets::{self, ButtonWidget, paint};

const TITLE_HEIGHT: f32 = 20.0;
/// An upright picture is centred in a card that is wide enough for its title.
const MIN_WIDTH: f32 = 110.0;

/// Returns the card's rectangle, if it is shown.
pub(super) fn show(ui: &Ui, state: &mut AppState) -> Option<Rect> {
    let view = state.editor.camera_preview()?;
    let name = state.editor.scene().label(state.editor.selection().active()?);
    let size = pane::to_egui(view.camera.viewport);
    let corner = (Align2::RIGHT_BOTTOM, state.viewport.rect.shrink(MARGIN).right_bottom());
    Some(widgets::floating(ui, "Camera preview card", corner, |ui| {
        theme::card(ui).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let width = size.x.max(MIN_WIDTH);
            let (_, title) = ui.allocate_space(vec2(width, TITLE_HEIGHT));
            let (text, close) = title.split_left_right_at_x(title.right() - TITLE_HEIGHT);
            paint::name_at(ui, text.with_min_x(text.left() + 4.0), &name, colors(ui).weak);
            let button = ButtonWidget::icon(Icon::X, "Turn off the camera preview").height(TITLE_HEIGHT);
            let response = ui.new_child(UiBuilder::new().max_rect(close)).add(button);
            if widgets::Tip::new("Turn off the camera preview", "Overlays turns it on again.").on(response).clicked() {
                commands::run(state, "toggle-camera-preview", &[]);
            }
            let (room, picture) = ui.allocate_exact_size(vec2(width, size.y), Sense::hover());
            picture.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Preview of {name}")));
            pane::paint_picture(ui, state, view.id, Rect::from_center_size(room.center(), size));
        });
    }))
}
