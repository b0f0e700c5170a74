//! The window's file work, without the window: tabs, questions, background tasks, autosave and live reload.
//!
//! Nothing here blocks. Slow work runs as jobs, and [`Workbench::poll`] applies their results between events.

mod assets;
mod autosave;
mod comparison;
mod config_files;
mod dialogs;
mod environment;
mod export;
mod leaving;
mod questions;
mod queue;
mod recovery;
mod recovery_lock;
mod rendering;
mod requests;
mod scene_version;
mod screenshots;
mod settings;
mod tab;
mod watcher;

use std::path::PathBuf;
use std::time::Instant;

use maquette_editor::Editor;
use maquette_scene::Scene;

use self::assets::AssetLister;
use self::comparison::ComparisonRunner;
use self::dialogs::PathChooser;
use self::environment::EnvironmentLoader;
use self::export::ExportPreviewer;
use self::questions::Questions;
use self::recovery::RecoveryOffers;
use self::rendering::RenderJobs;
use self::screenshots::ScreenshotWriter;
use self::settings::SettingsWriter;
use self::tab::{Tab, TabEvent};
use crate::config::Folders;
use crate::document::{Permissions, TabList, Task};
use crate::jobs::JobRunner;
pub(crate) use crate::jobs::Waker;
use crate::message::{self, Level};
use crate::paths::file_name;
use crate::state::{AppState, TabId, TabLabel};

const MAX_RECENT_FILES: usize = 12;

/// What every tab needs from the process.
#[derive(Clone)]
struct Services {
    runner: JobRunner,
    folders: Folders,
    /// What the command line allowed.
    permissions: Permissions,
}

/// Owns the parts of this folder, and passes what each reports on to the others.
pub(crate) struct Workbench {
    pub(crate) state: AppState,
    pub(crate) settings: SettingsWriter,
    pub(crate) environment: EnvironmentLoader,
    pub(crate) paths: PathChooser,
    services: Services,
    tabs: TabList<Tab>,
    questions: Questions,
    recovery: RecoveryOffers,
    export: ExportPreviewer,
    assets: AssetLister,
    screenshots: ScreenshotWriter,
    renders: RenderJobs,
    comparer: ComparisonRunner,
    /// The files that were dropped since the last poll. Those dropped together arrive one by one, and are dealt with
    /// together.
    dropped: Vec<PathBuf>,
    has_quit: bool,
}

impl Workbench {
    pub(crate) fn new(folders: Folders, permissions: Permissions, waker: Waker) -> Self {
        let mut state = AppState::new(Scene::new());
        state.editor.set_interactive(true);
        let services = Services { runner: JobRunner { waker }, folders, permissions };
        Self {
            settings: SettingsWriter::load(&services.folders.config, &mut state),
            state,
            environment: EnvironmentLoader::default(),
            paths: PathChooser::default(),
            tabs: TabList::new(Tab::new(&services)),
            services,
            questions: Questions::default(),
            recovery: RecoveryOffers::default(),
            export: ExportPreviewer::default(),
            assets: AssetLister::default(),
            screenshots: ScreenshotWriter::default(),
            renders: RenderJobs::default(),
            comparer: ComparisonRunner::default(),
            dropped: Vec::new(),
            has_quit: false,
        }
    }

    /// Opens the first of `files`, imports the others, and offers what a crash left behind.
    pub(crate) fn start(&mut self, files: Vec<PathBuf>) {
        self.show_start_screen(files.is_empty());
        self.open_and_import(files);
        for question in self.recovery.find(&self.services.folders.recovery) {
            self.questions.push(question);
        }
        self.advance(Instant::now());
    }

    /// Empties the active tab, which is new, so that it has the lighting of a new scene.
    fn show_start_screen(&mut self, is_shown: bool) {
        let tab = self.tabs.active_mut();
        tab.starting_lighting = self.state.preferences.lighting.to_scene();
        tab.clear(&mut self.state.editor);
        tab.shows_start_screen = is_shown;
    }

    pub(crate) fn title(&self) -> String {
        let mark = if self.state.editor.is_modified() { "*" } else { "" };
        format!("{mark}{} - Maquette", self.tabs.active().file.name())
    }

    pub(crate) fn folders(&self) -> &Folders {
        &self.services.folders
    }

    /// Applies what jobs have finished, and starts what is due. Returns whether to draw again.
    pub(crate) fn poll(&mut self, now: Instant) -> bool {
        let mut changed = self.open_dropped_files();
        if let Some(step) = self.paths.poll() {
            self.follow_path_step(step);
            changed = true;
        }
        changed |= self.advance(now);
        let runner = &self.services.runner;
        changed |= self.export.poll(now, &mut self.state, runner);
        changed |= self.assets.poll(&mut self.state, runner);
        changed |= self.environment.poll(&mut self.state, runner);
        changed |= self.renders.poll(&mut self.state, self.environment.ready(), runner);
        changed |= self.comparer.poll(&mut self.state, runner);
        changed |= self.screenshots.poll(&mut self.state);
        changed | self.settings.poll(now, &mut self.state, runner)
    }

    /// The time at which [`Workbench::poll`] next has something to do by itself.
    pub(crate) fn next_deadline(&self) -> Option<Instant> {
        let of_tabs = self.tabs.iter(&self.state.editor).filter_map(|(tab, editor)| tab.next_deadline(editor));
        of_tabs.chain(self.settings.due).chain(self.renders.next_deadline()).chain(self.export.due).min()
    }

    /// Has every tab check its files, as when the window regains the focus.
    pub(crate) fn check_disk(&mut self) {
        self.environment.check_disk();
        self.tabs.iter(&self.state.editor).for_each(|(tab, _)| tab.watcher.schedule_check());
    }

    /// Writes every tab's unsaved changes for recovery, and waits for that.
    pub(crate) fn autosave_now(&mut self) {
        for index in 0..self.tabs.len() {
            let (tab, editor) = self.tabs.get_mut(index, &mut self.state.editor);
            tab.autosave_now(editor);
        }
    }

    pub(crate) fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Writes what must outlive the process. Unless the user chose to quit, that includes unsaved changes.
    /// It may be called more than once.
    pub(crate) fn finish(&mut self) {
        for index in 0..self.tabs.len() {
            let (tab, editor) = self.tabs.get_mut(index, &mut self.state.editor);
            tab.finish(editor, !self.has_quit);
        }
        self.screenshots.wait();
        self.renders.finish();
        self.settings.save_now(&self.state);
    }

    /// Lets every tab take its next steps, and shows the result. Returns whether anything changed.
    fn advance(&mut self, now: Instant) -> bool {
        let mut changed = false;
        while let Some((id, event)) = self.next_tab_event(now) {
            self.handle_tab_event(id, event);
            changed = true;
        }
        changed |= self.show_next_question();
        changed | self.show_tabs()
    }

    fn next_tab_event(&mut self, now: Instant) -> Option<(TabId, TabEvent)> {
        // A chosen path belongs to the scene as it was when the dialog opened, so a reload waits.
        let may_reload = self.state.preferences.live_reload && !self.paths.is_open();
        (0..self.tabs.len()).find_map(|index| {
            let (tab, editor) = self.tabs.get_mut(index, &mut self.state.editor);
            tab.starting_lighting = self.state.preferences.lighting.to_scene();
            Some((tab.id, tab.poll(editor, now, may_reload)?))
        })
    }

    fn handle_tab_event(&mut self, id: TabId, event: TabEvent) {
        match event {
            TabEvent::Notice(notice) => self.state.notices.push(notice),
            TabEvent::DiskChanged(files) => {
                files.iter().for_each(|file| self.state.thumbnails.forget_asset(file));
                self.assets.refresh();
            }
            TabEvent::Deferred(request) => drop(self.submit(id, request, None)),
            TabEvent::MayLeave(leave) => self.confirm_leaving(id, leave),
            TabEvent::NeedsConsent(consent, task) => self.questions.push(questions::consent(id, consent, &task)),
            TabEvent::Failed(task, error) => {
                let (level, consequence) = match task {
                    Task::Reload { .. } | Task::Revert(_) => (Level::Warning, "The last good version is still shown."),
                    Task::Save { .. } => (Level::Error, "The scene is not saved."),
                    _ => (Level::Error, ""),
                };
                report_error(&mut self.state, level, &error, consequence);
                self.close_if_unused(id);
            }
            TabEvent::Done(task, then) => {
                self.note_finished(id, &task);
                then.into_iter().for_each(|leave| self.leave(id, leave));
            }
        }
    }

    /// Drops the work in hand for the scene that a tab has just left, and gives its memory back.
    fn forget_scene(&mut self, id: TabId) {
        self.export.forget(id, &mut self.state);
        self.renders.forget_exposure(id);
        crate::platform::return_free_pages();
    }

    fn note_finished(&mut self, id: TabId, task: &Task) {
        if let Task::Open(path) | Task::Save { path, .. } = task {
            let path = crate::paths::absolute(path);
            self.state.recent_files.retain(|other| *other != path);
            self.state.recent_files.insert(0, path);
            self.state.recent_files.truncate(MAX_RECENT_FILES);
            self.settings.schedule();
        }
        if task.opens() {
            self.forget_scene(id);
        }
        match task {
            Task::Save { path, .. } => self.state.notify(Level::Info, format!("Saved {}", file_name(path))),
            Task::Export(_) => self.assets.refresh(),
            Task::Recover { autosave, .. } => {
                let lock = self.recovery.take(autosave);
                if let Some((tab, _)) = self.tab_mut(id) {
                    tab.autosave.adopt(lock);
                }
            }
            _ => {}
        }
    }

    fn tab_mut(&mut self, id: TabId) -> Option<(&mut Tab, &mut Editor)> {
        let index = self.index_of(id)?;
        Some(self.tabs.get_mut(index, &mut self.state.editor))
    }

    fn index_of(&self, id: TabId) -> Option<usize> {
        self.tabs.position(|tab| tab.id == id)
    }

    /// Copies what the panels show of the tabs into the state. Returns whether any of it changed.
    fn show_tabs(&mut self) -> bool {
        fn update<T: PartialEq>(shown: &mut T, value: T) -> bool {
            std::mem::replace(shown, value) != *shown
        }
        let label = |(tab, editor): (&Tab, &Editor)| TabLabel {
            id: tab.id,
            name: tab.name(),
            path: tab.file.path().map(PathBuf::from),
            is_modified: editor.is_modified(),
        };
        let labels = self.tabs.iter(&self.state.editor).map(label).collect();
        let state = &mut self.state;
        let tab = self.tabs.active_mut();
        let has_switched = update(&mut state.active_tab, tab.id);
        let has_new_problems = std::mem::take(&mut tab.has_new_problems) || has_switched;
        if has_new_problems {
            state.problems.clone_from(&tab.problems);
        }
        has_new_problems
            | update(&mut state.tabs, labels)
            | update(&mut state.name, tab.file.name())
            | update(&mut state.start_screen, tab.shows_start_screen)
            | update(&mut state.progress, tab.queue.progress())
    }
}

/// Shows an error, and prints it for whoever started the window from a terminal.
fn report_error(state: &mut AppState, level: Level, error: &anyhow::Error, consequence: &str) {
    let text = message::with_consequence(error, consequence);
    message::report("maquette", &text);
    state.notify(level, text);
}

#[cfg(test)]
mod tests;
