//! A node's local transform as the artist sees it, and the edits that set it.
//!
//! An animated node and its offset parent count as one, so a typed value shows, and typing it twice changes nothing.

use std::collections::{BTreeMap, HashMap};

use glam::{DAffine3, DMat3};
use maquette_geom::invert;
use maquette_scene::{Edit, EditError, Node, NodeId, Scene, Transform};

use super::motion::{Motion, MotionKind, tidied};
use super::offset_parent::{DrivenChannels, offset_parent, offset_parent_in_place, with_offset_parent, wrap};
use super::ranges::{has_ranges, is_bare, scale_ranges, uniform_scale};
use super::rigid_groups::RigidGroups;
use super::target::TransformTarget;
use crate::refusal::{Outcome, Refusal};

/// A node's transform, combined with its offset parent's. It panics for a node that is not in the scene.
pub(crate) fn local_transform(scene: &Scene, id: NodeId) -> Transform {
    let own = if scene.is_posing(id) { scene.posed_transform(id) } else { scene[id].transform };
    match offset_parent(scene, id) {
        Some(parent) => tidied(&own.transformed_by(&scene[parent].transform.matrix()), &own),
        None => own,
    }
}

pub(crate) fn local_transform_edits(scene: &mut Scene, transforms: &[(NodeId, Transform)]) -> Outcome<Vec<Edit>> {
    if !transforms.iter().all(|entry| scene.contains(entry.0)) {
        return Err(EditError::NoSuchNode.into());
    }
    let changed: Vec<_> = transforms.iter().copied().filter(|(id, new)| *new != local_transform(scene, *id)).collect();
    let mut edits = Vec::with_capacity(changed.len());
    for (id, new) in &changed {
        push_own_edits(scene, *id, new, &mut edits)?;
    }
    let mut scaled: Vec<(NodeId, f64)> = Vec::new();
    for (id, new) in changed.iter().filter(|(id, _)| !is_bare(scene, *id)) {
        let growth = new.scale / local_transform(scene, *id).scale;
        scaled.extend(uniform_scale(DMat3::from_diagonal(growth)).map(|factor| (*id, factor)));
    }
    if scene.skinned_nodes().next().is_some() {
        push_character_edits(scene, &changed, &mut edits, &mut scaled)?;
    }
    edits.extend(range_edits(scene, &scaled));
    Ok(edits)
}

fn push_own_edits(scene: &mut Scene, id: NodeId, new: &Transform, edits: &mut Vec<Edit>) -> Outcome {
    let own = scene[id].transform;
    let parent = offset_parent(scene, id);
    if scene.is_posing(id) {
        let parent_from_outer =
            parent.map_or(Some(DAffine3::IDENTITY), |parent| invert(&scene[parent].transform.matrix()));
        let pose = new.transformed_by(&parent_from_outer.ok_or_else(|| zero_scale(scene, id))?);
        edits.push(Edit::Pose(id, Some(Box::new(pose))));
        return Ok(());
    }
    if DrivenChannels::of(scene, id).is_none_or(|driven| driven.allow(&own, new)) {
        edits.push(Edit::Transform(id, *new));
        edits.extend(parent.map(|parent| Edit::Transform(parent, Transform::IDENTITY)));
        return Ok(());
    }
    let offset = difference(&own, new).ok_or_else(|| zero_scale(scene, id))?;
    let transform = tidied(&Transform::IDENTITY.transformed_by(&offset), &Transform::IDENTITY);
    match parent {
        Some(parent) => edits.push(Edit::Transform(parent, transform)),
        None => edits.extend(wrap(id, scene.reserve_id(), Node { transform, ..offset_parent_in_place(scene, id) })),
    }
    Ok(())
}

/// Gives the rest of each changed character the motion of its head, and notes what that scales.
fn push_character_edits(
    scene: &mut Scene,
    changed: &[(NodeId, Transform)],
    edits: &mut Vec<Edit>,
    scaled: &mut Vec<(NodeId, f64)>,
) -> Outcome {
    let groups = RigidGroups::new(scene, &changed.iter().map(|entry| entry.0).collect::<Vec<_>>());
    let goals: HashMap<NodeId, Transform> = changed.iter().copied().collect();
    let motion = |scene: &Scene, group: usize| world_motion(scene, groups.heads[group], &goals[&groups.heads[group]]);
    for &(id, group) in groups.roots.iter().filter(|member| !goals.contains_key(&member.0)) {
        let motion = motion(scene, group).ok_or_else(|| zero_scale(scene, groups.heads[group]))?;
        TransformTarget::new(scene, id, group)?.push_edits(&motion, true, edits);
        scaled.extend(uniform_scale(motion.linear).map(|factor| (id, factor)));
    }
    // Viewers take a skin's winding from its mesh's node.
    for &(id, group) in &groups.skinned {
        if let Some(mirror) = motion(scene, group).filter(|motion| motion.is_mirror() && scene.children(id).is_empty())
        {
            TransformTarget::new(scene, id, group)?.push_edits(&mirror, true, edits);
        }
    }
    Ok(())
}

/// The edits that scale the ranges of the lights and cameras in `scaled`. Nested subtrees multiply their factors.
fn range_edits(scene: &Scene, scaled: &[(NodeId, f64)]) -> Vec<Edit> {
    let own_factors: BTreeMap<NodeId, f64> = scaled.iter().copied().collect();
    let tops = scene.topmost(&own_factors.keys().copied().collect::<Vec<_>>());
    let mut stack: Vec<(NodeId, f64)> = tops.into_iter().map(|id| (id, 1.0)).collect();
    let mut edits = Vec::new();
    while let Some((id, inherited)) = stack.pop() {
        let factor = inherited * own_factors.get(&id).unwrap_or(&1.0);
        let details = &scene[id].details;
        edits.extend(has_ranges(details).then(|| scale_ranges(id, details, factor)));
        stack.extend(scene.children(id).iter().map(|&child| (child, factor)));
    }
    edits
}

/// The matrix that turns `old` into `new` in the parent's space. `None` if a zero scale would have to change.
fn difference(old: &Transform, new: &Transform) -> Option<DAffine3> {
    if *old == (Transform { translation: old.translation, ..*new }) {
        return Some(DAffine3::from_translation(new.translation - old.translation));
    }
    Some(new.matrix() * invert(&old.matrix())?)
}

/// The motion in the world that gives a node the local transform `new`.
fn world_motion(scene: &Scene, id: NodeId, new: &Transform) -> Option<Motion> {
    let old = local_transform(scene, id);
    let parent = scene.parent_world(with_offset_parent(scene, id));
    let linear = match difference(&old, new)?.matrix3 {
        linear if linear == DMat3::IDENTITY => linear,
        linear => parent.matrix3 * linear * invert(&parent)?.matrix3,
    };
    Some(Motion {
        pivot: parent.transform_point3(old.translation),
        linear,
        offset: parent.transform_vector3(new.translation - old.translation),
        kind: MotionKind::Exact,
    })
}

fn zero_scale(scene: &Scene, id: NodeId) -> Refusal {
    Refusal::new(format!("{} is skinned or animated and has a zero scale; scale its joints or parent", scene.label(id)))
}
