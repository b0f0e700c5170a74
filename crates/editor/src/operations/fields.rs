//! Transforms set outright, in the parent's space or the world's, as the inspector's fields do.

use std::collections::HashMap;

use glam::DAffine3;
use maquette_geom::invert;
use maquette_scene::{EditError, NodeId, Scene, Transform};

use super::local_transform::{local_transform, local_transform_edits};
use super::motion::tidied;
use super::offset_parent::with_offset_parent;
use crate::document::Document;
use crate::refusal::{Outcome, Refusal};

/// Implements [`crate::Editor::local_transform`].
pub(crate) fn shown_transform(document: &Document, id: NodeId) -> Option<Transform> {
    document.scene.contains(id).then(|| local_transform(&document.scene, id))
}

/// Implements [`crate::Editor::preview_transforms`].
pub(crate) fn preview_transforms(document: &mut Document, transforms: Vec<(NodeId, Transform)>) -> Outcome {
    document.clear_preview();
    let edits = local_transform_edits(&mut document.scene, &transforms)?;
    document.preview(edits)
}

/// Implements [`crate::Editor::preview_world_transforms`].
pub(crate) fn preview_world_transforms(document: &mut Document, transforms: Vec<(NodeId, Transform)>) -> Outcome {
    document.clear_preview();
    let locals = local_transforms_for(&document.scene, transforms)?;
    preview_transforms(document, locals)
}

pub(crate) fn change_locals(document: &mut Document, label: &str, change: impl Fn(&mut Transform)) -> Outcome {
    let changed = document.require_movable()?.into_iter().map(|id| {
        let mut local = local_transform(&document.scene, id);
        change(&mut local);
        (id, local)
    });
    let transforms = changed.collect();
    document.transact(label, |document| preview_transforms(document, transforms))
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
