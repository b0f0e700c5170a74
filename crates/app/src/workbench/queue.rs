//! One tab's tasks, which run one at a time in the order they were asked for.
//!
//! A write takes its snapshot when it is asked for, however long it then waits. Any other task takes it as it starts.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;
use maquette_editor::{Editor, Request, StateId};
use maquette_formats::Migration;

use super::leaving::Leave;
use crate::document::{Permissions, Snapshot, Task, TaskOutcome};
use crate::jobs::Job;
use crate::state::Progress;

/// How often progress is shown. Quicker work shows none.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(120);

/// Something that waits until earlier tasks have ended and no gesture is running.
pub(super) enum QueueItem {
    Task(Box<QueuedTask>),
    Leave(Leave),
    /// A request about a scene that is still being opened.
    Request(Request),
    CheckDisk,
}

pub(super) struct QueuedTask {
    pub(super) task: Task,
    pub(super) permissions: Permissions,
    pub(super) snapshot: Option<Snapshot>,
    /// Whether it is an export over one of the snapshot's own models.
    pub(super) replaces_source: bool,
    /// The state that the artist agreed to leave, if the task is an opening.
    pub(super) left_state: Option<StateId>,
    /// The tasks that follow if this one succeeds.
    pub(super) next_tasks: Vec<Task>,
    /// What follows if this one succeeds.
    pub(super) then: Option<Leave>,
}

impl QueuedTask {
    pub(super) fn new(task: Task, permissions: Permissions) -> Box<Self> {
        let next_tasks = Vec::new();
        Box::new(Self {
            task,
            permissions,
            snapshot: None,
            replaces_source: false,
            left_state: None,
            next_tasks,
            then: None,
        })
    }

    /// Takes the snapshot, unless it has one.
    pub(super) fn take_snapshot(&mut self, editor: &Editor) -> &Snapshot {
        if let (None, Task::Export(request)) = (&self.snapshot, &self.task) {
            self.replaces_source = maquette_formats::is_source(editor.scene(), &request.settings.path);
        }
        self.snapshot.get_or_insert_with(|| Snapshot::of(editor))
    }
}

struct RunningTask {
    queued: Box<QueuedTask>,
    job: Job<TaskOutcome>,
    /// When progress is next shown. `None` once the job has ended.
    next_progress: Option<Instant>,
    shows_progress: bool,
}

#[derive(Default)]
pub(super) struct TaskQueue {
    running: Option<RunningTask>,
    /// A task that failed for want of consent. It holds up the others until the artist answers.
    pub(super) awaiting_consent: Option<Box<QueuedTask>>,
    pub(super) waiting: VecDeque<QueueItem>,
}

impl TaskQueue {
    pub(super) fn is_busy(&self) -> bool {
        self.running.is_some() || self.awaiting_consent.is_some()
    }

    pub(super) fn running(&self) -> Option<&QueuedTask> {
        self.running.as_ref().map(|running| &*running.queued)
    }

    /// The tasks that have not ended, oldest first.
    pub(super) fn tasks(&self) -> impl Iterator<Item = &QueuedTask> {
        let waiting =
            self.waiting.iter().filter_map(|item| if let QueueItem::Task(task) = item { Some(&**task) } else { None });
        self.running().into_iter().chain(self.awaiting_consent.as_deref()).chain(waiting)
    }

    fn waiting_tasks_mut(&mut self) -> impl Iterator<Item = &mut Box<QueuedTask>> {
        self.waiting.iter_mut().filter_map(|item| if let QueueItem::Task(task) = item { Some(task) } else { None })
    }

    /// Adds a task. A write goes before whatever leaves the scene that it was asked of, and an opening that is under
    /// way then starts again.
    pub(super) fn push(&mut self, queued: Box<QueuedTask>) {
        if !queued.task.writes() {
            return self.waiting.push_back(QueueItem::Task(queued));
        }
        if let Some(running) = self.running.take_if(|running| running.queued.task.opens()) {
            self.waiting.push_front(QueueItem::Task(running.queued));
        }
        let leaves = |item: &QueueItem| match item {
            QueueItem::Task(queued) => queued.task.opens(),
            item => matches!(item, QueueItem::Leave(_)),
        };
        let position = self.waiting.iter().position(leaves).unwrap_or(self.waiting.len());
        self.waiting.insert(position, QueueItem::Task(queued));
    }

    /// Gives each waiting write its snapshot. One that was asked for during a gesture gets it when that ends.
    pub(super) fn snapshot_writes(&mut self, editor: &Editor) {
        for queued in self.waiting_tasks_mut().filter(|queued| queued.task.writes()) {
            queued.take_snapshot(editor);
        }
    }

    /// The state of the last export over a source. Undoing past it could bring back what the new file lacks.
    pub(super) fn undo_limit(&self) -> Option<StateId> {
        Some(self.tasks().filter(|queued| queued.replaces_source).last()?.snapshot.as_ref()?.state)
    }

    /// Brings the waiting snapshots over to the scene's new files.
    pub(super) fn migrate(&mut self, migration: &Migration) {
        let snapshots = self.waiting_tasks_mut().filter_map(|queued| queued.snapshot.as_mut());
        snapshots.for_each(|snapshot| snapshot.follow(migration));
    }

    /// Removes and returns the waiting tasks that name nodes or materials by their ids.
    pub(super) fn take_tasks_with_ids(&mut self) -> Vec<Task> {
        let dropped = self.tasks().filter(|queued| queued.task.holds_ids()).map(|queued| queued.task.clone()).collect();
        self.waiting.retain(|item| !matches!(item, QueueItem::Task(queued) if queued.task.holds_ids()));
        dropped
    }

    pub(super) fn start(&mut self, queued: Box<QueuedTask>, job: Job<TaskOutcome>, now: Instant) {
        self.running =
            Some(RunningTask { queued, job, next_progress: Some(now + PROGRESS_INTERVAL), shows_progress: false });
    }

    /// Abandons the running task, if it can be cancelled. Returns whether it did.
    pub(super) fn cancel(&mut self) -> bool {
        self.running.take_if(|running| running.queued.task.is_cancellable()).is_some()
    }

    /// Abandons the running and waiting tasks that `is_unwanted` accepts.
    pub(super) fn cancel_where(&mut self, is_unwanted: impl Fn(&Task) -> bool) {
        self.running.take_if(|running| is_unwanted(&running.queued.task));
        self.waiting.retain(|item| !matches!(item, QueueItem::Task(queued) if is_unwanted(&queued.task)));
    }

    /// Updates the running task's progress, and returns whether its job has ended.
    pub(super) fn poll(&mut self, now: Instant) -> bool {
        let Some(running) = &mut self.running else { return false };
        if running.job.is_finished() {
            running.next_progress = None;
        } else if running.next_progress.is_some_and(|due| due <= now) {
            running.next_progress = Some(now + PROGRESS_INTERVAL);
            running.shows_progress = true;
        }
        running.next_progress.is_none()
    }

    /// Waits for the running task.
    pub(super) fn take_result(&mut self) -> Option<(Box<QueuedTask>, Result<TaskOutcome>)> {
        self.running.take().map(|running| (running.queued, running.job.wait()))
    }

    pub(super) fn next_deadline(&self) -> Option<Instant> {
        self.running.as_ref()?.next_progress
    }

    pub(super) fn progress(&self) -> Option<Progress> {
        let RunningTask { queued, job, .. } = self.running.as_ref().filter(|running| running.shows_progress)?;
        Some(Progress {
            label: queued.task.label(),
            fraction: job.progress.fraction(),
            cancellable: queued.task.is_cancellable(),
        })
    }
}
