//! Retyping the values of what was just done: it is undone and done again, so it stays one undo step.

use std::sync::Arc;

use glam::DVec3;
use maquette_geom::AXIS_NAMES;
use maquette_gizmo::{Amount, TransformDelta, Unit};
use maquette_scene::NodeId;

use crate::commands::Arguments;
use crate::commands::mesh::CLEAN_UP;
use crate::context::Context;
use crate::mending::job::abandon;
use crate::operations::transforms::{RecordedTransform, replay_transform};
use crate::refusal::{Outcome, Refusal, require};
use crate::scene_swap::go_to_history;
use crate::view::actions::frame_selection;
use crate::{Command, Group, ParameterKind, StateId};

/// One value of the last operation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Its label.
    pub name: &'static str,
    /// A number, a count, a choice or a toggle.
    pub kind: ParameterKind,
    /// The value as a number: for a choice its position, and for a toggle 0 or 1.
    pub value: f64,
}

/// What was just done, for the adjust panel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LastOperation {
    /// The panel's title, such as "Rotate about World Y".
    pub label: String,
    /// The values that [`crate::Editor::adjust_last_operation`] can change.
    pub fields: Vec<Field>,
    /// Facts about the result, as labels and values.
    pub summary: Vec<(&'static str, String)>,
    /// Whether it waits for [`crate::Editor::settle_proposal`]. Going on with other work accepts it.
    pub is_proposal: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum RecordedOperation {
    Transform(RecordedTransform),
    Command(&'static Command, Arguments),
}

impl RecordedOperation {
    pub(crate) fn with_numbers(id: &str, numbers: &[f64]) -> Outcome<Self> {
        require(numbers.iter().all(|number| number.is_finite()), "that is too far away")?;
        let command = crate::commands::find(id)?;
        Ok(Self::Command(command, Arguments::read(command.parameters, &[], numbers)?))
    }
}

/// How things stood before an operation.
#[derive(Clone, Debug)]
pub(crate) struct OperationStart {
    state: StateId,
    selection: Arc<[NodeId]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Adjustable {
    operation: RecordedOperation,
    before: OperationStart,
    /// The state and the selection's revision that it left. It can be adjusted only while both last.
    after: (StateId, u64),
}

impl Adjustable {
    pub(crate) fn is_of(&self, id: &str) -> bool {
        matches!(self.operation, RecordedOperation::Command(command, _) if command.id == id)
    }
}

/// Implements [`crate::Editor::last_operation`].
pub(crate) fn last_operation(context: &Context) -> Option<LastOperation> {
    Some(match &current_adjustable(context)?.operation {
        RecordedOperation::Transform(transform) => {
            let fields = amount_fields(transform.change.amount);
            LastOperation { label: transform.title(), fields, summary: Vec::new(), is_proposal: false }
        }
        RecordedOperation::Command(command, arguments) => {
            let field = |(index, parameter): (usize, &crate::Parameter)| Field {
                name: parameter.name,
                kind: parameter.kind,
                value: arguments.numbers()[index],
            };
            LastOperation {
                label: command.label.to_owned(),
                fields: command.parameters.iter().enumerate().map(field).collect(),
                summary: if command.group() == Group::Mesh {
                    context.document.mending.summary.clone()
                } else {
                    Vec::new()
                },
                is_proposal: command.id == CLEAN_UP,
            }
        }
    })
}

/// Implements [`crate::Editor::adjust_last_operation`].
pub(crate) fn adjust_last_operation(context: &mut Context, index: usize, value: f64) -> Outcome {
    let old = current_adjustable(context).cloned().ok_or_else(|| Refusal::new("there is no operation to adjust"))?;
    let field = last_operation(context).and_then(|last| last.fields.into_iter().nth(index));
    let kind = field.ok_or_else(|| Refusal::new("the last operation has no such value"))?.kind;
    require(value.is_finite(), "the value is not a number")?;
    let mut operation = old.operation.clone();
    match &mut operation {
        RecordedOperation::Transform(transform) => {
            transform.change.is_exact = true;
            match &mut transform.change.amount {
                Amount::Move(values) | Amount::Scale(values) => values[index] = value,
                Amount::Rotate { degrees, .. } => *degrees = value,
            }
        }
        RecordedOperation::Command(_, arguments) => arguments.set_number(index, kind.nearest_allowed(value)),
    }
    let position = context.document.history.position();
    let was_a_step = context.document.state() != old.before.state;
    if was_a_step {
        go_to_history(context, position - 1)?;
    }
    context.document.selection.set(&old.before.selection);
    let outcome = perform(context, operation);
    if outcome.is_err() {
        go_to_history(context, position)?;
        remember(context, old.operation, old.before);
    } else if was_a_step {
        // If the new values change nothing, the old step would otherwise be left to redo.
        context.document.history.forget_undone();
    }
    outcome
}

/// Does `operation`, and offers it for adjusting.
pub(crate) fn perform(context: &mut Context, operation: RecordedOperation) -> Outcome {
    let before = operation_start(context);
    match &operation {
        RecordedOperation::Transform(transform) => replay_transform(&mut context.document, transform)?,
        RecordedOperation::Command(command, arguments) => command.execute(context, arguments)?,
    }
    remember(context, operation, before);
    Ok(())
}

/// Offers a command for adjusting without running it. With its defaults it must change nothing.
pub(crate) fn offer(context: &mut Context, id: &str) {
    if let Ok(operation) = RecordedOperation::with_numbers(id, &[]) {
        remember(context, operation, operation_start(context));
    }
}

/// Does the `rest` of an operation that was asked for in `state` and ran in the background. It stays adjustable.
pub(crate) fn complete_operation(
    context: &mut Context,
    state: StateId,
    rest: impl FnOnce(&mut Context) -> Outcome,
) -> Outcome {
    let waiting = current_adjustable(context).filter(|own| own.before.state == state && own.after.0 == state).cloned();
    rest(context)?;
    if let Some(Adjustable { operation, before, .. }) = waiting {
        remember(context, operation, before);
    }
    Ok(())
}

/// Implements [`crate::Editor::settle_proposal`]. Says whether there was one.
pub(crate) fn settle_proposal(context: &mut Context, is_accepted: bool) -> Outcome<bool> {
    let Some(before) = current_adjustable(context).filter(|own| own.is_of(CLEAN_UP)).map(|own| own.before.state) else {
        return Ok(false);
    };
    context.document.adjustable = None;
    if !is_accepted {
        abandon(&mut context.document);
        if context.document.state() != before {
            go_to_history(context, context.document.history.position() - 1)?;
            context.document.history.forget_undone();
            frame_selection(context)?;
        }
    }
    Ok(true)
}

/// Transforms the selection along the world's axes, as an operation that can be repeated and adjusted.
pub(crate) fn transform_by(context: &mut Context, amount: Amount) -> Outcome {
    let label = amount.operation().label();
    let change = TransformDelta::in_world(amount);
    perform(
        context,
        RecordedOperation::Transform(RecordedTransform {
            label,
            change,
            pivot: context.session.settings.pivot,
            duplicates: false,
        }),
    )
}

pub(crate) fn repeat_transform(context: &mut Context) -> Outcome {
    context
        .document
        .repeatable
        .clone()
        .map_or(Ok(()), |transform| perform(context, RecordedOperation::Transform(transform)))
}

/// Goes through the `cursor` command, so that the place can be retyped afterwards.
pub(crate) fn place_cursor(context: &mut Context, at: DVec3) -> Outcome {
    perform(context, RecordedOperation::with_numbers("cursor", &at.to_array())?)
}

pub(crate) fn operation_start(context: &Context) -> OperationStart {
    OperationStart { state: context.document.state(), selection: context.document.selection.snapshot() }
}

pub(crate) fn remember(context: &mut Context, operation: RecordedOperation, before: OperationStart) {
    if let RecordedOperation::Transform(transform) = &operation {
        context.document.repeatable = Some(transform.clone());
    }
    context.document.adjustable = Some(Adjustable {
        operation,
        before,
        after: (context.document.state(), context.document.selection.revision()),
    });
}

fn current_adjustable(context: &Context) -> Option<&Adjustable> {
    let now = (context.document.state(), context.document.selection.revision());
    context
        .document
        .adjustable
        .as_ref()
        .filter(|adjustable| adjustable.after == now && !context.document.is_previewing())
}

fn amount_fields(amount: Amount) -> Vec<Field> {
    let field = |name, unit, value| Field { name, kind: ParameterKind::Number(unit), value };
    let per_axis = |unit, values: DVec3| (0..3).map(|axis| field(AXIS_NAMES[axis], unit, values[axis])).collect();
    match amount {
        Amount::Move(distances) => per_axis(Unit::Length, distances),
        Amount::Scale(factors) => per_axis(Unit::Plain, factors),
        Amount::Rotate { degrees, .. } => vec![field("Angle", Unit::Angle, degrees)],
    }
}
