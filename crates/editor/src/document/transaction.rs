//! One way to change the scene, for handles, keys, fields and commands: begin, preview, then commit or cancel.

use std::sync::Arc;

use maquette_scene::{Edit, NodeId, Scene, Transform};

use super::Document;
use super::step_label::step_label;
use crate::operations::keying::auto_key;
use crate::refusal::{Outcome, Refusal, require};

/// Who opened a transaction, which decides what becomes of it when something else begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Owner {
    /// A field of the host's, whose preview is then kept.
    Host,
    /// A tool, whose preview is then dropped.
    Tool,
    /// [`Document::transact`], which other operations join.
    Operation,
}

#[derive(Debug)]
pub(super) struct Transaction {
    label: String,
    owner: Owner,
    /// Batches that undo what later previews build on, oldest first.
    unstage: Vec<Vec<Edit>>,
    unpreview: Vec<Edit>,
    selection: Arc<[NodeId]>,
    /// The label of the active node, which the transaction may remove.
    active_label: String,
}

impl Document {
    /// Starts a tool's undo step, which stays open from event to event.
    pub(crate) fn begin(&mut self, label: &str) {
        self.open(label, Owner::Tool);
    }

    /// Starts an undo step for a field of the host's.
    pub(crate) fn begin_for_host(&mut self, label: &str) {
        self.open(label, Owner::Host);
    }

    /// Whether the scene may hold changes that are not committed.
    pub(crate) fn is_previewing(&self) -> bool {
        self.transaction.is_some()
    }

    pub(crate) fn has_host_transaction(&self) -> bool {
        self.owner() == Some(Owner::Host)
    }

    pub(crate) fn has_tool_transaction(&self) -> bool {
        self.owner() == Some(Owner::Tool)
    }

    /// Renames the open step.
    pub(crate) fn set_step_label(&mut self, label: &str) {
        if let Some(transaction) = &mut self.transaction {
            label.clone_into(&mut transaction.label);
        }
    }

    fn owner(&self) -> Option<Owner> {
        Some(self.transaction.as_ref()?.owner)
    }

    fn open(&mut self, label: &str, owner: Owner) {
        if self.has_tool_transaction() {
            self.cancel();
        }
        self.commit();
        let selection = self.selection.snapshot();
        let active_label = self.selection.active().map(|id| self.scene.label(id)).unwrap_or_default();
        self.transaction = Some(Transaction {
            label: label.to_owned(),
            owner,
            unstage: Vec::new(),
            unpreview: Vec::new(),
            selection,
            active_label,
        });
    }

    /// Shows `edits` in place of the previous preview.
    pub(crate) fn preview(&mut self, edits: Vec<Edit>) -> Outcome {
        require_exportable(&edits)?;
        // A drag sets the same transforms again and again, and the first inverse still undoes them.
        let shown = &self.open_transaction()?.unpreview;
        let same_node = |pair| matches!(pair, (&Edit::Transform(a, _), &Edit::Transform(b, _)) if a == b);
        if shown.len() == edits.len() && shown.iter().rev().zip(&edits).all(same_node) {
            self.scene.apply(edits)?;
            return Ok(());
        }
        self.clear_preview();
        let inverse = self.scene.apply(edits)?;
        self.open_transaction()?.unpreview = inverse;
        Ok(())
    }

    /// Keeps the preview as one undo step, if it changed anything. The step's label gains the names of its nodes.
    pub(crate) fn commit(&mut self) {
        let Some(Transaction { label, unstage, unpreview, selection, active_label, .. }) = self.transaction.take()
        else {
            return;
        };
        let mut inverse: Vec<Edit> = unpreview.into_iter().chain(unstage.into_iter().rev().flatten()).collect();
        if inverse.iter().all(|edit| self.scene.is_no_op(edit)) {
            // Equal values can still differ in how they are held: a material set to its file's values is "edited".
            return self.revert(inverse);
        }
        let unkey = auto_key(self);
        let was_keyed = !unkey.is_empty();
        inverse.splice(0..0, unkey);
        let is_pose_only = inverse.iter().all(|edit| matches!(edit, Edit::Pose(..)) || self.scene.is_no_op(edit));
        if is_pose_only && was_keyed {
            // The change is too small for a key's 32-bit numbers.
            return self.revert(inverse);
        }
        let label = if is_pose_only { "Pose".to_owned() } else { label };
        self.drop_dead_references();
        let label = step_label(&self.scene, &label, &inverse, [&selection, self.selection.nodes()], &active_label);
        self.history.record(label, inverse, [selection, self.selection.snapshot()]);
        self.history.release_assets(&mut self.scene);
    }

    /// Restores the scene and the selection exactly as they were at [`Document::begin`].
    pub(crate) fn cancel(&mut self) {
        self.clear_preview();
        let Some(transaction) = self.transaction.take() else { return };
        transaction.unstage.into_iter().rev().for_each(|inverse| self.revert(inverse));
        self.selection.set(&transaction.selection);
    }

    /// A copy of the scene without what the open transaction has changed.
    pub(crate) fn committed_scene(&self) -> Scene {
        let mut scene = self.scene.clone();
        let batches = self.transaction.iter().flat_map(|open| open.unstage.iter().chain([&open.unpreview]).rev());
        let reverted = scene.apply(batches.flatten().cloned().collect());
        debug_assert!(reverted.is_ok(), "an inverse always applies");
        scene
    }

    /// Selects again what was selected when the open transaction began.
    pub(crate) fn restore_selection(&mut self) {
        if let Some(transaction) = &self.transaction {
            self.selection.set(&transaction.selection);
        }
    }

    /// Applies `edits` as one undo step.
    pub(crate) fn edit(&mut self, label: &str, edits: Vec<Edit>) -> Outcome {
        self.transact(label, |document| document.stage(edits))
    }

    /// Makes all that `work` stages one undo step, or nothing if it fails. Inside another operation it joins that.
    pub(crate) fn transact<T>(&mut self, label: &str, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.owner() == Some(Owner::Operation) {
            let value = work(self)?;
            // The inner operation is complete, so what follows must not replace its preview.
            let transaction = self.open_transaction()?;
            transaction.unstage.push(std::mem::take(&mut transaction.unpreview));
            return Ok(value);
        }
        self.open(label, Owner::Operation);
        let outcome = work(self);
        if outcome.is_ok() {
            self.commit()
        } else {
            self.cancel()
        }
        outcome
    }

    /// Does `work` as [`Document::transact`] would, then takes it back and returns the edits that do it again.
    pub(crate) fn plan<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<(T, Vec<Edit>)> {
        self.open("", Owner::Operation);
        let value = work(self)?;
        let staged = self.transaction.take().into_iter().flat_map(|transaction| transaction.unstage);
        let inverse = staged.rev().flatten().collect();
        Ok((value, self.scene.apply(inverse)?))
    }

    /// Applies `edits` for the rest of the transaction.
    pub(crate) fn stage(&mut self, edits: Vec<Edit>) -> Outcome {
        self.open_transaction()?;
        require_exportable(&edits)?;
        self.clear_preview();
        let inverse = self.scene.apply(edits)?;
        self.open_transaction()?.unstage.push(inverse);
        Ok(())
    }

    pub(crate) fn clear_preview(&mut self) {
        let inverse = self.transaction.as_mut().map(|open| std::mem::take(&mut open.unpreview)).unwrap_or_default();
        self.revert(inverse);
    }

    fn revert(&mut self, inverse: Vec<Edit>) {
        if !inverse.is_empty() {
            let reverted = self.scene.apply(inverse);
            debug_assert!(reverted.is_ok(), "an inverse always applies");
        }
    }

    fn open_transaction(&mut self) -> Outcome<&mut Transaction> {
        self.transaction.as_mut().ok_or_else(|| Refusal::new("the change was interrupted"))
    }
}

/// Other programs read glTF's numbers as 32-bit floats.
fn require_exportable(edits: &[Edit]) -> Outcome {
    let fits_f32 =
        |transform: &Transform| transform.translation.as_vec3().is_finite() && transform.scale.as_vec3().is_finite();
    let fits = |edit: &Edit| match edit {
        Edit::Transform(_, transform) => fits_f32(transform),
        Edit::Pose(_, Some(transform)) => fits_f32(transform),
        _ => true,
    };
    require(edits.iter().all(fits), "the result is too large for a glTF file")
}
