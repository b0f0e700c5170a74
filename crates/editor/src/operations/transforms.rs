//! Moves, turns and scales that no pointer drives: repeats, scripted amounts and those of other operations.

use glam::DVec3;
use maquette_geom::AXIS_NAMES;
use maquette_gizmo::{Amount, Space, TransformDelta};
use maquette_scene::NodeId;

use super::clipboard::duplicate_selection;
use super::motion::Motion;
use super::targets::{GroupFrame, TransformTargets};
use crate::Pivot;
use crate::document::Document;
use crate::refusal::Outcome;

/// A confirmed transform, which can be repeated on another selection or done again with other values.
#[derive(Clone, Debug)]
pub(crate) struct RecordedTransform {
    pub(crate) label: &'static str,
    pub(crate) change: TransformDelta,
    pub(crate) pivot: Pivot,
    pub(crate) duplicates: bool,
}

impl RecordedTransform {
    pub(crate) fn title(&self) -> String {
        let label = self.label;
        let space = self.change.space.label();
        match self.change.amount {
            Amount::Rotate { axis, .. } if self.change.space != Space::View => {
                format!("{label} about {space} {}", AXIS_NAMES[axis.abs().max_position()])
            }
            _ if self.change.space == Space::World => label.to_owned(),
            _ => format!("{label} ({space})"),
        }
    }
}

pub(crate) fn duplicate_by(document: &mut Document, offset: DVec3) -> Outcome {
    let change = TransformDelta::in_world(Amount::Move(offset));
    let transform = RecordedTransform { label: "Duplicate", change, pivot: Pivot::Median, duplicates: true };
    replay_transform(document, &transform)?;
    document.repeatable = Some(transform);
    Ok(())
}

pub(crate) fn replay_transform(document: &mut Document, transform: &RecordedTransform) -> Outcome {
    document.transact(transform.label, |document| {
        if transform.duplicates {
            duplicate_selection(document)?;
            if transform.change.amount.is_nothing() {
                return Ok(());
            }
        }
        let targets = selected_targets(document, transform.pivot)?;
        let space = transform.change.space;
        let own_axes = document.axes_of(space).filter(|_| matches!(space, Space::Local | Space::Parent));
        let change = TransformDelta { axes: own_axes.unwrap_or(transform.change.axes), ..transform.change };
        let pivot = document.pivot_point(transform.pivot).filter(|_| transform.pivot.is_shared_in(&change));
        document.stage(targets.edits_for(&change, pivot, true))
    })
}

pub(crate) fn selected_targets(document: &mut Document, pivot: Pivot) -> Outcome<TransformTargets> {
    let movable = document.require_movable()?;
    let mut targets = TransformTargets::new(&mut document.scene, &movable)?;
    if pivot == Pivot::Individual {
        targets.allow_curling(&mut document.scene, &movable);
    }
    Ok(targets)
}

/// Gives each rigid group of `nodes` a motion of its own, within the open transaction.
pub(crate) fn stage_motions(
    document: &mut Document,
    nodes: &[NodeId],
    motion: impl Fn(usize, &GroupFrame) -> Motion,
) -> Outcome {
    let edits = TransformTargets::new(&mut document.scene, nodes)?.edits(motion);
    document.stage(edits)
}

/// Moves each rigid group of the movable selection by an offset that depends on its index and its origin.
pub(crate) fn move_each(document: &mut Document, label: &str, offset: impl Fn(usize, DVec3) -> DVec3) -> Outcome {
    let nodes = document.require_movable()?;
    document.transact(label, |document| {
        stage_motions(document, &nodes, |at, frame| Motion::offset(offset(at, frame.origin)))
    })
}
