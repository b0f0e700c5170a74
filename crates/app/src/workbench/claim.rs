//! A recovery folder, which holds unsaved changes as an ordinary document. A running editor holds a lock on its
//! folder, and the system frees that lock however the process ends, so an unlocked folder is abandoned work.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use maquette_formats::{FileKind, Stamp};
use maquette_scene::{Scene, StableId};
use serde::{Deserialize, Serialize};

use crate::config::{self, VERSION};
use crate::document::{self, Document};

const SCENE: &str = "scene.ron";
const ABOUT: &str = "about.ron";
const LOCK: &str = "lock";

/// A recovery folder that this process has locked.
pub(super) struct Claim {
    pub(super) folder: PathBuf,
    lock: File,
}

impl Claim {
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

    /// What the changes were made to.
    pub(super) fn document(&self) -> Document {
        let text = fs::read_to_string(self.folder.join(ABOUT)).ok();
        text.and_then(|text| config::from_ron::<About>(&text).ok()).map(About::document).unwrap_or_default()
    }

    pub(super) fn remove(self) -> Result<()> {
        // Windows cannot remove an open file. Without its scene the folder is offered to nobody meanwhile.
        fs::remove_file(self.scene_path()).ok();
        drop(self.lock);
        fs::remove_dir_all(&self.folder).with_context(|| self.folder.display().to_string())
    }
}

/// Fills a claimed folder.
pub(super) fn write(folder: &Path, document: &Document, scene: &Scene) -> Result<()> {
    document::write_creating_folder(&folder.join(ABOUT), config::to_ron(&About::new(document))?.as_bytes())?;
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
}

impl About {
    fn new(document: &Document) -> Self {
        let path = document.path().filter(|path| path.to_str().is_some());
        let modified = path.filter(|_| !document.changed_on_disk()).and_then(modified);
        Self { version: VERSION, path: path.map(Path::to_owned), modified }
    }

    fn document(self) -> Document {
        match self.path {
            Some(path) if FileKind::for_output(&path) == Some(FileKind::Document) => {
                let stamp = Stamp::of(&path).filter(|_| modified(&path) == self.modified);
                Document::Saved(path, stamp)
            }
            Some(path) => Document::Model(path),
            None => Document::Untitled,
        }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
