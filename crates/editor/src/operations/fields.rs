//! Transforms set outright, in the parent's space or the world's, as the inspector's fields do.

use std::collections::HashMap;

use glam::DAffine3;
use maquette_geom::invert;
use maquette_scene::{EditError, NodeId, Scene, Transform};

use super::local_transform::{local_transform, local_transform_edits};
use super::motion::tidied;
use super::offset_parent::with_offset_parent;
use crate::Editor;
use crate::refusal::{Outcome, Refusal};

impl Editor {
    /// The transform that a node's fields show: its own, combined with its offset group's if it is animated and has one.
    pub fn local_transform(&self, id: NodeId) -> Option<Transform> {
        self.scene.contains(id).then(|| local_transform(&self.scene, id))
    }

    /// Previews new values of [`Editor::local_transform`]. Joints, clips, cameras and lights follow as they do a handle.
    pub fn preview_transforms(&mut self, transforms: Vec<(NodeId, Transform)>) -> Result<(), Refusal> {
        self.clear_preview();
        let edits = local_transform_edits(&mut self.scene, &transforms)?;
        self.preview(edits)
    }

    /// Previews new world transforms. Parts that match the node's present world transform keep their local values.
    pub fn preview_world_transforms(&mut self, transforms: Vec<(NodeId, Transform)>) -> Result<(), Refusal> {
        self.clear_preview();
        let locals = local_transforms_for(&self.scene, transforms)?;
        self.preview_transforms(locals)
    }

    pub(crate) fn change_locals(&mut self, label: &str, change: impl Fn(&mut Transform)) -> Outcome {
        let changed = self.require_movable()?.into_iter().map(|id| {
            let mut local = local_transform(&self.scene, id);
            change(&mut local);
            (id, local)
        });
        let transforms = changed.collect();
        self.transact(label, |editor| editor.preview_transforms(transforms))
    }
}

/// The local transforms that give nodes these world transforms, all at once.
pub(crate) fn local_transforms_for(
    scene: &Scene,
    transforms: Vec<(NodeId, Transform)>,
) -> Outcome<Vec<(NodeId, Transform)>> {
    let goals: HashMap<NodeId, DAffine3> = transforms.iter().map(|(id, world)| (*id, world.matrix())).collect();
    let local = |(id, world): (NodeId, Transform)| {
        let old = scene.contains(id).then(|| local_transform(scene, id)).ok_or(EditError::NoSuchNode)?;
        let parent = parent_world_after(scene, with_offset_parent(scene, id), &goals);
        let refusal = || Refusal::new(format!("a parent of {} has a zero scale", scene.label(id)));
        let new = world.transformed_by(&invert(&parent).ok_or_else(refusal)?);
        let unchanged = old.transformed_by(&parent);
        let translation = if world.translation == unchanged.translation { old.translation } else { new.translation };
        let shape = unchanged.matrix().matrix3;
        let tolerance = 1e-9 * shape.abs().to_cols_array().into_iter().fold(0.0, f64::max);
        let is_same_shape = world.matrix().matrix3.abs_diff_eq(shape, tolerance);
        Ok((id, tidied(&Transform { translation, ..if is_same_shape { old } else { new } }, &old)))
    };
    transforms.into_iter().map(local).collect()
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
