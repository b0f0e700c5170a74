//! Selection commands. They skip what is hidden or locked. Invisible nodes are part of the model, and are selected.

use std::collections::HashSet;
use std::sync::Arc;

use maquette_scene::{NodeId, NodeSource};

use crate::SelectMode;
use crate::document::Document;
use crate::refusal::Outcome;

pub(crate) fn select_all(document: &mut Document) -> Outcome {
    select_where(document, |_, _| true)
}

pub(crate) fn select_inverse(document: &mut Document) -> Outcome {
    select_where(document, |document, id| !document.selection.contains(id))
}

pub(crate) fn select_same_mesh(document: &mut Document) -> Outcome {
    let mesh = |document: &Document, id| document.scene.mesh(id).map(Arc::as_ptr);
    let meshes: HashSet<_> = document.selection.nodes().iter().filter_map(|&id| mesh(document, id)).collect();
    select_where(document, |document, id| {
        document.selection.contains(id) || mesh(document, id).is_some_and(|mesh| meshes.contains(&mesh))
    })
}

/// Selects the parents of the selection instead. A root stays selected.
pub(crate) fn select_parents(document: &mut Document) -> Outcome {
    let parents: Vec<NodeId> =
        document.selection.nodes().iter().map(|&id| document.scene.parent(id).unwrap_or(id)).collect();
    document.select(&parents, SelectMode::Replace);
    Ok(())
}

pub(crate) fn select_models(document: &mut Document) -> Outcome {
    let scene = &document.scene;
    let is_top = |id: &NodeId| scene.parent(*id).is_none() || matches!(scene[*id].origin, NodeSource::Wrapper(_));
    let model = |id: NodeId| scene.lineage(id).find(is_top);
    let models: Vec<NodeId> = scene.topmost(document.selection.nodes()).into_iter().filter_map(model).collect();
    document.select(&models, SelectMode::Replace);
    Ok(())
}

/// Selects the children of the selection instead. A leaf stays selected.
pub(crate) fn select_children(document: &mut Document) -> Outcome {
    let mut children = Vec::new();
    for &id in document.selection.nodes() {
        let count = children.len();
        children.extend(document.scene.children(id).iter().filter(|&&child| is_selectable(document, child)));
        children.extend((children.len() == count).then_some(id));
    }
    document.select(&children, SelectMode::Replace);
    Ok(())
}

fn is_selectable(document: &Document, id: NodeId) -> bool {
    document.scene.is_shown(id) && !document.scene.is_hidden(id) && !document.scene.is_locked(id)
}

/// Selects the wanted nodes. The active node stays active if it is one; otherwise the first in the outliner is.
fn select_where(document: &mut Document, is_wanted: impl Fn(&Document, NodeId) -> bool) -> Outcome {
    let is_chosen = |id: &NodeId| is_selectable(document, *id) && is_wanted(document, *id);
    let mut chosen = Vec::with_capacity(document.scene.node_count());
    chosen.extend(document.scene.walk().filter(is_chosen));
    let active = document.selection.active().and_then(|active| chosen.iter().position(|&id| id == active));
    if !chosen.is_empty() {
        chosen[active.unwrap_or(0)..].rotate_left(1);
    }
    document.selection.set(&chosen);
    Ok(())
}
