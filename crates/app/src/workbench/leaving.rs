//! Opening, closing and quitting, with the question that keeps work from being lost on the way.

use std::path::PathBuf;
use std::time::Instant;

use super::Workbench;
use super::questions::{Answer, Question};
use super::queue::QueueItem;
use super::tab::Tab;
use crate::document::Task;
use crate::paths::is_same_file;
use crate::state::{ChoiceRole, TabId};

/// What a tab's scene is given up for.
#[derive(Clone)]
pub(super) enum Leave {
    New,
    /// An opening, then tasks that each run if the one before succeeded.
    Open(Vec<Task>),
    Close,
    /// Holds the tabs that the artist has already agreed to leave.
    Quit(Vec<TabId>),
}

impl Workbench {
    /// Asks about each tab with unsaved changes in turn. Cancelling any of the questions leaves all tabs open.
    pub(crate) fn quit(&mut self) {
        let is_quitting = |answer: &Answer| matches!(answer, Answer::LeaveWithoutSaving(_, Leave::Quit(_)));
        if self.questions.possible_answers().any(is_quitting) {
            return;
        }
        for index in 0..self.tabs.len() {
            let (tab, editor) = self.tabs.get_mut(index, &mut self.state.editor);
            tab.queue.waiting.retain(|item| !matches!(item, QueueItem::Leave(Leave::Quit(_))));
            tab.cancel_unless_writing(editor);
        }
        self.leave(self.tabs.active().id, Leave::Quit(Vec::new()));
        self.advance(Instant::now());
    }

    /// Waits for the tab's tasks, then asks about unsaved changes.
    pub(super) fn leave(&mut self, id: TabId, leave: Leave) {
        let Some((tab, editor)) = self.tab_mut(id) else { return };
        if matches!(leave, Leave::Close) {
            tab.cancel_unless_writing(editor);
        }
        tab.queue.waiting.push_back(QueueItem::Leave(leave));
    }

    pub(super) fn confirm_leaving(&mut self, id: TabId, leave: Leave) {
        let Some((tab, _)) = self.tab_mut(id).filter(|(_, editor)| editor.is_modified()) else {
            return self.leave_now(id, leave);
        };
        let message = format!("{} has changes that will be lost unless you save them.", tab.file.name());
        let question = Question::new("Save your changes?", message)
            .about(id)
            .choice("Don't save", ChoiceRole::Destructive, Answer::LeaveWithoutSaving(id, leave.clone()))
            .cancel()
            .choice("Save", ChoiceRole::Default, Answer::SaveAndLeave(id, leave));
        self.questions.push(question);
    }

    pub(super) fn leave_now(&mut self, id: TabId, leave: Leave) {
        let Some(index) = self.index_of(id) else { return };
        let (tab, editor) = self.tabs.get_mut(index, &mut self.state.editor);
        match leave {
            Leave::New => {
                tab.clear(editor);
                self.forget_scene(id);
            }
            Leave::Open(tasks) => tab.run_in_turn(tasks, editor),
            Leave::Close => {
                tab.finish(editor, false);
                let start_screen = || Tab::with_start_screen(&self.services);
                self.tabs.close(index, &mut self.state.editor, start_screen);
                self.forget_scene(id);
            }
            Leave::Quit(mut agreed) => {
                agreed.push(id);
                let next = self.tabs.iter(&self.state.editor).map(|(tab, _)| tab.id).find(|id| !agreed.contains(id));
                match next {
                    Some(next) => self.leave(next, Leave::Quit(agreed)),
                    None => self.has_quit = true,
                }
            }
        }
    }

    /// Opens the first of `files` in the active tab, and imports the others.
    pub(super) fn open_and_import(&mut self, files: Vec<PathBuf>) {
        let mut files = files.into_iter();
        if let Some(first) = files.next() {
            let imports = files.map(|path| Task::Import { path, at: None });
            self.leave(self.tabs.active().id, Leave::Open(std::iter::once(Task::Open(first)).chain(imports).collect()));
        }
    }

    /// Runs an opening in a tab of its own. A blank tab is used if it is active. A file that is open already is only
    /// shown, or if it has no changes of its own is replaced by its recovered version.
    pub(super) fn open_in_tab(&mut self, task: Task) {
        let path = if let Task::Recover { file, .. } = &task { file.path() } else { task.path() };
        let has_file = |tab: &Tab| tab.path().zip(path).is_some_and(|(own, path)| is_same_file(own, path));
        let is_recovery = matches!(task, Task::Recover { .. });
        let existing = self
            .tabs
            .iter(&self.state.editor)
            .position(|(tab, editor)| has_file(tab) && !(is_recovery && editor.is_modified()));
        let active = self.tabs.active();
        let is_free = active.is_blank(&self.state.editor) && !active.queue.is_busy() && active.queue.waiting.is_empty();
        match existing {
            Some(index) => self.tabs.switch_to(index, &mut self.state.editor),
            None if is_free => {}
            None => {
                self.tabs.open(Tab::new(&self.services), &mut self.state.editor);
                self.tabs.active_mut().is_provisional = true;
            }
        }
        if existing.is_none() || is_recovery {
            self.leave(self.tabs.active().id, Leave::Open(vec![task]));
        }
    }

    /// Closes a tab that was made for a file which did not open.
    pub(super) fn close_if_unused(&mut self, id: TabId) {
        if self.tab_mut(id).is_some_and(|(tab, editor)| tab.is_provisional && tab.is_blank(editor)) {
            self.leave(id, Leave::Close);
        }
    }
}
