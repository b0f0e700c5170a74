//! A recovery folder, which holds unsaved changes as an ordinary document. A running editor holds a lock on its
//! folder, and the system frees that lock however the process ends, so an unlocked folder is abandoned work.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use maquette_formats::{FileKind, Stamp};
use maquette_scene::{Scene, StableId};
use serde::{Deserialize, Serialize};

use crate::config::{self, VERSION};
use crate::document::DocumentFile;
use crate::paths::write_creating_folder;

const SCENE: &str = "scene.ron";
const ABOUT: &str = "about.ron";
const LOCK: &str = "lock";

/// A recovery folder that this process has locked.
pub(super) struct RecoveryLock {
    pub(super) folder: PathBuf,
    lock: File,
}

impl RecoveryLock {
    pub(super) fn create(root: &Path) -> Result<Self> {
        let folder = root.join(format!("{:016x}", StableId::random().0));
        fs::create_dir_all(&folder)?;
        Self::take(folder)
    }

    /// Every folder under `root` that holds work and has no editor, newest first, with when it was written.
    pub(super) fn abandoned(root: &Path) -> Vec<(Self, SystemTime)> {
        let folders = root.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut written: Vec<_> = folders.filter_map(|folder| Some((modified(&folder.join(SCENE))?, folder))).collect();
        written.sort();
        written.into_iter().rev().filter_map(|(time, folder)| Some((Self::take(folder).ok()?, time))).collect()
    }

    fn take(folder: PathBuf) -> Result<Self> {
        let lock = File::create(folder.join(LOCK))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    pub(super) fn scene_path(&self) -> PathBuf {
        self.folder.join(SCENE)
    }

    /// The file that the changes were made to.
    pub(super) fn document_file(&self) -> DocumentFile {
        let text = fs::read_to_string(self.folder.join(ABOUT)).ok();
        text.and_then(|text| config::from_ron::<About>(&text).ok()).map(About::document_file).unwrap_or_default()
    }

    pub(super) fn remove(self) -> Result<()> {
        // Windows cannot remove an open file. Without its scene the folder is offered to nobody meanwhile.
        fs::remove_file(self.scene_path()).ok();
        drop(self.lock);
        fs::remove_dir_all(&self.folder).with_context(|| self.folder.display().to_string())
    }
}

/// Fills a locked folder.
pub(super) fn write(folder: &Path, document: &DocumentFile, scene: &Scene) -> Result<()> {
    write_creating_folder(&folder.join(ABOUT), config::to_ron(&About::new(document))?.as_bytes())?;
    maquette_formats::save(scene, &folder.join(SCENE))?;
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct About {
    version: u32,
    /// The file that was open.
    path: Option<PathBuf>,
    /// When that file was written, if it is the version that the changes were made to. Recovered work must not
    /// replace any other unasked.
    modified: Option<SystemTime>,
    /// The path in place of `path`, for one that is not Unicode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    raw_path: Option<OsString>,
}

impl About {
    fn new(document: &DocumentFile) -> Self {
        let path = document.path();
        let raw_path = path.filter(|path| path.to_str().is_none()).map(OsString::from);
        let modified = path.filter(|_| !document.changed_on_disk()).and_then(modified);
        Self { version: VERSION, path: path.filter(|_| raw_path.is_none()).map(Path::to_owned), modified, raw_path }
    }

    fn document_file(self) -> DocumentFile {
        match self.path.or(self.raw_path.map(PathBuf::from)) {
            Some(path) if FileKind::for_output(&path) == Some(FileKind::Document) => {
                let stamp = Stamp::of(&path).filter(|_| modified(&path) == self.modified);
                DocumentFile::Saved(path, stamp)
            }
            Some(path) => DocumentFile::Model(path),
            None => DocumentFile::Untitled,
        }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
