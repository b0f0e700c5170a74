//! Exporting with the artist's choices: plain, optimised, or one file a node.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use maquette_editor::Editor;
use maquette_formats::{self as formats, ExportOptions, ExportedGlb, FileSet};
use maquette_optimise::{Audit, Monitor, Optimised, Optimiser};
use maquette_scene::{ExportSettings, NodeId, OptimiseSettings, Scene};

use super::export_summary::FileSummary;
use super::outcome::EditorChange;
use super::perform::overwrite_rule;
use super::{DocumentFile, Permissions, TaskInputs, TaskOutcome};
use crate::jobs::JobProgress;
use crate::paths::{absolute, has_extension};

/// One export.
#[derive(Clone, Debug)]
pub(crate) struct ExportRequest {
    pub(crate) settings: ExportSettings,
    /// The selected nodes. They count only if the settings ask for only the selection.
    pub(crate) selection: Vec<NodeId>,
    /// Whether the document is to keep the settings once the export has succeeded.
    pub(crate) is_remembered: bool,
    pub(crate) cache: OptimiserCache,
}

/// The optimiser of the latest plain export, so that the dialog's preview and the export itself share their work.
#[derive(Clone, Default)]
pub(crate) struct OptimiserCache(Arc<Mutex<Option<Optimiser>>>);

impl fmt::Debug for OptimiserCache {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("OptimiserCache")
    }
}

/// A file that was made in memory.
pub(crate) struct BuiltFile {
    pub(crate) plain: ExportedGlb,
    /// The optimised file, with the audit of the plain one.
    pub(crate) optimised: Option<(Optimised, Audit)>,
}

impl BuiltFile {
    pub(crate) fn bytes(&self) -> &[u8] {
        self.optimised.as_ref().map_or(&self.plain.bytes, |(optimised, _)| &optimised.glb)
    }
}

impl ExportRequest {
    /// An export in which only the edits differ.
    pub(crate) fn plain(path: PathBuf) -> Self {
        let settings = ExportSettings { path, ..ExportSettings::default() };
        Self { settings, selection: Vec::new(), is_remembered: false, cache: OptimiserCache::default() }
    }

    /// An export with these settings and the editor's selection.
    pub(crate) fn new(settings: ExportSettings, editor: &Editor) -> Self {
        Self { settings, selection: editor.selection().nodes().to_vec(), ..Self::plain(PathBuf::new()) }
    }

    pub(crate) fn options(&self, permissions: Permissions) -> Result<ExportOptions> {
        let settings = &self.settings;
        ensure!(
            !settings.selection_only || !self.selection.is_empty(),
            "only the selection is to be exported, but nothing is selected"
        );
        let mut options = ExportOptions::default();
        options.keep_indices = permissions.keep_indices;
        options.accept_loss = permissions.accept_loss;
        options.overwrite_changed = permissions.overwrite_changed;
        options.embed = settings.embed;
        options.skip_hidden = settings.skip_hidden;
        options.instances_as_nodes = settings.instances_as_nodes;
        options.selection = settings.selection_only.then(|| self.selection.clone());
        Ok(options)
    }

    pub(super) fn perform(&self, scene: &Scene, inputs: &TaskInputs, progress: &JobProgress) -> Result<TaskOutcome> {
        let options = self.options(inputs.permissions)?;
        let outcome = if self.settings.split {
            TaskOutcome::new(EditorChange::None).with_exported(self.write_parts(scene, &options, progress)?)
        } else if self.settings.optimise.is_some() {
            TaskOutcome::new(EditorChange::None).with_exported(vec![self.write_optimised(scene, &options, progress)?])
        } else {
            self.write_plain(scene, options, inputs)?
        };
        let remembered = ExportSettings { path: absolute(&self.settings.path), ..self.settings.clone() };
        Ok(outcome.with_export_settings(self.is_remembered.then_some(remembered)))
    }

    fn write_plain(&self, scene: &Scene, mut options: ExportOptions, inputs: &TaskInputs) -> Result<TaskOutcome> {
        let path = &self.settings.path;
        options.autosave.clone_from(&inputs.autosave);
        if let Some(document) = inputs.file.saved_as() {
            options.document = Some(document.to_owned());
            options.overwrite_document = overwrite_rule(document, inputs);
        }
        let exported = formats::export(scene, path, &options)?;
        let summary = FileSummary::of_plain(path, &exported);
        let outcome = match (exported.migrated, options.document) {
            (None, _) => TaskOutcome::new(EditorChange::None),
            (Some(migrated), Some(document)) => TaskOutcome::new(EditorChange::Rebase(migrated))
                .with_file(DocumentFile::Saved(document, exported.document_stamp)),
            (Some(migrated), None) => {
                TaskOutcome::new(EditorChange::Rebase(migrated)).with_file(DocumentFile::Model(absolute(path)))
            }
        };
        Ok(outcome.with_exported(vec![summary]))
    }

    fn write_optimised(&self, scene: &Scene, options: &ExportOptions, progress: &JobProgress) -> Result<FileSummary> {
        let path = &self.settings.path;
        ensure!(has_extension(path, &["glb", "vrm"]), "{}: an optimised file's name must end in .glb", path.display());
        check_target(scene, path)?;
        // The work takes long, so a path that cannot be written should fail first.
        let folder = absolute(path).parent().map(Path::to_owned).unwrap_or_default();
        ensure!(folder.is_dir(), "{}: the folder {} does not exist", path.display(), folder.display());
        let built = self.build(scene, path, options, progress, [0.0, 1.0])?;
        formats::write_atomically(path, built.bytes())?;
        Ok(FileSummary::of_built(path, built))
    }

    fn write_parts(&self, scene: &Scene, options: &ExportOptions, progress: &JobProgress) -> Result<Vec<FileSummary>> {
        let folder = &self.settings.path;
        let parts = formats::split_parts(scene, options);
        ensure!(!parts.is_empty(), "{}: there is no node to export", folder.display());
        parts.iter().try_for_each(|part| check_target(scene, &folder.join(&part.file_name)))?;
        let mut files = FileSet::in_folder(folder)?;
        let mut summaries = Vec::new();
        for (done, part) in parts.iter().enumerate() {
            let path = folder.join(&part.file_name);
            let span = [done, done + 1].map(|done| done as f32 / parts.len() as f32);
            let built = self.build(scene, &path, &part.options, progress, span)?;
            files.stage(&part.file_name, built.bytes())?;
            summaries.push(FileSummary::of_built(&path, built));
        }
        files.commit()?;
        Ok(summaries)
    }

    /// Makes one file in memory. Its progress fills the span `from..to` of the job's.
    pub(crate) fn build(
        &self,
        scene: &Scene,
        path: &Path,
        options: &ExportOptions,
        progress: &JobProgress,
        [from, to]: [f32; 2],
    ) -> Result<BuiltFile> {
        let plain = formats::export_glb(scene, path, options)?;
        let report = |share: f32| progress.report(from + (to - from) * share);
        let mut monitor = Monitor::default();
        monitor.progress = Some(&report);
        monitor.cancel = Some(progress.cancel_flag());
        let optimised =
            self.settings.optimise.as_ref().map(|settings| self.cache.run(path, &plain.bytes, settings, &monitor));
        let optimised = optimised.transpose().with_context(|| path.display().to_string())?;
        ensure!(!progress.is_cancelled(), "cancelled");
        report(1.0);
        Ok(BuiltFile { plain, optimised })
    }
}

impl OptimiserCache {
    fn run(
        &self,
        path: &Path,
        plain: &[u8],
        settings: &OptimiseSettings,
        monitor: &Monitor<'_>,
    ) -> Result<(Optimised, Audit)> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = slot.take().filter(|optimiser| optimiser.source() == plain);
        let optimiser = slot.insert(known.map_or_else(|| Optimiser::new(path, plain.to_vec(), monitor), Ok)?);
        Ok((optimiser.run(settings, monitor)?, optimiser.audit().clone()))
    }
}

/// Refuses to write over a source. A lossy or partial file in its place would lose the original for good.
fn check_target(scene: &Scene, path: &Path) -> Result<()> {
    ensure!(
        !formats::is_source(scene, path),
        "{}: the scene is made from this file, so it would be lost; choose another name",
        path.display()
    );
    Ok(())
}
