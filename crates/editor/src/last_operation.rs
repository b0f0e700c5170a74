//! Retyping the values of what was just done: it is undone and done again, so it stays one undo step.

use std::sync::Arc;

use maquette_geom::AXIS_NAMES;
use maquette_gizmo::{Amount, Unit};
use maquette_scene::NodeId;

use crate::commands::Arguments;
use crate::operations::Recipe;
use crate::refusal::{Outcome, Refusal, require};
use crate::{Command, Editor, ParameterKind, StateId};

/// One value of the last operation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Its label.
    pub name: &'static str,
    /// A number, a count, a choice or a toggle.
    pub kind: ParameterKind,
    /// For a choice its position, and for a toggle 0 or 1.
    pub value: f64,
}

/// What was just done, for the adjust panel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LastOperation {
    /// Such as "Rotate about World Y".
    pub label: String,
    /// The values that [`Editor::adjust_last_operation`] can change.
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub(crate) enum Deed {
    Transform(Recipe),
    Command(&'static Command, Arguments),
}

impl Deed {
    pub(crate) fn with_numbers(id: &str, numbers: &[f64]) -> Outcome<Self> {
        require(numbers.iter().all(|number| number.is_finite()), "that is too far away")?;
        let command = crate::commands::find(id)?;
        Ok(Self::Command(command, Arguments::read(command.parameters, &[], numbers)?))
    }
}

/// How things stood before a deed.
#[derive(Clone, Debug)]
pub(crate) struct Before {
    state: StateId,
    selection: Arc<[NodeId]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Adjustable {
    deed: Deed,
    before: Before,
    /// It can be adjusted only while the document and the selection are as it left them.
    after: (StateId, u64),
}

impl Adjustable {
    pub(crate) fn is_of(&self, id: &str) -> bool {
        matches!(self.deed, Deed::Command(command, _) if command.id == id)
    }
}

impl Editor {
    /// `None` once the document or the selection has changed again.
    pub fn last_operation(&self) -> Option<LastOperation> {
        Some(match &self.current_adjustable()?.deed {
            Deed::Transform(recipe) => {
                LastOperation { label: recipe.title(), fields: amount_fields(recipe.change.amount) }
            }
            Deed::Command(command, arguments) => {
                let field = |(index, parameter): (usize, &crate::Parameter)| Field {
                    name: parameter.name,
                    kind: parameter.kind,
                    value: arguments.number(index),
                };
                LastOperation {
                    label: command.label.to_owned(),
                    fields: command.parameters.iter().enumerate().map(field).collect(),
                }
            }
        })
    }

    /// Does the last operation again with another value in field `index`.
    pub fn adjust_last_operation(&mut self, index: usize, value: f64) -> Result<(), Refusal> {
        let old = self.current_adjustable().cloned().ok_or_else(|| Refusal::new("there is no operation to adjust"))?;
        let field = self.last_operation().and_then(|last| last.fields.into_iter().nth(index));
        let kind = field.ok_or_else(|| Refusal::new("the last operation has no such value"))?.kind;
        require(value.is_finite(), "the value is not a number")?;
        let mut deed = old.deed.clone();
        match &mut deed {
            Deed::Transform(recipe) => {
                recipe.change.is_exact = true;
                match &mut recipe.change.amount {
                    Amount::Move(values) | Amount::Scale(values) => values[index] = value,
                    Amount::Rotate { degrees, .. } => *degrees = value,
                }
            }
            Deed::Command(_, arguments) => arguments.set_number(index, kind.nearest_allowed(value)),
        }
        let position = self.history.position();
        let was_a_step = self.state() != old.before.state;
        if was_a_step {
            self.go_to_history(position - 1)?;
        }
        self.selection.set(&old.before.selection);
        let outcome = self.perform(deed);
        if outcome.is_err() {
            self.go_to_history(position)?;
            self.remember(old.deed, old.before);
        } else if was_a_step {
            // If the new values change nothing, the old step would otherwise be left to redo.
            self.history.forget_undone();
        }
        outcome
    }

    /// Does `deed`, and offers it for adjusting.
    pub(crate) fn perform(&mut self, deed: Deed) -> Outcome {
        let before = self.before();
        match &deed {
            Deed::Transform(recipe) => self.apply_recipe(recipe)?,
            Deed::Command(command, arguments) => command.execute(self, arguments)?,
        }
        self.remember(deed, before);
        Ok(())
    }

    pub(crate) fn before(&self) -> Before {
        Before { state: self.state(), selection: self.selection.snapshot() }
    }

    pub(crate) fn remember(&mut self, deed: Deed, before: Before) {
        if let Deed::Transform(recipe) = &deed {
            self.repeatable = Some(recipe.clone());
        }
        self.adjustable = Some(Adjustable { deed, before, after: (self.state(), self.selection.revision()) });
    }

    fn current_adjustable(&self) -> Option<&Adjustable> {
        let now = (self.state(), self.selection.revision());
        self.adjustable.as_ref().filter(|adjustable| adjustable.after == now && self.transaction.is_none())
    }
}

fn amount_fields(amount: Amount) -> Vec<Field> {
    let field = |name, unit, value| Field { name, kind: ParameterKind::Number(unit), value };
    let per_axis = |unit, values: glam::DVec3| (0..3).map(|axis| field(AXIS_NAMES[axis], unit, values[axis])).collect();
    match amount {
        Amount::Move(distances) => per_axis(Unit::Length, distances),
        Amount::Scale(factors) => per_axis(Unit::Plain, factors),
        Amount::Rotate { degrees, .. } => vec![field("Angle", Unit::Angle, degrees)],
    }
}
