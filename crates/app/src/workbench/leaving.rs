//! Saving, exporting and leaving a scene, with the questions that keep work from being lost on the way.

use std::path::{Path, PathBuf};

use super::Workbench;
use super::dialogs::{DOCUMENTS, MODELS, Wanted};
use super::question::Question;
use crate::document::Task;
use crate::state::Role;

const UNSAVED: &str = "Save your changes?";

/// What the present scene is given up for.
#[derive(Clone)]
pub(super) enum Leave {
    New,
    /// Each runs if the one before it succeeded.
    For(Vec<Task>),
    Quit,
}

impl Workbench {
    pub(crate) fn quit(&mut self) {
        self.cancel_job();
        if !self.questions.iter().any(|question| question.title() == UNSAVED) {
            self.leave(Leave::Quit);
        }
    }

    /// Asks about unsaved changes first. A save that is under way is waited for.
    pub(super) fn leave(&mut self, leave: Leave) {
        self.when_free(|bench| {
            if !bench.state.editor.is_modified() {
                return bench.go(leave);
            }
            let (name, after_saving) = (bench.document.name(), leave.clone());
            let question =
                Question::new(UNSAVED, format!("{name} has changes that will be lost unless you save them."))
                    .choice("Don't save", Role::Destructive, |bench| bench.go(leave))
                    .cancel()
                    .choice("Save", Role::Default, |bench| bench.save(Some(after_saving)));
            bench.ask(question);
        });
    }

    fn go(&mut self, leave: Leave) {
        match leave {
            Leave::New => self.when_free(|bench| {
                bench.document.close(&mut bench.state.editor);
                (bench.surveyed, bench.trusted, bench.state.start_screen) = (None, false, false);
            }),
            Leave::For(tasks) => self.run_each(tasks.into_iter()),
            Leave::Quit => self.when_free(|bench| bench.quit = true),
        }
    }

    fn run_each(&mut self, mut tasks: std::vec::IntoIter<Task>) {
        if let Some(task) = tasks.next() {
            self.run_then(task, |bench| bench.run_each(tasks));
        }
    }

    /// Ctrl+S never writes over a glTF file: it makes a document beside it.
    pub(super) fn save(&mut self, then: Option<Leave>) {
        self.when_free(|bench| match bench.document.saved_as() {
            Some(path) => bench.save_to(path.to_owned(), false, then),
            None => bench.save_as(None, false, then),
        });
    }

    pub(super) fn save_as(&mut self, path: Option<PathBuf>, with_assets: bool, then: Option<Leave>) {
        let title = if with_assets { "Save with assets" } else { "Save as" };
        let wanted = Wanted::New(DOCUMENTS, self.suggested_name("ron"));
        self.with_path(path, title, wanted, move |bench, path| bench.save_to(path, with_assets, then));
    }

    fn save_to(&mut self, path: PathBuf, with_assets: bool, then: Option<Leave>) {
        self.run_then(Task::Save { path, with_assets }, |bench| then.into_iter().for_each(|leave| bench.leave(leave)));
    }

    pub(super) fn export(&mut self, path: Option<PathBuf>) {
        let as_opened = self.state.editor.scene().primary_asset().and_then(|asset| asset.path.extension()?.to_str());
        let wanted = Wanted::New(MODELS, self.suggested_name(as_opened.unwrap_or("glb")));
        self.with_path(path, "Export glTF", wanted, |bench, path| bench.run(Task::Export(path)));
    }

    pub(super) fn suggested_name(&self, extension: &str) -> String {
        Path::new(&self.document.name()).with_extension(extension).display().to_string()
    }
}
