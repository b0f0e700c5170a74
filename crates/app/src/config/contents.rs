//! What the preferences file and the workspace file hold.

use std::path::PathBuf;

use maquette_editor::{Display, Settings, ViewportArrangement};
use serde::{Deserialize, Serialize};

use super::{Layout, Preferences, VERSION, WindowShape};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PreferencesFile {
    pub(crate) version: u32,
    pub(crate) window: Preferences,
    pub(crate) editor: Settings,
}

impl Default for PreferencesFile {
    fn default() -> Self {
        Self { version: VERSION, window: Preferences::default(), editor: Settings::default() }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WorkspaceFile {
    pub(crate) version: u32,
    pub(crate) window: Option<WindowShape>,
    pub(crate) layout: Layout,
    pub(crate) display: Display,
    pub(crate) viewports: ViewportArrangement,
    pub(crate) recent_files: Vec<PathBuf>,
}

impl Default for WorkspaceFile {
    fn default() -> Self {
        Self {
            version: VERSION,
            window: None,
            layout: Layout::default(),
            display: Display::default(),
            viewports: ViewportArrangement::default(),
            recent_files: Vec::new(),
        }
    }
}
