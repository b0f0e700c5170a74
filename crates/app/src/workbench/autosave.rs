//! Keeps a copy of one tab's unsaved changes in a recovery folder, written off the UI thread soon after each change.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use maquette_editor::{Editor, StateId};

use super::Services;
use super::recovery_lock::{self, RecoveryLock};
use crate::document::DocumentFile;
use crate::jobs::{Job, JobRunner};
use crate::message;

/// How long a write waits, from the first change that the copy lacks. Later changes do not put it off.
const DELAY: Duration = Duration::from_secs(1);

/// One tab's autosave. At most one job runs at a time, so writes and removals land in order.
pub(super) struct Autosave {
    root: PathBuf,
    runner: JobRunner,
    lock: Option<RecoveryLock>,
    /// The state that was written last.
    written: Option<StateId>,
    pub(super) due: Option<Instant>,
    job: Option<Job<()>>,
    /// Whether the last job failed, so that a last write is worth trying even without a new change.
    has_failed: bool,
    /// The last warning that was given. A full disk fails every write the same way, and once is enough to say so.
    last_warning: Option<String>,
    new_warning: Option<String>,
}

impl Autosave {
    pub(super) fn new(services: &Services) -> Self {
        Self {
            root: services.folders.recovery.clone(),
            runner: services.runner.clone(),
            lock: None,
            written: None,
            due: None,
            job: None,
            has_failed: false,
            last_warning: None,
            new_warning: None,
        }
    }

    /// Starts the write or the removal that is due. Returns a warning for the artist, if there is a new one.
    pub(super) fn poll(
        &mut self,
        now: Instant,
        editor: &Editor,
        file: &DocumentFile,
        is_paused: bool,
    ) -> Option<String> {
        if is_paused || self.is_writing() || (editor.is_modified() && self.written == Some(editor.state())) {
            self.due = None;
        } else if !editor.is_modified() {
            self.start_discarding();
        } else if *self.due.get_or_insert(now + DELAY) <= now {
            self.start_writing(editor, file);
        }
        self.new_warning.take()
    }

    /// Takes the result of a job that has ended.
    pub(super) fn collect(&mut self) {
        if let Some(Err(error)) = Job::take_finished(&mut self.job) {
            self.has_failed = true;
            let warning = Some(message::of_error(&error));
            if warning != self.last_warning {
                self.new_warning.clone_from(&warning);
                self.last_warning = warning;
            }
        }
    }

    pub(super) fn is_writing(&self) -> bool {
        self.job.is_some()
    }

    /// The document that holds the copy, if one has been written.
    pub(super) fn written_path(&self) -> Option<PathBuf> {
        self.lock.as_ref().map(RecoveryLock::scene_path).filter(|path| path.exists())
    }

    /// Notes that the copy is out of date although the state is the same, as after its files changed.
    pub(super) fn mark_dirty(&mut self) {
        self.written = None;
    }

    /// Takes over the folder that was just recovered, so that the work is never without a copy.
    pub(super) fn adopt(&mut self, lock: Option<RecoveryLock>) {
        self.discard_and_wait();
        self.lock = lock;
    }

    pub(super) fn write_and_wait(&mut self, editor: &Editor, file: &DocumentFile) {
        self.wait();
        if editor.is_modified() && (self.has_failed || self.written != Some(editor.state())) {
            self.start_writing(editor, file);
            self.wait();
        }
    }

    pub(super) fn discard_and_wait(&mut self) {
        self.wait();
        self.start_discarding();
        self.wait();
    }

    pub(super) fn wait(&mut self) {
        if let Some(Err(error)) = self.job.take().map(Job::wait) {
            self.has_failed = true;
            message::report("maquette", &message::of_error(&error));
        }
    }

    fn start_writing(&mut self, editor: &Editor, file: &DocumentFile) {
        self.due = None;
        self.has_failed = false;
        self.written = Some(editor.state());
        let folder = self.locked_folder();
        let scene = editor.committed_scene();
        let file = file.clone();
        let failure = format!("Unsaved changes cannot be kept for recovery in {}", self.root.display());
        let write = move || recovery_lock::write(&folder?, &file, &scene);
        self.job = Some(self.runner.spawn(|_| write().context(failure)));
    }

    fn locked_folder(&mut self) -> Result<PathBuf> {
        let lock = self.lock.take().map_or_else(|| RecoveryLock::create(&self.root), Ok)?;
        Ok(self.lock.insert(lock).folder.clone())
    }

    fn start_discarding(&mut self) {
        self.due = None;
        self.written = None;
        self.job = self.lock.take().map(|lock| self.runner.spawn(|_| lock.remove()));
    }
}
