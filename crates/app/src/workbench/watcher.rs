//! Live reload. Folders are watched rather than files, since exporters replace a file by renaming another over it.
//! An event only prompts a look at the files' stamps, so a missed or spurious one does no harm.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use maquette_formats::Stamp;
use notify::{RecursiveMode, Watcher as _};

use super::Workbench;
use super::mailbox::Mailbox;
use crate::document::{Task, file_name};
use crate::state::Level;

/// How long files must stay quiet before they are read, so that an export in progress is not.
const QUIET: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Watcher {
    files: BTreeSet<PathBuf>,
    /// Of `files`, at the last look.
    seen: Vec<Option<Stamp>>,
    running: Option<notify::RecommendedWatcher>,
    pub(super) look_at: Option<Instant>,
}

impl Watcher {
    pub(super) fn follow(&mut self, files: BTreeSet<PathBuf>, mailbox: &Mailbox) {
        if files != self.files {
            // Where watching fails, as on some network drives, the look when the window regains focus remains.
            self.running = watch(&files, mailbox.clone()).ok();
            self.files = files;
        }
    }
}

fn watch(files: &BTreeSet<PathBuf>, mailbox: Mailbox) -> notify::Result<notify::RecommendedWatcher> {
    let with_link_targets: BTreeSet<_> =
        files.iter().flat_map(|file| [Ok(file.clone()), file.canonicalize()]).flatten().collect();
    let names: BTreeSet<_> = with_link_targets.iter().filter_map(|file| Some(file.file_name()?.to_owned())).collect();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_ours = |path: &PathBuf| path.file_name().is_some_and(|name| names.contains(name));
        if event.is_ok_and(|event| event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(is_ours)))
        {
            mailbox.post(Workbench::look_at_disk);
        }
    })?;
    for folder in with_link_targets.iter().filter_map(|file| file.parent()).collect::<BTreeSet<_>>() {
        watcher.watch(folder, RecursiveMode::NonRecursive).ok();
    }
    Ok(watcher)
}

impl Workbench {
    pub(crate) fn look_at_disk(&mut self) {
        self.watcher.look_at = Some(Instant::now() + QUIET);
    }

    pub(super) fn reload_if_due(&mut self, now: Instant) {
        if self.watcher.look_at.take_if(|due| *due <= now).is_some() {
            self.list_assets();
            self.when_free(Self::reload_what_changed);
        }
    }

    /// Each version of a file is tried, and if broken reported, only once.
    fn reload_what_changed(&mut self) {
        let stamps: Vec<_> = self.watcher.files.iter().map(|file| Stamp::of(file)).collect();
        if !self.state.preferences.live_reload || stamps == self.watcher.seen {
            return;
        }
        self.watcher.seen = stamps;
        self.watcher.files.iter().for_each(|file| self.state.thumbnails.forget_asset(file));
        match self.document.saved_as().filter(|_| self.document.changed_on_disk()) {
            Some(path) if !self.state.editor.is_modified() => return self.run(Task::Revert(path.to_owned())),
            Some(path) => {
                let text = format!("{} changed on disk. Saving will ask before replacing it.", file_name(path));
                self.state.notify(Level::Warning, text);
            }
            None => {}
        }
        self.run(Task::Reload { asked_for: false });
    }
}
