//! A command's parameters, and the values that words give them.

use std::path::PathBuf;

use glam::DVec3;
use maquette_gizmo::{Unit, evaluate};

use crate::refusal::{Outcome, Refusal};

/// What a parameter takes, which decides how it is read and shown.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParameterKind {
    /// A number, which may be an expression with units.
    Number(Unit),
    /// A whole number.
    Count {
        /// The least allowed.
        min: u32,
        /// The most allowed.
        max: u32,
    },
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A value that is on or off.
    Toggle,
    /// Any text. As the last parameter, it takes all the remaining words.
    Text,
    /// A file.
    Path,
    /// A share of something: more than 0, and at most 1.
    Fraction,
}

/// One of the values that a command takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    /// Its label in the adjust panel.
    pub name: &'static str,
    /// What it takes.
    pub kind: ParameterKind,
    /// The word that stands in when none is given. Some commands suggest a better one from the selection.
    default: &'static str,
}

impl Parameter {
    pub(super) const fn number(name: &'static str, unit: Unit, default: &'static str) -> Self {
        Self { name, kind: ParameterKind::Number(unit), default }
    }

    pub(super) const fn fraction(name: &'static str, default: &'static str) -> Self {
        Self { name, kind: ParameterKind::Fraction, default }
    }

    pub(super) const fn length(name: &'static str) -> Self {
        Self::number(name, Unit::Length, "0")
    }

    pub(super) const fn count(name: &'static str, min: u32, max: u32, default: &'static str) -> Self {
        Self { name, kind: ParameterKind::Count { min, max }, default }
    }

    pub(super) const fn choice(name: &'static str, choices: &'static [&'static str], default: usize) -> Self {
        Self { name, kind: ParameterKind::Choice(choices), default: choices[default] }
    }

    pub(super) const fn axis(default: usize) -> Self {
        Self::choice("Axis", &["x", "y", "z"], default)
    }

    pub(super) const fn toggle(name: &'static str, default: bool) -> Self {
        Self { name, kind: ParameterKind::Toggle, default: if default { "on" } else { "off" } }
    }

    pub(super) const fn text(name: &'static str) -> Self {
        Self { name, kind: ParameterKind::Text, default: "" }
    }

    pub(super) const fn of_kind(name: &'static str, kind: ParameterKind) -> Self {
        Self { name, kind, default: "" }
    }

    pub(super) const fn xyz(unit: Unit, default: &'static str) -> [Self; 3] {
        [Self::number("X", unit, default), Self::number("Y", unit, default), Self::number("Z", unit, default)]
    }

    pub(super) const POSITION: &[Self] = &Self::xyz(Unit::Length, "0");
    pub(super) const FOLDER: Self = Self { name: "Folder", ..Self::FILE };
    pub(super) const FILE: Self = Self { name: "File", kind: ParameterKind::Path, default: "" };

    pub(super) fn usage(&self) -> String {
        match self.kind {
            ParameterKind::Choice(choices) => choices.join("|"),
            ParameterKind::Toggle => "on|off".to_owned(),
            _ => self.name.to_uppercase().replace(' ', "_"),
        }
    }

    pub(crate) fn read(&self, word: &str) -> Outcome<f64> {
        let (value, expected) = match self.kind {
            ParameterKind::Number(unit) => (evaluate(word, unit), "a number".to_owned()),
            ParameterKind::Fraction => (
                evaluate(word, Unit::Plain).filter(|share| *share > 0.0 && *share <= 1.0),
                "more than 0 and at most 1".to_owned(),
            ),
            ParameterKind::Count { min, max } => (
                word.parse().ok().filter(|count: &u32| (min..=max).contains(count)).map(f64::from),
                format!("a whole number from {min} to {max}"),
            ),
            ParameterKind::Choice(choices) => (
                choices.iter().position(|choice| is_same_word(choice, word)).map(|index| index as f64),
                format!("one of {}", choices.join(", ")),
            ),
            ParameterKind::Toggle => {
                let position = ["off", "on", "false", "true", "no", "yes"].iter().position(|known| *known == word);
                (position.map(|index| (index % 2) as f64), "on or off".to_owned())
            }
            ParameterKind::Text | ParameterKind::Path => return Ok(0.0),
        };
        value.ok_or_else(|| Refusal::new(format!("{} must be {expected}, not \"{word}\"", self.name)))
    }
}

/// Whether `typed` is `choice`, in any case and in British or American spelling.
fn is_same_word(choice: &str, typed: &str) -> bool {
    let american = |word: &str| word.to_lowercase().replace("centre", "center").replace("colour", "color");
    american(choice) == american(typed)
}

impl ParameterKind {
    pub(crate) fn nearest_allowed(self, value: f64) -> f64 {
        match self {
            Self::Count { min, max } => value.round().clamp(f64::from(min), f64::from(max)),
            Self::Choice(choices) => value.round().clamp(0.0, (choices.len() - 1) as f64),
            Self::Fraction => value.clamp(0.001, 1.0),
            Self::Toggle => f64::from(value != 0.0),
            Self::Number(_) | Self::Text | Self::Path => value,
        }
    }
}

/// One value for each of a command's parameters, read by the parameter's name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments {
    parameters: &'static [Parameter],
    numbers: Vec<f64>,
    words: Vec<String>,
    /// How many had a word of their own.
    given_count: usize,
}

impl Arguments {
    /// Reads a value for each parameter. Those past the end of `words` take `suggested`, then their defaults.
    pub(crate) fn read(parameters: &'static [Parameter], words: &[&str], suggested: &[f64]) -> Outcome<Self> {
        let mut arguments = Self { parameters, given_count: words.len(), ..Self::default() };
        for (index, parameter) in parameters.iter().enumerate() {
            let word = match words.get(index) {
                Some(_) if index + 1 == parameters.len() => words[index..].join(" "),
                word => word.unwrap_or(&parameter.default).to_string(),
            };
            let suggestion = suggested.get(index).filter(|_| index >= words.len());
            arguments.numbers.push(suggestion.map_or_else(|| parameter.read(&word), |&value| Ok(value))?);
            arguments.words.push(word);
        }
        Ok(arguments)
    }

    /// The values in the order of the parameters, as the adjust panel lists them.
    pub(crate) fn numbers(&self) -> &[f64] {
        &self.numbers
    }

    pub(crate) fn set_number(&mut self, index: usize, value: f64) {
        self.numbers[index] = value;
    }

    fn position(&self, name: &str) -> usize {
        let position = self.parameters.iter().position(|parameter| parameter.name == name);
        position.expect("a command reads only its own parameters")
    }

    pub(super) fn number(&self, name: &str) -> f64 {
        self.numbers[self.position(name)]
    }

    /// The number, or `None` where no word was given, for commands that then leave a value as it is.
    pub(super) fn number_if_given(&self, name: &str) -> Option<f64> {
        (self.position(name) < self.given_count).then(|| self.number(name))
    }

    /// A count, or the position of a choice.
    pub(super) fn whole(&self, name: &str) -> usize {
        self.number(name) as usize
    }

    /// The one of `options` in the position of a choice.
    pub(super) fn chosen<T: Copy>(&self, name: &str, options: &[T]) -> T {
        options[self.whole(name)]
    }

    pub(super) fn is_on(&self, name: &str) -> bool {
        self.number(name) != 0.0
    }

    /// Three numbers in a row, from the one called `first`.
    pub(super) fn vector(&self, first: &str) -> DVec3 {
        DVec3::from_slice(&self.numbers[self.position(first)..])
    }

    pub(super) fn text(&self, name: &str) -> &str {
        &self.words[self.position(name)]
    }

    pub(super) fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.text(name)).filter(|text| !text.is_empty()).map(PathBuf::from)
    }
}
