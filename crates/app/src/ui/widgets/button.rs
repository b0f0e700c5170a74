//! Buttons and switches.

use egui::{Color32, Rect, Response, Role, Sense, Ui, Widget, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use super::MIXED;
use super::paint::{self, ICON};
use crate::ui::fonts;
use crate::ui::theme::{Colors, ROW, colors};

const GAP: f32 = 6.0;
const SIDE: f32 = 9.0;

#[derive(Clone, Copy, PartialEq)]
enum Weight {
    /// The button has no fill until it is hovered.
    Quiet,
    Plain,
    /// The button is filled with the accent, as the one thing to do next.
    Primary,
}

#[must_use]
pub(in crate::ui) struct ButtonWidget<'a> {
    name: &'a str,
    text: Option<&'a str>,
    icon: Option<Icon>,
    ink: Option<Color32>,
    weight: Weight,
    on: Option<bool>,
    opens_menu: bool,
    width: Option<f32>,
    min_width: f32,
    height: f32,
}

impl<'a> ButtonWidget<'a> {
    pub(in crate::ui) fn new(text: &'a str) -> Self {
        Self {
            name: text,
            text: Some(text),
            icon: None,
            ink: None,
            weight: Weight::Plain,
            on: None,
            opens_menu: false,
            width: None,
            min_width: 0.0,
            height: ROW,
        }
    }

    /// A quiet square button that shows only its icon.
    pub(in crate::ui) fn icon(icon: Icon, name: &'a str) -> Self {
        Self { text: None, ..Self::new(name).with_icon(icon).quiet() }
    }

    pub(in crate::ui) fn with_icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// Sets the name that screen readers and tests find, for a button whose text is a value.
    pub(in crate::ui) fn named(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    pub(in crate::ui) fn ink(self, color: Color32) -> Self {
        Self { ink: Some(color), ..self }
    }

    pub(in crate::ui) fn quiet(self) -> Self {
        Self { weight: Weight::Quiet, ..self }
    }

    pub(in crate::ui) fn primary(self) -> Self {
        Self { weight: Weight::Primary, ..self }
    }

    pub(in crate::ui) fn on(self, on: bool) -> Self {
        Self { on: Some(on), ..self }
    }

    pub(in crate::ui) fn opens_menu(self) -> Self {
        Self { opens_menu: true, ..self }
    }

    pub(in crate::ui) fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    pub(in crate::ui) fn min_width(self, min_width: f32) -> Self {
        Self { min_width, ..self }
    }

    pub(in crate::ui) fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    fn surface_and_ink(&self, colors: &Colors, hovered: bool) -> (Color32, Color32) {
        let resting_ink = if self.text.is_none() || self.on.is_some() { colors.weak } else { colors.text };
        match self.weight {
            Weight::Primary if hovered => (colors.accent.lerp_to_gamma(colors.text, 0.15), colors.on_accent),
            Weight::Primary => (colors.accent, colors.on_accent),
            _ if self.on == Some(true) => (colors.tint, colors.accent),
            _ if hovered => (colors.hover, self.ink.unwrap_or(colors.text)),
            Weight::Plain => (colors.control, self.ink.unwrap_or(resting_ink)),
            Weight::Quiet => (Color32::TRANSPARENT, self.ink.unwrap_or(resting_ink)),
        }
    }
}

impl Widget for ButtonWidget<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let icon_room = self.icon.map_or(0.0, |_| if self.text.is_some() { ICON + GAP } else { ICON });
        let chevron_room = if self.opens_menu { ICON } else { 0.0 };
        let side = if self.text.is_some() { SIDE } else { (self.height - ICON) / 2.0 };
        let around_text = icon_room + chevron_room + 2.0 * side;
        let text_room = self
            .width
            .map_or(260.0, |width| width - icon_room - chevron_room - if self.opens_menu { side + 2.0 } else { 4.0 });
        let galley = self.text.map(|text| paint::line(ui, text, fonts::body(), text_room));
        let natural = around_text + galley.as_ref().map_or(0.0, |galley| galley.size().x);
        let (rect, response) = ui
            .allocate_exact_size(vec2(self.width.unwrap_or(natural.max(self.min_width)), self.height), Sense::click());
        response.widget_info(|| WidgetInfo {
            selected: self.on,
            current_text_value: self.text.filter(|text| *text != self.name).map(str::to_owned),
            ..WidgetInfo::labeled(Role::Button, ui.is_enabled(), self.name)
        });

        let (surface, ink) = self.surface_and_ink(colors(ui), response.hovered());
        paint::fill(ui, rect, surface);
        let left = rect.left() + side + if self.opens_menu { 0.0 } else { (rect.width() - natural) / 2.0 };
        if let Some(icon) = self.icon {
            paint::icon(ui, pos2(left + ICON / 2.0, rect.center().y), icon, ink);
        }
        if let Some(galley) = galley {
            paint::line_at(ui, left + icon_room, rect, galley, ink);
        }
        if self.opens_menu {
            paint::sized_icon(ui, rect.right_center() + vec2(-11.0, 0.5), Icon::ChevronDown, 11.0, colors(ui).weak);
        }
        if self.weight == Weight::Primary && response.has_focus() {
            paint::outline(ui, rect.expand(2.0), colors(ui).accent);
        }
        paint::focus_ring(ui, &response);
        response
    }
}

/// An on-off switch, which stands half way where the selected things differ. Returns what a click has made it.
pub(in crate::ui) fn switch(ui: &mut Ui, name: &str, on: Option<bool>) -> Option<bool> {
    let (rect, response) = ui.allocate_exact_size(vec2(34.0, ROW), Sense::click());
    response.widget_info(|| WidgetInfo {
        selected: on,
        current_text_value: on.is_none().then(|| MIXED.to_owned()),
        ..WidgetInfo::labeled(Role::Switch, ui.is_enabled(), name)
    });
    let colors = colors(ui);
    let (surface, ink, offset, size) = match on {
        Some(true) => (colors.accent, colors.panel, 6.0, vec2(11.0, 11.0)),
        Some(false) => (colors.hover, colors.weak, -6.0, vec2(11.0, 11.0)),
        None => (colors.tint, colors.accent, 0.0, vec2(12.0, 4.0)),
    };
    ui.painter().rect_filled(Rect::from_center_size(rect.center(), vec2(28.0, 16.0)), 8.0, surface);
    ui.painter().rect_filled(Rect::from_center_size(rect.center() + vec2(offset, 0.0), size), 6.0, ink);
    paint::focus_ring(ui, &response);
    response.clicked().then_some(on != Some(true))
}
