//! Asks for a path with the system's dialog, off the UI thread, or with a text field where there is no such dialog.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Workbench, question::Question};
use crate::state::Role;

/// With neither a portal nor zenity rfd answers as if cancelled, but sooner than a person could.
const TOO_QUICK_FOR_A_PERSON: Duration = Duration::from_millis(400);

/// A name and its extensions. When saving, the first extension is the default.
pub(super) type Filter = (&'static str, &'static [&'static str]);

pub(super) const SCENES: Filter = ("Scenes", &["ron", "glb", "gltf", "vrm"]);
pub(super) const DOCUMENTS: Filter = ("Maquette documents", &["ron"]);
pub(super) const MODELS: Filter = ("glTF files", &["glb", "gltf", "vrm"]);
pub(super) const IMAGES: Filter = ("Images", &["png", "jpg", "jpeg", "webp", "ktx2"]);
pub(super) const ENVIRONMENTS: Filter = ("Radiance HDR images", &["hdr"]);
pub(super) const PICTURES: Filter = ("PNG images", &["png"]);

#[derive(Clone)]
pub(super) enum Wanted {
    Existing(Filter),
    /// A place to write, with the name to suggest.
    New(Filter, String),
    Folder,
}

type Chosen = Box<dyn FnOnce(&mut Workbench, PathBuf) + Send>;

impl Workbench {
    /// Calls `chosen` with `given`, or else with the path that the user picks, if any.
    pub(super) fn with_path(
        &mut self,
        given: Option<PathBuf>,
        title: &'static str,
        wanted: Wanted,
        chosen: impl FnOnce(&mut Self, PathBuf) + Send + 'static,
    ) {
        match (given, self.dialog.clone()) {
            (Some(path), _) => self.accept(path, &wanted, false, Box::new(chosen)),
            (None, Some(dialog)) => self.show_system_dialog(dialog, title, wanted, Box::new(chosen)),
            (None, None) => self.show_path_field(title, wanted, Box::new(chosen)),
        }
    }

    fn show_system_dialog(&mut self, dialog: rfd::FileDialog, title: &'static str, wanted: Wanted, chosen: Chosen) {
        if std::mem::replace(&mut self.dialog_open, true) {
            return;
        }
        let dialog = dialog.set_title(title).set_directory(self.dialog_folder());
        self.mailbox.spawn(move || {
            let started = Instant::now();
            let path = pick(dialog, &wanted);
            let missing = cfg!(all(unix, not(target_os = "macos"))) && started.elapsed() < TOO_QUICK_FOR_A_PERSON;
            move |bench: &mut Self| {
                bench.dialog_open = false;
                match path {
                    Some(path) => bench.accept(path, &wanted, true, chosen),
                    None if missing => bench.show_path_field(title, wanted, chosen),
                    None => {}
                }
            }
        });
    }

    fn show_path_field(&mut self, title: &str, wanted: Wanted, chosen: Chosen) {
        let folder = self.dialog_folder();
        let name = if let Wanted::New(_, name) = &wanted { name.as_str() } else { "" };
        // Every title starts with its verb.
        let verb = title.split(' ').next().unwrap_or(title);
        let message = "Type the path. To browse for it instead, install zenity or an XDG desktop portal.";
        let question = Question::new(title, message).with_path(&folder.join(name)).cancel();
        self.ask(question.choice_with_path(verb, move |bench, typed| {
            bench.accept(resolve_typed(typed, &folder), &wanted, false, chosen);
        }));
    }

    /// Completes the name of a file to write, and asks before replacing one unless a dialog has.
    fn accept(&mut self, path: PathBuf, wanted: &Wanted, confirmed: bool, chosen: Chosen) {
        let Wanted::New((_, extensions), _) = wanted else { return chosen(self, path) };
        let complete = with_one_of(&path, extensions);
        if !complete.exists() || (confirmed && complete == path) {
            return chosen(self, complete);
        }
        let question = Question::new("Replace the file?", format!("{} already exists.", complete.display())).cancel();
        self.ask(question.choice("Replace", Role::Destructive, move |bench| chosen(bench, complete)));
    }

    fn dialog_folder(&self) -> PathBuf {
        let known = self
            .document
            .path()
            .into_iter()
            .chain(self.state.recent_files.iter().map(PathBuf::as_path))
            .filter_map(Path::parent);
        let first = known.into_iter().find(|folder| folder.is_dir()).map(Path::to_owned);
        first.or_else(|| std::env::current_dir().ok()).unwrap_or_default()
    }
}

fn pick(dialog: rfd::FileDialog, wanted: &Wanted) -> Option<PathBuf> {
    // Linux dialogs match case, and exporters write upper-case extensions too.
    let filtered = |dialog: rfd::FileDialog, (name, extensions): Filter| {
        let cases = extensions.iter().flat_map(|extension| [extension.to_string(), extension.to_uppercase()]);
        dialog.add_filter(name, &cases.collect::<Vec<_>>())
    };
    match wanted {
        Wanted::Existing(filter) => filtered(dialog, *filter).add_filter("All files", &["*"]).pick_file(),
        Wanted::New(filter, name) => filtered(dialog, *filter).set_file_name(name).save_file(),
        Wanted::Folder => dialog.pick_folder(),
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
    if crate::document::has_extension(path, extensions) {
        path.to_owned()
    } else {
        path.with_added_extension(extensions[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_extension_is_added_without_eating_the_name() {
        assert_eq!(with_one_of(Path::new("room v1.2"), DOCUMENTS.1), Path::new("room v1.2.ron"));
        assert_eq!(with_one_of(Path::new("room.GLTF"), MODELS.1), Path::new("room.GLTF"));
    }

    #[test]
    fn a_pasted_path_may_be_quoted_or_relative() {
        assert_eq!(resolve_typed(" \"a b.glb\" ", Path::new("/art")), Path::new("/art/a b.glb"));
        assert_eq!(resolve_typed("/other/a.glb", Path::new("/art")), Path::new("/other/a.glb"));
    }
}
