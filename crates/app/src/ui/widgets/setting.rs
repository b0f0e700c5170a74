//! Labelled rows for settings, which change in place and are not undone.

use std::ops::RangeInclusive;

use egui::Ui;

use super::{NumberField, Quantity, property, segmented, switch};

pub(in crate::ui) fn number_row(
    ui: &mut Ui,
    label: &str,
    quantity: Quantity,
    range: RangeInclusive<f64>,
    value: &mut f64,
) {
    property(ui, label, |ui| NumberField::new(label, *value, quantity).range(range).set(ui, value));
}

pub(in crate::ui) fn switch_row(ui: &mut Ui, label: &str, on: &mut bool) {
    *on = property(ui, label, |ui| switch(ui, label, Some(*on))).unwrap_or(*on);
}

pub(in crate::ui) fn choice_row<T: Copy + PartialEq>(ui: &mut Ui, label: &str, options: &[(T, &str)], value: &mut T) {
    property(ui, label, |ui| segmented(ui, value, options));
}
