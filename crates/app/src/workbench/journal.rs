//! Keeps a copy of unsaved changes in a recovery folder, written off the UI thread soon after each change.

use std::time::{Duration, Instant};

use anyhow::Context;
use maquette_editor::StateId;

use super::Workbench;
use super::claim::{self, Claim};
use crate::message;

/// From the first change that the journal lacks. Later changes do not put it off.
const DELAY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Journal {
    pub(super) claim: Option<Claim>,
    holds: Option<StateId>,
    writing: bool,
    pub(super) due: Option<Instant>,
}

impl Workbench {
    pub(super) fn keep_journal(&mut self, now: Instant) {
        let editor = &self.state.editor;
        if !editor.is_modified() {
            self.discard_journal();
        } else if self.journal.holds == Some(editor.state()) || self.journal.writing {
            self.journal.due = None;
        } else if *self.journal.due.get_or_insert(now + DELAY) <= now {
            // A gesture's preview is not the document. The event that ends it comes back here.
            if !self.is_mid_edit() {
                self.journal_now();
            }
        }
    }

    pub(crate) fn journal_now(&mut self) {
        let editor = &self.state.editor;
        self.journal.due = None;
        if !editor.is_modified() || self.journal.holds.replace(editor.state()) == Some(editor.state()) {
            return;
        }
        let claim = self.journal.claim.take().map_or_else(|| Claim::create(&self.folders.recovery), Ok);
        let folder = claim.map(|claim| self.journal.claim.insert(claim).folder.clone());
        let document = self.document.clone();
        let (scene, mailbox, root) = (editor.scene().clone(), self.mailbox.clone(), self.folders.recovery.clone());
        self.journal.writing = true;
        self.scribe.queue(move || {
            let written = folder.and_then(|folder| message::contain_panic(|| claim::write(&folder, &document, &scene)));
            mailbox.post(|bench| bench.journal.writing = false);
            written.with_context(|| format!("Unsaved changes cannot be kept for recovery in {}", root.display()))
        });
    }

    pub(super) fn discard_journal(&mut self) {
        (self.journal.holds, self.journal.due) = (None, None);
        if let Some(claim) = self.journal.claim.take() {
            self.scribe.queue(|| claim.remove());
        }
    }
}
