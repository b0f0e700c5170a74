//! Values typed during a manipulation. Text is kept, not numbers, so it carries over when the operation changes.

use crate::{Unit, evaluate};

const MAX_LENGTH: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct TypedField {
    text: String,
    negated: bool,
    reciprocal: bool,
    is_typed: bool,
}

impl TypedField {
    /// The value of the longest valid start of the text, which is the last valid value typed; `blank` without one.
    fn value(&self, unit: Unit, blank: f64) -> f64 {
        let mut starts = self.text.char_indices().rev().map(|(at, c)| &self.text[..at + c.len_utf8()]);
        let value = starts.find_map(|text| evaluate(text, unit)).unwrap_or(blank);
        let value = if self.reciprocal && value.recip().is_finite() { value.recip() } else { value };
        (if self.negated { -value } else { value }) + 0.0
    }

    pub(crate) fn is_valid(&self, unit: Unit) -> bool {
        matches!(self.text.as_str(), "" | ".") || evaluate(&self.text, unit).is_some()
    }

    /// The text with its flags, split at the caret.
    pub(crate) fn shown(&self, in_expression: bool) -> (String, &'static str) {
        let is_bracketed = in_expression && (self.negated || self.reciprocal);
        let parts = [(self.negated, "-"), (self.reciprocal, "1/"), (is_bracketed, "("), (true, &self.text)];
        (parts.iter().filter(|part| part.0).map(|part| part.1).collect(), if is_bracketed { ")" } else { "" })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Typed {
    fields: [TypedField; 3],
    caret: usize,
    pub(crate) in_expression: bool,
    /// The `*` that began expressions stands as a product, unless an operator follows it.
    star_is_provisional: bool,
}

impl Typed {
    pub(crate) fn is_active(&self) -> bool {
        self.fields.iter().any(|field| field.is_typed)
    }

    pub(crate) fn caret(&self) -> usize {
        self.caret
    }

    pub(crate) fn field(&self, index: usize) -> Option<&TypedField> {
        Some(&self.fields[index]).filter(|field| field.is_typed)
    }

    /// Whether `character` was taken.
    pub(crate) fn push(&mut self, character: char) -> bool {
        let field = &mut self.fields[self.caret];
        if std::mem::take(&mut self.star_is_provisional) && "*/+".contains(character) {
            field.text.pop();
        }
        match character {
            '=' => self.in_expression = true,
            '*' if !self.in_expression => {
                self.in_expression = true;
                self.star_is_provisional = !field.text.is_empty();
                field.text.extend(self.star_is_provisional.then_some('*'));
            }
            '-' if !self.in_expression => field.negated ^= true,
            '/' if !self.in_expression => field.reciprocal ^= true,
            _ if !self.in_expression && !matches!(character, '0'..='9' | '.' | ',') => return false,
            _ if field.text.len() >= MAX_LENGTH => {}
            ',' => field.text.push('.'),
            _ => field.text.push(character),
        }
        field.is_typed = true;
        true
    }

    pub(crate) fn backspace(&mut self) {
        self.star_is_provisional = false;
        if self.fields[self.caret].text.pop().is_none() {
            *self = Self::default();
        }
    }

    pub(crate) fn next_field(&mut self, count: usize) {
        self.star_is_provisional = false;
        self.caret = (self.caret + 1) % count;
    }

    /// Keeps the caret among the first `count` fields.
    pub(crate) fn limit_fields(&mut self, count: usize) {
        if self.caret >= count {
            self.star_is_provisional = false;
            self.caret = 0;
        }
    }

    /// A distance or angle: 0 when untyped.
    pub(crate) fn amount(&self, index: usize, unit: Unit) -> f64 {
        self.fields[index].value(unit, 0.0)
    }

    /// The first field's value, or `blank` while its text has none.
    pub(crate) fn first_value(&self, unit: Unit, blank: f64) -> f64 {
        self.fields[0].value(unit, blank)
    }

    /// A scale factor: untyped fields copy the first, except the one with the caret.
    pub(crate) fn factor(&self, index: usize) -> f64 {
        let copies_first = !self.fields[index].is_typed && index != self.caret;
        self.fields[if copies_first { 0 } else { index }].value(Unit::Plain, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(keys: &str) -> f64 {
        let mut typed = Typed::default();
        assert!(keys.chars().all(|key| typed.push(key)));
        typed.amount(0, Unit::Length)
    }

    #[test]
    fn flags_toggle_wherever_they_are_typed() {
        assert_eq!([value("1-2"), value("-3-"), value("4/"), value("/0"), value("1,5")], [-12.0, 3.0, 0.25, 0.0, 1.5]);
    }

    #[test]
    fn a_star_begins_an_expression_with_or_without_a_second_one() {
        assert_eq!([value("2*3"), value("2**3"), value("*2**3"), value("=25cm")], [6.0, 6.0, 8.0, 0.25]);
    }
}
