//! Finds files whose names differ from a URI's in case or in how accents are composed.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// The folders listed so far. Each is listed once, however many files are looked for in it.
#[derive(Default)]
pub(super) struct FolderIndex(HashMap<PathBuf, HashMap<String, OsString>>);

impl FolderIndex {
    /// The file at `relative` below `folder`, taking the exact spelling of each part where that exists.
    pub(super) fn find(&mut self, folder: &Path, relative: &str) -> Option<PathBuf> {
        let mut path = folder.to_owned();
        for part in Path::new(relative).components() {
            let exact = path.join(part);
            path = match part {
                Component::Normal(name) if !exact.exists() => path.join(self.names_in(&path).get(&folded(name))?),
                _ => exact,
            };
        }
        Some(path)
    }

    fn names_in(&mut self, folder: &Path) -> &HashMap<String, OsString> {
        self.0.entry(folder.to_owned()).or_insert_with(|| {
            let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
            let mut names: Vec<OsString> = entries.map(|entry| entry.file_name()).collect();
            // Of names that fold alike, the first in sorted order wins, whatever order the system lists them in.
            names.sort_unstable();
            names.into_iter().rev().map(|name| (folded(&name), name)).collect()
        })
    }
}

/// A name without its case and the way its accents are composed.
pub(super) fn folded(name: &OsStr) -> String {
    crate::decode_text(name.as_encoded_bytes()).to_lowercase().nfc().collect()
}
