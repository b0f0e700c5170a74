//! The inspector's rows for entries of the property table, each with "revert to source" where the value differs.

use egui::Ui;
use maquette_editor::{
    NumberType, PropertyChoice, PropertyDef, PropertyOwner, PropertyType, PropertyUnit, PropertyValue,
};
use maquette_scene::Scene;

use crate::state::AppState;
use crate::ui::edits;
use crate::ui::widgets::{self, FieldChange, NumberEntry, NumberField, Quantity};

/// The rows for some lights, cameras, nodes or materials.
pub(in crate::ui) struct PropertyRows<'a, T: PropertyOwner> {
    /// The owners that a row changes.
    ids: &'a [T::Id],
    /// The values that are shown: each as it is, and as its file has it. The first decides which rows there are.
    owners: Vec<(T, Option<T>)>,
}

/// What the artist did in a row.
enum RowInput {
    /// Chose one value for all owners.
    Value(PropertyValue),
    /// Typed or dragged a number.
    Number(NumberType, NumberEntry),
    /// Switched an optional number on. Owners that lack it get this value.
    SwitchOn(f64),
}

impl RowInput {
    fn applied_to(&self, old: PropertyValue) -> PropertyValue {
        match *self {
            Self::Value(ref value) => value.clone(),
            Self::Number(number, entry) => {
                let shown = number.to_shown(number_in(&old).unwrap_or(0.0));
                PropertyValue::Number(number.to_stored(entry.applied_to(shown)))
            }
            Self::SwitchOn(initial) => PropertyValue::Number(number_in(&old).unwrap_or(initial)),
        }
    }
}

impl<'a, T: PropertyOwner> PropertyRows<'a, T> {
    /// Reads the owners' values. Returns `None` if the scene has none of the owners.
    pub(in crate::ui) fn new(scene: &Scene, ids: &'a [T::Id]) -> Option<Self> {
        Self::sampled(scene, ids, ids)
    }

    /// Like [`PropertyRows::new`], but reads only `samples`, which must include every value that `ids` have.
    pub(super) fn sampled(scene: &Scene, ids: &'a [T::Id], samples: &[T::Id]) -> Option<Self> {
        let read = |&id: &T::Id| Some((T::current(scene, id)?, T::source(scene, id)));
        let owners: Vec<_> = samples.iter().filter_map(read).collect();
        (!owners.is_empty()).then_some(Self { ids, owners })
    }

    /// Shows the common properties, or else the advanced ones.
    pub(in crate::ui) fn show(&self, ui: &mut Ui, state: &mut AppState, is_advanced: bool) {
        for property in T::PROPERTIES {
            if property.is_advanced == is_advanced && property.is_shown(&self.owners[0].0) {
                self.row(ui, state, property);
            }
        }
    }

    pub(super) fn row(&self, ui: &mut Ui, state: &mut AppState, property: &PropertyDef<T>) {
        let owners = || self.owners.iter().filter(|(owner, _)| property.applies_to(owner));
        let values: Vec<PropertyValue> = owners().map(|(owner, _)| property.get(owner)).collect();
        let differs = owners().any(|(owner, file)| file.as_ref().is_some_and(|file| property.differs(owner, file)));
        let value_type = property.value_type(&self.owners[0].0);
        let label = property.label;
        let (change, is_reverted) = widgets::revertible(ui, label, differs, |ui| field(ui, label, value_type, &values));
        if is_reverted {
            edits::revert(state, property, self.ids);
        } else if let Some(change) = change {
            edits::transact(state, &format!("Set {}", label.to_lowercase()), change, |editor, input| {
                editor.preview_property(property, self.ids, |_, old| input.applied_to(old))
            });
        }
    }
}

/// Shows the widget for a type of value. Text, vectors and textures have controls of their own.
fn field(
    ui: &mut Ui,
    label: &str,
    value_type: PropertyType,
    values: &[PropertyValue],
) -> Option<FieldChange<RowInput>> {
    let shared = common(values);
    match value_type {
        PropertyType::Number(number) => number_field(ui, label, number, shared),
        PropertyType::OptionalNumber { number, initial, absent } => {
            let are_on: Vec<bool> = values.iter().map(|value| *value != PropertyValue::None).collect();
            let are_on = common(&are_on).copied();
            let switched = widgets::switch(ui, &format!("Use {}", label.to_lowercase()), are_on);
            let entered = if are_on == Some(true) {
                number_field(ui, label, number, shared)
            } else {
                ui.weak(if are_on.is_some() { absent } else { widgets::MIXED });
                None
            };
            let switch = |on| if on { RowInput::SwitchOn(initial) } else { RowInput::Value(PropertyValue::None) };
            switched.map(|on| FieldChange::Commit(switch(on))).or(entered)
        }
        PropertyType::Color => {
            let &PropertyValue::Vector(first) = values.first()? else { return None };
            let change = widgets::color_field(ui, label, first, shared.is_none())?;
            Some(change.map(|color| RowInput::Value(PropertyValue::Vector(color))))
        }
        PropertyType::Toggle => {
            let on = widgets::switch(ui, label, shared.map(|value| *value == PropertyValue::Toggle(true)))?;
            Some(FieldChange::Commit(RowInput::Value(PropertyValue::Toggle(on))))
        }
        PropertyType::Choice(choices) => choice_field(ui, choices, shared),
        _ => None,
    }
}

fn number_field(
    ui: &mut Ui,
    label: &str,
    number: NumberType,
    value: Option<&PropertyValue>,
) -> Option<FieldChange<RowInput>> {
    let shown = value.and_then(number_in).map(|stored| number.to_shown(stored));
    let change = NumberField::new(label, shown, quantity(number.unit)).range(number.soft_min..=number.max).show(ui)?;
    Some(change.map(|entry| RowInput::Number(number, entry)))
}

fn choice_field(
    ui: &mut Ui,
    choices: &[PropertyChoice],
    value: Option<&PropertyValue>,
) -> Option<FieldChange<RowInput>> {
    let options: Vec<_> = choices.iter().enumerate().map(|(position, choice)| (Some(position), choice.label)).collect();
    let mut chosen = if let Some(&PropertyValue::Choice(position)) = value { Some(position) } else { None };
    let is_changed = widgets::segmented(ui, &mut chosen, &options);
    chosen.filter(|_| is_changed).map(|position| FieldChange::Commit(RowInput::Value(PropertyValue::Choice(position))))
}

/// How a number field shows and drags a unit.
pub(super) fn quantity(unit: PropertyUnit) -> Quantity {
    match unit {
        PropertyUnit::Metres => Quantity::Metres,
        PropertyUnit::Angle => Quantity::Degrees,
        PropertyUnit::Other(suffix) => Quantity::Open(suffix),
        PropertyUnit::MeshUnits => Quantity::Open(""),
        _ => Quantity::Factor,
    }
}

fn number_in(value: &PropertyValue) -> Option<f64> {
    if let PropertyValue::Number(number) = *value { Some(number) } else { None }
}

/// The value that all have, unless they are mixed.
fn common<V: PartialEq>(values: &[V]) -> Option<&V> {
    let (first, others) = values.split_first()?;
    others.iter().all(|other| other == first).then_some(first)
}
