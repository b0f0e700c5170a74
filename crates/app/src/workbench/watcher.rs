//! Notices changes to a scene's files. Folders are watched rather than files, since exporters replace a file by
//! renaming another over it. An event only prompts a check of the files' stamps, so a spurious one does no harm.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use maquette_formats::Stamp;
use notify::{RecursiveMode, Watcher as _};

use crate::jobs::Waker;

/// How long files must stay quiet before they are read, so that an export in progress is not.
const QUIET_TIME: Duration = Duration::from_millis(300);
/// How many existing folders are watched above each file. The upper ones tell when a lower one goes or comes back.
const WATCHED_LEVELS: usize = 3;

/// When to check the files. The system's watcher sets it from its own thread.
#[derive(Clone, Default)]
struct CheckTimer(Arc<Mutex<Option<Instant>>>);

impl CheckTimer {
    fn due(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn restart(&self) {
        *self.due() = Some(Instant::now() + QUIET_TIME);
    }
}

pub(super) struct FileWatcher {
    files: BTreeSet<PathBuf>,
    /// The files' stamps at the last check.
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
    system: Option<notify::RecommendedWatcher>,
    timer: CheckTimer,
    waker: Waker,
}

impl FileWatcher {
    pub(super) fn new(waker: Waker) -> Self {
        Self { files: BTreeSet::new(), stamps: BTreeMap::new(), system: None, timer: CheckTimer::default(), waker }
    }

    /// Watches `files` from now on. Returns whether any of them is new.
    pub(super) fn watch(&mut self, files: BTreeSet<PathBuf>) -> bool {
        let has_new_files = !files.is_subset(&self.files);
        if files != self.files {
            self.files = files;
            self.stamps.retain(|file, _| self.files.contains(file));
            self.restart();
        }
        has_new_files
    }

    /// Watches the folders that exist now. The system's watch on a folder ends when that is removed.
    /// Where watching fails, as on some network drives, the check when the window regains the focus remains.
    pub(super) fn restart(&mut self) {
        let with_targets = self.files.iter().flat_map(|file| [Ok(file.clone()), file.canonicalize()]).flatten();
        let files: BTreeSet<PathBuf> = with_targets.collect();
        let names: BTreeSet<_> = files.iter().flat_map(|file| file.iter()).map(ToOwned::to_owned).collect();
        let timer = self.timer.clone();
        let waker = self.waker.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            let is_ours = |path: &PathBuf| path.file_name().is_some_and(|name| names.contains(name));
            if event
                .is_ok_and(|event| event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(is_ours)))
            {
                timer.restart();
                waker();
            }
        };
        let parents: BTreeSet<&Path> = files.iter().filter_map(|file| file.parent()).collect();
        let existing = parents.iter().map(|parent| parent.ancestors().filter(|above| above.is_dir()));
        let folders: BTreeSet<&Path> = existing.flat_map(|above| above.take(WATCHED_LEVELS)).collect();
        let mut system = (!folders.is_empty()).then(|| notify::recommended_watcher(on_event).ok()).flatten();
        if let Some(system) = &mut system {
            for folder in &folders {
                system.watch(folder, RecursiveMode::NonRecursive).ok();
            }
        }
        self.system = system;
    }

    pub(super) fn schedule_check(&self) {
        self.timer.restart();
    }

    pub(super) fn check_due(&self) -> Option<Instant> {
        *self.timer.due()
    }

    pub(super) fn take_due_check(&self, now: Instant) -> bool {
        self.timer.due().take_if(|due| *due <= now).is_some()
    }

    /// The files that changed since the last call, or that it did not know.
    pub(super) fn take_changed_files(&mut self) -> Vec<PathBuf> {
        let stamps: BTreeMap<_, _> = self.files.iter().map(|file| (file.clone(), Stamp::of(file))).collect();
        let changed = stamps.iter().filter(|(file, stamp)| self.stamps.get(*file) != Some(stamp));
        let changed = changed.map(|(file, _)| file.clone()).collect();
        self.stamps = stamps;
        changed
    }
}
