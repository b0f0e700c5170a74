//! Offers the autosaves that a crash or a kill left behind.

use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use super::questions::{Answer, Question};
use super::recovery_lock::RecoveryLock;
use crate::document::Task;
use crate::state::ChoiceRole;

/// Abandoned recovery folders, locked so that no other window offers them too.
#[derive(Default)]
pub(super) struct RecoveryOffers(Vec<RecoveryLock>);

impl RecoveryOffers {
    /// Locks the abandoned folders under `root`, and gives a question for each.
    pub(super) fn find(&mut self, root: &Path) -> Vec<Question> {
        let abandoned = RecoveryLock::abandoned(root);
        let questions = abandoned.iter().map(|(lock, written)| question(lock, *written)).collect();
        self.0.extend(abandoned.into_iter().map(|(lock, _)| lock));
        questions
    }

    /// Removes and returns the lock on the folder that holds `autosave`.
    pub(super) fn take(&mut self, autosave: &Path) -> Option<RecoveryLock> {
        self.0.extract_if(.., |lock| lock.scene_path() == autosave).next()
    }

    pub(super) fn discard(&mut self, autosave: &Path) -> Result<()> {
        self.take(autosave).map_or(Ok(()), RecoveryLock::remove)
    }
}

fn question(lock: &RecoveryLock, written: SystemTime) -> Question {
    let file = lock.document_file();
    let message = format!("Maquette stopped with unsaved changes to {}, made {}.", file.name(), ago(written));
    Question::new("Recover unsaved changes?", message)
        .choice("Discard", ChoiceRole::Destructive, Answer::DiscardRecovery(lock.scene_path()))
        .choice("Ask next time", ChoiceRole::Cancel, Answer::Nothing)
        .choice("Recover", ChoiceRole::Default, Answer::Recover(Task::Recover { autosave: lock.scene_path(), file }))
}

fn ago(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() / 60 {
        0..2 => "a moment ago".to_owned(),
        minutes @ 2..120 => format!("{minutes} minutes ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
