//! Runs file tasks one at a time, in the order they were asked for, each on a copy of the scene.
//!
//! The artist may go on editing meanwhile. A result that would drop those edits is thrown away and made again.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;
use maquette_editor::StateId;
use maquette_scene::Scene;

use super::question::Question;
use super::{Leave, Workbench};
use crate::document::{self, Consent, Document, Inputs, Outcome, Permissions, Task, Watch};
use crate::message;
use crate::state::{Level, Progress, Role};

/// How often progress is shown. Quicker work shows none.
const TICK: Duration = Duration::from_millis(120);

type Waiting = Box<dyn FnOnce(&mut Workbench)>;

pub(super) struct Job {
    task: Task,
    permissions: Permissions,
    /// Done only if the task succeeds.
    then: Option<Waiting>,
}

struct Running {
    job: Job,
    number: u64,
    started_from: StateId,
    watch: Watch,
    next_tick: Instant,
    result: Option<Result<Outcome>>,
}

#[derive(Default)]
pub(super) struct Jobs {
    running: Option<Running>,
    waiting: VecDeque<Waiting>,
    started: u64,
}

impl Jobs {
    pub(super) fn next_tick(&self) -> Option<Instant> {
        self.running.as_ref().filter(|running| running.result.is_none()).map(|running| running.next_tick)
    }
}

impl Workbench {
    /// Calls `action` once earlier work has ended and no gesture is running: at once, if that is so already.
    pub(super) fn when_free(&mut self, action: impl FnOnce(&mut Self) + 'static) {
        if self.is_free() { action(self) } else { self.jobs.waiting.push_back(Box::new(action)) }
    }

    fn is_free(&self) -> bool {
        self.jobs.running.is_none() && !self.is_mid_edit()
    }

    pub(super) fn run(&mut self, task: Task) {
        self.run_then(task, |_| {});
    }

    pub(super) fn run_then(&mut self, task: Task, then: impl FnOnce(&mut Self) + 'static) {
        self.when_free(|bench| {
            let allow_outside = bench.permissions.allow_outside || (bench.trusted && task.reopens());
            let permissions = Permissions { allow_outside, ..bench.permissions };
            bench.launch(Job { task, permissions, then: Some(Box::new(then)) });
        });
    }

    fn launch(&mut self, job: Job) {
        self.jobs.started += 1;
        let (number, watch, editor) = (self.jobs.started, Watch::default(), &self.state.editor);
        let scene = if job.task.opens() { Scene::new() } else { editor.scene().clone() };
        let (task, permissions, shared) = (job.task.clone(), job.permissions, watch.clone());
        let document = self.document.clone();
        self.mailbox.spawn(move || {
            let inputs = Inputs { scene: &scene, document: &document, permissions, watch: &shared };
            let result = message::contain_panic(|| task.perform(&inputs));
            move |bench: &mut Self| {
                if let Some(running) = bench.jobs.running.as_mut().filter(|running| running.number == number) {
                    running.result = Some(result);
                }
            }
        });
        let (started_from, next_tick) = (editor.state(), Instant::now() + TICK);
        self.jobs.running = Some(Running { job, number, started_from, watch, next_tick, result: None });
    }

    /// Abandons the running task, unless it writes.
    pub(super) fn cancel_job(&mut self) {
        if let Some(running) = self.jobs.running.take_if(|running| !running.job.task.writes()) {
            running.watch.cancel();
            self.state.progress = None;
            self.offer_start_screen();
        }
    }

    /// Returns whether anything changed.
    pub(super) fn advance_jobs(&mut self, now: Instant) -> bool {
        let mut changed = self.tick(now);
        let may_apply = !self.is_mid_edit();
        if let Some(running) = self.jobs.running.take_if(|running| may_apply && running.result.is_some()) {
            self.state.progress = None;
            self.conclude(running);
            changed = true;
        }
        while self.is_free()
            && let Some(action) = self.jobs.waiting.pop_front()
        {
            action(self);
            changed = true;
        }
        changed
    }

    fn tick(&mut self, now: Instant) -> bool {
        let due = |running: &&mut Running| running.result.is_none() && running.next_tick <= now;
        let Some(running) = self.jobs.running.as_mut().filter(due) else { return false };
        running.next_tick = now + TICK;
        let task = &running.job.task;
        let progress =
            Progress { label: task.label(), fraction: running.watch.fraction(), cancellable: !task.writes() };
        self.state.progress = Some(progress);
        true
    }

    fn conclude(&mut self, running: Running) {
        let Running { job, started_from, result: Some(result), .. } = running else { return };
        let edited_meanwhile = self.state.editor.state() != started_from;
        match result {
            Ok(outcome) if edited_meanwhile && outcome.replaces_scene() => {
                outcome.abandon(&mut self.document);
                self.start_again(job);
            }
            Ok(outcome) => self.apply(job, outcome, started_from),
            Err(error) => self.fail(job, &error),
        }
    }

    fn start_again(&mut self, mut job: Job) {
        match job.task {
            Task::Revert(_) => {}
            task if task.opens() => self.leave(Leave::For(vec![task])),
            _ => {
                // What changed on disk is this task's own first attempt.
                job.permissions.overwrite_changed = true;
                self.launch(job);
            }
        }
    }

    fn apply(&mut self, job: Job, outcome: Outcome, started_from: StateId) {
        match outcome.apply(&mut self.document, &mut self.state.editor, started_from) {
            Ok(notice) => self.state.notices.extend(notice),
            Err(error) => return self.fail(job, &error),
        }
        self.trusted = job.permissions.allow_outside || (self.trusted && !job.task.opens());
        self.surveyed = None;
        self.survey();
        if job.task.opens() {
            self.state.start_screen = false;
            self.discard_journal();
        }
        match &job.task {
            Task::Recover { journal, .. } => self.adopt_journal(journal),
            Task::Open(_) => self.remember_file(),
            Task::Save { path, .. } => {
                self.state.notify(Level::Info, format!("Saved {}", document::file_name(path)));
                self.remember_file();
            }
            Task::Export(_) => self.list_assets(),
            _ => {}
        }
        if let Some(then) = job.then {
            then(self);
        }
    }

    fn fail(&mut self, mut job: Job, error: &anyhow::Error) {
        self.offer_start_screen();
        let Some(consent) = Consent::needed_for(error) else {
            let (level, consequence) = match job.task {
                Task::Reload { .. } | Task::Revert(_) => (Level::Warning, "The last good version is still shown."),
                Task::Save { .. } => (Level::Error, "The scene is not saved."),
                _ => (Level::Error, ""),
            };
            return self.complain(level, error, consequence);
        };
        let elsewhere = match job.task {
            Task::Save { with_assets, .. } => Some(with_assets),
            _ => None,
        };
        let question = Question::new(consent.title, consent.message).cancel().choice(
            consent.label,
            Role::Destructive,
            move |bench| {
                (consent.grant)(&mut job.permissions);
                bench.when_free(|bench| bench.launch(job));
            },
        );
        self.ask(match elsewhere {
            Some(with_assets) => {
                question.choice("Save as…", Role::Default, move |bench| bench.save_as(None, with_assets, None))
            }
            None => question,
        });
    }

    /// An opening that came to nothing leaves an empty window, which should say how to go on.
    fn offer_start_screen(&mut self) {
        self.state.start_screen = self.document == Document::Untitled && self.state.editor.scene().node_count() == 0;
    }
}
