//! What is remembered between runs: preferences, the layout, and the versioned files that hold them.

mod contents;
mod file;
mod folders;
mod layout;
mod lighting;
mod preferences;
mod versioned;

pub(crate) use self::contents::{PreferencesFile, WorkspaceFile};
pub(crate) use self::file::{SettingsFile, Write};
pub(crate) use self::folders::Folders;
pub(crate) use self::layout::{DrawerTab, Layout, Section, WindowShape};
pub(crate) use self::lighting::StartingLighting;
pub(crate) use self::preferences::{Preferences, QualityPreference, ScrollDevice, Theme, TileSize, finite_or};
pub(crate) use self::versioned::{VERSION, from_ron, to_ron};
