//! Numbers read from the words of a command.

use maquette_gizmo::{Unit, evaluate};

use crate::refusal::{Outcome, Refusal};

pub(crate) fn read_number(text: &str, unit: Unit, least: f64, most: f64) -> Outcome<f64> {
    let number = evaluate(text, unit).filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| Refusal::new(format!("the value must be a number from {least} to {most}, not \"{text}\"")))
}
