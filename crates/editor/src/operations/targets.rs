//! Everything that changes when a selection is transformed, with snapshots from the start.
//!
//! That is more than the selection: the joints of [characters](super::rigid_groups), the
//! [offset parents](super::offset_parent) of animated nodes, and the [ranges](super::ranges) of cameras and lights.

use std::collections::HashMap;

use glam::{DMat3, DVec3};
use maquette_gizmo::{Amount, Space, TransformDelta};
use maquette_scene::{Edit, NodeId, NodeProperties, Scene};

use super::motion::{Motion, MotionKind};
use super::ranges::{has_light_or_camera, has_ranges, is_bare, scale_ranges, uniform_scale};
use super::rigid_groups::{Member, RigidGroups};
use super::target::TransformTarget;
use crate::document::anchor::{local_axes, parent_axes};
use crate::node_set::NodeSet;
use crate::refusal::Outcome;

/// The origin and axes of a rigid group, at the start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GroupFrame {
    /// The selected node that they are taken from.
    pub(crate) head: NodeId,
    pub(crate) origin: DVec3,
    pub(crate) axes: DMat3,
    parent_axes: DMat3,
}

#[derive(Debug)]
pub(crate) struct TransformTargets {
    groups: RigidGroups,
    /// A frame for each group, then one for each of `nested`.
    frames: Vec<GroupFrame>,
    /// The roots of the subtrees that move, ordered by group.
    targets: Vec<TransformTarget>,
    /// Used in place of `targets` for a mirror, if any. They include the skinned meshes, because viewers take a
    /// skin's winding from its mesh's node.
    mirror_targets: Vec<TransformTarget>,
    /// Selected nodes below other selected nodes. They move only when a chain curls.
    nested: Vec<TransformTarget>,
    /// The cameras and lights that move.
    ranges: Vec<(Member, NodeProperties)>,
    /// Whether anything but bare cameras, lights and empties is selected.
    has_model: bool,
}

impl TransformTargets {
    /// Takes snapshots of all that moves with `selected`. It refuses when a parent has a zero scale.
    pub(crate) fn new(scene: &mut Scene, selected: &[NodeId]) -> Outcome<Self> {
        let groups = RigidGroups::new(scene, selected);
        let is_selected: NodeSet = selected.iter().copied().collect();
        let targets_for = |scene: &mut Scene, roots: &[Member]| {
            let mut targets = Vec::with_capacity(roots.len());
            for &(id, group) in roots {
                let mut target = TransformTarget::new(scene, id, group)?;
                target.needs_exact_scale |= !is_selected.contains(id);
                targets.push(target);
            }
            Outcome::Ok(targets)
        };
        let targets = targets_for(scene, &groups.roots)?;
        let mirror_roots = mirror_roots(scene, &groups);
        let mirror_targets = targets_for(scene, &mirror_roots).unwrap_or_default();
        let with_ranges =
            lights_and_cameras(scene, &groups.roots).into_iter().filter(|&(id, _)| has_ranges(&scene[id].details));
        let ranges = with_ranges.map(|member| (member, scene[member.0].details.clone())).collect();
        Ok(Self {
            frames: groups.heads.iter().map(|&id| GroupFrame::new(scene, id)).collect(),
            has_model: !groups.heads.iter().all(|&id| is_bare(scene, id)),
            groups,
            targets,
            mirror_targets,
            nested: Vec::new(),
            ranges,
        })
    }

    /// Adds those of `selected` that are below others, so that a rotation about individual origins turns them too.
    pub(crate) fn allow_curling(&mut self, scene: &mut Scene, selected: &[NodeId]) {
        let tops = scene.topmost(selected);
        let taken: NodeSet = tops.into_iter().chain(self.targets.iter().map(|target| target.id)).collect();
        for &id in selected.iter().filter(|&&id| !taken.contains(id)) {
            self.nested.extend(TransformTarget::new(scene, id, self.frames.len()));
            self.frames.push(GroupFrame::new(scene, id));
        }
    }

    /// Every node whose geometry moves.
    pub(crate) fn nodes<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = NodeId> + 'a {
        self.groups.members(scene).map(|member| member.0)
    }

    /// Whether `id` is in one of the subtrees that move.
    pub(crate) fn moves(&self, scene: &Scene, id: NodeId) -> bool {
        scene.lineage(id).any(|id| self.targets.iter().any(|target| target.id == id))
    }

    /// The edits that give each group its motion, from the start. `motion` also gets the group's index.
    pub(crate) fn edits(&self, motion: impl Fn(usize, &GroupFrame) -> Motion) -> Vec<Edit> {
        self.drag_edits(motion, true)
    }

    /// Like [`TransformTargets::edits`], for a drag: only the last is rounded, which is slow.
    pub(crate) fn drag_edits(&self, motion: impl Fn(usize, &GroupFrame) -> Motion, is_final: bool) -> Vec<Edit> {
        let motion = |group: usize| motion(group, &self.frames[group]);
        let mut edits = self.transform_edits(&[], motion, is_final);
        edits.extend(self.range_edits(motion));
        edits
    }

    /// The edits that move one group by `offset` from its start, unrounded.
    pub(crate) fn move_group(&self, group: usize, offset: DVec3) -> Vec<Edit> {
        let first = self.targets.partition_point(|target| target.group < group);
        let mut edits = Vec::new();
        for target in self.targets[first..].iter().take_while(|target| target.group == group) {
            target.push_edits(&Motion::offset(offset), false, &mut edits);
        }
        edits
    }

    /// The edits that insert the offset parents which any move would need.
    pub(crate) fn insert_offset_parents(&self) -> Vec<Edit> {
        self.targets.iter().filter_map(TransformTarget::insert_offset_parent).flatten().collect()
    }

    /// The edits for a manipulation's change, about `pivot` or else about individual origins.
    pub(crate) fn edits_for(&self, change: &TransformDelta, pivot: Option<DVec3>, is_final: bool) -> Vec<Edit> {
        let kind = match change.amount {
            Amount::Scale(factors) if factors.abs() == DVec3::ONE => MotionKind::ExactScale,
            Amount::Scale(_) => MotionKind::Scale,
            _ => MotionKind::Exact,
        };
        let curls = pivot.is_none() && matches!(change.amount, Amount::Rotate { .. });
        let nested = if curls { &self.nested[..] } else { &[] };
        let uses_own_axes =
            matches!(change.space, Space::Local | Space::Parent) && self.groups.heads.len() + nested.len() > 1;
        let motion_along = |axes: &DMat3| {
            let linear = if change.amount.is_nothing() { DMat3::IDENTITY } else { change.amount.linear(axes) };
            Motion {
                pivot: DVec3::ZERO,
                linear: change.tilt.map_or(linear, DMat3::from_quat),
                offset: change.amount.offset(axes),
                kind,
            }
        };
        let own_axes = |frame: &GroupFrame| if change.space == Space::Parent { frame.parent_axes } else { frame.axes };
        let shared = motion_along(&change.axes);
        let motion = |group: usize| Motion {
            pivot: pivot.unwrap_or(self.frames[group].origin),
            ..if uses_own_axes { motion_along(&own_axes(&self.frames[group])) } else { shared }
        };
        let mut edits = self.transform_edits(nested, motion, is_final && change.is_exact);
        if self.has_model && kind == MotionKind::Scale {
            edits.extend(self.range_edits(motion));
        }
        edits
    }

    fn transform_edits(
        &self,
        nested: &[TransformTarget],
        motion: impl Fn(usize) -> Motion,
        is_tidy: bool,
    ) -> Vec<Edit> {
        let is_mirror = self.mirror_targets.iter().any(|target| motion(target.group).is_mirror());
        let targets = if is_mirror { &self.mirror_targets } else { &self.targets };
        let mut edits = Vec::with_capacity(targets.len());
        for target in targets.iter().chain(nested) {
            target.push_edits(&motion(target.group), is_tidy, &mut edits);
        }
        edits
    }

    fn range_edits(&self, motion: impl Fn(usize) -> Motion) -> impl Iterator<Item = Edit> {
        self.ranges.iter().filter_map(move |((id, group), details)| {
            Some(scale_ranges(*id, details, uniform_scale(motion(*group).linear)?))
        })
    }
}

impl GroupFrame {
    fn new(scene: &Scene, head: NodeId) -> Self {
        Self {
            head,
            origin: scene.world(head).translation,
            axes: local_axes(scene, head),
            parent_axes: parent_axes(scene, head),
        }
    }
}

/// The groups' subtrees together with their outside skinned meshes. Empty when there are no such meshes.
fn mirror_roots(scene: &Scene, groups: &RigidGroups) -> Vec<Member> {
    if groups.skinned.is_empty() {
        return Vec::new();
    }
    let all = || groups.roots.iter().chain(&groups.skinned).copied();
    let group_of: HashMap<NodeId, usize> = all().collect();
    let roots = scene.topmost(&all().map(|member| member.0).collect::<Vec<_>>());
    roots.into_iter().map(|id| (id, group_of[&id])).collect()
}

/// The lights and cameras in these subtrees. It walks down the subtrees or up from the scene's lights, whichever are
/// fewer.
fn lights_and_cameras(scene: &Scene, roots: &[Member]) -> Vec<Member> {
    let count = scene.lights_and_cameras().len();
    let members = roots.iter().flat_map(|&(root, group)| scene.subtree(root).map(move |id| (id, group)));
    let mut few: Vec<Member> = members.take(count + 1).collect();
    if few.len() <= count {
        few.retain(|&(id, _)| has_light_or_camera(scene, id));
        return few;
    }
    // Each answer is remembered along the path walked, so a deep chain costs its length once.
    let mut groups: HashMap<NodeId, Option<usize>> = HashMap::new();
    if count > 0 {
        groups.extend(roots.iter().map(|&(root, group)| (root, Some(group))));
    }
    let mut found = Vec::new();
    for id in scene.lights_and_cameras() {
        let group = scene.lineage(id).find_map(|above| groups.get(&above).copied()).flatten();
        let path: Vec<NodeId> = scene.lineage(id).take_while(|above| !groups.contains_key(above)).collect();
        groups.extend(path.into_iter().map(|above| (above, group)));
        found.extend(group.map(|group| (id, group)));
    }
    found
}
