//! Parenting and grouping. Nothing moves in the world.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use maquette_geom::invert;
use maquette_scene::{Edit, EditError, Node, NodeId, ParentLink, Scene, StableId, Transform};

use super::carrier::{carrier_of, is_animated, new_carrier, wrap};
use super::motion::tidied;
use super::names::unused_name;
use super::order::make_room;
use crate::Editor;
use crate::refusal::{Outcome, Refusal, require};

const CYCLE: &str = "a node cannot be the parent of one of its own ancestors";

/// A group to make. It is turned like its parent, so that its members change only their positions.
pub(super) struct NewGroup {
    pub(super) name: Arc<str>,
    pub(super) slot: ParentLink,
    /// In the world.
    pub(super) at: DVec3,
    pub(super) members: Vec<NodeId>,
}

impl Editor {
    /// Puts `nodes` under `parent`, before the sibling `before` or else last, as one undo step.
    pub fn reparent(
        &mut self,
        nodes: &[NodeId],
        parent: Option<NodeId>,
        before: Option<NodeId>,
    ) -> Result<(), Refusal> {
        self.require_reparentable(nodes, parent)?;
        let is_reorder = nodes.iter().all(|&id| self.scene.parent(id) == parent);
        self.transact(if is_reorder { "Reorder" } else { "Parent" }, |editor| {
            editor.stage_reparent(&editor.scene.topmost(nodes), parent, before)
        })
    }

    /// Why [`Editor::reparent`] would refuse, if it would.
    pub fn reparent_refusal(&self, nodes: &[NodeId], parent: Option<NodeId>) -> Option<Refusal> {
        self.require_reparentable(nodes, parent).err()
    }

    fn require_reparentable(&self, nodes: &[NodeId], parent: Option<NodeId>) -> Outcome {
        let scene = &self.scene;
        if !nodes.iter().chain(&parent).all(|&id| scene.contains(id)) {
            return Err(EditError::NoSuchNode.into());
        }
        let above: HashSet<NodeId> = parent.into_iter().flat_map(|parent| scene.lineage(parent)).collect();
        require(!nodes.iter().any(|id| above.contains(id)), CYCLE)?;
        let leaving: Vec<NodeId> = nodes.iter().copied().filter(|&id| scene.parent(id) != parent).collect();
        let Some(joint) = joint_torn_from_skeleton(scene, &leaving, parent) else { return Ok(()) };
        let name = scene.label(joint);
        Err(Refusal::new(format!("{name} is a joint, and cannot leave its skeleton for another parent")))
    }

    pub(crate) fn require_parentable(&self) -> Outcome {
        let [_, .., active] = *self.selection.nodes() else {
            return Err(Refusal::new("select the children first, then their parent"));
        };
        require(!self.scene.ancestors(active).any(|id| self.selection.contains(id)), CYCLE)
    }

    pub(crate) fn parent_to_active(&mut self) -> Outcome {
        let selected = self.selection.snapshot();
        let Some((&parent, children)) = selected.split_last() else { return Ok(()) };
        let newcomers: Vec<NodeId> =
            children.iter().copied().filter(|&id| self.scene.parent(id) != Some(parent)).collect();
        self.reparent(&newcomers, Some(parent), None)
    }

    pub(crate) fn unparent(&mut self) -> Outcome {
        let has_parent = |id: &NodeId| self.scene.parent(self.with_carrier(*id)).is_some();
        let nested: Vec<NodeId> = self.selection.nodes().iter().copied().filter(has_parent).collect();
        if nested.is_empty() {
            self.notify("The selection is at the top level already");
        }
        self.require_reparentable(&nested, None)?;
        self.transact("Unparent", |editor| editor.stage_reparent(&nested, None, None))
    }

    pub(crate) fn group(&mut self) -> Outcome {
        let members = self.scene.topmost(self.selection.nodes());
        let members: Vec<NodeId> = members.into_iter().map(|id| self.with_carrier(id)).collect();
        let parent = common_ancestor(&self.scene, &members);
        self.require_reparentable(&members, parent)?;
        let first = members.iter().copied().find(|&id| self.scene.parent(id) == parent);
        let slot = first.map_or(self.scene.last_slot(parent), |first| self.scene.slot_replacing(first));
        let group = NewGroup { name: unused_name(&self.scene, "Group"), slot, at: self.median_origin(), members };
        self.add_groups("Group", vec![group])
    }

    /// Inserts and selects groups, and puts their members under them.
    pub(super) fn add_groups(&mut self, label: &str, groups: Vec<NewGroup>) -> Outcome {
        let ids: Vec<NodeId> = groups.iter().map(|_| self.scene.reserve_id()).collect();
        let node = |(&id, group): (&NodeId, &NewGroup)| {
            let local =
                Transform::from_translation(self.parent_from_world(group.slot.parent)?.transform_point3(group.at));
            let transform = tidied(&local, &Transform::IDENTITY);
            Ok((id, Node { slot: group.slot, transform, ..Node::made(StableId::random(), &group.name) }))
        };
        let nodes = ids.iter().zip(&groups).map(node).collect::<Outcome<_>>()?;
        self.transact(label, |editor| {
            editor.stage(vec![Edit::Insert(nodes)])?;
            editor.stage_in_rest_pose(|editor| {
                let moves = ids
                    .iter()
                    .zip(&groups)
                    .map(|(&id, group)| editor.reparenting_edits(&group.members, Some(id), None));
                Ok(moves.collect::<Outcome<Vec<_>>>()?.concat())
            })?;
            editor.selection.set(&ids);
            Ok(())
        })
    }

    /// An animated node's carrier goes wherever it does.
    pub(super) fn with_carrier(&self, id: NodeId) -> NodeId {
        carrier_of(&self.scene, id).filter(|_| is_animated(&self.scene, id)).unwrap_or(id)
    }

    fn parent_from_world(&self, parent: Option<NodeId>) -> Outcome<DAffine3> {
        let Some(parent) = parent else { return Ok(DAffine3::IDENTITY) };
        let refusal =
            || Refusal::new(format!("{} has a zero scale, so it cannot be a parent", self.scene.label(parent)));
        invert(&self.scene.world(parent)).ok_or_else(refusal)
    }

    fn stage_reparent(&mut self, nodes: &[NodeId], parent: Option<NodeId>, before: Option<NodeId>) -> Outcome {
        self.stage_in_rest_pose(|editor| editor.reparenting_edits(nodes, parent, before))
    }

    /// The rest pose is what is saved, so that is what must not move.
    fn stage_in_rest_pose(&mut self, plan: impl FnOnce(&mut Self) -> Outcome<Vec<Edit>>) -> Outcome {
        let playback = self.scene.playback();
        self.scene.set_playback(None);
        let edits = plan(self);
        self.scene.set_playback(playback);
        self.stage(edits?)
    }

    fn reparenting_edits(
        &mut self,
        nodes: &[NodeId],
        parent: Option<NodeId>,
        before: Option<NodeId>,
    ) -> Outcome<Vec<Edit>> {
        let carried = |&id: &NodeId| Some(self.with_carrier(id)).filter(|&outer| Some(outer) != parent).unwrap_or(id);
        let nodes: Vec<NodeId> = nodes.iter().map(carried).collect();
        let Some((slots, mut edits)) = make_room(&self.scene, &nodes, parent, before) else { return Ok(Vec::new()) };
        for (id, slot) in nodes.into_iter().zip(slots) {
            let (old, old_parent) = (self.scene[id].transform, self.scene.parent(id));
            if old_parent == parent {
                edits.push(Edit::Place(id, slot));
                continue;
            }
            let delta = self.parent_from_world(parent)? * self.scene.parent_world(id);
            if !is_animated(&self.scene, id) {
                edits.extend([Edit::Place(id, slot), Edit::Transform(id, tidied(&old.transformed_by(&delta), &old))]);
            } else {
                let transform = tidied(&Transform::IDENTITY.transformed_by(&delta), &Transform::IDENTITY);
                let carrier = Node { slot, transform, ..new_carrier(&self.scene, id) };
                edits.extend(wrap(id, self.scene.reserve_id(), carrier));
            }
        }
        Ok(edits)
    }
}

/// The deepest node above all of `nodes`.
fn common_ancestor(scene: &Scene, nodes: &[NodeId]) -> Option<NodeId> {
    let chain: Vec<NodeId> = scene.ancestors(*nodes.first()?).collect();
    let heights: HashMap<NodeId, usize> = chain.iter().copied().zip(0..).collect();
    let meeting =
        |&id: &NodeId| scene.ancestors(id).find_map(|above| heights.get(&above).copied()).unwrap_or(chain.len());
    chain.get(nodes.iter().map(meeting).max()?).copied()
}

/// glTF wants a skin's joints under one root, so some cannot go where the others are not.
fn joint_torn_from_skeleton(scene: &Scene, leaving: &[NodeId], parent: Option<NodeId>) -> Option<NodeId> {
    scene.skinned_nodes().next()?;
    let leaving: HashSet<NodeId> = leaving.iter().copied().collect();
    let top = |joint: NodeId| scene.lineage(joint).find(|id| leaving.contains(id));
    scene.skinned_nodes().map(|skinned| scene.joints(skinned)).find_map(|joints| {
        let first = joints.iter().copied().find(|&joint| top(joint).is_some())?;
        let stay_together =
            joints.iter().all(|&joint| top(joint).is_some() && (parent.is_some() || top(joint) == top(first)));
        (!stay_together && !parent.is_some_and(|parent| joints.contains(&parent))).then_some(first)
    })
}
