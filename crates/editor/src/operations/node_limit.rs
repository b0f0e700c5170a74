//! Keeps a scene within the number of nodes that its saved document may have.

use maquette_scene::{MAX_NODES, Placement, Scene, Scope};

use crate::refusal::{Outcome, require};

/// Refuses if `added` more nodes would pass the limit. Call it before any memory is taken for them.
pub(crate) fn require_room(scene: &Scene, added: usize) -> Outcome {
    let fits = |present: usize| present.saturating_add(added) <= MAX_NODES;
    // The count of ids is an upper bound that costs nothing to read.
    let has_room = fits(scene.id_limit()) || fits(scene.node_count() + deleted_source_nodes(scene));
    require(has_room, &format!("the scene would pass the limit of {} million nodes", MAX_NODES / 1_000_000))
}

/// Opening a document places each model whole before it deletes from it, so those deleted nodes count too.
fn deleted_source_nodes(scene: &Scene) -> usize {
    let deleted_in = |placement: &Placement| {
        let ids = || placement.wrapper.into_iter().chain(placement.node_ids().iter().map(|entry| entry.1));
        let is_saved = placement.scope == Scope::Primary || ids().any(|id| scene.contains(id));
        if is_saved { ids().filter(|&id| !scene.contains(id)).count() } else { 0 }
    };
    scene.placements().map(|(_, placement)| deleted_in(placement)).sum()
}
