//! Unsaved changes are written to a recovery folder as an ordinary document. A running editor holds a lock on its
//! folder, and the system frees that lock however the process ends, so an unlocked folder is abandoned work.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use maquette_editor::StateId;
use maquette_formats::{FileKind, Stamp};
use maquette_scene::{Key, Scene};
use serde::{Deserialize, Serialize};

use super::question::Question;
use super::{Leave, Workbench};
use crate::config::{self, VERSION};
use crate::document::{self, Document, Task};
use crate::message;
use crate::state::Role;

/// From the first change that the journal lacks. Later changes do not put it off.
const DELAY: Duration = Duration::from_secs(1);
const SCENE: &str = "scene.ron";
const ABOUT: &str = "about.ron";
const LOCK: &str = "lock";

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

/// A recovery folder that this process has locked.
pub(super) struct Claim {
    folder: PathBuf,
    lock: File,
}

impl Claim {
    fn take(folder: PathBuf) -> Result<Self> {
        let lock = File::create(folder.join(LOCK))?;
        lock.try_lock()?;
        Ok(Self { folder, lock })
    }

    fn create(root: &Path) -> Result<Self> {
        let folder = root.join(format!("{:016x}", Key::random().0));
        fs::create_dir_all(&folder).map_err(Into::into).and_then(|()| Self::take(folder))
    }

    fn remove(self) -> Result<()> {
        // Windows cannot remove an open file. Without its scene the folder is offered to nobody meanwhile.
        fs::remove_file(self.folder.join(SCENE)).ok();
        drop(self.lock);
        fs::remove_dir_all(&self.folder).with_context(|| self.folder.display().to_string())
    }
}

#[derive(Default)]
pub(super) struct Journal {
    claim: Option<Claim>,
    holds: Option<StateId>,
    writing: bool,
    pub(super) due: Option<Instant>,
}

impl Workbench {
    pub(super) fn keep_journal(&mut self, now: Instant) {
        let editor = &self.state.editor;
        if !editor.is_modified() {
            self.discard_journal();
        } else if self.journal.holds == Some(editor.state()) || self.journal.writing {
            self.journal.due = None;
        } else if *self.journal.due.get_or_insert(now + DELAY) <= now {
            // A gesture's preview is not the document. The event that ends it comes back here.
            if !self.is_mid_edit() {
                self.journal_now();
            }
        }
    }

    pub(crate) fn journal_now(&mut self) {
        let editor = &self.state.editor;
        self.journal.due = None;
        if !editor.is_modified() || self.journal.holds.replace(editor.state()) == Some(editor.state()) {
            return;
        }
        let claim = self.journal.claim.take().map_or_else(|| Claim::create(&self.folders.recovery), Ok);
        let folder = claim.map(|claim| self.journal.claim.insert(claim).folder.clone());
        let document = self.document.clone();
        let (scene, mailbox, root) = (editor.scene().clone(), self.mailbox.clone(), self.folders.recovery.clone());
        self.journal.writing = true;
        self.scribe.queue(move || {
            let written = folder.and_then(|folder| message::contain_panic(|| write(&folder, &document, &scene)));
            mailbox.post(|bench| bench.journal.writing = false);
            written.with_context(|| format!("Unsaved changes cannot be kept for recovery in {}", root.display()))
        });
    }

    pub(super) fn discard_journal(&mut self) {
        (self.journal.holds, self.journal.due) = (None, None);
        if let Some(claim) = self.journal.claim.take() {
            self.scribe.queue(|| claim.remove());
        }
    }

    /// Asks about each abandoned journal, newest first.
    pub(super) fn offer_recovery(&mut self) {
        let folders = self.folders.recovery.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let written = |folder: PathBuf| Some((modified(&folder.join(SCENE))?, folder));
        let mut journals: Vec<_> = folders.filter_map(written).collect();
        journals.sort();
        for (written, folder) in journals.into_iter().rev() {
            if let Ok(claim) = Claim::take(folder) {
                self.ask_to_recover(claim, written);
            }
        }
    }

    fn ask_to_recover(&mut self, claim: Claim, written: SystemTime) {
        let text = fs::read_to_string(claim.folder.join(ABOUT)).ok();
        let about = text.and_then(|text| config::from_ron::<About>(&text).ok());
        let document = about.map(About::document).unwrap_or_default();
        let message = format!("Maquette stopped with unsaved changes to {}, made {}.", document.name(), ago(written));
        let task = Task::Recover { journal: claim.folder.join(SCENE), document };
        let folder = claim.folder.clone();
        self.offered.push(claim);
        let question = Question::new("Recover unsaved changes?", message)
            .choice("Discard", Role::Destructive, move |bench| {
                if let Some(claim) = bench.take_offered(&folder) {
                    bench.scribe.queue(|| claim.remove());
                }
            })
            .choice("Ask next time", Role::Cancel, |_| {})
            .choice("Recover", Role::Default, move |bench| bench.leave(Leave::For(vec![task])));
        self.ask(question);
    }

    fn take_offered(&mut self, folder: &Path) -> Option<Claim> {
        self.offered.extract_if(.., |claim| claim.folder == folder).next()
    }

    /// Makes a journal that was just recovered our own, so that the work is never without one.
    pub(super) fn adopt_journal(&mut self, journal: &Path) {
        self.discard_journal();
        self.journal.claim = journal.parent().and_then(|folder| self.take_offered(folder));
    }
}

fn write(folder: &Path, document: &Document, scene: &Scene) -> Result<()> {
    document::write_creating_folder(&folder.join(ABOUT), config::to_ron(&About::new(document))?.as_bytes())?;
    maquette_formats::save(scene, &folder.join(SCENE))?;
    Ok(())
}

fn ago(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() / 60 {
        0..2 => "a moment ago".to_owned(),
        minutes @ 2..120 => format!("{minutes} minutes ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
