//! Which nodes really change when some are moved, with their start snapshots.
//!
//! glTF ignores a skinned mesh's own transform, so its joints move with it. A change that playback would overwrite
//! goes to the node's [carrier](super::carrier).

use std::collections::{HashMap, HashSet};

use glam::{DMat3, DVec3};
use maquette_geom::invert;
use maquette_gizmo::{Amount, Space, TransformDelta};
use maquette_scene::{Edit, Node, NodeId, Scene, Transform};

use super::carrier::{carrier_of, driven_channels, is_overwritten, new_carrier, wrap};
use super::local_axes;
use super::motion::{Frame, Motion, MotionKind, tidied};
use crate::node_set::NodeSet;
use crate::refusal::{Outcome, Refusal};

/// A node that the user moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leader {
    pub(super) id: NodeId,
    pub(super) origin: DVec3,
    axes: DMat3,
}

#[derive(Debug)]
struct Mover {
    id: NodeId,
    /// Whose motion it takes: itself, unless it is a joint.
    leader: usize,
    start: Transform,
    frame: Frame,
    animated: Option<Box<Animated>>,
}

#[derive(Debug)]
struct Animated {
    /// Translation, rotation, scale.
    driven: [bool; 3],
    carrier: NodeId,
    /// The carrier as it is, or as it would be inserted.
    node: Node,
    exists: bool,
    frame: Frame,
}

#[derive(Debug)]
pub(crate) struct Movers {
    leaders: Vec<Leader>,
    movers: Vec<Mover>,
    /// Selected nodes that others carry. They move only when a chain curls.
    carried: Vec<Mover>,
    /// How many leaders are not carried.
    leader_count: usize,
}

impl Movers {
    /// Refuses when a node is under a parent that flattens space.
    pub(super) fn new(scene: &mut Scene, selected: &[NodeId]) -> Outcome<Self> {
        let top = scene.topmost(selected);
        let mut movers = Vec::with_capacity(top.len());
        let joints = joints_moved_by(scene, &top);
        if joints.is_empty() {
            for (leader, &id) in top.iter().enumerate() {
                movers.push(Mover::new(scene, id, leader)?);
            }
        } else {
            let all: Vec<(NodeId, usize)> = top.iter().copied().zip(0..).chain(joints).collect();
            let leader_of: HashMap<NodeId, usize> = all.iter().rev().copied().collect();
            for id in scene.topmost(&all.iter().map(|entry| entry.0).collect::<Vec<_>>()) {
                movers.push(Mover::new(scene, id, leader_of[&id])?);
            }
        }
        let leaders: Vec<Leader> = top.iter().map(|&id| Leader::new(scene, id)).collect();
        Ok(Self { leader_count: leaders.len(), leaders, movers, carried: Vec::new() })
    }

    /// Adds those of `selected` that others carry, so that a rotation about individual origins turns them too.
    pub(super) fn allow_curling(&mut self, scene: &mut Scene, selected: &[NodeId]) {
        let leaders = self.leaders.iter().map(|leader| leader.id);
        let taken: NodeSet = leaders.chain(self.movers.iter().map(|mover| mover.id)).collect();
        for &id in selected.iter().filter(|&&id| !taken.contains(id)) {
            self.carried.extend(Mover::new(scene, id, self.leaders.len()));
            self.leaders.push(Leader::new(scene, id));
        }
    }

    /// Every node that goes along.
    pub(crate) fn nodes<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = NodeId> + 'a {
        self.movers.iter().flat_map(|mover| scene.subtree(mover.id))
    }

    pub(crate) fn carries(&self, scene: &Scene, id: NodeId) -> bool {
        scene.lineage(id).any(|id| self.movers.iter().any(|mover| mover.id == id))
    }

    /// The edits that give each leader its motion, from the start. `motion` gets the leader's position too.
    pub(super) fn edits(&self, motion: impl Fn(usize, &Leader) -> Motion, is_tidy: bool) -> Vec<Edit> {
        self.edits_of(self.movers.iter(), motion, is_tidy)
    }

    /// The edits for a manipulation's change, about `pivot` or else about individual origins.
    pub(crate) fn edits_for(&self, change: &TransformDelta, pivot: Option<DVec3>, is_final: bool) -> Vec<Edit> {
        let kind = match change.amount {
            Amount::Scale(factors) if factors.abs() == DVec3::ONE => MotionKind::Mirror,
            Amount::Scale(_) => MotionKind::Scale,
            _ => MotionKind::Exact,
        };
        let curls = pivot.is_none() && matches!(change.amount, Amount::Rotate { .. });
        let carried = if curls { &self.carried[..] } else { &[] };
        let uses_own_axes = change.space == Space::Local && self.leader_count + carried.len() > 1;
        let motion_along = |axes: &DMat3| {
            let linear = if change.amount.is_nothing() { DMat3::IDENTITY } else { change.amount.linear(axes) };
            Motion {
                pivot: DVec3::ZERO,
                linear: change.tilt.map_or(linear, DMat3::from_quat),
                offset: change.amount.offset(axes),
                kind,
            }
        };
        let shared = motion_along(&change.axes);
        let motion = |_, leader: &Leader| Motion {
            pivot: pivot.unwrap_or(leader.origin),
            ..if uses_own_axes { motion_along(&leader.axes) } else { shared }
        };
        self.edits_of(self.movers.iter().chain(carried), motion, is_final && change.is_exact)
    }

    fn edits_of<'a>(
        &self,
        movers: impl Iterator<Item = &'a Mover>,
        motion: impl Fn(usize, &Leader) -> Motion,
        is_tidy: bool,
    ) -> Vec<Edit> {
        let mut edits = Vec::with_capacity(self.movers.len());
        for mover in movers {
            mover.push_edits(&motion(mover.leader, &self.leaders[mover.leader]), is_tidy, &mut edits);
        }
        edits
    }
}

impl Leader {
    fn new(scene: &Scene, id: NodeId) -> Self {
        Self { id, origin: scene.world(id).translation, axes: local_axes(scene, id) }
    }
}

impl Mover {
    fn new(scene: &mut Scene, id: NodeId, leader: usize) -> Outcome<Self> {
        let (frame, driven) = (frame_of(scene, id)?, driven_channels(scene, id));
        let animated = match carrier_of(scene, id) {
            _ if driven == [false; 3] => None,
            Some(carrier) => Some(Animated {
                driven,
                carrier,
                node: scene[carrier].clone(),
                exists: true,
                frame: frame_of(scene, carrier)?,
            }),
            None => Some(Animated {
                driven,
                carrier: scene.reserve_id(),
                node: new_carrier(scene, id),
                exists: false,
                frame,
            }),
        };
        Ok(Self { id, leader, start: scene[id].transform, frame, animated: animated.map(Box::new) })
    }

    fn push_edits(&self, motion: &Motion, is_tidy: bool, edits: &mut Vec<Edit>) {
        let moved = |motion: &Motion, start: &Transform, frame: &Frame| {
            let moved = motion.apply(start, frame);
            if is_tidy { tidied(&moved, start) } else { moved }
        };
        let own = moved(motion, &self.start, &self.frame);
        let Some(animated) =
            self.animated.as_ref().filter(|animated| is_overwritten(animated.driven, &self.start, &own))
        else {
            return edits.push(Edit::Transform(self.id, own));
        };
        let transform =
            moved(&Motion { kind: MotionKind::Exact, ..*motion }, &animated.node.transform, &animated.frame);
        if animated.exists {
            edits.push(Edit::Transform(animated.carrier, transform));
        } else {
            edits.extend(wrap(self.id, animated.carrier, Node { transform, ..animated.node.clone() }));
        }
    }
}

fn frame_of(scene: &Scene, id: NodeId) -> Outcome<Frame> {
    let world_from_parent = scene.parent_world(id);
    let refusal = || {
        Refusal::new(format!("a parent of {} has a zero scale, so it cannot be placed in the world", scene.label(id)))
    };
    Ok(Frame { world_from_parent, parent_from_world: invert(&world_from_parent).ok_or_else(refusal)?.matrix3 })
}

/// The joints of the skinned meshes in these subtrees, each with the position of its subtree.
pub(super) fn joints_moved_by(scene: &Scene, roots: &[NodeId]) -> Vec<(NodeId, usize)> {
    if scene.skinned_nodes().next().is_none() {
        return Vec::new();
    }
    let positions: HashMap<NodeId, usize> = roots.iter().copied().zip(0..).collect();
    let mut seen = HashSet::new();
    let holder = |skinned| scene.lineage(skinned).find_map(|id| positions.get(&id).copied());
    let held = scene.skinned_nodes().filter_map(|skinned| Some((skinned, holder(skinned)?)));
    held.flat_map(|(skinned, position)| scene.joints(skinned).into_iter().map(move |joint| (joint, position)))
        .filter(|entry| seen.insert(entry.0))
        .collect()
}
