//! Numbers and colours, read from the words of a command.

use glam::DVec3;
use maquette_geom::linear_from_srgb;
use maquette_gizmo::{Unit, evaluate};

use crate::refusal::{Outcome, Refusal};

pub(super) fn read_number(text: &str, unit: Unit, least: f64, most: f64) -> Outcome<f64> {
    let number = evaluate(text, unit).filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| Refusal::new(format!("the value must be a number from {least} to {most}, not \"{text}\"")))
}

/// A positive number, or `none`.
pub(super) fn read_optional(text: &str, unit: Unit) -> Outcome<Option<f64>> {
    if text == "none" { Ok(None) } else { read_number(text, unit, 1e-9, 1e15).map(Some) }
}

/// Linear RGB, from sRGB hex digits or from three linear numbers.
pub(super) fn read_color(text: &str) -> Outcome<DVec3> {
    let hex = Some(text.trim_start_matches('#'))
        .filter(|hex| hex.len() == 6)
        .and_then(|hex| u32::from_str_radix(hex, 16).ok());
    if let Some([_, red, green, blue]) = hex.map(u32::to_be_bytes) {
        return Ok(DVec3::from_array(
            [red, green, blue].map(|byte| (linear_from_srgb(f64::from(byte) / 255.0) * 1e6).round() / 1e6),
        ));
    }
    let parts: Outcome<Vec<f64>> =
        text.split_whitespace().map(|part| read_number(part, Unit::Plain, 0.0, 1.0)).collect();
    let three = parts.ok().filter(|parts| parts.len() == 3).map(|parts| DVec3::from_slice(&parts));
    three.ok_or_else(|| Refusal::new(format!("a colour is RRGGBB or three numbers from 0 to 1, not \"{text}\"")))
}
