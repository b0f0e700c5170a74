//! Transforms that no pointer drives: repeats, scripted amounts and the inspector's fields.

use std::collections::{BTreeMap, HashMap};

use glam::{DAffine3, DMat3, DVec3};
use maquette_geom::{AXIS_NAMES, Aabb, invert};
use maquette_gizmo::{Amount, Change, Space};
use maquette_scene::{Edit, EditError, NodeId, Scene, Transform};

use super::local_axes;
use super::motion::{Motion, tidied};
use super::movers::{Leader, Movers, driven_channels, is_overwritten, joints_moved_by};
use crate::last_operation::Deed;
use crate::refusal::{Outcome, Refusal, require};
use crate::{Editor, Pivot};

/// A confirmed transform, which can be repeated on another selection or done again with other values.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub(crate) label: &'static str,
    pub(crate) change: Change,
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
    /// Previews new local transforms. A skinned mesh takes its joints along, and an animated node gets a parent group.
    pub fn preview_transforms(&mut self, transforms: Vec<(NodeId, Transform)>) -> Result<(), Refusal> {
        self.clear_preview();
        let ids: Vec<NodeId> = transforms.iter().map(|entry| entry.0).collect();
        ids.iter().try_for_each(|&id| self.scene.get(id).map(drop).ok_or(EditError::NoSuchNode))?;
        let mut has_joints = vec![false; ids.len()];
        for (joint, holder) in joints_moved_by(&self.scene, &ids) {
            has_joints[holder] |= self.scene.ancestors(joint).all(|above| above != ids[holder]);
        }
        let (mut edits, mut indirect) = (Vec::with_capacity(ids.len()), BTreeMap::new());
        for ((id, new), has_joints) in transforms.into_iter().zip(has_joints) {
            let old = self.scene[id].transform;
            if new != old && (has_joints || is_overwritten(driven_channels(&self.scene, id), &old, &new)) {
                indirect.insert(id, self.motion_between(id, &old, &new)?);
            } else {
                edits.push(Edit::Transform(id, new));
            }
        }
        if !indirect.is_empty() {
            let movers = Movers::new(&mut self.scene, &indirect.keys().copied().collect::<Vec<_>>())?;
            edits.extend(movers.edits(|_, leader| indirect[&leader.id], true));
        }
        self.preview(edits)
    }

    /// Previews new world transforms. Parts that match the node's present world transform keep their local values.
    pub fn preview_world_transforms(&mut self, transforms: Vec<(NodeId, Transform)>) -> Result<(), Refusal> {
        self.clear_preview();
        let scene = &self.scene;
        let goals: HashMap<NodeId, DAffine3> = transforms.iter().map(|(id, world)| (*id, world.matrix())).collect();
        let local = |(id, world): (NodeId, Transform)| {
            let old = scene.get(id).ok_or(EditError::NoSuchNode)?.transform;
            let parent = parent_world_after(scene, id, &goals);
            let refusal = || Refusal::new(format!("a parent of {} has a zero scale", scene.label(id)));
            let (new, unchanged) =
                (world.transformed_by(&invert(&parent).ok_or_else(refusal)?), old.transformed_by(&parent));
            let translation =
                if world.translation == unchanged.translation { old.translation } else { new.translation };
            let shape = unchanged.matrix().matrix3;
            let tolerance = 1e-9 * shape.abs().to_cols_array().into_iter().fold(0.0, f64::max);
            let is_same_shape = world.matrix().matrix3.abs_diff_eq(shape, tolerance);
            Ok((id, tidied(&Transform { translation, ..if is_same_shape { old } else { new } }, &old)))
        };
        let locals = transforms.into_iter().map(local).collect::<Outcome<_>>()?;
        self.preview_transforms(locals)
    }

    /// The size in metres of a node's subtree along the node's own axes. It reads every vertex of a turned mesh.
    pub fn dimensions(&self, id: NodeId) -> Option<DVec3> {
        self.scene.get(id)?;
        let frame = DAffine3::from_mat3_translation(local_axes(&self.scene, id), self.scene.world(id).translation);
        let bounds = self.scene.exact_bounds_in(&invert(&frame)?, self.scene.subtree(id));
        (!bounds.is_empty()).then(|| bounds.size())
    }

    /// The local transform that gives a node these [`Editor::dimensions`]. A flat side stays as it is.
    pub fn transform_with_dimensions(&self, id: NodeId, size: DVec3) -> Option<Transform> {
        let (now, old) = (self.dimensions(id)?, self.scene[id].transform);
        let growth =
            (size / now).map(|growth| if growth.is_finite() && (growth - 1.0).abs() > 1e-12 { growth } else { 1.0 });
        Some(tidied(&Transform { scale: old.scale * growth, ..old }, &old))
    }

    /// Previews the selection scaled evenly about the median of its origins, so that its box grows by `factor`.
    pub fn preview_selection_scaled(&mut self, factor: f64) -> Result<(), Refusal> {
        self.clear_preview();
        let movers = self.selected_movers(Pivot::Median)?;
        let change = Change::in_world(Amount::Scale(DVec3::splat(factor)));
        self.preview(movers.edits_for(&change, self.pivot_point(Pivot::Median), true))
    }

    pub(crate) fn set_dimensions(&mut self, size: DVec3) -> Outcome {
        let resize = |&id: &NodeId| Some((id, self.transform_with_dimensions(id, size)?));
        let transforms: Vec<_> = self.scene.topmost(&self.movable_selection()).iter().filter_map(resize).collect();
        require(!transforms.is_empty(), "the selection has no geometry that can be resized")?;
        self.transact("Set dimensions", |editor| editor.preview_transforms(transforms))
    }

    pub(crate) fn change_locals(&mut self, label: &str, change: impl Fn(&mut Transform)) -> Outcome {
        let changed = self.require_movable()?.into_iter().map(|id| {
            let mut local = self.scene[id].transform;
            change(&mut local);
            (id, local)
        });
        let transforms = changed.collect();
        self.transact(label, |editor| editor.preview_transforms(transforms))
    }

    pub(crate) fn change_worlds(&mut self, label: &str, change: impl Fn(&mut Transform)) -> Outcome {
        let changed = self.require_movable()?.into_iter().map(|id| {
            let mut world = self.scene.world_transform(id);
            change(&mut world);
            (id, world)
        });
        let transforms = changed.collect();
        self.transact(label, |editor| editor.preview_world_transforms(transforms))
    }

    pub(crate) fn transform_by(&mut self, amount: Amount) -> Outcome {
        let label = match amount {
            Amount::Move(_) => "Move",
            Amount::Rotate { .. } => "Rotate",
            Amount::Scale(_) => "Scale",
        };
        self.perform(Deed::Transform(Recipe {
            label,
            change: Change::in_world(amount),
            pivot: self.settings.pivot,
            duplicates: false,
        }))
    }

    pub(crate) fn duplicate_by(&mut self, offset: DVec3) -> Outcome {
        let change = Change::in_world(Amount::Move(offset));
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
            let movers = editor.selected_movers(recipe.pivot)?;
            let own_axes = editor.setup().filter(|_| recipe.change.space == Space::Local).map(|setup| setup.local_axes);
            let change = Change { axes: own_axes.unwrap_or(recipe.change.axes), ..recipe.change };
            let pivot = editor.pivot_point(recipe.pivot).filter(|_| recipe.pivot != Pivot::Individual);
            editor.stage(movers.edits_for(&change, pivot, true))
        })
    }

    pub(crate) fn selected_movers(&mut self, pivot: Pivot) -> Outcome<Movers> {
        let movable = self.require_movable()?;
        let mut movers = Movers::new(&mut self.scene, &movable)?;
        if pivot == Pivot::Individual {
            movers.allow_curling(&mut self.scene, &movable);
        }
        Ok(movers)
    }

    /// Gives each of the topmost of `nodes` a motion of its own, within the open transaction.
    pub(super) fn stage_motions(&mut self, nodes: &[NodeId], motion: impl Fn(usize, &Leader) -> Motion) -> Outcome {
        let edits = Movers::new(&mut self.scene, nodes)?.edits(motion, true);
        self.stage(edits)
    }

    pub(super) fn require_movable(&self) -> Outcome<Vec<NodeId>> {
        self.require_selection()?;
        Some(self.movable_selection())
            .filter(|nodes| !nodes.is_empty())
            .ok_or_else(|| Refusal::new("the selection is locked"))
    }

    /// The world box round a subtree's visible geometry, or without any round its origin.
    pub(super) fn subtree_bounds(&self, id: NodeId) -> Aabb {
        let scene = &self.scene;
        let bounds =
            scene.exact_bounds(scene.subtree(id).filter(|&below| scene.is_visible(below) || !scene.is_visible(id)));
        if bounds.is_empty() { Aabb::from_points([scene.world(id).translation]) } else { bounds }
    }

    pub(crate) fn selection_bounds(&self) -> Aabb {
        self.scene
            .topmost(self.selection.nodes())
            .into_iter()
            .fold(Aabb::EMPTY, |all, id| all.union(self.subtree_bounds(id)))
    }

    fn motion_between(&self, id: NodeId, old: &Transform, new: &Transform) -> Outcome<Motion> {
        let parent = self.scene.parent_world(id);
        let offset = parent.transform_vector3(new.translation - old.translation);
        let linear = if *old == (Transform { translation: old.translation, ..*new }) {
            DMat3::IDENTITY
        } else {
            let refusal =
                || Refusal::new(format!("{} is animated or skinned and has a zero scale", self.scene.label(id)));
            (parent * new.matrix()).matrix3 * invert(&(parent * old.matrix())).ok_or_else(refusal)?.matrix3
        };
        Ok(Motion { offset, ..Motion::about(parent.transform_point3(old.translation), linear) })
    }
}

/// The world matrix that a node's parent will have once some nodes have reached their `goals`.
fn parent_world_after(scene: &Scene, id: NodeId, goals: &HashMap<NodeId, DAffine3>) -> DAffine3 {
    let mut below = DAffine3::IDENTITY;
    for ancestor in scene.ancestors(id) {
        if let Some(goal) = goals.get(&ancestor) {
            return *goal * below;
        }
        below = scene[ancestor].transform.matrix() * below;
    }
    scene.parent_world(id)
}
