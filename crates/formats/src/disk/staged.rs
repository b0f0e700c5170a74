//! A file's new content, written beside it and ready to be renamed over it.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{NamedTempFile, TempPath};

use super::Stamp;
use super::lock::{PREFIX, TEMPORARY_SUFFIX, is_at};
use crate::error::{Fallible, refused};
use crate::paths;

/// FAT keeps times in steps of two seconds, and no common file system is coarser.
const COARSEST_TIME_STEP: Duration = Duration::from_secs(2);

/// A synced temporary file beside its target. Dropping it leaves no trace.
pub(crate) struct Staged {
    file: NamedTempFile,
    target: PathBuf,
    pub(crate) stamp: Stamp,
}

impl Staged {
    pub(crate) fn new(path: &Path, parts: &[impl AsRef<[u8]>]) -> Fallible<Self> {
        // Renaming over a link would replace the link instead of the file it names.
        let target = paths::link_target(path);
        let old = replaceable(&target)?;
        let file = create_in(&paths::folder_of(&target))?;
        if let Some(old) = &old {
            copy_access(old, file.as_file());
        }
        let mut writer = BufWriter::new(file.as_file());
        parts.iter().try_for_each(|part| writer.write_all(part.as_ref()))?;
        writer.into_inner().map_err(io::IntoInnerError::into_error)?;
        sync(file.as_file())?;
        let mut staged = Self { stamp: Stamp::new(&file.as_file().metadata()?), file, target };
        // Two versions with one stamp would pass for each other in the changed-on-disk guard.
        if old.is_some_and(|old| Stamp::new(&old) == staged.stamp) {
            let modified = staged.stamp.modified.map(|time| time + COARSEST_TIME_STEP);
            staged.set_stamp(Stamp { modified, ..staged.stamp });
        }
        Ok(staged)
    }

    /// Gives the file the time of `stamp`, if the file system allows it.
    pub(crate) fn set_stamp(&mut self, stamp: Stamp) {
        let file = self.file.as_file();
        if stamp.modified.is_some_and(|time| file.set_modified(time).is_ok()) {
            self.stamp = file.metadata().map_or(self.stamp, |metadata| Stamp::new(&metadata));
        }
    }

    /// Renames the file over its target. After a failure the target is as it was.
    pub(crate) fn commit(self) -> Fallible<Stamp> {
        self.file.persist(&self.target).map_err(|failure| failure.error)?;
        sync_folder_of(&self.target);
        Ok(self.stamp)
    }

    /// Closes the file, and returns it with its target.
    pub(super) fn close(self) -> (TempPath, PathBuf) {
        (self.file.into_temp_path(), self.target)
    }

    /// Like [`Staged::commit`], but returns false instead of replacing a file.
    pub(crate) fn commit_new(self) -> Fallible<bool> {
        match self.file.persist_noclobber(&self.target) {
            Ok(_) => sync_folder_of(&self.target),
            Err(_) if fs::symlink_metadata(&self.target).is_ok() => return Ok(false),
            // Some shares have neither exclusive renames nor hard links.
            Err(failure) => drop(Self { file: failure.file, ..self }.commit()?),
        }
        Ok(true)
    }
}

/// The metadata of the file at `target`, if there is one. Fails if it must not be replaced.
fn replaceable(target: &Path) -> Fallible<Option<Metadata>> {
    let old = match fs::metadata(target) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        old => old?,
    };
    if !old.is_file() {
        return Err(refused("it is not a regular file"));
    }
    if old.permissions().readonly() {
        return Err(refused("it is read-only"));
    }
    // A rename needs only the folder's permission, so the file's own is tested by opening it.
    match File::options().write(true).open(target) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            Err(refused("you do not have permission to write it"))
        }
        _ => Ok(Some(old)),
    }
}

/// A locked temporary file with the permissions of any new file.
fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    let create = |path: &Path| {
        let file = File::create_new(path)?;
        // Before it is locked, another writer may take it for stale. This error makes `make_in` try another name.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !is_at(&file, path) {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        Ok(file)
    };
    tempfile::Builder::new().prefix(PREFIX).suffix(TEMPORARY_SUFFIX).make_in(folder, create)
}

/// Keeps the owner, group and mode as far as this user and this file system can.
fn copy_access(old: &Metadata, new: &File) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, but any member may set its group.
        fchown(new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(new, None, Some(old.gid()))).ok();
    }
    new.set_permissions(old.permissions()).ok();
}

/// A file system that cannot sync, such as an SMB share on macOS, is still written to.
fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if is_unsupported(&error) => Ok(()),
        outcome => outcome,
    }
}

fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENOTTY)) {
        return true;
    }
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
}

/// Makes a rename durable where that is possible. The file is replaced either way, so a failure is not the write's.
fn sync_folder_of(file: &Path) {
    File::open(paths::folder_of(file)).and_then(|folder| folder.sync_all()).ok();
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_sync_that_the_file_system_lacks_is_forgiven() {
        let is_forgiven = |code| is_unsupported(&io::Error::from_raw_os_error(code));
        assert!([libc::ENOTSUP, libc::EINVAL, libc::ENOSYS].into_iter().all(is_forgiven));
        assert!(![libc::EIO, libc::ENOSPC, libc::EDQUOT].into_iter().any(is_forgiven));
    }
}
