//! Duplicating, copying and pasting.

use std::sync::Arc;

use super::fragment::{Destination, Fragment};
use super::node_limit::require_room;
use crate::refusal::{Outcome, Refusal};
use crate::{Editor, StateId};

/// The nodes that were last copied or cut.
#[derive(Clone, Debug)]
pub(crate) struct Clipboard {
    nodes: Arc<Fragment>,
    /// Identifies the document that they were copied from.
    document: StateId,
}

impl Editor {
    /// Copies the selection within the open transaction, and selects the copies.
    pub(crate) fn duplicate_selection(&mut self) -> Outcome {
        let movable = self.require_movable()?;
        let count = self.scene.topmost(&movable).into_iter().flat_map(|root| self.scene.subtree(root)).count();
        require_room(&self.scene, count)?;
        self.add_copy(&Fragment::capture(&self.scene, &movable), Destination::BesideOriginals)
    }

    pub(crate) fn copy(&mut self) -> Outcome {
        self.clipboard = Some(self.copy_selection());
        Ok(())
    }

    pub(crate) fn cut(&mut self) -> Outcome {
        let clipboard = self.copy_selection();
        self.transact("Cut", Self::delete)?;
        self.clipboard = Some(clipboard);
        Ok(())
    }

    pub(crate) fn paste(&mut self) -> Outcome {
        let clipboard = self.clipboard.clone().ok_or_else(|| Refusal::new("nothing has been copied"))?;
        let is_same_document = clipboard.document == self.history.opened_state();
        let destination = if is_same_document { Destination::TopLevel } else { Destination::OtherDocument };
        self.transact("Paste", |editor| editor.add_copy(&clipboard.nodes, destination))
    }

    fn copy_selection(&self) -> Clipboard {
        let nodes = Fragment::capture(&self.scene, self.selection.nodes()).into();
        Clipboard { nodes, document: self.history.opened_state() }
    }

    fn add_copy(&mut self, fragment: &Fragment, destination: Destination) -> Outcome {
        let (edits, selections) = fragment.copies(&mut self.scene, 1, destination)?;
        self.stage(edits)?;
        self.selection.set(&selections.concat());
        Ok(())
    }
}
