//! Putting nodes under new groups. Nothing moves in the world.

use std::collections::HashMap;

use glam::DVec3;
use maquette_scene::{Edit, Node, NodeId, Scene, StableId, Transform};

use super::cursor::median_origin;
use super::file_scenes::{has_several_scenes, in_scenes, scenes_showing};
use super::hierarchy::{parent_from_world, reparenting_edits, require_reparentable, stage_in_rest_pose};
use super::motion::tidied;
use super::names::unused_name;
use super::offset_parent::with_offset_parent;
use super::order::in_outliner_order;
use crate::document::Document;
use crate::refusal::Outcome;

/// A group to make. It is turned like its parent, so that its members change only their positions.
pub(crate) struct NewGroup {
    /// The group's node, with its name and place, and no transform yet.
    pub(crate) node: Node,
    /// Its origin in the world.
    pub(crate) at: DVec3,
    pub(crate) members: Vec<NodeId>,
}

/// Puts the selection under a new group, which takes the place of its first member.
pub(crate) fn group(document: &mut Document) -> Outcome {
    let scene = &document.scene;
    let tops = scene.topmost(document.selection.nodes());
    let members = in_outliner_order(scene, tops.into_iter().map(|id| with_offset_parent(scene, id)).collect());
    let parent = common_ancestor(scene, &members);
    require_reparentable(scene, &members, parent)?;
    let first = members.iter().copied().find(|&id| scene.parent(id) == parent);
    let slot = first.map_or(scene.last_slot(parent), |first| scene.slot_replacing(first));
    let node = Node { slot, ..Node::made(StableId::random(), &unused_name(scene, "Group")) };
    let node = in_scenes(node, &common_scenes(scene, &members));
    add_groups(document, "Group", vec![NewGroup { node, at: median_origin(document), members }])
}

/// Inserts and selects groups, and puts their members under them.
pub(crate) fn add_groups(document: &mut Document, label: &str, groups: Vec<NewGroup>) -> Outcome {
    let mut nodes = Vec::new();
    let mut moves = Vec::new();
    for NewGroup { node, at, members } in groups {
        let id = document.scene.reserve_id();
        let position = parent_from_world(&document.scene, node.slot.parent)?.transform_point3(at);
        let transform = tidied(&Transform::from_translation(position), &Transform::IDENTITY);
        nodes.push((id, Node { transform, ..node }));
        moves.push((id, members));
    }
    document.transact(label, |document| {
        document.stage(vec![Edit::Insert(nodes)])?;
        stage_in_rest_pose(document, |document| {
            let mut edits = Vec::new();
            for (id, members) in &moves {
                edits.extend(reparenting_edits(document, members, Some(*id), None)?);
            }
            Ok(edits)
        })?;
        document.selection.set(&moves.iter().map(|entry| entry.0).collect::<Vec<_>>());
        Ok(())
    })
}

/// The deepest node above all of `nodes`.
fn common_ancestor(scene: &Scene, nodes: &[NodeId]) -> Option<NodeId> {
    let chain: Vec<NodeId> = scene.ancestors(*nodes.first()?).collect();
    let heights: HashMap<NodeId, usize> = chain.iter().copied().zip(0..).collect();
    let meeting =
        |&id: &NodeId| scene.ancestors(id).find_map(|above| heights.get(&above).copied()).unwrap_or(chain.len());
    chain.get(nodes.iter().map(meeting).max()?).copied()
}

/// The scenes that show all of `nodes`. Empty for a file with one scene.
fn common_scenes(scene: &Scene, nodes: &[NodeId]) -> Vec<u32> {
    if !has_several_scenes(scene) {
        return Vec::new();
    }
    let intersect = |mut all: Vec<u32>, own: Vec<u32>| {
        all.retain(|index| own.binary_search(index).is_ok());
        all
    };
    nodes.iter().map(|&id| scenes_showing(scene, id)).reduce(intersect).unwrap_or_default()
}
