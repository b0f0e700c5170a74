//! Serves the export dialog: opens it, keeps its preview up to date, and turns its choices into a task.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use maquette_editor::Editor;
use maquette_scene::{ExportSettings, NodeId};

use super::scene_version::SceneVersion;
use crate::document::file_types::{GLB, GLTF_FILES};
use crate::document::{DocumentFile, ExportPreview, ExportRequest, OptimiserCache, PathKind, PathQuery};
use crate::jobs::{Job, JobRunner};
use crate::message;
use crate::paths::{file_name, has_extension};
use crate::state::{AppState, ExportDialog, TabId};

/// How long the choices must rest before a preview starts, and how often its progress is shown.
const INTERVAL: Duration = Duration::from_millis(200);

/// All that a preview depends on.
#[derive(PartialEq)]
struct PreviewInputs {
    settings: ExportSettings,
    scene: SceneVersion,
    selection: Vec<NodeId>,
}

impl PreviewInputs {
    fn of(settings: &ExportSettings, editor: &Editor) -> Self {
        Self {
            settings: ExportSettings { budget: None, embed: true, ..settings.clone() },
            scene: SceneVersion::of(editor),
            selection: if settings.selection_only { editor.selection().nodes().to_vec() } else { Vec::new() },
        }
    }
}

#[derive(Default)]
pub(super) struct ExportPreviewer {
    /// The tab that the dialog was last open in, and its choices there, which outlast closing it.
    latest: Option<(TabId, ExportSettings)>,
    inputs: Option<PreviewInputs>,
    job: Option<Job<ExportPreview>>,
    /// When to start the job, or to show its progress.
    pub(super) due: Option<Instant>,
    cache: OptimiserCache,
}

impl ExportPreviewer {
    pub(super) fn open(&mut self, tab: TabId, state: &mut AppState) {
        let unfinished = self.latest.take().filter(|latest| latest.0 == tab).map(|latest| latest.1);
        let remembered = || state.editor.scene().export_settings().map(|settings| (**settings).clone());
        let settings =
            unfinished.or_else(remembered).unwrap_or(ExportSettings { embed: true, ..ExportSettings::default() });
        self.latest = Some((tab, settings.clone()));
        self.inputs = None;
        state.export = Some(ExportDialog::new(settings));
    }

    /// Closes the dialog and drops its choices, as the tab has another scene now.
    pub(super) fn forget(&mut self, tab: TabId, state: &mut AppState) {
        if self.latest.take_if(|latest| latest.0 == tab).is_some() {
            state.export = None;
        }
    }

    /// Closes the dialog, and gives the export that takes over the preview's work.
    pub(super) fn request(&mut self, settings: ExportSettings, state: &mut AppState) -> ExportRequest {
        state.export = None;
        ExportRequest { is_remembered: true, cache: self.cache.clone(), ..ExportRequest::new(settings, &state.editor) }
    }

    /// Keeps the preview up to date. Returns whether the dialog has something new to show.
    pub(super) fn poll(&mut self, now: Instant, state: &mut AppState, runner: &JobRunner) -> bool {
        let has_left_tab = self.latest.as_ref().is_none_or(|latest| latest.0 != state.active_tab);
        let has_closed = state.export.take_if(|_| has_left_tab).is_some();
        let Some(dialog) = &mut state.export else {
            if self.inputs.is_some() {
                *self = Self { latest: self.latest.take(), ..Self::default() };
            }
            return has_closed;
        };
        self.latest = Some((state.active_tab, dialog.settings.clone()));
        let inputs = PreviewInputs::of(&dialog.settings, &state.editor);
        if self.inputs.as_ref() != Some(&inputs) {
            let is_first = self.inputs.replace(inputs).is_none();
            self.job = None;
            self.due = Some(if is_first { now } else { now + INTERVAL });
            dialog.progress = Some(0.0);
            return true;
        }
        if let Some(result) = Job::take_finished(&mut self.job) {
            dialog.preview = Some(result.map_err(|error| message::of_error(&error).replace("The export: ", "")));
            dialog.progress = None;
            self.due = None;
            return true;
        }
        if self.due.is_none_or(|due| now < due) {
            return false;
        }
        self.due = Some(now + INTERVAL);
        if self.job.is_none() && !state.editor.is_previewing() {
            let scene = state.editor.scene().clone();
            let request = ExportRequest {
                cache: self.cache.clone(),
                ..ExportRequest::new(dialog.settings.clone(), &state.editor)
            };
            self.job = Some(runner.spawn(move |progress| ExportPreview::of(&scene, request, progress)));
        }
        let progress = Some(self.job.as_ref().and_then(|job| job.progress.fraction()).unwrap_or(0.0));
        std::mem::replace(&mut dialog.progress, progress) != progress
    }
}

/// How to ask where an export with these choices goes.
pub(super) fn path_query(settings: &ExportSettings, editor: &Editor, file: &DocumentFile) -> PathQuery {
    if settings.split {
        return PathQuery { title: "Export into a folder", kind: PathKind::Folder, given: None };
    }
    let is_optimised = settings.optimise.is_some();
    let file_type = if is_optimised { GLB } else { GLTF_FILES };
    let as_opened = editor.scene().primary_asset().filter(|_| !settings.embed && !is_optimised);
    let as_opened =
        as_opened.and_then(|asset| file_type.extensions.iter().copied().find(|own| has_extension(&asset.path, &[own])));
    let name = if has_extension(&settings.path, file_type.extensions) {
        file_name(&settings.path)
    } else {
        // A file that has less than its source must not be offered the source's name.
        let suffix = match (is_optimised, settings.selection_only || settings.skip_hidden) {
            (true, _) => "-small",
            (false, true) => "-part",
            (false, false) => "",
        };
        let stem = PathBuf::from(file.name()).with_extension("");
        format!("{}{suffix}.{}", stem.display(), as_opened.unwrap_or("glb"))
    };
    PathQuery { title: "Export glTF", kind: PathKind::New(file_type, name), given: None }
}
