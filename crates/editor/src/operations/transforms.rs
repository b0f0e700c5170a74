//! Moves, turns and scales that no pointer drives: repeats, scripted amounts and those of other operations.

use glam::DVec3;
use maquette_geom::AXIS_NAMES;
use maquette_gizmo::{Amount, Space, TransformDelta};
use maquette_scene::NodeId;

use super::motion::Motion;
use super::targets::{GroupFrame, TransformTargets};
use crate::last_operation::Deed;
use crate::refusal::{Outcome, Refusal};
use crate::{Editor, Pivot};

/// A confirmed transform, which can be repeated on another selection or done again with other values.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub(crate) label: &'static str,
    pub(crate) change: TransformDelta,
    pub(crate) pivot: Pivot,
    pub(crate) duplicates: bool,
}

impl Recipe {
    pub(crate) fn title(&self) -> String {
        let (label, space) = (self.label, self.change.space.label());
        match self.change.amount {
            Amount::Rotate { axis, .. } if self.change.space != Space::View => {
                format!("{label} about {space} {}", AXIS_NAMES[axis.abs().max_position()])
            }
            _ if self.change.space == Space::World => label.to_owned(),
            _ => format!("{label} ({space})"),
        }
    }
}

impl Editor {
    pub(crate) fn transform_by(&mut self, amount: Amount) -> Outcome {
        let label = amount.operation().label();
        self.perform(Deed::Transform(Recipe {
            label,
            change: TransformDelta::in_world(amount),
            pivot: self.settings.pivot,
            duplicates: false,
        }))
    }

    pub(crate) fn duplicate_by(&mut self, offset: DVec3) -> Outcome {
        let change = TransformDelta::in_world(Amount::Move(offset));
        let recipe = Recipe { label: "Duplicate", change, pivot: Pivot::Median, duplicates: true };
        self.apply_recipe(&recipe)?;
        self.repeatable = Some(recipe);
        Ok(())
    }

    pub(crate) fn repeat(&mut self) -> Outcome {
        self.repeatable.clone().map_or(Ok(()), |recipe| self.perform(Deed::Transform(recipe)))
    }

    pub(crate) fn apply_recipe(&mut self, recipe: &Recipe) -> Outcome {
        self.transact(recipe.label, |editor| {
            if recipe.duplicates {
                editor.duplicate_selection()?;
                if recipe.change.amount.is_nothing() {
                    return Ok(());
                }
            }
            let targets = editor.selected_targets(recipe.pivot)?;
            let own_axes = editor.setup().filter(|_| recipe.change.space == Space::Local).map(|setup| setup.local_axes);
            let change = TransformDelta { axes: own_axes.unwrap_or(recipe.change.axes), ..recipe.change };
            let pivot = editor.pivot_point(recipe.pivot).filter(|_| recipe.pivot.is_shared_in(&change));
            editor.stage(targets.edits_for(&change, pivot, true))
        })
    }

    pub(crate) fn selected_targets(&mut self, pivot: Pivot) -> Outcome<TransformTargets> {
        let movable = self.require_movable()?;
        let mut targets = TransformTargets::new(&mut self.scene, &movable)?;
        if pivot == Pivot::Individual {
            targets.allow_curling(&mut self.scene, &movable);
        }
        Ok(targets)
    }

    /// Gives each rigid group of `nodes` a motion of its own, within the open transaction.
    pub(super) fn stage_motions(&mut self, nodes: &[NodeId], motion: impl Fn(usize, &GroupFrame) -> Motion) -> Outcome {
        let edits = TransformTargets::new(&mut self.scene, nodes)?.edits(motion);
        self.stage(edits)
    }

    pub(super) fn require_movable(&self) -> Outcome<Vec<NodeId>> {
        self.require_selection()?;
        Some(self.movable_selection())
            .filter(|nodes| !nodes.is_empty())
            .ok_or_else(|| Refusal::new("the selection is locked"))
    }

    /// Moves each rigid group of the movable selection by an offset that depends on its index and its origin.
    pub(super) fn move_each(&mut self, label: &str, offset: impl Fn(usize, DVec3) -> DVec3) -> Outcome {
        let nodes = self.require_movable()?;
        self.transact(label, |editor| {
            editor.stage_motions(&nodes, |at, frame| Motion::offset(offset(at, frame.origin)))
        })
    }
}
