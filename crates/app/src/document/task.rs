//! Everything that can be done with a file, and the commands that take as long.

use std::path::{Path, PathBuf};

use glam::DVec3;
use maquette_editor::MendJob;
use maquette_scene::{MaterialId, TextureSlot};

use super::{ChosenFix, DocumentFile, ExportRequest, PieceUse, TextureTask};
use crate::paths::file_name;

#[derive(Clone, Debug)]
pub(crate) enum Task {
    Open(PathBuf),
    /// Unpacks the sample into this folder first, so that documents can refer to it like any other asset.
    OpenSample(PathBuf),
    /// Opens an autosave as unsaved changes to `file`.
    Recover {
        autosave: PathBuf,
        file: DocumentFile,
    },
    /// Follows a RON document that something else has written.
    Revert(PathBuf),
    /// Follows sources and textures that have changed.
    Reload {
        asked_for: bool,
    },
    Import {
        path: PathBuf,
        at: Option<DVec3>,
    },
    ReplaceSelection(PathBuf),
    Piece(PathBuf, PieceUse),
    ReplaceTexture {
        material: MaterialId,
        slot: TextureSlot,
        path: PathBuf,
    },
    /// Lights the scene with an image, once it has proved readable.
    SetEnvironment(PathBuf),
    Textures(TextureTask),
    ImportClips(PathBuf),
    Fix(ChosenFix, Option<PathBuf>),
    Save {
        path: PathBuf,
        with_assets: bool,
    },
    Export(Box<ExportRequest>),
    /// A long command that changes meshes.
    Mend(MendJob),
}

impl Task {
    /// The file that the artist named for it.
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::OpenSample(_) | Self::Recover { .. } | Self::Reload { .. } | Self::Fix(..) | Self::Mend(_) => None,
            Self::Open(path) | Self::Revert(path) | Self::ReplaceSelection(path) => Some(path),
            Self::Export(request) => Some(&request.settings.path),
            Self::SetEnvironment(path) => Some(path),
            Self::Piece(path, _) => Some(path),
            Self::ImportClips(path) => Some(path),
            Self::Textures(task) => task.path(),
            Self::Import { path, .. } | Self::ReplaceTexture { path, .. } | Self::Save { path, .. } => Some(path),
        }
    }

    /// What to show while it runs.
    pub(crate) fn label(&self) -> String {
        let doing = match self {
            Self::OpenSample(_) => "Opening the sample",
            Self::Recover { .. } => "Recovering",
            Self::Reload { .. } => "Reloading",
            Self::Fix(..) => "Fixing",
            Self::Mend(job) => job.label(),
            Self::Open(_) | Self::Revert(_) => "Opening",
            Self::Import { .. } | Self::ReplaceSelection(_) | Self::ReplaceTexture { .. } | Self::SetEnvironment(_) => {
                "Reading"
            }
            Self::Save { .. }
            | Self::Piece(_, PieceUse::MakeReusable(_))
            | Self::Textures(TextureTask::SaveImage { .. }) => "Saving",
            Self::Piece(..) | Self::ImportClips(_) | Self::Textures(_) => "Reading",
            Self::Export(request) if request.settings.optimise.is_some() => "Optimising",
            Self::Export(_) => "Exporting",
        };
        self.path().map_or(doing.to_owned(), |path| format!("{doing} {}", file_name(path)))
    }

    /// Whether it names a node or a material by an id, which a reload may change.
    pub(crate) fn holds_ids(&self) -> bool {
        matches!(
            self,
            Self::ReplaceTexture { .. }
                | Self::Textures(_)
                | Self::Fix(..)
                | Self::Piece(_, PieceUse::MakeReusable(_))
                | Self::Mend(_)
        ) || matches!(self, Self::Export(request) if request.settings.selection_only)
    }

    /// Whether it leaves the present scene for another.
    pub(crate) fn opens(&self) -> bool {
        matches!(self, Self::Open(_) | Self::OpenSample(_) | Self::Recover { .. })
    }

    /// Whether it reads only files that the scene has already, so that consent given for those still holds.
    pub(crate) fn reopens(&self) -> bool {
        matches!(self, Self::Revert(_) | Self::Reload { .. } | Self::Fix(_, None)) || self.writes()
    }

    /// Whether it can be cancelled. A plain write is quick, and its outcome may change the scene, so it always runs to
    /// its end.
    pub(crate) fn is_cancellable(&self) -> bool {
        !self.writes()
            || matches!(self, Self::Export(request) if request.settings.split || request.settings.optimise.is_some())
    }

    pub(crate) fn writes(&self) -> bool {
        matches!(self, Self::Save { .. } | Self::Export(_))
    }
}
