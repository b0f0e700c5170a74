//! Lists the asset browser's folder, off the UI thread.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::document::file_types::SCENES;
use crate::jobs::{Job, JobRunner};
use crate::message::{self, Level};
use crate::paths::has_extension;
use crate::state::AppState;

/// The most entries to look at, so that listing a whole disk still ends soon. Nearer folders come first.
const MAX_ENTRIES: usize = 200_000;

#[derive(Default)]
pub(super) struct AssetLister {
    folder: Option<PathBuf>,
    is_dirty: bool,
    job: Option<Job<Vec<PathBuf>>>,
}

impl AssetLister {
    /// Has the folder listed again, since its files may have changed.
    pub(super) fn refresh(&mut self) {
        self.is_dirty = true;
    }

    /// Follows the preference that names the folder. Returns whether a listing arrived.
    pub(super) fn poll(&mut self, state: &mut AppState, runner: &JobRunner) -> bool {
        if self.folder != state.preferences.asset_folder {
            *self = Self { folder: state.preferences.asset_folder.clone(), is_dirty: true, job: None };
            state.assets = None;
        }
        let listing = Job::take_finished(&mut self.job);
        if self.job.is_none() && std::mem::take(&mut self.is_dirty) {
            self.job = self.folder.clone().map(|folder| {
                runner.spawn(move |_| {
                    models_under(&folder).with_context(|| format!("The asset folder {}", folder.display()))
                })
            });
        }
        let Some(listing) = listing else { return false };
        if let (Err(error), None) = (&listing, &state.assets) {
            state.notify(Level::Warning, message::of_error(error));
        }
        state.assets = Some(listing.unwrap_or_default().into());
        true
    }
}

/// The models and documents under a folder, sorted. Hidden entries are skipped, and links to folders are not followed,
/// since they may loop.
fn models_under(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut entries: VecDeque<_> = folder.read_dir()?.flatten().collect();
    let mut models = Vec::new();
    for _ in 0..MAX_ENTRIES {
        let Some(entry) = entries.pop_front() else { break };
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            entries.extend(path.read_dir().into_iter().flatten().flatten());
        } else if has_extension(&path, SCENES.extensions) {
            models.push(path);
        }
    }
    models.sort_by_cached_key(|path| (path.to_string_lossy().to_lowercase(), path.clone()));
    Ok(models)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn models_are_found_in_subfolders_and_sorted_ignoring_case() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["b.glb", "A.GLTF", "a.bin", "more/c.ron", ".git/d.glb"] {
            crate::paths::write_creating_folder(&folder.path().join(name), b"").unwrap();
        }
        let expected = ["A.GLTF", "b.glb", "more/c.ron"].map(|name| folder.path().join(name));
        assert_eq!(models_under(folder.path()).unwrap(), expected);
    }
}
