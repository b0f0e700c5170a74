//! Advisory locks between processes, and the removal of what killed writers left behind.
//!
//! A writer holds a lock on each of its temporary files, and on a lock file for each file that it replaces. The system
//! frees a lock however its process ends, so a file of ours that can be locked is stale. The target itself is not
//! locked, because Windows and SMB refuse to rename over an open file.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::error::{InFile, refused};
use crate::{Error, paths};

pub(super) const PREFIX: &str = ".maquette-";
pub(super) const TEMPORARY_SUFFIX: &str = ".tmp";
const LOCK_SUFFIX: &str = ".lock";

const MAX_WAIT: Duration = Duration::from_secs(60);
const RETRY_INTERVAL: Duration = Duration::from_millis(5);
/// Where the file system has no locks, only age shows that a writer has gone.
const STALE_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// Keeps other Maquette processes from replacing some files until it is dropped.
pub(crate) struct WriteLock(Vec<(PathBuf, File)>);

impl WriteLock {
    /// Waits for other writers of `files`, then clears their folders of stale temporary files.
    pub(crate) fn acquire<'a>(files: impl IntoIterator<Item = &'a Path>) -> Result<Self, Error> {
        let mut lock = Self(Vec::new());
        // Every process locks in the same order, so that no two wait for each other.
        let mut wanted: Vec<(PathBuf, &Path)> = files.into_iter().map(|file| (lock_path(file), file)).collect();
        wanted.sort();
        wanted.dedup_by(|a, b| a.0 == b.0);
        for (path, file) in &wanted {
            let deadline = Instant::now() + MAX_WAIT;
            while !lock.try_add(path) {
                if Instant::now() > deadline {
                    return Err(refused("another Maquette is still writing it")).in_file(file);
                }
                std::thread::sleep(RETRY_INTERVAL);
            }
        }
        let folders: BTreeSet<&Path> = wanted.iter().filter_map(|(path, _)| path.parent()).collect();
        folders.into_iter().for_each(remove_stale_files);
        Ok(lock)
    }

    /// Returns false while another process has the lock. A folder that allows no lock is written without one.
    fn try_add(&mut self, path: &Path) -> bool {
        if path.is_symlink() {
            return true;
        }
        let opened = File::options().write(true).create(true).truncate(false).open(path);
        // A colleague's lock file may be read-only to this user.
        let Ok(file) = opened.or_else(|_| File::open(path)) else { return true };
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !is_at(&file, path) {
            return false;
        }
        self.0.push((path.to_owned(), file));
        true
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        for (path, _) in &self.0 {
            fs::remove_file(path).ok();
        }
    }
}

/// The path of a file's lock file. Its name does not grow with the file's, and is the same for every spelling of it.
fn lock_path(file: &Path) -> PathBuf {
    let target = paths::real(&paths::link_target(file));
    let hash = blake3::hash(paths::file_name(&target).to_lowercase().as_bytes());
    target.with_file_name(format!("{PREFIX}{}{LOCK_SUFFIX}", &hash.to_hex()[..16]))
}

/// Whether `path` still names the open file. Whoever had its lock before may have removed it.
pub(super) fn is_at(file: &File, path: &Path) -> bool {
    #[cfg(unix)]
    let identity = |metadata: fs::Metadata| std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let identity = |metadata: fs::Metadata| metadata.created().ok();
    fs::metadata(path).is_ok_and(|named| file.metadata().is_ok_and(|open| identity(named) == identity(open)))
}

/// Removes the temporary and lock files in `folder` whose writer has gone.
pub(crate) fn remove_stale_files(folder: &Path) {
    let is_ours = |entry: &fs::DirEntry| {
        let has_our_name =
            |name: &str| name.starts_with(PREFIX) && (name.ends_with(TEMPORARY_SUFFIX) || name.ends_with(LOCK_SUFFIX));
        entry.file_name().to_str().is_some_and(has_our_name) && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    for path in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_ours).map(|entry| entry.path()) {
        let Ok(file) = File::options().write(true).open(&path).or_else(|_| File::open(&path)) else { continue };
        let age = || file.metadata().ok()?.modified().ok()?.elapsed().ok();
        let is_stale = match file.try_lock() {
            Ok(()) => true,
            Err(TryLockError::WouldBlock) => false,
            Err(TryLockError::Error(_)) => age().is_some_and(|age| age > STALE_AFTER),
        };
        if is_stale && is_at(&file, &path) {
            fs::remove_file(&path).ok();
        }
    }
}
