//! Picking whole models, and going into and out of them.
//!
//! There is no list of entered models: a model is entered while the active node is one of its parts. So undo, the
//! outliner and a click elsewhere all leave the right thing entered.

use foldhash::HashSet;
use maquette_scene::{NodeId, NodeSource, Scene};

use crate::SelectMode;
use crate::context::Context;
use crate::document::Document;
use crate::operations::level::layers::{group_of_parts, holds_copies};
use crate::operations::level::single_copy::{pick_copy, picked_copy};

/// Whether a click takes a whole model. Unless a command has said, it does in the window and not in scripts.
pub(crate) fn picks_models(context: &Context) -> bool {
    context.session.picks_models.unwrap_or(context.session.is_interactive)
}

/// The models that a node is or is part of, innermost first. A model parented to another is no part of that one.
fn models_around(scene: &Scene, id: NodeId) -> Vec<NodeId> {
    let is_wrapper = |id: NodeId| matches!(scene[id].origin, NodeSource::Wrapper(_));
    let layer = group_of_parts(scene, id);
    let mut models = Vec::new();
    for id in scene.lineage(id).filter(|&id| scene.contains(id)) {
        if is_wrapper(id) || layer == Some(id) || scene.source_node(id).is_some_and(|source| source.is_model) {
            models.push(id);
        }
        if is_wrapper(id) {
            break;
        }
    }
    models
}

/// The outermost model that a node is part of, or else the node.
pub(crate) fn whole_model(scene: &Scene, id: NodeId) -> NodeId {
    models_around(scene, id).pop().unwrap_or(id)
}

/// The models that are entered, innermost first.
fn entered(document: &Document) -> Vec<NodeId> {
    let inside = document.selection.active().or(picked_copy(document).map(|picked| picked.node));
    let mut models = inside.map(|id| models_around(&document.scene, id)).unwrap_or_default();
    // What lies within a selected model moves with it, so that model is not entered.
    let selected = models.iter().rposition(|&model| document.selection.contains(model));
    models.drain(..selected.map_or(0, |at| at + 1));
    models
}

/// What a click selects for each of `parts`, in order and without repeats.
pub(crate) fn as_picked(context: &Context, parts: Vec<NodeId>) -> Vec<NodeId> {
    if !picks_models(context) {
        return parts;
    }
    let entered = entered(&context.document);
    let picked =
        |id: NodeId| models_around(&context.document.scene, id).into_iter().rfind(|model| !entered.contains(model));
    let mut seen = HashSet::default();
    parts.into_iter().map(|id| picked(id).unwrap_or(id)).filter(|&id| seen.insert(id)).collect()
}

/// Goes one level into the active node, towards `part` and its GPU instance. Says whether there was such a level.
pub(crate) fn enter(document: &mut Document, part: NodeId, instance: Option<usize>) -> bool {
    let scene = &document.scene;
    let mut levels = models_around(scene, part);
    levels.retain(|&model| model != part);
    // The meshes of scattered copies are no level of their own.
    if group_of_parts(scene, part).is_none() || !holds_copies(scene, part) {
        levels.insert(0, part);
    }
    match levels.iter().position(|&level| Some(level) == document.selection.active()) {
        Some(0) => {
            instance.filter(|_| holds_copies(scene, part)).is_some_and(|index| pick_copy(document, part, index).is_ok())
        }
        Some(level) => {
            document.select(&[levels[level - 1]], SelectMode::Replace);
            true
        }
        None => false,
    }
}

/// The node that Escape would select: the model that is entered, or the node of the picked copy.
pub(crate) fn level_above(context: &Context) -> Option<NodeId> {
    let document = &context.document;
    match picked_copy(document) {
        Some(picked) => Some(group_of_parts(&document.scene, picked.node).unwrap_or(picked.node)),
        None => entered(document).first().copied().filter(|_| picks_models(context)),
    }
}

pub(crate) fn leave(context: &mut Context) {
    if let Some(above) = level_above(context) {
        context.document.select(&[above], SelectMode::Replace);
    }
}
