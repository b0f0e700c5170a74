//! Giving up the open scene, with the question that keeps work from being lost on the way.

use super::Workbench;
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
}
