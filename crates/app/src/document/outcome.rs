//! The quick half of each task: what it does to the editor.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use glam::DVec3;
use maquette_editor::{Editor, MendResult, SelectMode};
use maquette_formats::{Migrated, Migration, states_units};
use maquette_scene::{Asset, ExportSettings, Image, MaterialId, Scene, TextureSlot};

use super::textures::TextureChange;
use super::{DocumentFile, FileSummary, PieceUse, Snapshot, export_summary};
use crate::message::{Level, Notice};

pub(super) enum EditorChange {
    None,
    Open(Scene),
    Recover(Scene),
    /// An undo step that replaces the whole scene.
    Replace(&'static str, Scene),
    /// The document as something else wrote it. It is an undo step, so that the artist's version can be had back.
    Revert(Scene),
    /// The same edits on newer files. It is no undo step.
    Reload(Migrated),
    /// The snapshot is saved. With assets, the scene now uses the copies.
    Save(Option<Migrated>),
    /// The snapshot is in its source now. The steps that led to it go, since they would apply twice.
    Rebase(Migrated),
    Import(Arc<Asset>, Option<DVec3>),
    ReplaceSelection(Arc<Asset>),
    Piece(Arc<Asset>, PieceUse),
    Mend(MendResult),
    Texture(MaterialId, TextureSlot, Arc<Image>),
    Environment(PathBuf),
    Textures(TextureChange),
    ImportClips(Arc<Asset>),
}

pub(crate) struct TaskOutcome {
    change: EditorChange,
    file: Option<DocumentFile>,
    notice: Option<Notice>,
    export_settings: Option<ExportSettings>,
    /// The files that an export wrote.
    pub(crate) exported: Vec<FileSummary>,
}

impl TaskOutcome {
    pub(super) fn new(change: EditorChange) -> Self {
        Self { change, file: None, notice: None, export_settings: None, exported: Vec::new() }
    }

    /// Makes `file` the file that the scene belongs to.
    pub(super) fn with_file(self, file: DocumentFile) -> Self {
        Self { file: Some(file), ..self }
    }

    pub(super) fn with_notice(self, text: impl Into<String>, details: Vec<String>) -> Self {
        Self { notice: Some(Notice { details, ..Notice::new(Level::Info, text) }), ..self }
    }

    pub(super) fn with_exported(self, exported: Vec<FileSummary>) -> Self {
        Self { notice: Some(export_summary::notice(&exported)), exported, ..self }
    }

    /// Has the scene remember these export choices.
    pub(super) fn with_export_settings(self, export_settings: Option<ExportSettings>) -> Self {
        Self { export_settings, ..self }
    }

    /// Whether applying it would drop the edits made since the snapshot.
    pub(crate) fn drops_later_edits(&self) -> bool {
        use EditorChange::*;
        matches!(self.change, Open(_) | Recover(_) | Replace(..) | Revert(_) | Mend(_))
    }

    /// How the scene's files changed, if they did.
    pub(crate) fn migration(&self) -> Option<&Migration> {
        use EditorChange::*;
        match &self.change {
            Reload(migrated) | Save(Some(migrated)) | Rebase(migrated) => Some(&migrated.migration),
            _ => Option::None,
        }
    }

    /// Changes the editor, and returns what to tell the artist. `snapshot` is what the task worked on.
    pub(crate) fn apply(
        self,
        file: &mut DocumentFile,
        editor: &mut Editor,
        snapshot: &Snapshot,
    ) -> Result<Option<Notice>> {
        if let Some(new) = self.file {
            *file = new;
        }
        match self.change {
            EditorChange::None => {}
            EditorChange::Open(scene) => {
                let is_model = matches!(file, DocumentFile::Model(_));
                let lacks_units = is_model && scene.primary_asset().is_some_and(|asset| !states_units(asset));
                editor.open(scene);
                if lacks_units {
                    editor.offer_unit_and_up_axis();
                }
            }
            EditorChange::Recover(scene) => {
                editor.open(scene);
                editor.mark_unsaved();
            }
            EditorChange::Replace(label, scene) => replace(editor, label, scene)?,
            EditorChange::Revert(scene) => {
                replace(editor, "Reload", scene)?;
                editor.mark_saved(editor.state());
            }
            EditorChange::Reload(migrated) => snapshot.migrate(editor, migrated)?,
            EditorChange::Save(migrated) => {
                editor.mark_saved(snapshot.state);
                migrated.map_or(Ok(()), |migrated| snapshot.migrate(editor, migrated))?;
            }
            EditorChange::Rebase(migrated) => {
                editor.mark_saved(snapshot.state);
                editor.clear_history_before(snapshot.state);
                snapshot.migrate(editor, migrated)?;
            }
            EditorChange::Import(asset, at) => {
                let lacks_units = !states_units(&asset);
                editor.import(asset, at)?;
                if lacks_units {
                    editor.offer_unit_and_up_axis();
                }
            }
            EditorChange::Mend(result) => editor.finish_mending(result)?,
            EditorChange::ReplaceSelection(asset) => editor.replace_selection(asset)?,
            EditorChange::Environment(path) => editor.set_environment_file(path)?,
            EditorChange::Piece(asset, purpose) => purpose.apply(editor, asset)?,
            EditorChange::ImportClips(asset) => editor.import_clips(asset)?,
            EditorChange::Textures(change) => change.apply(editor)?,
            EditorChange::Texture(material, slot, image) => editor.set_texture(material, slot, Some(image))?,
        }
        let known = editor.scene().export_settings().cloned();
        if let Some(settings) = self.export_settings.filter(|settings| known.as_deref() != Some(settings)) {
            editor.set_export_settings(settings);
            // Someone who only opens a model and exports it has no document, and should not be asked to save one.
            if file.saved_as().is_some() {
                editor.mark_unsaved();
            }
        }
        Ok(self.notice)
    }
}

/// Swaps in another version of the scene as an undo step, keeping the selection.
fn replace(editor: &mut Editor, label: &str, scene: Scene) -> Result<()> {
    let selected = maquette_formats::counterparts(editor.scene(), &scene, editor.selection().nodes());
    editor.replace_scene(label, scene)?;
    editor.select(&selected, SelectMode::Replace);
    Ok(())
}
