//! The folder that side files are written to. They never replace a file, and go again if the whole write fails.

use std::fs;
use std::path::{Path, PathBuf};

use crate::disk::{self, Staged};
use crate::error::{Fallible, refused};
use crate::paths;

pub(crate) struct Output {
    pub(crate) folder: PathBuf,
    /// The file that the others belong to. It is written last, by the caller.
    main: PathBuf,
    /// Files and folders, in the order they were made.
    created: Vec<PathBuf>,
}

impl Output {
    pub(crate) fn beside(main: &Path) -> Fallible<Self> {
        let folder = paths::folder_of(main);
        if !folder.is_dir() {
            return Err(refused(format!("the folder {} does not exist", folder.display())));
        }
        Ok(Self { folder, main: paths::absolute(main), created: Vec::new() })
    }

    /// Makes sure that a file holds `parts`, and returns its path from the folder: `name`, unless that is another
    /// file's or leads out of the folder.
    pub(crate) fn add(&mut self, name: &str, parts: &[impl AsRef<[u8]>]) -> Fallible<String> {
        let is_possible = |path: &Path| {
            paths::is_inside(path, &self.folder)
                && path.ancestors().skip(1).all(|above| above.is_dir() || !exists(above))
        };
        let is_plain = Path::new(name).is_relative() && !name.split('/').any(|part| part == "..");
        let name = if is_plain && is_possible(&self.folder.join(name)) {
            name.to_owned()
        } else {
            paths::file_name(Path::new(name))
        };
        let is_usable = |path: PathBuf| path != self.main && (!exists(&path) || disk::holds(&path, parts));
        let name = paths::numbered(&name).find(|name| is_usable(self.folder.join(name))).unwrap_or_default();
        let path = self.folder.join(&name);
        if !exists(&path) {
            self.create(&path, parts).map_err(|cause| refused(format!("{name}: {cause}")))?;
        }
        Ok(name)
    }

    fn create(&mut self, path: &Path, parts: &[impl AsRef<[u8]>]) -> Fallible<()> {
        let missing: Vec<&Path> = path.ancestors().skip(1).take_while(|above| !exists(above)).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder)?;
            self.created.push(folder.to_owned());
        }
        Staged::new(path, parts)?.commit()?;
        self.created.push(path.to_owned());
        Ok(())
    }

    /// The main file is written, so the others stay.
    pub(crate) fn keep(mut self) {
        self.created.clear();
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
