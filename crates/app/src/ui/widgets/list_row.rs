//! One line of a menu or a list: an icon, a label, and a quieter detail at the far end.

use egui::{Color32, Response, Role, Sense, Ui, Widget, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use super::paint;
use crate::ui::fonts;
use crate::ui::theme::{ROW, colors};

const ICON_COLUMN: f32 = 30.0;
const SIDE: f32 = 8.0;
const MAX_MENU_WIDTH: f32 = 420.0;

#[must_use]
#[derive(Default)]
pub(in crate::ui) struct ListRow<'a> {
    label: &'a str,
    icon: Option<Icon>,
    detail: &'a str,
    checked: Option<bool>,
    highlighted: bool,
    dimmed: bool,
    opens_menu: bool,
}

impl<'a> ListRow<'a> {
    pub(in crate::ui) fn new(label: &'a str) -> Self {
        Self { label, ..Self::default() }
    }

    pub(in crate::ui) fn icon(self, icon: impl Into<Option<Icon>>) -> Self {
        Self { icon: icon.into(), ..self }
    }

    pub(in crate::ui) fn detail(self, detail: &'a str) -> Self {
        Self { detail, ..self }
    }

    /// Makes the row checkable. A tick takes the icon's place while `checked` is true.
    pub(in crate::ui) fn checked(self, checked: impl Into<Option<bool>>) -> Self {
        Self { checked: checked.into(), ..self }
    }

    pub(in crate::ui) fn highlighted(self, highlighted: bool) -> Self {
        Self { highlighted, ..self }
    }

    pub(in crate::ui) fn dimmed(self, dimmed: bool) -> Self {
        Self { dimmed, ..self }
    }

    pub(super) fn opens_menu(self) -> Self {
        Self { opens_menu: true, ..self }
    }
}

impl Widget for ListRow<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        // A menu is as wide as its rows ask, and then stretches them; a list gives them its width.
        let in_menu = egui::menu::is_in_menu(ui);
        let room = if in_menu { MAX_MENU_WIDTH } else { ui.available_width() } - ICON_COLUMN - SIDE;
        let label = paint::line(ui, self.label, fonts::body(), room);
        let detail_room = room - label.size().x - 24.0;
        let detail = paint::line(ui, if detail_room > 24.0 { self.detail } else { "" }, fonts::small(), detail_room);
        let natural = ICON_COLUMN + label.size().x + 24.0 + detail.size().x + SIDE;
        let width = if in_menu { natural } else { ui.available_width() };
        let (rect, response) = ui.allocate_at_least(vec2(width, ROW), Sense::click());
        response.widget_info(|| WidgetInfo {
            selected: self.checked,
            ..WidgetInfo::labeled(if in_menu { Role::MenuItem } else { Role::Button }, ui.is_enabled(), self.label)
        });
        if response.gained_focus() {
            response.scroll_to_me(None);
        }

        let colors = colors(ui);
        let lit = response.hovered() || response.has_focus();
        let resting = if lit { colors.hover } else { Color32::TRANSPARENT };
        paint::fill(ui, rect, if self.highlighted { colors.tint } else { resting });
        let strength = if self.dimmed { 0.5 } else { 1.0 };
        let weak = colors.weak.gamma_multiply(strength);
        let mark =
            if self.checked == Some(true) { Some((Icon::Check, colors.accent)) } else { self.icon.zip(Some(weak)) };
        if let Some((icon, ink)) = mark {
            paint::icon(ui, pos2(rect.left() + ICON_COLUMN / 2.0, rect.center().y), icon, ink);
        }
        paint::line_at(ui, rect.left() + ICON_COLUMN, rect, label, colors.text.gamma_multiply(strength));
        paint::line_at(ui, rect.right() - SIDE - detail.size().x, rect, detail, weak);
        if self.opens_menu {
            paint::sized_icon(ui, rect.right_center() - vec2(11.0, 0.0), Icon::ChevronRight, 12.0, weak);
        }
        response
    }
}
