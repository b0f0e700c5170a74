//! What belongs to the artist rather than to one document. It moves from editor to editor when tabs change.

use crate::operations::clipboard::Clipboard;
use crate::tools::ToolChoice;
use crate::{Effect, Keymap, Settings};

/// The settings, keymap, clipboard and chosen tool.
#[derive(Default)]
pub(crate) struct Session {
    pub(crate) settings: Settings,
    pub(crate) keymap: Keymap,
    pub(crate) clipboard: Option<Clipboard>,
    /// The chosen tool. Without one, the handles of [`Settings::tool`] show.
    pub(crate) tool: Option<ToolChoice>,
    /// Whether a click takes a whole model, once a command has said.
    pub(crate) picks_models: Option<bool>,
    /// Whether there is a window.
    pub(crate) is_interactive: bool,
    /// What the host has been asked to do, oldest first.
    pub(crate) effects: Vec<Effect>,
}

impl Session {
    /// Copies the settings of `other`, and takes its clipboard and the effects that its host has not read yet.
    pub(crate) fn take_over(&mut self, other: &mut Self) {
        self.settings = other.settings;
        self.keymap = other.keymap.clone();
        self.clipboard = other.clipboard.take();
        self.tool = other.tool;
        self.picks_models = other.picks_models;
        self.effects.append(&mut other.effects);
    }
}
