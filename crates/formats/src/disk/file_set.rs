//! Several files that are written together.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::{Staged, remove_stale_files};
use crate::Error;
use crate::error::{InFile, refused};

/// New files for one folder. None replaces an old one before all are complete, and dropping the set leaves no trace.
pub struct FileSet {
    folder: PathBuf,
    is_folder_new: bool,
    /// Each temporary file with its target. They are closed, since there may be more than a process can hold open.
    staged: Vec<(TempPath, PathBuf)>,
}

impl FileSet {
    /// Makes the folder if it is missing, but not its parents.
    pub fn in_folder(folder: &Path) -> Result<Self, Error> {
        let is_folder_new = !folder.exists();
        if is_folder_new {
            fs::create_dir(folder).in_file(folder)?;
        } else if !folder.is_dir() {
            return Err(refused("it is a file, and a folder is needed")).in_file(folder);
        }
        remove_stale_files(folder);
        Ok(Self { folder: folder.to_owned(), is_folder_new, staged: Vec::new() })
    }

    /// Writes a file's content beside where it will be.
    pub fn stage(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let path = self.folder.join(name);
        self.staged.push(Staged::new(&path, &[bytes]).in_file(&path)?.close());
        Ok(())
    }

    /// Renames every file into place.
    pub fn commit(mut self) -> Result<(), Error> {
        self.is_folder_new = false;
        self.staged
            .drain(..)
            .try_for_each(|(file, target)| file.persist(&target).map_err(|failure| failure.error).in_file(&target))
    }
}

impl Drop for FileSet {
    fn drop(&mut self) {
        self.staged.clear();
        if self.is_folder_new {
            fs::remove_dir(&self.folder).ok();
        }
    }
}
