//! Files and folders dropped on the window.

use std::path::PathBuf;

use super::Workbench;
use super::question::Question;
use crate::document::{Task, file_name, has_extension};
use crate::state::Role;

impl Workbench {
    /// Files dropped together arrive one by one, and are dealt with together.
    pub(crate) fn drop_file(&mut self, path: PathBuf) {
        self.state.file_hovering = false;
        if path.is_dir() {
            self.choose_asset_folder(Some(path));
        } else if has_extension(&path, &["hdr"]) {
            self.choose_environment(Some(path));
        } else {
            self.dropped.push(path);
        }
    }

    /// Returns whether there were any.
    pub(super) fn take_dropped_files(&mut self) -> bool {
        let mut files = std::mem::take(&mut self.dropped);
        files.sort_by_key(|path| !has_extension(path, &["ron"]));
        let Some(first) = files.first() else { return false };
        if self.state.editor.scene().node_count() == 0 || has_extension(first, &["ron"]) {
            self.open_and_import(files);
            return true;
        }
        let name = if files.len() == 1 { file_name(first) } else { format!("{} files", files.len()) };
        let to_open = files.clone();
        let question = Question::new("Import or open?", format!("Add {name} to this scene, or open in its place?"))
            .cancel()
            .choice("Open", Role::Other, |bench| bench.open_and_import(to_open))
            .choice("Import", Role::Default, |bench| {
                files.into_iter().for_each(|path| bench.run(Task::Import { path, at: None }));
            });
        self.ask(question);
        true
    }
}
