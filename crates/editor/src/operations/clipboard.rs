//! Duplicating, copying and pasting.

use std::sync::Arc;

use super::copied_nodes::{ClipboardNodes, Destination};
use super::delete::delete;
use super::node_limit::require_room;
use crate::StateId;
use crate::document::Document;
use crate::refusal::Outcome;

/// The nodes that were last copied or cut.
#[derive(Clone, Debug)]
pub(crate) struct Clipboard {
    nodes: Arc<ClipboardNodes>,
    /// Identifies the document that they were copied from.
    document: StateId,
}

/// Copies the selection within the open transaction, and selects the copies.
pub(crate) fn duplicate_selection(document: &mut Document) -> Outcome {
    let movable = document.require_movable()?;
    let count = document.scene.topmost(&movable).into_iter().flat_map(|root| document.scene.subtree(root)).count();
    require_room(&document.scene, count)?;
    add_copy(document, &ClipboardNodes::capture(&document.scene, &movable), Destination::BesideOriginals)
}

/// Deletes the selection, and returns it for pasting.
pub(crate) fn cut(document: &mut Document) -> Outcome<Clipboard> {
    let clipboard = copy_selection(document);
    document.transact("Cut", delete).map(|()| clipboard)
}

pub(crate) fn paste(document: &mut Document, clipboard: &Clipboard) -> Outcome {
    let is_same_document = clipboard.document == document.history.opened_state();
    let destination = if is_same_document { Destination::TopLevel } else { Destination::OtherDocument };
    document.transact("Paste", |document| add_copy(document, &clipboard.nodes, destination))
}

pub(crate) fn copy_selection(document: &Document) -> Clipboard {
    let nodes = ClipboardNodes::capture(&document.scene, document.selection.nodes()).into();
    Clipboard { nodes, document: document.history.opened_state() }
}

fn add_copy(document: &mut Document, nodes: &ClipboardNodes, destination: Destination) -> Outcome {
    let (edits, selections) = nodes.copies(&mut document.scene, 1, destination)?;
    document.stage(edits)?;
    document.selection.set(&selections.concat());
    Ok(())
}
