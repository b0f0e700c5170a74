//! The quick half of each task: what it does to the editor.

use std::sync::Arc;

use anyhow::Result;
use glam::DVec3;
use maquette_editor::{Editor, SelectMode, StateId};
use maquette_scene::{Asset, Image, MaterialId, Scene, TextureSlot};

use super::Document;
use crate::state::{Level, Notice};

pub(super) enum Change {
    None,
    Open(Scene),
    Recover(Scene),
    /// An undo step.
    Edit(&'static str, Scene),
    /// An undo step that is not the artist's doing, so it leaves a saved scene saved.
    Reload(Scene),
    Save,
    /// Saved, and now using copies of its assets.
    Repoint(Scene),
    /// Saved into its source. Older undo steps go, since their edits would apply twice.
    Rebase(Scene),
    Import(Arc<Asset>, Option<DVec3>),
    ReplaceSelection(Arc<Asset>),
    Texture(MaterialId, TextureSlot, Arc<Image>),
}

pub(crate) struct Outcome {
    change: Change,
    document: Option<Document>,
    notice: Option<Notice>,
}

impl Outcome {
    pub(super) fn new(change: Change) -> Self {
        Self { change, document: None, notice: None }
    }

    /// The scene now belongs to `document`.
    pub(super) fn of(self, document: Document) -> Self {
        Self { document: Some(document), ..self }
    }

    pub(super) fn saying(self, text: impl Into<String>) -> Self {
        Self { notice: Some(Notice::new(Level::Info, text)), ..self }
    }

    pub(super) fn with_details(self, details: Vec<String>) -> Self {
        Self { notice: self.notice.map(|notice| Notice { details, ..notice }), ..self }
    }

    /// Whether applying it would drop edits made since the task began.
    pub(crate) fn replaces_scene(&self) -> bool {
        use Change::*;
        matches!(self.change, Open(_) | Recover(_) | Edit(..) | Reload(_) | Repoint(_) | Rebase(_))
    }

    /// Takes note of files that were written, without touching the editor.
    pub(crate) fn abandon(self, document: &mut Document) {
        if let (Change::Repoint(_) | Change::Rebase(_), Some(written)) = (self.change, self.document) {
            *document = written;
        }
    }

    /// `started_from` is the editor's state when the task began.
    pub(crate) fn apply(
        self,
        document: &mut Document,
        editor: &mut Editor,
        started_from: StateId,
    ) -> Result<Option<Notice>> {
        let was_saved = !editor.is_modified();
        match self.change {
            Change::None => {}
            Change::Open(scene) => editor.open(scene),
            Change::Recover(scene) => {
                editor.open(scene);
                editor.mark_unsaved();
            }
            Change::Edit(label, scene) => replace(editor, label, scene, false)?,
            Change::Reload(scene) => replace(editor, "Reload", scene, was_saved)?,
            Change::Save => editor.mark_saved(started_from),
            Change::Repoint(scene) => replace(editor, "Save with assets", scene, true)?,
            Change::Rebase(scene) => {
                replace(editor, "Export", scene, true)?;
                editor.clear_history();
            }
            Change::Import(asset, at) => editor.import(asset, at)?,
            Change::ReplaceSelection(asset) => editor.replace_selection(asset)?,
            Change::Texture(material, slot, image) => editor.set_texture(material, slot, Some(image))?,
        }
        if let Some(new) = self.document {
            *document = new;
        }
        Ok(self.notice)
    }
}

/// Swaps in another version of the scene, keeping the selection.
fn replace(editor: &mut Editor, label: &str, scene: Scene, saved: bool) -> Result<()> {
    let selected = maquette_formats::counterparts(editor.scene(), &scene, editor.selection().nodes());
    editor.replace_scene(label, scene)?;
    editor.select(&selected, SelectMode::Replace);
    if saved {
        editor.mark_saved(editor.state());
    }
    Ok(())
}
