//! Transforms set outright, in the parent's space or the world's, as the inspector's fields do.

use std::collections::{BTreeMap, HashMap};

use glam::{DAffine3, DMat3};
use maquette_geom::invert;
use maquette_scene::{Edit, EditError, NodeId, Scene, Transform};

use super::carrier::{driven_channels, is_overwritten};
use super::motion::{Motion, tidied};
use super::movers::{Movers, joints_moved_by};
use crate::Editor;
use crate::refusal::{Outcome, Refusal};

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

    fn motion_between(&self, id: NodeId, old: &Transform, new: &Transform) -> Outcome<Motion> {
        let parent = self.scene.parent_world(id);
        let offset = parent.transform_vector3(new.translation - old.translation);
        let linear = if *old == (Transform { translation: old.translation, ..*new }) {
            DMat3::IDENTITY
        } else {
            let refusal = || {
                let name = self.scene.label(id);
                Refusal::new(format!("{name} is skinned or animated and has a zero scale; scale its joints or parent"))
            };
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
