//! Arithmetic for typed values: `+ - * / **`, brackets, `pi` and units.

use std::f64::consts::{PI, TAU};

/// Brackets and signs nest no deeper, so that no text can exhaust the stack.
const MAX_DEPTH: u32 = 64;

/// What a value measures, which decides the units it may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Metres.
    Length,
    /// Degrees.
    Angle,
    /// A factor or a count.
    Plain,
}

impl Unit {
    /// What follows a number of this unit when it is shown.
    pub fn suffix(self) -> &'static str {
        [" m", "°", ""][self as usize]
    }

    fn factor(self, name: &str) -> Option<f64> {
        Some(match (self, name) {
            (Self::Length, "km") => 1000.0,
            (Self::Length, "m") | (Self::Angle, "d" | "deg" | "°") => 1.0,
            (Self::Length, "dm") => 0.1,
            (Self::Length, "cm") | (Self::Plain, "%") => 0.01,
            (Self::Length, "mm") => 0.001,
            (Self::Length, "um" | "µm") => 1e-6,
            (Self::Length, "in" | "\"") => 0.0254,
            (Self::Length, "ft" | "'") => 0.3048,
            (Self::Length, "yd") => 0.9144,
            (Self::Angle, "r" | "rad") => 180.0 / PI,
            _ => return None,
        })
    }
}

/// The value of `text`, or `None` when it is unfinished, wrong or not finite. A comma is a decimal point.
///
/// ```
/// use maquette_gizmo::{Unit, evaluate};
/// assert_eq!(evaluate("(1 + 0,5) * 2 + 50cm", Unit::Length), Some(3.5));
/// ```
pub fn evaluate(text: &str, unit: Unit) -> Option<f64> {
    let text = text.to_lowercase().replace(',', ".").replace('−', "-");
    let mut parser = Parser { rest: &text, unit };
    let value = parser.sum(0)?;
    (parser.rest.trim().is_empty() && value.is_finite()).then_some(value + 0.0)
}

struct Parser<'a> {
    rest: &'a str,
    unit: Unit,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest.trim_start();
        let (taken, rest) = rest.split_at(rest.find(|c| !wanted(c)).unwrap_or(rest.len()));
        self.rest = rest;
        taken
    }

    fn sum(&mut self, depth: u32) -> Option<f64> {
        let mut value = self.product(depth)?;
        loop {
            if self.eat("+") {
                value += self.product(depth)?;
            } else if self.eat("-") {
                value -= self.product(depth)?;
            } else {
                return Some(value);
            }
        }
    }

    fn product(&mut self, depth: u32) -> Option<f64> {
        let mut value = self.signed(depth)?;
        loop {
            if self.eat("*") {
                value *= self.signed(depth)?;
            } else if self.eat("/") {
                value /= self.signed(depth)?;
            } else {
                return Some(value);
            }
        }
    }

    /// A power binds tighter than the sign before it, and groups from the right.
    fn signed(&mut self, depth: u32) -> Option<f64> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.eat("-") {
            return Some(-self.signed(depth + 1)?);
        }
        if self.eat("+") {
            return self.signed(depth + 1);
        }
        let base = self.quantity(depth)?;
        if self.eat("**") || self.eat("^") { Some(base.powf(self.signed(depth + 1)?)) } else { Some(base) }
    }

    /// A value with its unit. Several in a row add up, as in `1m 20cm`.
    fn quantity(&mut self, depth: u32) -> Option<f64> {
        let mut total = 0.0;
        loop {
            let value = self.atom(depth)?;
            let name = self.take_while(|c| c.is_alphabetic() || "°%\"'".contains(c));
            if name.is_empty() {
                return Some(total + value);
            }
            total += value * self.unit.factor(name)?;
            if !self.rest.trim_start().starts_with(|c: char| c.is_ascii_digit()) {
                return Some(total);
            }
        }
    }

    fn atom(&mut self, depth: u32) -> Option<f64> {
        if self.eat("(") {
            let value = self.sum(depth + 1)?;
            return self.eat(")").then_some(value);
        }
        if let Some((_, value)) = [("pi", PI), ("tau", TAU)].into_iter().find(|(name, _)| self.eat(name)) {
            return Some(value);
        }
        let start = self.rest.trim_start();
        self.take_while(|c| c.is_ascii_digit() || c == '.');
        if self.eat("e-") || self.eat("e+") || self.eat("e") {
            self.take_while(|c| c.is_ascii_digit());
        }
        start[..start.len() - self.rest.len()].parse().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn precedence_and_units() {
        let cases = [
            ("1+2*3", Unit::Plain, 7.0),
            ("-2**2", Unit::Plain, -4.0),
            ("2**3**2", Unit::Plain, 512.0),
            ("2**-1", Unit::Plain, 0.5),
            ("1e3/8", Unit::Plain, 125.0),
            ("150%", Unit::Plain, 1.5),
            ("1m 25cm", Unit::Length, 1.25),
            ("(1+1)KM", Unit::Length, 2000.0),
            ("pi rad", Unit::Angle, 180.0),
        ];
        for (text, unit, value) in cases {
            assert_eq!(evaluate(text, unit), Some(value), "{text}");
        }
    }

    #[test]
    fn wrong_text_has_no_value() {
        for text in ["", "3+", "1/0", "1.2.3", "(1", "2cm", "nan", "inf", "é", "1 2", &"(".repeat(100_000)] {
            assert_eq!(evaluate(text, Unit::Plain), None, "{text:.9}");
        }
    }
}
