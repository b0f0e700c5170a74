//! One open document: its file, tasks, problems, autosave and live reload. Its editor is passed in.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use maquette_editor::{Editor, Request, StateId};
use maquette_scene::{Edit, Lighting, Scene};

use super::Services;
use super::autosave::Autosave;
use super::leaving::Leave;
use super::queue::{QueueItem, QueuedTask, TaskQueue};
use super::watcher::FileWatcher;
use crate::document::{self, Consent, DocumentFile, Permissions, ProblemRow, Task, TaskInputs, TaskOutcome};
use crate::message::{Level, Notice};
use crate::paths::file_name;
use crate::state::TabId;

/// What a tab reports to the workbench.
pub(super) enum TabEvent {
    Notice(Notice),
    /// A task succeeded, and this was to follow it.
    Done(Task, Option<Leave>),
    Failed(Task, anyhow::Error),
    NeedsConsent(Consent, Task),
    /// Earlier tasks have ended, so the scene can be left.
    MayLeave(Leave),
    /// The scene that this request waited for has opened.
    Deferred(Request),
    /// The disk was checked, and these watched files may have changed.
    DiskChanged(Vec<PathBuf>),
}

pub(super) struct Tab {
    pub(super) id: TabId,
    pub(super) file: DocumentFile,
    pub(super) queue: TaskQueue,
    pub(super) autosave: Autosave,
    pub(super) watcher: FileWatcher,
    pub(super) problems: Vec<ProblemRow>,
    pub(super) has_new_problems: bool,
    pub(super) shows_start_screen: bool,
    /// Whether it was made for a file that has not opened yet.
    pub(super) is_provisional: bool,
    /// The preferences' lighting, for a scene that has none of its own.
    pub(super) starting_lighting: Lighting,
    /// Whether the artist let this scene's files read outside their folders.
    is_trusted: bool,
    /// The state that problems and watched files were last worked out for.
    scanned: Option<StateId>,
    events: VecDeque<TabEvent>,
    services: Services,
}

/// Whether a gesture or a preview is under way. The scene is then neither read nor replaced.
fn is_mid_edit(editor: &Editor) -> bool {
    editor.is_busy() || editor.is_previewing()
}

fn waits_for_clicks(editor: &Editor) -> bool {
    editor.is_busy() && !editor.is_dragging()
}

impl Tab {
    pub(super) fn new(services: &Services) -> Self {
        Self {
            id: TabId::unique(),
            file: DocumentFile::Untitled,
            queue: TaskQueue::default(),
            autosave: Autosave::new(services),
            watcher: FileWatcher::new(services.runner.waker.clone()),
            problems: Vec::new(),
            has_new_problems: false,
            shows_start_screen: false,
            is_provisional: false,
            starting_lighting: Lighting::default(),
            is_trusted: false,
            scanned: None,
            events: VecDeque::new(),
            services: services.clone(),
        }
    }

    pub(super) fn with_start_screen(services: &Services) -> Self {
        Self { shows_start_screen: true, ..Self::new(services) }
    }

    /// The file that is open, or else the one being opened.
    pub(super) fn path(&self) -> Option<&Path> {
        self.file.path().or_else(|| self.queue.tasks().find(|queued| matches!(queued.task, Task::Open(_)))?.task.path())
    }

    pub(super) fn name(&self) -> String {
        self.path().map_or_else(|| self.file.name(), file_name)
    }

    /// Where Save writes once the tasks so far have ended.
    pub(super) fn save_path(&self) -> Option<&Path> {
        let pending = self.queue.tasks().filter(|queued| matches!(queued.task, Task::Save { .. })).last();
        pending.and_then(|queued| queued.task.path()).or(self.file.saved_as())
    }

    /// Whether it has no file, no nodes and no changes.
    pub(super) fn is_blank(&self, editor: &Editor) -> bool {
        self.file == DocumentFile::Untitled && editor.scene().node_count() == 0 && !editor.is_modified()
    }

    pub(super) fn clear(&mut self, editor: &mut Editor) {
        let mut scene = Scene::new();
        scene.apply(vec![Edit::Lighting(Box::new(self.starting_lighting.clone()))]).ok();
        editor.open(scene);
        self.fail_tasks_with_ids("the scene was closed");
        self.file = DocumentFile::Untitled;
        self.is_trusted = false;
        self.shows_start_screen = false;
    }

    pub(super) fn run(&mut self, task: Task, then: Option<Leave>) {
        let mut queued = self.queued(task);
        queued.then = then;
        self.queue.push(queued);
    }

    /// Runs the first of `tasks` next, and each of the others if the one before it succeeded.
    pub(super) fn run_in_turn(&mut self, mut tasks: Vec<Task>, editor: &Editor) {
        if !tasks.is_empty() {
            let mut queued = self.queued(tasks.remove(0));
            queued.left_state = Some(editor.state());
            queued.next_tasks = tasks;
            self.queue.waiting.push_front(QueueItem::Task(queued));
        }
    }

    fn queued(&self, task: Task) -> Box<QueuedTask> {
        let allow_outside = self.services.permissions.allow_outside || (self.is_trusted && task.reopens());
        QueuedTask::new(task, Permissions { allow_outside, ..self.services.permissions })
    }

    /// Runs the task that awaits consent again with `grant`, or with `None` drops it.
    pub(super) fn answer_consent(&mut self, grant: Option<fn(&mut Permissions)>, editor: &Editor) {
        match (self.queue.awaiting_consent.take(), grant) {
            (Some(mut queued), Some(grant)) => {
                grant(&mut queued.permissions);
                self.queue.waiting.push_front(QueueItem::Task(queued));
            }
            _ => self.shows_start_screen = self.is_blank(editor),
        }
    }

    /// Abandons the running task, unless it is a plain write.
    pub(super) fn cancel(&mut self, editor: &Editor) {
        if self.queue.cancel() {
            self.shows_start_screen = self.is_blank(editor);
        }
    }

    /// Like [`Tab::cancel`], but an export goes on: the artist who leaves still wants its file.
    pub(super) fn cancel_unless_writing(&mut self, editor: &Editor) {
        if !self.queue.running().is_some_and(|queued| queued.task.writes()) {
            self.cancel(editor);
        }
    }

    /// Takes the steps that are due. Call it until it returns `None`.
    pub(super) fn poll(&mut self, editor: &mut Editor, now: Instant, may_reload: bool) -> Option<TabEvent> {
        if self.events.is_empty() {
            self.advance(editor, now, may_reload);
            editor.limit_undo(self.queue.undo_limit());
        }
        self.events.pop_front()
    }

    fn advance(&mut self, editor: &mut Editor, now: Instant, may_reload: bool) {
        let has_ended = self.queue.poll(now);
        if self.watcher.take_due_check(now) {
            self.queue.waiting.push_back(QueueItem::CheckDisk);
        }
        if is_mid_edit(editor) {
            // Placing can go on for as long as the artist likes, and what it has left must not wait to be kept.
            if waits_for_clicks(editor) {
                self.autosave.collect();
                self.poll_autosave(editor, now);
            }
            return;
        }
        self.queue.snapshot_writes(editor);
        if has_ended && let Some((queued, result)) = self.queue.take_result() {
            self.conclude(queued, result, editor);
        }
        self.autosave.collect();
        while self.events.is_empty() && !self.queue.is_busy() {
            // An export over a source replaces the autosave too, so it waits for a write of that.
            let may_start = |item: &mut QueueItem| {
                !(self.autosave.is_writing() && matches!(item, QueueItem::Task(queued) if queued.replaces_source))
            };
            match self.queue.waiting.pop_front_if(may_start) {
                Some(QueueItem::Task(queued)) => self.launch(queued, editor, now),
                Some(QueueItem::Leave(leave)) => self.events.push_back(TabEvent::MayLeave(leave)),
                Some(QueueItem::Request(request)) => self.events.push_back(TabEvent::Deferred(request)),
                Some(QueueItem::CheckDisk) => self.check_disk(editor, may_reload),
                None => break,
            }
        }
        if self.events.is_empty() {
            self.scan(editor);
            self.poll_autosave(editor, now);
        }
    }

    fn poll_autosave(&mut self, editor: &Editor, now: Instant) {
        let is_paused = self.is_replacing_source();
        let warning = self.autosave.poll(now, editor, &self.file, is_paused);
        self.events.extend(warning.map(|text| TabEvent::Notice(Notice::new(Level::Warning, text))));
    }

    fn is_replacing_source(&self) -> bool {
        self.queue.running().is_some_and(|queued| queued.replaces_source)
    }

    fn launch(&mut self, mut queued: Box<QueuedTask>, editor: &Editor, now: Instant) {
        queued.snapshot.take_if(|_| !queued.task.writes());
        let inputs = TaskInputs {
            snapshot: queued.take_snapshot(editor).clone(),
            file: self.file.clone(),
            permissions: queued.permissions,
            autosave: self.autosave.written_path(),
            starting_lighting: self.starting_lighting.clone(),
        };
        let task = queued.task.clone();
        let job = self.services.runner.spawn(move |progress| task.perform(&inputs, progress));
        self.queue.start(queued, job, now);
    }

    fn conclude(&mut self, queued: Box<QueuedTask>, result: Result<TaskOutcome>, editor: &mut Editor) {
        let started_from = queued.left_state.filter(|_| queued.task.opens());
        let started_from = started_from.or(queued.snapshot.as_ref().map(|snapshot| snapshot.state));
        let is_edited = started_from != Some(editor.state());
        // A waiting write must still find the document changed on disk.
        let is_needed = matches!(queued.task, Task::Revert(_)) && self.queue.tasks().any(|other| other.task.writes());
        let applied = match result {
            Ok(outcome) if outcome.drops_later_edits() && (is_edited || is_needed) => return self.retry(queued),
            Ok(outcome) => self.apply(&queued, outcome, editor),
            Err(error) => Err(error),
        };
        let Err(error) = applied else {
            let QueuedTask { task, next_tasks, then, .. } = *queued;
            self.run_in_turn(next_tasks, editor);
            return self.events.push_back(TabEvent::Done(task, then));
        };
        if let Some(consent) = Consent::needed_for(&error) {
            self.events.push_back(TabEvent::NeedsConsent(consent, queued.task.clone()));
            self.queue.awaiting_consent = Some(queued);
        } else {
            // An opening that came to nothing leaves an empty window, which should say how to go on.
            self.shows_start_screen = self.is_blank(editor);
            self.events.push_back(TabEvent::Failed(queued.task, error));
        }
    }

    /// Puts back a task whose result would drop the edits made meanwhile. An opening asks about them first.
    fn retry(&mut self, queued: Box<QueuedTask>) {
        let item = match queued.task {
            Task::Revert(_) => return,
            ref task if task.opens() => QueueItem::Leave(Leave::Open([vec![queued.task], queued.next_tasks].concat())),
            _ => QueueItem::Task(queued),
        };
        self.queue.waiting.push_front(item);
    }

    fn apply(&mut self, queued: &QueuedTask, outcome: TaskOutcome, editor: &mut Editor) -> Result<()> {
        let Some(snapshot) = &queued.snapshot else { return Ok(()) };
        if let Some(migration) = outcome.migration() {
            self.queue.migrate(migration);
            self.fail_tasks_with_ids("the scene's files changed");
        }
        self.events.extend(outcome.apply(&mut self.file, editor, snapshot)?.map(TabEvent::Notice));
        let opens = queued.task.opens();
        if opens {
            self.fail_tasks_with_ids("another scene was opened");
        }
        self.is_trusted = queued.permissions.allow_outside || (self.is_trusted && !opens);
        self.shows_start_screen &= !opens && !matches!(queued.task, Task::Piece(..));
        self.is_provisional = false;
        self.scanned = None;
        self.autosave.mark_dirty();
        Ok(())
    }

    /// Gives up the waiting tasks whose ids no longer mean what the artist chose.
    fn fail_tasks_with_ids(&mut self, cause: &str) {
        for task in self.queue.take_tasks_with_ids() {
            self.events.push_back(TabEvent::Failed(task, anyhow::anyhow!("{cause} meanwhile; choose again")));
        }
    }

    /// Brings problems and watched files up to date, which an undo can change as well as a task.
    /// Between the imports of a batch it is put off, since its cost grows with the number of files.
    fn scan(&mut self, editor: &Editor) {
        let is_importing = self.queue.running().is_some_and(|queued| matches!(queued.task, Task::Import { .. }));
        if is_importing || self.scanned == Some(editor.state()) {
            return;
        }
        let follows_task = self.scanned.replace(editor.state()).is_none();
        self.shows_start_screen &= editor.scene().node_count() == 0;
        self.problems = document::problem_rows(editor.scene());
        self.has_new_problems = true;
        let sources = maquette_formats::watched_files(editor.scene());
        // An undo or a paste can bring in a file that changed while it was not watched.
        if self.watcher.watch(sources.into_iter().chain(self.file.path().map(Path::to_owned)).collect())
            && !follows_task
        {
            self.watcher.schedule_check();
        }
    }

    /// Starts a reload if watched files have changed. Each version of a file is tried, and if broken reported, only
    /// once.
    fn check_disk(&mut self, editor: &Editor, may_reload: bool) {
        self.watcher.restart();
        let changed = if may_reload { self.watcher.take_changed_files() } else { Vec::new() };
        let changed_document = self.file.saved_as().filter(|_| self.file.changed_on_disk());
        match changed_document {
            _ if changed.is_empty() => {}
            Some(path) if !editor.is_modified() => self.run(Task::Revert(path.to_owned()), None),
            Some(path) => {
                let text = format!("{} changed on disk. Saving will ask before replacing it.", file_name(path));
                self.events.push_back(TabEvent::Notice(Notice::new(Level::Warning, text)));
                self.run(Task::Reload { asked_for: false }, None);
            }
            None => self.run(Task::Reload { asked_for: false }, None),
        }
        self.events.push_back(TabEvent::DiskChanged(changed));
    }

    pub(super) fn next_deadline(&self, editor: &Editor) -> Option<Instant> {
        let autosave = self.autosave.due.filter(|_| !is_mid_edit(editor) || waits_for_clicks(editor));
        [autosave, self.watcher.check_due(), self.queue.next_deadline()].into_iter().flatten().min()
    }

    pub(super) fn autosave_now(&mut self, editor: &Editor) {
        if !self.is_replacing_source() {
            self.autosave.write_and_wait(editor, &self.file);
        }
    }

    /// Cancels the running task if it can, and completes the other writes that were asked for. Then it keeps the
    /// unsaved changes for recovery, or discards them.
    pub(super) fn finish(&mut self, editor: &mut Editor, keeps_changes: bool) {
        self.queue.cancel();
        self.autosave.wait();
        loop {
            if let Some((queued, result)) = self.queue.take_result() {
                self.conclude(queued, result, editor);
            }
            match self.queue.waiting.pop_front() {
                Some(QueueItem::Task(queued)) if queued.task.writes() => self.launch(queued, editor, Instant::now()),
                Some(_) => {}
                None => break,
            }
        }
        if keeps_changes && editor.is_modified() {
            self.autosave.write_and_wait(editor, &self.file);
        } else {
            self.autosave.discard_and_wait();
        }
    }
}
