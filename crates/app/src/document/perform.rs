//! The slow half of each task.

use std::path::{Path, PathBuf};

use anyhow::Result;
use maquette_formats::{self as formats, FileKind, OpenOptions, Overwrite, Refreshed, SaveOptions};
use maquette_scene::{Edit, Lighting, Scene};

use super::outcome::EditorChange;
use super::pieces::load_asset;
use super::{DocumentFile, Permissions, Snapshot, Task, TaskOutcome};
use crate::jobs::JobProgress;
use crate::paths::{absolute, file_name, write_creating_folder};
use crate::picture::load_environment;

const SAMPLE: &[u8] = include_bytes!("../../../../assets/sample.glb");
/// A notice names this many reloaded files, and counts the rest.
const MAX_NAMED_FILES: usize = 3;

/// All that a task may look at.
pub(crate) struct TaskInputs {
    pub(crate) snapshot: Snapshot,
    pub(crate) file: DocumentFile,
    pub(crate) permissions: Permissions,
    /// The document that holds the scene for crash recovery, if there is one.
    pub(crate) autosave: Option<PathBuf>,
    /// The lighting for a model that is opened. A document has its own.
    pub(crate) starting_lighting: Lighting,
}

impl Task {
    pub(crate) fn perform(&self, inputs: &TaskInputs, progress: &JobProgress) -> Result<TaskOutcome> {
        let _span = tracing::debug_span!("task", label = self.label()).entered();
        let scene = &inputs.snapshot.scene()?;
        let report = |fraction| progress.report(fraction);
        let options = &mut OpenOptions::default();
        options.allow_outside = inputs.permissions.allow_outside;
        options.progress = Some(&report);
        options.cancel = Some(progress.cancel_flag());
        let lighting = &inputs.starting_lighting;
        Ok(match self {
            Self::Open(path) => open(path, options, lighting, EditorChange::Open)?,
            Self::OpenSample(folder) => open_sample(folder, options, lighting)?,
            Self::Recover { autosave, file } => {
                open(autosave, options, lighting, EditorChange::Recover)?.with_file(file.clone())
            }
            Self::Revert(path) => open(path, options, lighting, EditorChange::Revert)?
                .with_notice(reload_notice(std::slice::from_ref(path)), Vec::new()),
            Self::Reload { asked_for } => match formats::refresh(scene, options)? {
                Some(Refreshed { files, migrated, .. }) => {
                    TaskOutcome::new(EditorChange::Reload(migrated)).with_notice(reload_notice(&files), Vec::new())
                }
                None if *asked_for => {
                    TaskOutcome::new(EditorChange::None).with_notice("No file has changed", Vec::new())
                }
                None => TaskOutcome::new(EditorChange::None),
            },
            Self::Import { path, at } => {
                TaskOutcome::new(EditorChange::Import(load_asset(scene, path, options, &inputs.file)?, *at))
            }
            Self::ReplaceSelection(path) => {
                TaskOutcome::new(EditorChange::ReplaceSelection(load_asset(scene, path, options, &inputs.file)?))
            }
            Self::Piece(path, purpose) => TaskOutcome::new(EditorChange::Piece(
                purpose.load(scene, path, options, &inputs.file)?,
                purpose.clone(),
            )),
            Self::ReplaceTexture { material, slot, path } => {
                TaskOutcome::new(EditorChange::Texture(*material, *slot, formats::load_image(scene, path)?))
            }
            Self::SetEnvironment(path) => {
                load_environment(path)?;
                TaskOutcome::new(EditorChange::Environment(absolute(path)))
            }
            Self::Textures(task) => task.perform(scene)?,
            Self::ImportClips(path) => {
                TaskOutcome::new(EditorChange::ImportClips(load_asset(scene, path, options, &inputs.file)?))
            }
            Self::Fix(chosen, file) => {
                let label = chosen.fix.label().trim_end_matches('…');
                TaskOutcome::new(EditorChange::Replace(label, chosen.apply(scene, file.as_deref(), options)?))
            }
            Self::Mend(job) => {
                let goes_on = |fraction| {
                    progress.report(fraction);
                    !progress.is_cancelled()
                };
                TaskOutcome::new(EditorChange::Mend(job.run(scene, &goes_on)?))
            }
            Self::Save { path, with_assets } => save(scene, path, *with_assets, inputs)?,
            Self::Export(request) => request.perform(scene, inputs, progress)?,
        })
    }
}

fn open(
    path: &Path,
    options: &OpenOptions,
    lighting: &Lighting,
    change: fn(Scene) -> EditorChange,
) -> Result<TaskOutcome> {
    let mut opened = formats::open(path, options)?;
    if opened.kind != FileKind::Document {
        opened.scene.apply(vec![Edit::Lighting(Box::new(lighting.clone()))])?;
    }
    Ok(TaskOutcome::new(change(opened.scene)).with_file(match opened.kind {
        FileKind::Document => DocumentFile::Saved(absolute(path), Some(opened.stamp)),
        _ => DocumentFile::Model(absolute(path)),
    }))
}

fn open_sample(folder: &Path, options: &OpenOptions, lighting: &Lighting) -> Result<TaskOutcome> {
    let path = folder.join("sample.glb");
    if std::fs::read(&path).ok().as_deref() != Some(SAMPLE) {
        write_creating_folder(&path, SAMPLE)?;
    }
    Ok(open(&path, options, lighting, EditorChange::Open)?.with_file(DocumentFile::Sample))
}

fn reload_notice(files: &[PathBuf]) -> String {
    let names: Vec<String> = files.iter().take(MAX_NAMED_FILES).map(|file| file_name(file)).collect();
    match files.len() - names.len() {
        0 => format!("Reloaded {}", names.join(", ")),
        others => format!("Reloaded {} and {others} more", names.join(", ")),
    }
}

fn save(scene: &Scene, path: &Path, with_assets: bool, inputs: &TaskInputs) -> Result<TaskOutcome> {
    let mut options = SaveOptions::default();
    options.with_assets = with_assets;
    options.overwrite = overwrite_rule(path, inputs);
    let saved = formats::save_with(scene, path, &options)?;
    let file = DocumentFile::Saved(absolute(path), Some(saved.stamp));
    Ok(TaskOutcome::new(EditorChange::Save(saved.migrated)).with_file(file))
}

pub(super) fn overwrite_rule(path: &Path, inputs: &TaskInputs) -> Overwrite {
    if inputs.permissions.overwrite_changed { Overwrite::Always } else { inputs.file.overwrite_rule(path) }
}
