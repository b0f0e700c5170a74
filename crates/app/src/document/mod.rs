//! The open file, and the tasks that read and write files. The window and the command line share them.
//!
//! A [`Task`] has a slow half, which needs only a copy of the scene and can run on any thread, and a quick half, its
//! [`Outcome`], which changes the editor.

mod consent;
mod fixes;
mod outcome;
mod perform;
mod task;
mod watch;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use maquette_editor::Editor;
use maquette_formats::Stamp;
use maquette_scene::Scene;

pub(crate) use self::consent::{Consent, Permissions};
pub(crate) use self::fixes::{ChosenFix, problem_rows};
pub(crate) use self::outcome::Outcome;
pub(crate) use self::perform::Inputs;
pub(crate) use self::task::Task;
pub(crate) use self::watch::Watch;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Document {
    #[default]
    Untitled,
    /// The built-in sample, which is in no file of the artist's.
    Sample,
    /// A glTF file that has not been saved as a document.
    Model(PathBuf),
    /// A RON document, and how its file stood when it was last read or written.
    Saved(PathBuf, Option<Stamp>),
}

impl Document {
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::Untitled | Self::Sample => None,
            Self::Model(path) | Self::Saved(path, _) => Some(path),
        }
    }

    pub(crate) fn saved_as(&self) -> Option<&Path> {
        self.path().filter(|_| matches!(self, Self::Saved(..)))
    }

    pub(crate) fn name(&self) -> String {
        let unnamed = if *self == Self::Sample { "Sample" } else { "Untitled" };
        self.path().map_or(unnamed.to_owned(), file_name)
    }

    /// Whether something else has written the RON document. One that has gone does not count: saving loses nothing.
    pub(crate) fn changed_on_disk(&self) -> bool {
        matches!(self, Self::Saved(path, known) if Stamp::of(path).is_some_and(|now| Some(now) != *known))
    }

    pub(crate) fn close(&mut self, editor: &mut Editor) {
        *self = Self::Untitled;
        editor.open(Scene::new());
    }
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

pub(crate) fn write_creating_folder(path: &Path, bytes: &[u8]) -> Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    }
    maquette_formats::write_atomically(path, bytes)?;
    Ok(())
}
