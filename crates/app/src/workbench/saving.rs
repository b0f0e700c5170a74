//! Saving and exporting: where to, and under which name.

use std::path::{Path, PathBuf};

use super::dialogs::{DOCUMENTS, MODELS, Wanted};
use super::{Leave, Workbench};
use crate::document::Task;

impl Workbench {
    /// Ctrl+S never writes over a glTF file: it makes a document beside it.
    pub(super) fn save(&mut self, then: Option<Leave>) {
        self.when_free(|bench| match bench.document.saved_as() {
            Some(path) => bench.save_to(path.to_owned(), false, then),
            None => bench.save_as(None, false, then),
        });
    }

    pub(super) fn save_as(&mut self, path: Option<PathBuf>, with_assets: bool, then: Option<Leave>) {
        let title = if with_assets { "Save with assets" } else { "Save as" };
        let wanted = Wanted::New(DOCUMENTS, self.suggested_name("ron"));
        self.with_path(path, title, wanted, move |bench, path| bench.save_to(path, with_assets, then));
    }

    fn save_to(&mut self, path: PathBuf, with_assets: bool, then: Option<Leave>) {
        self.run_then(Task::Save { path, with_assets }, |bench| then.into_iter().for_each(|leave| bench.leave(leave)));
    }

    pub(super) fn export(&mut self, path: Option<PathBuf>) {
        let as_opened = self.state.editor.scene().primary_asset().and_then(|asset| asset.path.extension()?.to_str());
        let wanted = Wanted::New(MODELS, self.suggested_name(as_opened.unwrap_or("glb")));
        self.with_path(path, "Export glTF", wanted, |bench, path| bench.run(Task::Export(path)));
    }

    pub(super) fn suggested_name(&self, extension: &str) -> String {
        Path::new(&self.document.name()).with_extension(extension).display().to_string()
    }
}
