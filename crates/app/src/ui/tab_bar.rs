//! The row of open documents, which is shown when there is more than one.

use egui::{CornerRadius, Id, PointerButton, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use super::theme::{RADIUS, colors};
use super::widgets::{ButtonWidget, Tip, paint};
use super::{commands, fonts};
use crate::state::{AppState, TabId, TabLabel, UiAction};

pub(super) const HEIGHT: f32 = 30.0;
/// The least width of a tab, in points. Tabs shrink to this, and then the row scrolls.
const MIN_WIDTH: f32 = 96.0;
const MAX_WIDTH: f32 = 220.0;
const PADDING: f32 = 12.0;
const CLOSE_SIZE: f32 = 18.0;

#[derive(Default)]
pub(super) struct TabBar {
    /// The tab that was last scrolled into view.
    revealed: TabId,
}

impl TabBar {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        let share = ((ui.available_width() - HEIGHT) / state.tabs.len() as f32).clamp(MIN_WIDTH, MAX_WIDTH);
        let hidden = egui::scroll_area::ScrollBarVisibility::AlwaysHidden;
        ui.style_mut().always_scroll_the_only_direction = true;
        ScrollArea::horizontal().scroll_bar_visibility(hidden).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                for label in &state.tabs {
                    let name = distinct_name(label, &state.tabs);
                    let text_width = paint::line(ui, &name, fonts::body(), share).size().x;
                    let width = (text_width + 2.0 * PADDING + CLOSE_SIZE).ceil().clamp(MIN_WIDTH, share);
                    let (_, rect) = ui.allocate_space(vec2(width, ui.available_height()));
                    let is_active = label.id == state.active_tab;
                    if is_active && std::mem::replace(&mut self.revealed, label.id) != label.id {
                        ui.scroll_to_rect(rect, None);
                    }
                    state.actions.extend(tab(ui, rect, label, &name, is_active));
                }
                ui.add_space(4.0);
                commands::button(ui, state, "new-tab", ButtonWidget::icon(Icon::Plus, commands::label("new-tab")));
            });
        });
    }
}

/// The file's name, after its folder's if another tab has the same.
fn distinct_name(label: &TabLabel, all: &[TabLabel]) -> String {
    let is_shared = all.iter().any(|other| other.name == label.name && other.path != label.path);
    match label.path.as_deref().and_then(|path| path.parent()?.file_name()).filter(|_| is_shared) {
        Some(folder) => format!("{}/{}", folder.display(), label.name),
        None => label.name.clone(),
    }
}

fn tab(ui: &Ui, rect: Rect, label: &TabLabel, name: &str, is_active: bool) -> Option<UiAction> {
    let colors = colors(ui);
    let body = ui.interact(rect, Id::unique(("tab", label.id)), Sense::click());
    body.widget_info(|| WidgetInfo { selected: Some(is_active), ..WidgetInfo::labeled(Role::Button, true, name) });
    let close_rect =
        Rect::from_center_size(rect.right_center() - vec2(CLOSE_SIZE - 3.0, 0.0), vec2(CLOSE_SIZE, CLOSE_SIZE));
    let close = ui.interact(close_rect, Id::unique(("close tab", label.id)), Sense::click());
    close.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Close {name}")));

    let is_hovered = body.hovered() || close.hovered();
    if is_active || is_hovered {
        let top_corners = CornerRadius { nw: RADIUS, ne: RADIUS, sw: 0, se: 0 };
        ui.painter().rect_filled(rect, top_corners, if is_active { colors.raised } else { colors.control });
    }
    let text_room = Rect::from_min_max(pos2(rect.left() + PADDING, rect.top()), pos2(close_rect.left(), rect.bottom()));
    paint::name_at(ui, text_room, name, if is_active { colors.text } else { colors.weak });
    if close.hovered() {
        paint::fill(ui, close_rect, colors.hover);
    }
    if label.is_modified && !close.hovered() {
        ui.painter().circle_filled(close_rect.center(), 3.0, colors.accent);
    } else if is_active || is_hovered {
        paint::sized_icon(ui, close_rect.center(), Icon::X, 12.0, colors.weak);
    }
    paint::focus_ring(ui, &body);
    paint::focus_ring(ui, &close);

    let path = label.path.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
    let body = Tip::new(&label.name, &path).on(body);
    if close.clicked() || body.clicked_by(PointerButton::Middle) {
        return Some(UiAction::CloseTab(label.id));
    }
    body.clicked().then_some(UiAction::SwitchTab(label.id))
}
