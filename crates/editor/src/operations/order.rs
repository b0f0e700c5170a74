//! The order of siblings. Each holds a number and a newcomer takes one in between, so the others stay as they are.

use std::collections::HashSet;

use maquette_scene::{Edit, NodeId, ParentLink, Scene};

use super::hierarchy::reparent;
use super::offset_parent::with_offset_parent;
use crate::document::Document;
use crate::node_set::NodeSet;
use crate::refusal::Outcome;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reorder {
    Up,
    Down,
    First,
    Last,
}

/// Moves the selected ones among the active node and its siblings.
pub(crate) fn reorder(document: &mut Document, to: Reorder) -> Outcome {
    let scene = &document.scene;
    let parent = document.selection.active().and_then(|active| scene.parent(with_offset_parent(scene, active)));
    let selected: NodeSet = document.selection.nodes().iter().map(|&id| with_offset_parent(scene, id)).collect();
    let siblings = || scene.siblings_under(parent).iter().copied().filter(|&id| scene.is_shown(id));
    let (moving, staying): (Vec<NodeId>, Vec<NodeId>) = siblings().partition(|&id| selected.contains(id));
    let now = siblings().position(|id| selected.contains(id)).unwrap_or(0);
    let place = match to {
        Reorder::Up => now.saturating_sub(1),
        Reorder::Down => now + 1,
        Reorder::First => 0,
        Reorder::Last => staying.len(),
    };
    reparent(document, &moving, parent, staying.get(place).copied())
}

/// Living `nodes`, sorted depth first as the outliner lists them.
pub(crate) fn in_outliner_order(scene: &Scene, mut nodes: Vec<NodeId>) -> Vec<NodeId> {
    if nodes.windows(2).all(|pair| scene.parent(pair[0]) == scene.parent(pair[1])) {
        nodes.sort_by(|&a, &b| scene[a].slot.order.total_cmp(&scene[b].slot.order).then(a.cmp(&b)));
        return nodes;
    }
    // Only the branches that lead to one of them are walked.
    let mut on_a_path = NodeSet::default();
    for &id in &nodes {
        on_a_path.insert_path(scene.lineage(id));
    }
    let wanted: NodeSet = nodes.into_iter().collect();
    let below = |parent| scene.siblings_under(parent).iter().rev().copied().filter(|&id| on_a_path.contains(id));
    let mut stack: Vec<NodeId> = below(None).collect();
    let mut ordered = Vec::new();
    while let Some(id) = stack.pop() {
        ordered.extend(wanted.contains(id).then_some(id));
        stack.extend(below(Some(id)));
    }
    ordered
}

/// Slots for `nodes` in a row, and the edits that renumber their siblings if the gap is too narrow to divide.
/// `None` when they stand so already.
pub(crate) fn make_room(
    scene: &Scene,
    nodes: &[NodeId],
    parent: Option<NodeId>,
    before: Option<NodeId>,
) -> Option<(Vec<ParentLink>, Vec<Edit>)> {
    let moving: HashSet<NodeId> = nodes.iter().copied().collect();
    let siblings = scene.siblings_under(parent);
    let cut = before.and_then(|before| siblings.iter().position(|&id| id == before)).unwrap_or(siblings.len());
    let [ahead, behind] = [&siblings[..cut], &siblings[cut..]]
        .map(|part| part.iter().copied().filter(|id| !moving.contains(id)).collect::<Vec<_>>());
    if [&ahead, nodes, &behind].concat() == siblings {
        return None;
    }
    let template = scene.last_slot(parent);
    let span = nodes.len() as f64 + 1.0;
    let order = |id: &NodeId| scene[*id].slot.order;
    let (low, mut high) = match (ahead.last().map(order), behind.first().map(order)) {
        (_, None) => (template.order - 1.0, template.order - 1.0 + span),
        (None, Some(high)) => (high - span, high),
        (Some(low), Some(high)) => (low, high),
    };
    let mut edits = Vec::new();
    if (high - low) / span < 1e-9 * low.abs().max(1.0) {
        high = low + span;
        edits.extend(
            behind
                .iter()
                .zip(0..)
                .map(|(&id, at)| Edit::Place(id, ParentLink { order: high + f64::from(at), ..scene[id].slot })),
        );
    }
    let slot = |(&id, at): (&NodeId, u32)| {
        let kept = if scene.parent(id) == parent { scene[id].slot } else { template };
        ParentLink { order: low + (high - low) * f64::from(at) / span, ..kept }
    };
    Some((nodes.iter().zip(1..).map(slot).collect(), edits))
}
