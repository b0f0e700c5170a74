//! The folder that side files are written to. They never replace a file, and go again if the whole write fails.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::disk::{self, Staged};
use crate::error::{Fallible, refused};
use crate::paths;

/// The default has no folder, and serves an export that embeds everything.
#[derive(Default)]
pub(crate) struct Output {
    pub(crate) folder: PathBuf,
    /// The file that the others belong to, with its links followed. It is written last, by the caller.
    pub(crate) main: PathBuf,
    /// Files and folders, in the order they were made.
    created: Vec<PathBuf>,
    /// For each name that was asked for, the files that have it and its numbered forms, in order.
    taken: HashMap<String, Vec<TakenName>>,
    /// The folders that were cleared of stale temporary files.
    cleared: HashSet<PathBuf>,
}

/// What a file holds, remembered so that hundreds of models with one name cost no more than any others.
struct TakenName {
    /// `None` for what cannot be a side file, such as a folder or the main file.
    length: Option<u64>,
    /// Worked out when another file of the same length wants the name.
    hash: Option<blake3::Hash>,
}

impl Output {
    pub(crate) fn beside(main: &Path) -> Fallible<Self> {
        let main = paths::link_target(main);
        let folder = paths::folder_of(&main);
        if !folder.is_dir() {
            return Err(refused(format!("the folder {} does not exist", folder.display())));
        }
        let cleared = HashSet::from([folder.clone()]);
        Ok(Self { folder, main, created: Vec::new(), taken: HashMap::new(), cleared })
    }

    /// Makes sure that a file holds `parts`, and returns its path from the folder: `name`, unless that is another
    /// file's or leads out of the folder.
    pub(crate) fn add(&mut self, name: &str, parts: &[impl AsRef<[u8]>]) -> Fallible<String> {
        let wanted = if self.allows(name) { name.to_owned() } else { paths::file_name(Path::new(name)) };
        let mut taken = self.taken.remove(&wanted).unwrap_or_default();
        let number = self.find_or_create(&wanted, &mut taken, parts);
        let name = number.map(|number| paths::with_number(&wanted, number));
        self.taken.insert(wanted, taken);
        name
    }

    /// Whether `name` stays inside the folder, with no file in the way of its own folders.
    fn allows(&self, name: &str) -> bool {
        let path = self.folder.join(name);
        Path::new(name).is_relative()
            && !name.split('/').any(|part| part == "..")
            && paths::is_inside(&path, &self.folder)
            && path.ancestors().skip(1).all(|above| above.is_dir() || !exists(above))
    }

    /// The number of the first form of `wanted` that holds `parts` or was free for them.
    fn find_or_create(
        &mut self,
        wanted: &str,
        taken: &mut Vec<TakenName>,
        parts: &[impl AsRef<[u8]>],
    ) -> Fallible<u32> {
        let length = Some(parts.iter().map(|part| part.as_ref().len() as u64).sum());
        let hash = std::cell::LazyCell::new(|| disk::hash_parts(parts));
        let mut number = 0;
        loop {
            number += 1;
            if taken.len() < number as usize {
                let name = paths::with_number(wanted, number);
                let path = self.folder.join(&name);
                let is_free = path != self.main && !exists(&path);
                if is_free && self.create(&path, parts).map_err(|cause| refused(format!("{name}: {cause}")))? {
                    taken.push(TakenName { length, hash: None });
                    return Ok(number);
                }
                let metadata = fs::metadata(&path).ok().filter(|metadata| metadata.is_file() && path != self.main);
                taken.push(TakenName { length: metadata.map(|metadata| metadata.len()), hash: None });
            }
            let file = &mut taken[number as usize - 1];
            if file.length == length {
                file.hash =
                    file.hash.or_else(|| disk::hash_file(&self.folder.join(paths::with_number(wanted, number))));
                if file.hash == Some(*hash) {
                    return Ok(number);
                }
            }
        }
    }

    /// Returns false if another process took the name first.
    fn create(&mut self, path: &Path, parts: &[impl AsRef<[u8]>]) -> Fallible<bool> {
        let missing: Vec<&Path> = path.ancestors().skip(1).take_while(|above| !exists(above)).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir_all(folder)?;
            self.created.push(folder.to_owned());
        }
        if self.cleared.insert(paths::folder_of(path)) {
            disk::remove_stale_files(&paths::folder_of(path));
        }
        let is_created = Staged::new(path, parts)?.commit_new()?;
        self.created.extend(is_created.then(|| path.to_owned()));
        Ok(is_created)
    }

    /// The main file is written, so the others stay. Returns the names that were asked for and found taken.
    pub(crate) fn keep(mut self) -> Vec<String> {
        self.created.clear();
        self.taken.drain().filter(|(_, taken)| taken.len() > 1).map(|(wanted, _)| wanted).collect()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        for path in self.created.iter().rev() {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
}

/// A link that leads nowhere counts too.
fn exists(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}
