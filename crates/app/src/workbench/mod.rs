//! The window's file work, without the window: questions, background jobs, the journal and live reload.
//!
//! Nothing here blocks. Slow work runs on other threads, which post their results back to be applied between events.

mod assets;
mod claim;
mod dialogs;
mod drops;
mod environment;
mod jobs;
mod journal;
mod leaving;
mod mailbox;
mod question;
mod recovery;
mod requests;
mod saving;
mod scribe;
mod watcher;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use maquette_editor::StateId;
use maquette_renderer::Environment;
use maquette_scene::Scene;

use self::claim::Claim;
use self::jobs::Jobs;
use self::journal::Journal;
use self::leaving::Leave;
pub(crate) use self::mailbox::Waker;
use self::mailbox::{Letter, Mailbox};
use self::question::Question;
use self::scribe::Scribe;
use self::watcher::Watcher;
use crate::config::{Config, Folders};
use crate::document::{self, Document, Permissions, Task};
use crate::message;
use crate::state::{AppState, Level};

/// Settings are looked at this long after an event, so that dragging a slider writes them seldom.
const SETTINGS_DELAY: Duration = Duration::from_secs(2);
const MOST_RECENT_FILES: usize = 12;

pub(crate) struct Workbench {
    pub(crate) state: AppState,
    pub(crate) config: Config,
    /// The loaded form of the preferred environment.
    pub(crate) environment: Option<Environment>,
    environment_path: Option<PathBuf>,
    document: Document,
    /// What the command line allowed.
    permissions: Permissions,
    /// Whether the user let this scene's files read outside their folders.
    trusted: bool,
    folders: Folders,
    questions: VecDeque<Question>,
    /// What the system's dialogs start from: it ties them to the window. Without it, paths are typed.
    pub(crate) dialog: Option<rfd::FileDialog>,
    dialog_open: bool,
    dropped: Vec<PathBuf>,
    jobs: Jobs,
    journal: Journal,
    /// Abandoned journals, held so that no other window offers them too.
    offered: Vec<Claim>,
    watcher: Watcher,
    listed_folder: Option<PathBuf>,
    /// The state that problems and watched files were last worked out for.
    surveyed: Option<StateId>,
    settings_due: Option<Instant>,
    scribe: Scribe,
    mailbox: Mailbox,
    letters: mpsc::Receiver<Letter>,
    quit: bool,
}

impl Workbench {
    pub(crate) fn new(folders: Folders, permissions: Permissions, waker: Waker) -> Self {
        let (mailbox, letters) = Mailbox::new(waker);
        let mut state = AppState::new(Scene::new());
        state.editor.set_interactive(true);
        Self {
            config: Config::load(&folders.config, &mut state),
            state,
            environment: None,
            environment_path: None,
            document: Document::default(),
            permissions,
            trusted: false,
            folders,
            questions: VecDeque::new(),
            dialog: None,
            dialog_open: false,
            dropped: Vec::new(),
            jobs: Jobs::default(),
            journal: Journal::default(),
            offered: Vec::new(),
            watcher: Watcher::default(),
            listed_folder: None,
            surveyed: None,
            settings_due: None,
            scribe: Scribe::new(mailbox.clone()),
            mailbox,
            letters,
            quit: false,
        }
    }

    /// Opens the first of `files` and imports the others.
    pub(crate) fn start(&mut self, files: Vec<PathBuf>) {
        self.state.start_screen = files.is_empty();
        self.open_and_import(files);
        self.offer_recovery();
    }

    pub(crate) fn title(&self) -> String {
        let mark = if self.state.editor.is_modified() { "*" } else { "" };
        format!("{mark}{} - Maquette", self.document.name())
    }

    /// Applies what other threads have finished and does the chores that are due. Returns whether to draw again.
    pub(crate) fn tend(&mut self, now: Instant) -> bool {
        let mut changed = false;
        while let Ok(letter) = self.letters.try_recv() {
            letter(self);
            changed = true;
        }
        changed |= self.take_dropped_files();
        self.reload_if_due(now);
        changed |= self.advance_jobs(now);
        changed |= self.survey();
        self.follow_asset_folder();
        self.follow_environment();
        self.keep_journal(now);
        if self.settings_due.take_if(|due| *due <= now).is_some() {
            self.save_settings();
        }
        changed
    }

    /// When [`Workbench::tend`] next has something to do by itself.
    pub(crate) fn next_chore(&self) -> Option<Instant> {
        let journal = self.journal.due.filter(|_| !self.is_mid_edit());
        [journal, self.watcher.look_at, self.settings_due, self.jobs.next_tick()].into_iter().flatten().min()
    }

    /// Notes that the user did something, which may have changed a setting.
    pub(crate) fn settings_may_change(&mut self) {
        self.settings_due.get_or_insert_with(|| Instant::now() + SETTINGS_DELAY);
    }

    pub(crate) fn has_quit(&self) -> bool {
        self.quit
    }

    /// Writes what must outlive the process. Unless the user chose to quit, that includes unsaved changes.
    pub(crate) fn finish(&mut self) {
        if self.quit {
            self.discard_journal()
        } else {
            self.journal_now()
        }
        self.save_settings();
        self.scribe.flush();
    }

    /// On standard error too, for whoever started the window from a terminal.
    fn complain(&mut self, level: Level, error: &anyhow::Error, consequence: &str) {
        let text = message::with_consequence(error, consequence);
        message::report("maquette", &text);
        self.state.notify(level, text);
    }

    fn save_settings(&mut self) {
        for write in self.config.changes(&self.state) {
            self.scribe.queue(|| write.run());
        }
    }

    /// While the scene holds a preview it is neither read nor replaced.
    fn is_mid_edit(&self) -> bool {
        self.state.editor.is_busy() || self.state.editor.is_previewing()
    }

    /// Brings problems and watched files up to date, which an undo can change as well as a job.
    fn survey(&mut self) -> bool {
        let editor = &self.state.editor;
        if self.is_mid_edit() || self.surveyed.replace(editor.state()) == Some(editor.state()) {
            return false;
        }
        self.state.start_screen &= editor.scene().node_count() == 0;
        self.state.problems = document::problem_rows(editor.scene());
        self.state.name = self.document.name();
        let sources = maquette_formats::watched_files(editor.scene());
        self.watcher
            .follow(sources.into_iter().chain(self.document.path().map(Path::to_owned)).collect(), &self.mailbox);
        true
    }

    fn remember_file(&mut self) {
        let Some(path) = self.document.path().map(Path::to_owned) else { return };
        let recent = &mut self.state.recent_files;
        recent.retain(|other| *other != path);
        recent.insert(0, path);
        recent.truncate(MOST_RECENT_FILES);
        self.settings_may_change();
    }

    fn open_and_import(&mut self, files: Vec<PathBuf>) {
        let mut files = files.into_iter();
        if let Some(first) = files.next() {
            let imports = files.map(|path| Task::Import { path, at: None });
            self.leave(Leave::For(std::iter::once(Task::Open(first)).chain(imports).collect()));
        }
    }
}

#[cfg(test)]
mod tests;
