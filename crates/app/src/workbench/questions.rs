//! Prompts, with what each button means. Questions wait their turn, so none is lost.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use glam::DVec2;

use super::dialogs::PathRequest;
use super::leaving::Leave;
use crate::document::{Consent, Permissions, Task};
use crate::paths::file_name;
use crate::state::{ChoiceRole, Prompt, PromptChoice, TabId};

/// What pressing a button asks the workbench to do.
pub(super) enum Answer {
    Nothing,
    LeaveWithoutSaving(TabId, Leave),
    SaveAndLeave(TabId, Leave),
    /// Run the task that awaits consent again with this permission, or with `None` drop it.
    Consent(TabId, Option<fn(&mut Permissions)>),
    /// Drop the save that awaits consent, and ask for another name.
    SaveElsewhere {
        tab: TabId,
        with_assets: bool,
    },
    /// Use the path in the prompt's field.
    TypedPath(PathRequest),
    /// Use this path, although a file is there.
    ReplaceFile(PathRequest, PathBuf),
    OpenFiles(Vec<PathBuf>),
    OpenFilesInTabs(Vec<PathBuf>),
    /// Files to import, with the point of the viewport area where they were dropped, if it is known.
    ImportFiles(Vec<PathBuf>, Option<DVec2>),
    Recover(Task),
    /// Remove this autosave.
    DiscardRecovery(PathBuf),
}

pub(super) struct Question {
    pub(super) prompt: Prompt,
    /// The tab to show while it is asked.
    pub(super) tab: Option<TabId>,
    /// The answer for each of the prompt's choices.
    answers: Vec<Answer>,
}

impl Question {
    pub(super) fn new(title: impl Into<String>, message: impl Into<String>) -> Self {
        let prompt = Prompt { title: title.into(), message: message.into(), path: None, choices: Vec::new() };
        Self { prompt, tab: None, answers: Vec::new() }
    }

    pub(super) fn about(self, tab: TabId) -> Self {
        Self { tab: Some(tab), ..self }
    }

    /// Adds a field to type a path in.
    pub(super) fn with_path(mut self, path: &Path) -> Self {
        self.prompt.path = Some(path.display().to_string());
        self
    }

    pub(super) fn cancel(self) -> Self {
        self.choice("Cancel", ChoiceRole::Cancel, Answer::Nothing)
    }

    pub(super) fn choice(mut self, label: &str, role: ChoiceRole, answer: Answer) -> Self {
        self.prompt.choices.push(PromptChoice { label: label.to_owned(), role });
        self.answers.push(answer);
        self
    }
}

/// The question for a task that failed for want of consent.
pub(super) fn consent(tab: TabId, consent: Consent, task: &Task) -> Question {
    let question = Question::new(consent.title, consent.message)
        .about(tab)
        .choice("Cancel", ChoiceRole::Cancel, Answer::Consent(tab, None))
        .choice(consent.label, ChoiceRole::Destructive, Answer::Consent(tab, Some(consent.grant)));
    match *task {
        Task::Save { with_assets, .. } => {
            question.choice("Save as…", ChoiceRole::Default, Answer::SaveElsewhere { tab, with_assets })
        }
        _ => question,
    }
}

/// The question for models that were dropped on a scene.
pub(super) fn import_or_open(files: Vec<PathBuf>, pointer: Option<DVec2>) -> Question {
    let name = if let [file] = &files[..] { file_name(file) } else { format!("{} files", files.len()) };
    Question::new("Import or open?", format!("Add {name} to this scene, or open in its place?"))
        .cancel()
        .choice("Open", ChoiceRole::Other, Answer::OpenFiles(files.clone()))
        .choice("New tab", ChoiceRole::Other, Answer::OpenFilesInTabs(files.clone()))
        .choice("Import", ChoiceRole::Default, Answer::ImportFiles(files, pointer))
}

#[derive(Default)]
pub(super) struct Questions(VecDeque<Question>);

impl Questions {
    pub(super) fn push(&mut self, question: Question) {
        self.0.push_back(question);
    }

    /// The question that is being asked, or is next.
    pub(super) fn current(&self) -> Option<&Question> {
        self.0.front()
    }

    /// Everything that a button of a waiting question could ask for.
    pub(super) fn possible_answers(&self) -> impl Iterator<Item = &Answer> {
        self.0.iter().flat_map(|question| &question.answers)
    }

    /// Ends the current question with one of its choices.
    pub(super) fn answer(&mut self, choice: usize) -> Option<Answer> {
        Some(self.0.pop_front_if(|question| choice < question.answers.len())?.answers.swap_remove(choice))
    }
}
