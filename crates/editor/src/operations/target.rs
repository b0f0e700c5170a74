//! One node that a transform changes, with a snapshot of how it started.

use glam::DVec3;
use maquette_geom::invert;
use maquette_scene::{Edit, Node, NodeId, Scene, Transform};

use super::motion::{Motion, MotionKind, ParentFrame, tidied};
use super::offset_parent::{DrivenChannels, offset_parent, offset_parent_in_place, wrap};
use crate::refusal::{Outcome, Refusal};

#[derive(Debug)]
pub(crate) struct TransformTarget {
    pub(crate) id: NodeId,
    /// The index of the rigid group whose motion it takes.
    pub(crate) group: usize,
    /// Whether it is animated or is a joint, and so may not take the approximate scale that selected nodes get.
    pub(crate) needs_exact_scale: bool,
    start: Transform,
    /// Whether its pose for the next key changes, and not its own transform.
    is_posed: bool,
    frame: ParentFrame,
    offset_parent: Option<Box<OffsetParent>>,
}

/// Where an animated node's change goes if its own transform cannot take it.
#[derive(Debug)]
struct OffsetParent {
    driven: DrivenChannels,
    id: NodeId,
    /// The offset parent as it is, or as it would be inserted.
    node: Node,
    exists: bool,
    frame: ParentFrame,
}

impl TransformTarget {
    /// Takes a snapshot of the node. It refuses when a parent has a zero scale.
    pub(crate) fn new(scene: &mut Scene, id: NodeId, group: usize) -> Outcome<Self> {
        let frame = parent_frame(scene, id)?;
        let is_posed = scene.is_posing(id);
        let offset_parent = match (DrivenChannels::of(scene, id).filter(|_| !is_posed), offset_parent(scene, id)) {
            (None, _) => None,
            (Some(driven), Some(parent)) => {
                let frame = parent_frame(scene, parent)?;
                Some(OffsetParent { driven, id: parent, node: scene[parent].clone(), exists: true, frame })
            }
            (Some(driven), None) => {
                let node = offset_parent_in_place(scene, id);
                Some(OffsetParent { driven, id: scene.reserve_id(), node, exists: false, frame })
            }
        };
        let needs_exact_scale = offset_parent.is_some();
        let start = if is_posed { scene.posed_transform(id) } else { scene[id].transform };
        Ok(Self { id, group, needs_exact_scale, start, is_posed, frame, offset_parent: offset_parent.map(Box::new) })
    }

    /// Appends the edits that give the node `motion`, from its start. `is_tidy` rounds off arithmetic noise.
    pub(crate) fn push_edits(&self, motion: &Motion, is_tidy: bool, edits: &mut Vec<Edit>) {
        let is_exact_scale = self.needs_exact_scale && motion.kind == MotionKind::Scale;
        let motion = Motion { kind: if is_exact_scale { MotionKind::ExactScale } else { motion.kind }, ..*motion };
        let moved = |start: &Transform, frame: &ParentFrame| {
            let moved = motion.apply(start, frame);
            if is_tidy { tidied(&moved, start) } else { moved }
        };
        // A rest scale of zero, as in a clip that pops a node in, would hide a change of scale.
        let probe = Transform { scale: DVec3::ONE, ..self.start };
        match &self.offset_parent {
            Some(parent) if !parent.driven.allow(&probe, &tidied(&motion.apply(&probe, &self.frame), &probe)) => {
                let transform = moved(&parent.node.transform, &parent.frame);
                if parent.exists {
                    edits.push(Edit::Transform(parent.id, transform));
                } else {
                    edits.extend(wrap(self.id, parent.id, Node { transform, ..parent.node.clone() }));
                }
            }
            _ if self.is_posed => edits.push(Edit::Pose(self.id, Some(Box::new(moved(&self.start, &self.frame))))),
            _ => edits.push(Edit::Transform(self.id, moved(&self.start, &self.frame))),
        }
    }

    /// The edits that insert the offset parent which any move would need, if there is none yet.
    pub(crate) fn insert_offset_parent(&self) -> Option<[Edit; 2]> {
        let parent =
            self.offset_parent.as_ref().filter(|parent| !parent.exists && parent.driven.drives_translation())?;
        Some(wrap(self.id, parent.id, parent.node.clone()))
    }
}

fn parent_frame(scene: &Scene, id: NodeId) -> Outcome<ParentFrame> {
    let world_from_parent = scene.parent_world(id);
    let refusal = || {
        Refusal::new(format!("a parent of {} has a zero scale, so it cannot be placed in the world", scene.label(id)))
    };
    Ok(ParentFrame { world_from_parent, parent_from_world: invert(&world_from_parent).ok_or_else(refusal)?.matrix3 })
}
