//! Rows that edit one value of a light, a camera or a material, with "revert to source" where it differs.
//!
//! A row names its value with one accessor, which serves to read it, compare it and set it.

use std::ops::RangeInclusive;
use std::rc::Rc;

use egui::Ui;
use glam::DVec3;

use crate::ui::widgets::{self, Change, NumberField, Quantity};

/// Changes one thing that is being edited.
pub(super) type Setter<T> = Rc<dyn Fn(&mut T)>;

/// The rows for a `T`. Whatever one of them did is left in `change`, with its label.
pub(super) struct Fields<T> {
    /// The first is shown where a row cannot show "Mixed".
    values: Vec<T>,
    source: Option<T>,
    pub(super) change: Option<(String, Change<Setter<T>>)>,
}

impl<T: Clone + 'static> Fields<T> {
    /// `source` is the first of `values` as its file has it. Without values there are no rows.
    pub(super) fn new(values: Vec<T>, source: Option<T>) -> Option<Self> {
        (!values.is_empty()).then_some(Self { values, source, change: None })
    }

    pub(super) fn first(&self) -> &T {
        &self.values[0]
    }

    /// A row of any kind: `field` is given the first value and whether the others agree, and makes a setter.
    pub(super) fn row<V: Clone + PartialEq + 'static, E: Fn(&mut V) + 'static>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        access: fn(&mut T) -> &mut V,
        field: impl FnOnce(&mut Ui, V, bool) -> Option<Change<E>>,
    ) {
        let value = access(&mut self.values[0]).clone();
        let agreed = self.values.iter_mut().all(|other| *access(other) == value);
        let original = self.source.as_mut().map(|source| access(source).clone()).filter(|original| *original != value);
        let (change, reverted) = widgets::revertible(ui, label, original.is_some(), |ui| field(ui, value, agreed));
        if let Some(original) = original.filter(|_| reverted) {
            let revert: Setter<T> = Rc::new(move |thing| *access(thing) = original.clone());
            self.change = Some((format!("Revert {}", label.to_lowercase()), Change::Commit(revert)));
        } else if let Some(change) = change {
            let change = change.map(|set| -> Setter<T> { Rc::new(move |thing| set(access(thing))) });
            self.change = Some((format!("Set {}", label.to_lowercase()), change));
        }
    }

    pub(super) fn number(
        &mut self,
        ui: &mut Ui,
        label: &str,
        quantity: Quantity,
        range: RangeInclusive<f64>,
        access: fn(&mut T) -> &mut f64,
    ) {
        self.row(ui, label, access, |ui, value, agreed| {
            let change = NumberField::new(label, agreed.then_some(value), quantity).range(range).show(ui)?;
            Some(change.map(|entry| move |value: &mut f64| *value = entry.applied_to(*value)))
        });
    }

    /// From 0 to 1.
    pub(super) fn fraction(&mut self, ui: &mut Ui, label: &str, access: fn(&mut T) -> &mut f64) {
        self.number(ui, label, Quantity::Factor, 0.0..=1.0, access);
    }

    /// Held in radians and shown in degrees.
    pub(super) fn angle(
        &mut self,
        ui: &mut Ui,
        label: &str,
        degrees: RangeInclusive<f64>,
        access: fn(&mut T) -> &mut f64,
    ) {
        self.row(ui, label, access, |ui, value, agreed| {
            let change = NumberField::new(label, agreed.then_some(value.to_degrees()), Quantity::Degrees)
                .range(degrees)
                .show(ui)?;
            Some(change.map(|entry| move |value: &mut f64| *value = entry.applied_to(value.to_degrees()).to_radians()))
        });
    }

    /// A number that can be switched off, and is `initial` when switched on.
    pub(super) fn optional(
        &mut self,
        ui: &mut Ui,
        (label, when_off): (&str, &str),
        (quantity, least, initial): (Quantity, f64, f64),
        access: fn(&mut T) -> &mut Option<f64>,
    ) {
        self.row(ui, label, access, |ui, value, agreed| {
            let mut on = value.is_some();
            let switched = widgets::switch(ui, &format!("Use {}", label.to_lowercase()), &mut on);
            let entry = match value {
                Some(value) => {
                    NumberField::new(label, agreed.then_some(value), quantity).range(least..=f64::MAX).show(ui)
                }
                None => {
                    ui.weak(when_off);
                    None
                }
            };
            let change = if switched { Change::Commit(None) } else { entry?.map(Some) };
            Some(change.map(|entry| {
                move |value: &mut Option<f64>| {
                    let old = value.unwrap_or(initial);
                    *value = on.then(|| entry.map_or(old, |entry| entry.applied_to(old)));
                }
            }))
        });
    }

    pub(super) fn color(&mut self, ui: &mut Ui, label: &str, access: fn(&mut T) -> &mut DVec3) {
        self.row(ui, label, access, |ui, value, agreed| {
            Some(widgets::color_field(ui, label, value, !agreed)?.map(set_to))
        });
    }

    pub(super) fn switch(&mut self, ui: &mut Ui, label: &str, access: fn(&mut T) -> &mut bool) {
        self.row(ui, label, access, |ui, mut on, _| {
            widgets::switch(ui, label, &mut on).then(|| Change::Commit(set_to(on)))
        });
    }

    pub(super) fn choice<V: Copy + PartialEq + 'static>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        options: &[(V, &str)],
        access: fn(&mut T) -> &mut V,
    ) {
        self.row(ui, label, access, |ui, value, agreed| {
            let options: Vec<_> = options.iter().map(|&(option, label)| (Some(option), label)).collect();
            let mut chosen = agreed.then_some(value);
            let changed = widgets::segmented(ui, &mut chosen, &options);
            chosen.filter(|_| changed).map(|chosen| Change::Commit(set_to(chosen)))
        });
    }
}

fn set_to<V: Copy>(new: V) -> impl Fn(&mut V) {
    move |value| *value = new
}
