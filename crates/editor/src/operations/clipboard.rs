//! Duplicating, copying and pasting.

use super::fragment::{Destination, Fragment};
use crate::Editor;
use crate::refusal::{Outcome, Refusal};

impl Editor {
    /// Copies the selection within the open transaction, and selects the copies.
    pub(crate) fn duplicate_selection(&mut self) -> Outcome {
        let movable = self.require_movable()?;
        self.add_copy(&Fragment::capture(&self.scene, &movable), Destination::BesideOriginals)
    }

    pub(crate) fn copy(&mut self) -> Outcome {
        self.clipboard = Some(Fragment::capture(&self.scene, self.selection.nodes()));
        Ok(())
    }

    pub(crate) fn cut(&mut self) -> Outcome {
        let fragment = Fragment::capture(&self.scene, self.selection.nodes());
        self.transact("Cut", Self::delete)?;
        self.clipboard = Some(fragment);
        Ok(())
    }

    pub(crate) fn paste(&mut self) -> Outcome {
        let fragment = self.clipboard.clone().ok_or_else(|| Refusal::new("nothing has been copied"))?;
        self.transact("Paste", |editor| editor.add_copy(&fragment, Destination::TopLevel))
    }

    fn add_copy(&mut self, fragment: &Fragment, destination: Destination) -> Outcome {
        let (edits, selections) = fragment.copies(&mut self.scene, 1, destination);
        self.stage(edits)?;
        self.selection.set(&selections.concat());
        Ok(())
    }
}
