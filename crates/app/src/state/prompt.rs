//! Every question has one shape, so one dialog draws them all.

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Prompt {
    pub(crate) title: String,
    pub(crate) message: String,
    /// A path to type, where the system has no file dialog. The dialog edits it in place.
    pub(crate) path: Option<String>,
    /// Buttons, from left to right.
    pub(crate) choices: Vec<PromptChoice>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PromptChoice {
    pub(crate) label: String,
    pub(crate) role: ChoiceRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChoiceRole {
    /// Enter picks it.
    Default,
    /// Escape picks it.
    Cancel,
    /// It loses something.
    Destructive,
    Other,
}
