//! Asks for a path with the system's dialog, off the UI thread, or with a text field where there is no such dialog.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use maquette_editor::Request;
use maquette_scene::ExportSettings;

use super::leaving::Leave;
use super::questions::{Answer, Question};
use crate::document::file_types::FileType;
use crate::document::{PathKind, PathQuery};
use crate::jobs::{Job, JobRunner};
use crate::paths::has_extension;
use crate::platform;
use crate::state::{ChoiceRole, TabId};

/// The least time in which a person could cancel a dialog. With neither a portal nor zenity, rfd answers as if
/// cancelled, but sooner than this.
const MIN_HUMAN_RESPONSE: Duration = Duration::from_millis(400);

/// What a path is wanted for.
pub(super) enum PathPurpose {
    Request { tab: TabId, request: Request, then: Option<Leave> },
    AssetFolder,
    Render,
    Export(TabId, Box<ExportSettings>),
}

/// A path that is being chosen.
pub(super) struct PathRequest {
    pub(super) purpose: PathPurpose,
    query: PathQuery,
    /// Where the dialog starts, and what a typed path is relative to.
    folder: PathBuf,
}

/// What choosing a path has come to.
pub(super) enum PathStep {
    Ask(Question),
    Chosen(PathPurpose, PathBuf),
}

impl PathRequest {
    /// A request that starts in the folder of the first of `known_files` that still has one.
    pub(super) fn new<'a>(query: PathQuery, purpose: PathPurpose, known_files: impl Iterator<Item = &'a Path>) -> Self {
        let known = known_files.filter_map(Path::parent).find(|folder| folder.is_dir()).map(Path::to_owned);
        Self { purpose, query, folder: known.or_else(|| std::env::current_dir().ok()).unwrap_or_default() }
    }

    pub(super) fn accept_typed(self, typed: &str) -> PathStep {
        let path = resolve_typed(typed, &self.folder);
        self.accept(path, false)
    }

    /// Completes the name of a file to write, and asks before replacing one unless a dialog has.
    fn accept(self, path: PathBuf, is_confirmed: bool) -> PathStep {
        let PathKind::New(file_type, _) = &self.query.kind else { return PathStep::Chosen(self.purpose, path) };
        let complete = with_one_of(&path, file_type.extensions);
        if !complete.exists() || (is_confirmed && complete == path) {
            return PathStep::Chosen(self.purpose, complete);
        }
        let question = Question::new("Replace the file?", format!("{} already exists.", complete.display())).cancel();
        PathStep::Ask(question.choice("Replace", ChoiceRole::Destructive, Answer::ReplaceFile(self, complete)))
    }

    fn ask_to_type(self) -> PathStep {
        let title = self.query.title;
        let name = if let PathKind::New(_, name) = &self.query.kind { name.as_str() } else { "" };
        let verb = title.split(' ').next().unwrap_or(title);
        let message = "Type the path. To browse for it instead, install zenity or an XDG desktop portal.";
        let question = Question::new(title, message).with_path(&self.folder.join(name)).cancel();
        PathStep::Ask(question.choice(verb, ChoiceRole::Default, Answer::TypedPath(self)))
    }
}

enum DialogResult {
    Picked(PathBuf),
    Cancelled,
    Unavailable,
}

/// Shows one system dialog at a time.
#[derive(Default)]
pub(crate) struct PathChooser {
    /// What the system's dialogs start from: it ties them to the window. Without it, paths are typed.
    pub(crate) dialog: Option<rfd::FileDialog>,
    open: Option<(Job<DialogResult>, PathRequest)>,
}

impl PathChooser {
    /// Starts asking for a path. Returns `None` while a system dialog has the question; see [`PathChooser::poll`].
    pub(super) fn begin(&mut self, mut request: PathRequest, runner: &JobRunner) -> Option<PathStep> {
        if let Some(given) = request.query.given.take() {
            return Some(match given.to_str().filter(|_| given.is_relative()) {
                Some(typed) => request.accept_typed(typed),
                None => request.accept(given, false),
            });
        }
        let Some(dialog) = self.dialog.clone() else { return Some(request.ask_to_type()) };
        if !self.is_open() {
            let dialog = dialog.set_title(request.query.title).set_directory(&request.folder);
            let kind = request.query.kind.clone();
            self.open = Some((runner.spawn(move |_| Ok(show(dialog, &kind))), request));
        }
        None
    }

    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// What a dialog that has closed came to, unless it was cancelled.
    pub(super) fn poll(&mut self) -> Option<PathStep> {
        let (job, request) = self.open.take_if(|(job, _)| job.is_finished())?;
        match job.wait() {
            Ok(DialogResult::Picked(path)) => Some(request.accept(path, true)),
            Ok(DialogResult::Cancelled) => None,
            Ok(DialogResult::Unavailable) | Err(_) => Some(request.ask_to_type()),
        }
    }
}

fn show(dialog: rfd::FileDialog, kind: &PathKind) -> DialogResult {
    let started = Instant::now();
    match platform::with_dialog_watchdog(|| pick(dialog, kind)) {
        Some(path) => DialogResult::Picked(path),
        None if cfg!(all(unix, not(target_os = "macos"))) && started.elapsed() < MIN_HUMAN_RESPONSE => {
            DialogResult::Unavailable
        }
        None => DialogResult::Cancelled,
    }
}

fn pick(dialog: rfd::FileDialog, kind: &PathKind) -> Option<PathBuf> {
    // Linux dialogs match case, and exporters write upper-case extensions too.
    let filtered = |dialog: rfd::FileDialog, FileType { name, extensions }: FileType| {
        let cases = extensions.iter().flat_map(|extension| [extension.to_string(), extension.to_uppercase()]);
        dialog.add_filter(name, &cases.collect::<Vec<_>>())
    };
    match kind {
        // macOS merges all filters into one list and takes `*` literally, so only no filter shows every file.
        PathKind::Existing(_) if cfg!(target_os = "macos") => dialog.pick_file(),
        PathKind::Existing(file_type) => filtered(dialog, *file_type).add_filter("All files", &["*"]).pick_file(),
        PathKind::New(file_type, name) => filtered(dialog, *file_type).set_file_name(name).save_file(),
        PathKind::Folder => dialog.pick_folder(),
    }
}

/// Takes a path as people paste it: with spaces or quotes round it, or from `~`.
fn resolve_typed(typed: &str, folder: &Path) -> PathBuf {
    let typed = Path::new(typed.trim().trim_matches(['"', '\'']));
    match (typed.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(typed),
    }
}

fn with_one_of(path: &Path, extensions: &[&str]) -> PathBuf {
    if has_extension(path, extensions) { path.to_owned() } else { path.with_added_extension(extensions[0]) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::file_types::{DOCUMENTS, GLTF_FILES};

    #[test]
    fn a_missing_extension_is_added_without_eating_the_name() {
        assert_eq!(with_one_of(Path::new("room v1.2"), DOCUMENTS.extensions), Path::new("room v1.2.ron"));
        assert_eq!(with_one_of(Path::new("room.GLTF"), GLTF_FILES.extensions), Path::new("room.GLTF"));
    }

    #[test]
    fn a_pasted_path_may_be_quoted_or_relative() {
        assert_eq!(resolve_typed(" \"a b.glb\" ", Path::new("/art")), Path::new("/art/a b.glb"));
        assert_eq!(resolve_typed("/other/a.glb", Path::new("/art")), Path::new("/other/a.glb"));
    }
}
