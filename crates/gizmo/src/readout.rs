//! The values of a running manipulation, for people.

use std::fmt;

use maquette_geom::AXIS_NAMES;

use crate::manipulation::Style;
use crate::typed::Typed;
use crate::{Amount, Constraint, Manipulation, TransformDelta, Unit};

/// One value of a [`Readout`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReadoutField {
    /// The axis that the value is along or about, if there is one.
    pub axis: Option<usize>,
    /// The value, or the text being typed, up to the caret.
    pub text: String,
    /// Whether typing goes into this field.
    pub has_caret: bool,
    /// What follows: a closing bracket, the unit, an expression's result.
    pub suffix: String,
    /// Whether the text has no value, so that the last valid one is in use.
    pub is_invalid: bool,
}

/// What to show of a running manipulation. As text it is one line, with `|` for the caret.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Readout {
    /// "Move", "Rotate" and so on.
    pub title: &'static str,
    /// The values, in the order in which Tab visits them.
    pub fields: Vec<ReadoutField>,
    /// The lock in words, such as "along Local X"; empty without one.
    pub constraint: String,
}

impl fmt::Display for Readout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.title)?;
        for field in &self.fields {
            let axis = field.axis.map(|axis| format!("{} ", AXIS_NAMES[axis])).unwrap_or_default();
            write!(formatter, "  {axis}{}{}{}", field.text, if field.has_caret { "|" } else { "" }, field.suffix)?;
        }
        if self.constraint.is_empty() { Ok(()) } else { write!(formatter, "  {}", self.constraint) }
    }
}

/// `value` with at most `decimals` decimals, no trailing zeros and no `-0`.
pub fn format_number(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0".to_owned() } else { text.to_owned() }
}

impl Manipulation {
    /// Describes `change`, which [`Manipulation::solve`] gave.
    pub fn readout(&self, change: &TransformDelta) -> Readout {
        let constraint = self.constraint();
        let per_axis =
            |values: glam::DVec3| constraint.free_axes().iter().map(|&axis| (Some(axis), values[axis])).collect();
        let (unit, values): (Unit, Vec<(Option<usize>, f64)>) = match change.amount {
            _ if self.is_mirror() => (Unit::Plain, Vec::new()),
            Amount::Move(distances) => (Unit::Length, per_axis(distances)),
            Amount::Rotate { axis, degrees } if self.style == Style::Trackball => {
                (Unit::Angle, vec![(Some(0), axis.x * degrees), (Some(1), axis.y * degrees)])
            }
            Amount::Rotate { degrees, .. } => (Unit::Angle, vec![(None, degrees)]),
            Amount::Scale(factors) if !self.is_typing() => {
                (Unit::Plain, vec![(None, factors[constraint.free_axes()[0]])])
            }
            Amount::Scale(factors) => (Unit::Plain, per_axis(factors)),
        };
        let fields = values
            .into_iter()
            .enumerate()
            .map(|(index, (axis, value))| self.typed.readout_field(index, axis, value, unit, self.is_precise));
        let space = change.space.label();
        let constraint = match constraint {
            Constraint::Free if self.is_mirror() => "choose an axis: X, Y or Z".to_owned(),
            Constraint::Free => String::new(),
            Constraint::Axis(axis) if unit == Unit::Angle => format!("about {space} {}", AXIS_NAMES[axis]),
            Constraint::Axis(axis) => format!("along {space} {}", AXIS_NAMES[axis]),
            Constraint::Plane(axis) => format!("in {space} {}", ["YZ", "XZ", "XY"][axis]),
        };
        Readout { title: self.label(), fields: fields.collect(), constraint }
    }
}

impl Typed {
    /// Describes field `index`, whose value is `value` whether it was typed or dragged.
    pub(crate) fn readout_field(
        &self,
        index: usize,
        axis: Option<usize>,
        value: f64,
        unit: Unit,
        is_precise: bool,
    ) -> ReadoutField {
        let has_caret = self.is_active() && index == self.caret();
        let Some(typed) = self.field(index) else {
            // A steady number of decimals keeps the text from jittering in a drag.
            let decimals = if unit == Unit::Angle { 1 } else { 3 } + usize::from(is_precise);
            let text = match (has_caret, self.is_active()) {
                (true, _) => String::new(),
                (_, true) => format_number(value, 6),
                _ => format!("{:.decimals$}", if format_number(value, decimals) == "0" { 0.0 } else { value }),
            };
            return ReadoutField { axis, text, has_caret, suffix: unit.suffix().to_owned(), is_invalid: false };
        };
        let (text, closing) = typed.shown(self.in_expression);
        let is_computed = self.in_expression || text.contains('/');
        let result = if is_computed { format!(" = {}", format_number(value, 6)) } else { String::new() };
        let suffix = format!("{closing}{result}{}", unit.suffix());
        ReadoutField { axis, text, has_caret, suffix, is_invalid: !typed.is_valid(unit) }
    }
}
