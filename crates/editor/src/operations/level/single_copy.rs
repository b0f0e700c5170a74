//! One GPU instance: picking it, erasing it, and making it a node of its own.

use std::collections::HashMap;

use glam::DAffine3;
use maquette_geom::Aabb;
use maquette_scene::{Edit, Instances, Node, NodeId, Property, Scene, Transform};

use super::layers::{ScatterLayer, holds_copies};
use crate::document::Document;
use crate::operations::copied_nodes::{ClipboardNodes, Destination};
use crate::operations::names::unused_name;
use crate::refusal::{Outcome, Refusal, require};
use crate::{SelectMode, StateId};

/// The instance that was clicked. It takes the place of the selection until that or the document changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PickedCopy {
    pub(crate) node: NodeId,
    index: usize,
    /// Its box, and the world matrix of that.
    pub(crate) frame: (Aabb, DAffine3),
    picked_in: (StateId, u64),
}

pub(crate) fn picked_copy(document: &Document) -> Option<PickedCopy> {
    let now = (document.state(), document.selection.revision());
    document.picked_copy.filter(|picked| picked.picked_in == now && document.scene.is_visible(picked.node))
}

pub(crate) fn require_picked_copy(document: &Document) -> Outcome<PickedCopy> {
    picked_copy(document).ok_or_else(|| Refusal::new("no copy is picked; double-click into scattered copies first"))
}

/// Picks instance `index` of the active node, or of the first node below it that has instances.
pub(crate) fn pick_copy_of_selection(document: &mut Document, index: usize) -> Outcome {
    let active = document.selection.active().or(picked_copy(document).map(|picked| picked.node));
    let node =
        active.into_iter().flat_map(|id| document.scene.subtree(id)).find(|&id| holds_copies(&document.scene, id));
    pick_copy(document, node.ok_or_else(|| Refusal::new("select a node that has instances"))?, index)
}

pub(crate) fn pick_copy(document: &mut Document, node: NodeId, index: usize) -> Outcome {
    let scene = &document.scene;
    let missing = || Refusal::new(format!("{} has only {} instances", scene.label(node), scene.instance_count(node)));
    let layer = ScatterLayer::of_node(scene, node).ok_or_else(missing)?;
    let frame = (layer.in_copy, layer.world_from_layer * layer.copies.copy_matrix(index).ok_or_else(missing)?);
    document.select(&[], SelectMode::Replace);
    let picked_in = (document.state(), document.selection.revision());
    document.picked_copy = Some(PickedCopy { node, index, frame, picked_in });
    Ok(())
}

pub(crate) fn erase_copy(document: &mut Document) -> Outcome {
    let (layer, index) = picked_layer(document)?;
    document.edit("Erase a copy", without(layer, index))
}

/// Replaces the picked instance with ordinary nodes in the same place, and selects them.
pub(crate) fn extract_copy(document: &mut Document) -> Outcome {
    let (layer, index) = picked_layer(document)?;
    let scene = &mut document.scene;
    let parts: Vec<NodeId> = layer.parts().collect();
    let group = Some(layer.top).filter(|top| !parts.contains(top));
    let originals: Vec<NodeId> = group.into_iter().chain(parts).collect();
    let nodes = ClipboardNodes::capture(scene, &originals);
    let (mut edits, selections) = nodes.copies(scene, 1, Destination::BesideOriginals)?;
    let (Some(Edit::Insert(mut nodes)), [ids]) = (edits.pop(), &selections[..]) else { return Ok(()) };
    let original_of: HashMap<NodeId, NodeId> = ids.iter().copied().zip(originals.iter().copied()).collect();
    nodes.retain(|(id, _)| original_of.contains_key(id));

    let last = originals[originals.len() - 1];
    let layer_from_copy = scene[last].transform.matrix() * layer.copies.copy_matrix(index).unwrap_or_default();
    for (id, node) in &mut nodes {
        let original = original_of[id];
        let offset = scene.gpu_instances(original).map_or(DAffine3::IDENTITY, Instances::copy_from_mesh);
        let matrix = match group {
            Some(group) if group == original => node.transform.matrix() * layer_from_copy,
            Some(_) => offset,
            None => layer_from_copy * offset,
        };
        node.transform = Transform::from_matrix(&matrix);
        if group != Some(original) {
            draw_once(scene, original, node);
        }
        if group.is_none_or(|group| group == original) {
            node.slot.parent = scene.parent(original);
            node.details.name = Some(unused_name(scene, &layer.piece_name(scene)));
        }
    }
    let tops = if group.is_some() { &ids[..1] } else { ids };
    edits.push(Edit::Insert(nodes));
    edits.extend(without(layer, index));
    document.transact("Make a copy a node", |document| {
        document.stage(edits)?;
        document.selection.set(tops);
        Ok(())
    })
}

fn picked_layer(document: &Document) -> Outcome<(ScatterLayer, usize)> {
    let picked = require_picked_copy(document)?;
    require(!document.scene.is_locked(picked.node), "the copies are locked")?;
    let layer = ScatterLayer::of_node(&document.scene, picked.node).ok_or_else(|| Refusal::new("the copy is gone"))?;
    Ok((layer, picked.index))
}

fn without(mut layer: ScatterLayer, index: usize) -> Vec<Edit> {
    layer.copies = layer.copies.without_index(index);
    layer.edits()
}

/// Takes the instances from a copy of `original`. If its source would bring back its own, or a skin or a clip that the
/// instance did not have, it keeps one in place instead.
fn draw_once(scene: &Scene, original: NodeId, copy: &mut Node) {
    let is_plain = scene.source(original).is_none_or(|(asset, index)| {
        let asset = scene.asset(asset);
        let source = &asset.nodes[index as usize];
        let mut channels = asset.animations.iter().flat_map(|clip| &clip.channels);
        let moves = channels.any(|channel| channel.node == index && channel.property != Property::Weights);
        source.instances.is_none() && source.skin.is_none() && !moves
    });
    copy.details.instances = (!is_plain).then(Instances::once_in_place);
    copy.details.light = None;
    copy.details.lens = None;
}
