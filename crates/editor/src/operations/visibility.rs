//! Hiding, locking and choosing among a file's scenes.

use maquette_scene::{NodeId, NodeProperties};

use super::properties::change_details;
use crate::document::Document;
use crate::node_set::NodeSet;
use crate::refusal::{Outcome, Refusal, require};

/// The index of the file scene with this name, or this number from 1.
pub(crate) fn find_scene(document: &Document, name: &str) -> Outcome<u32> {
    let scenes = document.scene.primary_asset().map_or(&[][..], |asset| &asset.scenes);
    let by_number = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < scenes.len());
    let index = scenes.iter().position(|scene| scene.name.as_deref() == Some(name)).or_else(by_number);
    index.map(|index| index as u32).ok_or_else(|| Refusal::new(format!("the file has no scene \"{name}\"")))
}

pub(crate) fn hide(document: &mut Document) -> Outcome {
    document.transact("Hide", |document| {
        change_details(document, "Hide", &document.scene.topmost(document.selection.nodes()), |details| {
            details.hidden = true
        })?;
        document.selection.set(&[]);
        Ok(())
    })
}

/// Hides all but the selection. Its ancestors stay, since hiding them would hide it too.
pub(crate) fn hide_others(document: &mut Document) -> Outcome {
    let scene = &document.scene;
    let mut above = NodeSet::default();
    for id in scene.topmost(document.selection.nodes()) {
        above.insert_path(scene.ancestors(id));
    }
    let beside = |id: &NodeId| scene.parent(*id).is_none_or(|parent| above.contains(parent));
    let others = scene.walk().filter(beside).filter(|id| !above.contains(*id) && !document.selection.contains(*id));
    change_details(document, "Hide others", &others.collect::<Vec<_>>(), |details| details.hidden = true)
}

pub(crate) fn unhide(document: &mut Document) -> Outcome {
    change_details(document, "Unhide", &document.selection.snapshot(), |details| details.hidden = false)
}

pub(crate) fn reveal(document: &mut Document) -> Outcome {
    let hidden: Vec<NodeId> = document.scene.walk().filter(|&id| document.scene[id].details.hidden).collect();
    document.transact("Reveal", |document| {
        change_details(document, "Reveal", &hidden, |details| details.hidden = false)?;
        document.selection.change(&hidden, crate::SelectMode::Add);
        Ok(())
    })
}

pub(crate) fn toggle_lock(document: &mut Document) -> Outcome {
    let nodes = document.scene.topmost(document.selection.nodes());
    let locked = !nodes.iter().all(|&id| document.scene[id].details.locked);
    change_details(document, if locked { "Lock" } else { "Unlock" }, &nodes, |details| details.locked = locked)
}

pub(crate) fn unlock_all(document: &mut Document) -> Outcome {
    let locked: Vec<NodeId> = document.scene.walk().filter(|&id| document.scene[id].details.locked).collect();
    change_details(document, "Unlock all", &locked, |details| details.locked = false)
}

/// Refuses unless some node of the shown scene has details like this.
pub(crate) fn require_any(document: &Document, has: fn(&NodeProperties) -> bool, otherwise: &str) -> Outcome {
    require(document.scene.walk().any(|id| has(&document.scene[id].details)), otherwise)
}
