//! The tasks that read a model in order to build with it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::DVec2;
use maquette_editor::{Editor, Reusable};
use maquette_formats::{self as formats, OpenOptions};
use maquette_scene::{Asset, Scene};

use super::DocumentFile;
use crate::paths::is_same_file;

/// Reads a model or a saved scene to place in `scene`, which is kept in `file`.
pub(super) fn load_asset(scene: &Scene, path: &Path, options: &OpenOptions, file: &DocumentFile) -> Result<Arc<Asset>> {
    let asset = formats::load_asset(scene, path, options)?;
    file.saved_as().map_or(Ok(()), |document| formats::refuse_cycle(&asset, document))?;
    Ok(asset)
}

/// What is done with a piece once it is read.
#[derive(Clone, Debug)]
pub(crate) enum PieceUse {
    /// Its ghost goes under the pointer.
    Place,
    /// One copy is left at this point of the viewport area.
    DropAt(DVec2),
    /// It joins or leaves the pieces of the brush and the path array.
    Choose,
    /// The file is first written from the selection, whose place it then takes.
    MakeReusable(Box<Reusable>),
}

impl PieceUse {
    /// Reads the piece, after writing it if it is made from the selection. This is the task's slow half.
    pub(super) fn load(
        &self,
        scene: &Scene,
        path: &Path,
        options: &OpenOptions,
        file: &DocumentFile,
    ) -> Result<Arc<Asset>> {
        if let Self::MakeReusable(reusable) = self {
            let in_use = formats::watched_files(scene);
            let is_in_use = in_use.iter().map(PathBuf::as_path).chain(file.path()).any(|used| is_same_file(used, path));
            ensure!(!is_in_use, "{}: this scene is made from that file; choose another name", path.display());
            formats::save(reusable.scene(), path)?;
        }
        load_asset(scene, path, options, file)
    }

    /// Gives the piece to the editor. This is the task's quick half.
    pub(super) fn apply(self, editor: &mut Editor, asset: Arc<Asset>) -> Result<()> {
        match self {
            Self::Place => editor.start_placing(&asset)?,
            Self::DropAt(pointer) => {
                editor.place_at(&asset, pointer)?;
                if !formats::states_units(&asset) {
                    editor.offer_unit_and_up_axis();
                }
            }
            Self::MakeReusable(reusable) => editor.replace_with_reusable(&reusable, &asset)?,
            Self::Choose => {
                let mut chosen = editor.chosen_pieces().to_vec();
                match chosen.iter().position(|other| is_same_file(&other.path, &asset.path)) {
                    Some(position) => drop(chosen.remove(position)),
                    None => chosen.push(asset),
                }
                editor.choose_pieces(chosen);
            }
        }
        Ok(())
    }
}
