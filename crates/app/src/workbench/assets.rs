//! Lists the asset browser's folder, off the UI thread.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::Workbench;
use super::dialogs::MODELS;
use crate::document::has_extension;
use crate::state::Level;

/// Choosing a whole disk must still end soon. Nearer folders come first.
const MOST_ENTRIES: usize = 200_000;

impl Workbench {
    /// Lists the folder again when the preference has changed.
    pub(super) fn follow_asset_folder(&mut self) {
        if self.listed_folder != self.state.preferences.asset_folder {
            self.listed_folder.clone_from(&self.state.preferences.asset_folder);
            self.state.assets = None;
            self.list_assets();
        }
    }

    pub(super) fn list_assets(&mut self) {
        let Some(folder) = self.listed_folder.clone() else { return };
        self.mailbox.spawn(move || {
            let listing = models_under(&folder);
            move |bench: &mut Self| {
                if bench.listed_folder.as_ref() != Some(&folder) {
                    return;
                }
                if let (Err(error), None) = (&listing, &bench.state.assets) {
                    bench.state.notify(Level::Warning, format!("The asset folder {}: {error}", folder.display()));
                }
                bench.state.assets = Some(listing.unwrap_or_default());
            }
        });
    }
}

/// Hidden entries are skipped, and links to folders are not followed, since they may loop.
fn models_under(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut entries: VecDeque<_> = folder.read_dir()?.flatten().collect();
    let mut models = Vec::new();
    for _ in 0..MOST_ENTRIES {
        let Some(entry) = entries.pop_front() else { break };
        let path = entry.path();
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            entries.extend(path.read_dir().into_iter().flatten().flatten());
        } else if has_extension(&path, MODELS.1) {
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
        for name in ["b.glb", "A.GLTF", "a.bin", "more/c.glb", ".git/d.glb"] {
            crate::document::write_creating_folder(&folder.path().join(name), b"").unwrap();
        }
        let expected = ["A.GLTF", "b.glb", "more/c.glb"].map(|name| folder.path().join(name));
        assert_eq!(models_under(folder.path()).unwrap(), expected);
    }
}
