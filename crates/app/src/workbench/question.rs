//! A prompt together with what each answer does. Questions wait their turn, so none is lost.

use std::path::Path;

use super::Workbench;
use crate::state::{Choice, Prompt, Role};

type Reply = Box<dyn FnOnce(&mut Workbench, &str)>;

pub(super) struct Question {
    prompt: Prompt,
    replies: Vec<Reply>,
}

impl Question {
    pub(super) fn new(title: impl Into<String>, message: impl Into<String>) -> Self {
        let prompt = Prompt { title: title.into(), message: message.into(), path: None, choices: Vec::new() };
        Self { prompt, replies: Vec::new() }
    }

    pub(super) fn title(&self) -> &str {
        &self.prompt.title
    }

    pub(super) fn with_path(mut self, path: &Path) -> Self {
        self.prompt.path = Some(path.display().to_string());
        self
    }

    pub(super) fn cancel(self) -> Self {
        self.choice("Cancel", Role::Cancel, |_| {})
    }

    pub(super) fn choice(self, label: &str, role: Role, reply: impl FnOnce(&mut Workbench) + 'static) -> Self {
        self.add(label, role, Box::new(|bench, _| reply(bench)))
    }

    /// The default choice, which is given the typed path.
    pub(super) fn choice_with_path(self, label: &str, reply: impl FnOnce(&mut Workbench, &str) + 'static) -> Self {
        self.add(label, Role::Default, Box::new(reply))
    }

    fn add(mut self, label: &str, role: Role, reply: Reply) -> Self {
        self.prompt.choices.push(Choice { label: label.to_owned(), role });
        self.replies.push(reply);
        self
    }
}

impl Workbench {
    pub(super) fn ask(&mut self, question: Question) {
        if self.questions.is_empty() {
            self.state.prompt = Some(question.prompt.clone());
        }
        self.questions.push_back(question);
    }

    pub(super) fn answer(&mut self, choice: usize) {
        let Some(mut question) = self.questions.pop_front_if(|question| choice < question.replies.len()) else {
            return;
        };
        let typed = self.state.prompt.take().and_then(|prompt| prompt.path).unwrap_or_default();
        self.state.prompt = self.questions.front().map(|next| next.prompt.clone());
        question.replies.swap_remove(choice)(self, &typed);
    }
}
