//! Number fields: drag one to scrub it, or click it and type a value or an expression.
//!
//! A drag reports its total since the press, never a step, so that it can be applied to the values at the start.

use std::ops::RangeInclusive;

use egui::{CursorIcon, Id, Key, PointerButton, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};
use maquette_geom::AXIS_NAMES;
use maquette_gizmo::{Unit, evaluate};

use super::{FieldChange, MIXED, TextField, paint};
use crate::ui::theme::{RADIUS, ROW, colors};
use crate::ui::{fonts, wording};

/// What a number measures, which decides its suffix, the units it may be typed in and how fast it drags.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::ui) enum Quantity {
    Metres,
    Degrees,
    Seconds,
    Factor,
    Count,
    /// A quantity of no fixed size, such as a light's intensity. It drags in proportion to its value.
    Open(&'static str),
}

impl Quantity {
    fn unit(self) -> Unit {
        match self {
            Self::Metres => Unit::Length,
            Self::Degrees => Unit::Angle,
            _ => Unit::Plain,
        }
    }

    fn suffix(self) -> &'static str {
        match self {
            Self::Metres => " m",
            Self::Degrees => "°",
            Self::Seconds => " s",
            Self::Open(suffix) => suffix,
            Self::Factor | Self::Count => "",
        }
    }

    /// The change for one point of travel, from `start`.
    fn speed(self, start: f64) -> f64 {
        match self {
            Self::Metres | Self::Seconds => 0.01,
            Self::Degrees => 0.5,
            Self::Factor => 0.005,
            Self::Count => 0.1,
            Self::Open(_) => start.abs().max(1.0) / 100.0,
        }
    }
}

/// What the artist entered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::ui) struct NumberEntry {
    amount: f64,
    /// Whether `amount` is added to the old value. A drag of differing values moves each by the same amount.
    relative: bool,
    bounds: (f64, f64),
}

impl NumberEntry {
    /// What a value that was `old` at the start of the gesture becomes.
    pub(in crate::ui) fn applied_to(self, old: f64) -> f64 {
        (if self.relative { old + self.amount } else { self.amount }).clamp(self.bounds.0, self.bounds.1)
    }
}

#[derive(Clone, Copy, Default)]
struct Scrub {
    start: Option<f64>,
    travel: f64,
    /// What the field shows meanwhile, since its value may lag or land elsewhere.
    reached: Option<f64>,
}

#[must_use]
pub(in crate::ui) struct NumberField<'a> {
    name: &'a str,
    /// The value to show, or `None` where the selected things differ.
    value: Option<f64>,
    quantity: Quantity,
    bounds: (f64, f64),
    axis: Option<usize>,
    width: Option<f32>,
}

impl<'a> NumberField<'a> {
    pub(in crate::ui) fn new(name: &'a str, value: impl Into<Option<f64>>, quantity: Quantity) -> Self {
        Self { name, value: value.into(), quantity, bounds: (f64::MIN, f64::MAX), axis: None, width: None }
    }

    pub(in crate::ui) fn range(self, range: RangeInclusive<f64>) -> Self {
        Self { bounds: (*range.start(), range.end().max(*range.start())), ..self }
    }

    /// One of three fields side by side, marked with its axis.
    pub(in crate::ui) fn axis(self, axis: usize, width: f32) -> Self {
        Self { axis: Some(axis), width: Some(width), ..self }
    }

    /// Shows the field and changes `value` in place, for settings that need no transaction. Returns whether it was set.
    pub(in crate::ui) fn set(self, ui: &mut Ui, value: &mut f64) -> bool {
        let name = self.name;
        let Some(change) = self.show(ui) else { return false };
        change.apply_to(ui, name, value, |entry, start| entry.applied_to(start));
        true
    }

    pub(in crate::ui) fn show(self, ui: &mut Ui) -> Option<FieldChange<NumberEntry>> {
        let id = ui.make_persistent_id(self.name);
        let (rect, _) = ui.allocate_exact_size(vec2(self.width.unwrap_or(ui.available_width()), ROW), Sense::hover());
        if TextField::is_open(ui, id) {
            return self.typed(ui, id, rect).map(|amount| FieldChange::Commit(self.entry(amount, false)));
        }
        let response =
            ui.interact(rect, id, Sense::click_and_drag()).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if response.clicked() {
            response.request_focus();
        }
        if response.has_focus() {
            // Focus has only just arrived: from the next pass on it is a text field.
            egui::TextEdit::store_state(ui, id, Default::default());
            ui.request_repaint();
        }
        let change = self.scrubbed(ui, &response);
        self.paint(ui, &response);
        change
    }

    fn entry(&self, amount: f64, relative: bool) -> NumberEntry {
        let amount = if self.quantity == Quantity::Count { amount.round() } else { amount };
        NumberEntry { amount, relative, bounds: self.bounds }
    }

    fn typed(&self, ui: &mut Ui, id: Id, rect: Rect) -> Option<f64> {
        let read = |text: &str| evaluate(text.trim(), self.quantity.unit()).filter(|value| value.is_finite());
        let exact = self.value.filter(|value| value.is_finite()).map(wording::exact_number).unwrap_or_default();
        read(&TextField::new(id, self.name, &exact).accepts(&|text| read(text).is_some()).show_at(ui, rect)?)
    }

    fn scrubbed(&self, ui: &Ui, response: &Response) -> Option<FieldChange<NumberEntry>> {
        let id = response.id;
        if response.drag_started_by(PointerButton::Primary) {
            let start = self.value.map(|value| if value.is_finite() { value } else { 0.0 });
            ui.data_mut(|data| data.insert_temp(id, Scrub { start, travel: 0.0, reached: start }));
        }
        let mut scrub = ui.data_mut(|data| data.remove_temp::<Scrub>(id))?;
        let (modifiers, given_up) = ui.input(|input| {
            (input.modifiers, input.key_pressed(Key::Escape) || input.pointer.secondary_pressed() || !input.focused)
        });
        if given_up || !(response.dragged() || response.drag_stopped()) {
            return Some(FieldChange::Cancel);
        }
        let start = scrub.start.unwrap_or(0.0);
        let speed = self.quantity.speed(start) * if modifiers.shift { 0.1 } else { 1.0 };
        let moved = f64::from(response.drag_delta().x);
        scrub.travel += moved * speed;
        let grain = 10_f64.powf(speed.log10().ceil()) * if modifiers.command { 10.0 } else { 1.0 };
        let amount = wording::tidy(((start + scrub.travel) / grain).round() * grain);
        let entry = self.entry(amount, scrub.start.is_none());
        scrub.reached = scrub.start.map(|start| entry.applied_to(start));
        if response.drag_stopped() {
            return Some(FieldChange::Commit(entry));
        }
        ui.data_mut(|data| data.insert_temp(id, scrub));
        (moved != 0.0).then_some(FieldChange::Preview(entry))
    }

    fn paint(&self, ui: &Ui, response: &Response) {
        let rect = response.rect;
        let colors = colors(ui);
        let value = ui.data(|data| data.get_temp::<Scrub>(response.id)).map_or(self.value, |scrub| scrub.reached);
        paint::fill(ui, rect, if response.hovered() || response.dragged() { colors.hover } else { colors.control });
        if let (Some(value), (0.0, 1.0)) = (value, self.bounds) {
            let filled = rect.with_max_x(rect.left() + rect.width() * value as f32);
            ui.painter().with_clip_rect(filled).rect_filled(rect, RADIUS, colors.hover);
        }
        let mut left = rect.left() + 7.0;
        if let Some(axis) = self.axis {
            let letter = paint::line(ui, AXIS_NAMES[axis], fonts::semibold(11.0), f32::INFINITY);
            paint::line_at(ui, left, rect, letter, colors.axes[axis]);
            left += 13.0;
        }
        let text = match value {
            None => MIXED.to_owned(),
            Some(value) if value.is_infinite() => "Unlimited".to_owned(),
            Some(value) => wording::number(value) + self.quantity.suffix(),
        };
        let room = rect.right() - left - 2.0;
        let mut galley = paint::line(ui, &text, fonts::body(), room);
        if galley.elided {
            galley = paint::line(ui, text.trim_end_matches(self.quantity.suffix()), fonts::small(), room);
        }
        paint::line_at(ui, left, rect, galley, if value.is_some() { colors.text } else { colors.weak });
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.clone()),
            ..WidgetInfo::labeled(Role::SpinButton, ui.is_enabled(), self.name)
        });
    }
}
