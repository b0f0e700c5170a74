//! Offers the journals that a crash or a kill left behind.

use std::path::Path;
use std::time::SystemTime;

use super::claim::Claim;
use super::question::Question;
use super::{Leave, Workbench};
use crate::document::Task;
use crate::state::Role;

impl Workbench {
    pub(super) fn offer_recovery(&mut self) {
        for (claim, written) in Claim::abandoned(&self.folders.recovery) {
            self.ask_to_recover(claim, written);
        }
    }

    fn ask_to_recover(&mut self, claim: Claim, written: SystemTime) {
        let document = claim.document();
        let message = format!("Maquette stopped with unsaved changes to {}, made {}.", document.name(), ago(written));
        let task = Task::Recover { journal: claim.scene_path(), document };
        let folder = claim.folder.clone();
        self.offered.push(claim);
        let question = Question::new("Recover unsaved changes?", message)
            .choice("Discard", Role::Destructive, move |bench| {
                if let Some(claim) = bench.take_offered(&folder) {
                    bench.scribe.queue(|| claim.remove());
                }
            })
            .choice("Ask next time", Role::Cancel, |_| {})
            .choice("Recover", Role::Default, move |bench| bench.leave(Leave::For(vec![task])));
        self.ask(question);
    }

    fn take_offered(&mut self, folder: &Path) -> Option<Claim> {
        self.offered.extract_if(.., |claim| claim.folder == folder).next()
    }

    /// Makes a journal that was just recovered our own, so that the work is never without one.
    pub(super) fn adopt_journal(&mut self, journal: &Path) {
        self.discard_journal();
        self.journal.claim = journal.parent().and_then(|folder| self.take_offered(folder));
    }
}

fn ago(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() / 60 {
        0..2 => "a moment ago".to_owned(),
        minutes @ 2..120 => format!("{minutes} minutes ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
