//! Rows that edit one value of some lights, cameras or materials, with "revert to source" where it differs.
//!
//! A row names its value with one accessor, which serves to read it, compare it and set it.

use std::ops::RangeInclusive;
use std::rc::Rc;

use egui::Ui;
use glam::DVec3;

use crate::ui::widgets::{self, Change, NumberField, Quantity};

/// Changes one of the things that are being edited. It is also given that thing as its file has it.
pub(super) type Setter<T> = Rc<dyn Fn(&mut T, Option<T>)>;

type Access<T, V> = fn(&mut T) -> &mut V;

/// The rows for a `T`. Whatever one of them did is left in `change`, with its label.
pub(super) struct Fields<T> {
    /// Each as it is, and as its file has it. The first decides which rows there are.
    things: Vec<(T, Option<T>)>,
    pub(super) change: Option<(String, Change<Setter<T>>)>,
}

impl<T: 'static> Fields<T> {
    /// Without things there are no rows.
    pub(super) fn new(things: impl IntoIterator<Item = (T, Option<T>)>) -> Option<Self> {
        let things: Vec<_> = things.into_iter().collect();
        (!things.is_empty()).then_some(Self { things, change: None })
    }

    pub(super) fn first(&self) -> &T {
        &self.things[0].0
    }

    /// A row of any kind: `field` is given every thing's value, and says how to change one.
    fn row<V: Copy + PartialEq + 'static, E: Fn(&mut V) + 'static>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        access: Access<T, V>,
        field: impl FnOnce(&mut Ui, &[V]) -> Option<Change<E>>,
    ) {
        let values: Vec<V> = self.things.iter_mut().map(|(thing, _)| *access(thing)).collect();
        let differs = self
            .things
            .iter_mut()
            .any(|(thing, source)| source.as_mut().is_some_and(|source| access(source) != access(thing)));
        let (change, reverted) = widgets::revertible(ui, label, differs, |ui| field(ui, &values));
        if reverted {
            let revert: Setter<T> = Rc::new(move |thing, source| {
                if let Some(mut source) = source {
                    *access(thing) = *access(&mut source);
                }
            });
            self.change = Some((format!("Revert {}", label.to_lowercase()), Change::Commit(revert)));
        } else if let Some(change) = change {
            let change = change.map(|set| -> Setter<T> { Rc::new(move |thing, _| set(access(thing))) });
            self.change = Some((format!("Set {}", label.to_lowercase()), change));
        }
    }

    pub(super) fn number(
        &mut self,
        ui: &mut Ui,
        label: &str,
        quantity: Quantity,
        range: RangeInclusive<f64>,
        access: Access<T, f64>,
    ) {
        self.row(ui, label, access, |ui, values| {
            let change = NumberField::new(label, common(values), quantity).range(range).show(ui)?;
            Some(change.map(|entry| move |value: &mut f64| *value = entry.applied_to(*value)))
        });
    }

    /// From 0 to 1.
    pub(super) fn fraction(&mut self, ui: &mut Ui, label: &str, access: Access<T, f64>) {
        self.number(ui, label, Quantity::Factor, 0.0..=1.0, access);
    }

    /// Held in radians and shown in degrees.
    pub(super) fn angle(&mut self, ui: &mut Ui, label: &str, degrees: RangeInclusive<f64>, access: Access<T, f64>) {
        self.row(ui, label, access, |ui, values| {
            let shown = common(values).map(f64::to_degrees);
            let change = NumberField::new(label, shown, Quantity::Degrees).range(degrees).show(ui)?;
            Some(change.map(|entry| move |value: &mut f64| *value = entry.applied_to(value.to_degrees()).to_radians()))
        });
    }

    /// A number that can be switched off, and is `initial` when switched on.
    pub(super) fn optional(
        &mut self,
        ui: &mut Ui,
        (label, when_off): (&str, &str),
        (quantity, least, initial): (Quantity, f64, f64),
        access: Access<T, Option<f64>>,
    ) {
        self.row(ui, label, access, |ui, values| {
            let are_on = common(&values.iter().map(Option::is_some).collect::<Vec<_>>());
            let switched = widgets::switch(ui, &format!("Use {}", label.to_lowercase()), are_on);
            let entry = if are_on == Some(true) {
                NumberField::new(label, common(values).flatten(), quantity).range(least..=f64::MAX).show(ui)
            } else {
                ui.weak(if are_on.is_some() { when_off } else { widgets::MIXED });
                None
            };
            let change = if switched.is_some() { Change::Commit(None) } else { entry?.map(Some) };
            Some(change.map(|entry| {
                move |value: &mut Option<f64>| {
                    let old = value.unwrap_or(initial);
                    *value = (switched != Some(false)).then(|| entry.map_or(old, |entry| entry.applied_to(old)));
                }
            }))
        });
    }

    /// Linear red, green and blue.
    pub(super) fn color(&mut self, ui: &mut Ui, label: &str, access: Access<T, [f64; 3]>) {
        self.row(ui, label, access, |ui, values| {
            let change = widgets::color_field(ui, label, DVec3::from_array(values[0]), common(values).is_none())?;
            Some(change.map(|color| set_to(color.to_array())))
        });
    }

    pub(super) fn switch(&mut self, ui: &mut Ui, label: &str, access: Access<T, bool>) {
        self.row(ui, label, access, |ui, values| {
            widgets::switch(ui, label, common(values)).map(|on| Change::Commit(set_to(on)))
        });
    }

    pub(super) fn choice<V: Copy + PartialEq + 'static>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        options: &[(V, &str)],
        access: Access<T, V>,
    ) {
        self.row(ui, label, access, |ui, values| {
            let options: Vec<_> = options.iter().map(|&(option, label)| (Some(option), label)).collect();
            let mut chosen = common(values);
            let changed = widgets::segmented(ui, &mut chosen, &options);
            chosen.filter(|_| changed).map(|chosen| Change::Commit(set_to(chosen)))
        });
    }
}

/// The value that all have, unless they are mixed.
fn common<V: Copy + PartialEq>(values: &[V]) -> Option<V> {
    let (first, others) = values.split_first()?;
    others.iter().all(|other| other == first).then_some(*first)
}

fn set_to<V: Copy>(new: V) -> impl Fn(&mut V) {
    move |value| *value = new
}
