//! The file that an open scene belongs to.

use std::path::{Path, PathBuf};

use maquette_formats::{Overwrite, Stamp};

use crate::paths::{file_name, is_same_file};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum DocumentFile {
    #[default]
    Untitled,
    /// The built-in sample, which is in no file of the artist's.
    Sample,
    /// A glTF file that has not been saved as a document.
    Model(PathBuf),
    /// A RON document, and its stamp when it was last read or written.
    Saved(PathBuf, Option<Stamp>),
}

impl DocumentFile {
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::Untitled | Self::Sample => None,
            Self::Model(path) | Self::Saved(path, _) => Some(path),
        }
    }

    /// The path of the RON document, if there is one.
    pub(crate) fn saved_as(&self) -> Option<&Path> {
        self.path().filter(|_| matches!(self, Self::Saved(..)))
    }

    pub(crate) fn name(&self) -> String {
        let unnamed = if *self == Self::Sample { "Sample" } else { "Untitled" };
        self.path().map_or(unnamed.to_owned(), file_name)
    }

    /// The name to suggest for a file that is made from this one.
    pub(crate) fn name_with_extension(&self, extension: &str) -> String {
        Path::new(&self.name()).with_extension(extension).display().to_string()
    }

    /// Whether something else has written the RON document. One that has gone does not count: saving loses nothing.
    pub(crate) fn changed_on_disk(&self) -> bool {
        matches!(self, Self::Saved(path, known) if Stamp::of(path).is_some_and(|now| Some(now) != *known))
    }

    /// The rule on replacing `path`. This document's own file must still be as it was last read or written.
    pub(super) fn overwrite_rule(&self, path: &Path) -> Overwrite {
        match self {
            Self::Saved(own, stamp) if is_same_file(own, path) => Overwrite::IfUnchanged(*stamp),
            _ => Overwrite::Always,
        }
    }
}
