//! A property's type, unit and range, and reading a value of that type from the words of a step.

use glam::DVec3;
use maquette_geom::linear_from_srgb;
use maquette_gizmo::{Unit, evaluate};
use maquette_scene::TextureSlot;

use super::PropertyValue;
use crate::refusal::{Outcome, Refusal};
use crate::{Properties, from_euler_degrees};

/// What kind of value a property has.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PropertyType {
    /// A value that is on or off.
    Toggle,
    /// A number in a range.
    Number(NumberType),
    /// A number that may be absent.
    OptionalNumber {
        /// The number's unit and range.
        number: NumberType,
        /// The value that it gets when it is switched on.
        initial: f64,
        /// What its absence means, such as "Unlimited".
        absent: &'static str,
    },
    /// Three numbers.
    Vector(PropertyUnit),
    /// A rotation, which people see as Euler angles.
    Rotation,
    /// Linear RGB.
    Color,
    /// One of these.
    Choice(&'static [PropertyChoice]),
    /// One line of text, which may be absent.
    Text,
    /// JSON text, which may be absent.
    Json,
    /// The texture in this slot of a material, which may be absent.
    Texture(TextureSlot),
}

/// What a number measures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PropertyUnit {
    /// A ratio with no unit.
    Factor,
    /// A length in the world.
    Metres,
    /// A length in a mesh's own space, which its node scales.
    MeshUnits,
    /// An angle, which people see in degrees.
    Angle,
    /// A quantity with no usual size. It holds the text that follows the number.
    Other(&'static str),
}

/// A number's unit and range. The range is in the unit that people see.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NumberType {
    /// What it measures.
    pub unit: PropertyUnit,
    /// The least value.
    pub min: f64,
    /// The greatest value. If it is infinite, a step may give `none` for no limit.
    pub max: f64,
    /// Where a field stops. A step can go down to `min`.
    pub soft_min: f64,
}

/// One option of a [`PropertyType::Choice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PropertyChoice {
    /// The words for it in steps, the usual one first.
    pub names: &'static [&'static str],
    /// Its label in the inspector.
    pub label: &'static str,
}

pub(super) const fn choice(names: &'static [&'static str], label: &'static str) -> PropertyChoice {
    PropertyChoice { names, label }
}

pub(super) const fn number(unit: PropertyUnit, min: f64, max: f64) -> PropertyType {
    PropertyType::Number(NumberType { unit, min, max, soft_min: min })
}

pub(super) const FRACTION: PropertyType = number(PropertyUnit::Factor, 0.0, 1.0);

/// A length of more than zero.
pub(super) const DISTANCE: NumberType =
    NumberType { unit: PropertyUnit::Metres, min: 1e-9, max: 1e15, soft_min: 0.001 };

impl NumberType {
    /// A stored number as people see it.
    pub fn to_shown(self, stored: f64) -> f64 {
        if self.unit == PropertyUnit::Angle { stored.to_degrees() } else { stored }
    }

    /// A number that a person gave, as it is stored.
    pub fn to_stored(self, shown: f64) -> f64 {
        if self.unit == PropertyUnit::Angle { shown.to_radians() } else { shown }
    }

    fn parse(self, text: &str) -> Outcome<f64> {
        let Self { min, max, .. } = self;
        if text == "none" && max.is_infinite() {
            return Ok(max);
        }
        let number = evaluate(text, self.unit.typed_as()).filter(|number| (min..=max).contains(number));
        number.map(|number| self.to_stored(number)).ok_or_else(|| wrong(&format!("a number from {min} to {max}"), text))
    }
}

impl PropertyUnit {
    fn typed_as(self) -> Unit {
        match self {
            Self::Metres | Self::MeshUnits => Unit::Length,
            Self::Angle => Unit::Angle,
            Self::Factor | Self::Other(_) => Unit::Plain,
        }
    }
}

impl PropertyType {
    /// Reads a value as a step gives it.
    pub(crate) fn parse(self, text: &str) -> Outcome<PropertyValue> {
        Ok(match self {
            Self::Toggle if matches!(text, "on" | "true" | "yes") => PropertyValue::Toggle(true),
            Self::Toggle if matches!(text, "off" | "false" | "no") => PropertyValue::Toggle(false),
            Self::Toggle => return Err(wrong("on or off", text)),
            Self::OptionalNumber { .. } if text == "none" => PropertyValue::None,
            Self::Number(number) | Self::OptionalNumber { number, .. } => PropertyValue::Number(number.parse(text)?),
            Self::Color => PropertyValue::Vector(parse_color(text)?),
            Self::Choice(choices) => PropertyValue::Choice(parse_choice(choices, text)?),
            Self::Text | Self::Json if text.is_empty() => PropertyValue::None,
            Self::Text => PropertyValue::Text(text.into()),
            Self::Json => PropertyValue::Text(Properties::json_from_typed(text).into()),
            Self::Vector(_) | Self::Rotation | Self::Texture(_) => {
                return Err(Refusal::new("this value has a command of its own"));
            }
        })
    }

    /// The value of a vector, or of a rotation with these Euler angles in degrees.
    pub fn value_of_numbers(self, numbers: DVec3) -> PropertyValue {
        match self {
            Self::Rotation => PropertyValue::Rotation(from_euler_degrees(numbers)),
            _ => PropertyValue::Vector(numbers),
        }
    }
}

fn wrong(expected: &str, text: &str) -> Refusal {
    Refusal::new(format!("the value must be {expected}, not \"{text}\""))
}

fn parse_choice(choices: &[PropertyChoice], text: &str) -> Outcome<usize> {
    choices.iter().position(|choice| choice.names.contains(&text)).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|choice| choice.names[0]).collect();
        wrong(&format!("one of {}", names.join(", ")), text)
    })
}

/// Reads linear RGB from sRGB hex digits or from three linear numbers.
fn parse_color(text: &str) -> Outcome<DVec3> {
    let is_hex = |hex: &&str| hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit());
    let hex = Some(text.trim_start_matches('#')).filter(is_hex);
    if let Some([_, red, green, blue]) = hex.and_then(|hex| u32::from_str_radix(hex, 16).ok()).map(u32::to_be_bytes) {
        let linear = |byte: u8| (linear_from_srgb(f64::from(byte) / 255.0) * 1e6).round() / 1e6;
        return Ok(DVec3::from_array([red, green, blue].map(linear)));
    }
    let fraction = |word| evaluate(word, Unit::Plain).filter(|number| (0.0..=1.0).contains(number));
    let parts: Option<Vec<f64>> = text.split_whitespace().map(fraction).collect();
    let color = parts.filter(|parts| parts.len() == 3).map(|parts| DVec3::from_slice(&parts));
    color.ok_or_else(|| Refusal::new(format!("a colour is RRGGBB or three numbers from 0 to 1, not \"{text}\"")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hex_colour_is_six_digits_with_no_sign() {
        assert_eq!(parse_color("#ff0000"), Ok(DVec3::X));
        assert!(parse_color("+ff000").is_err());
    }
}
