//! Everything that can be done with a file.

use std::path::PathBuf;

use glam::DVec3;
use maquette_scene::{MaterialId, TextureSlot};

use super::{ChosenFix, Document, file_name};

#[derive(Clone, Debug)]
pub(crate) enum Task {
    Open(PathBuf),
    /// Unpacks the sample into this folder first, so that documents can refer to it like any other asset.
    OpenSample(PathBuf),
    /// Opens a journal as unsaved changes to `document`.
    Recover {
        journal: PathBuf,
        document: Document,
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
    ReplaceTexture {
        material: MaterialId,
        slot: TextureSlot,
        path: PathBuf,
    },
    Fix(ChosenFix, Option<PathBuf>),
    Save {
        path: PathBuf,
        with_assets: bool,
    },
    Export(PathBuf),
}

impl Task {
    /// What is going on while it runs.
    pub(crate) fn label(&self) -> String {
        let (doing, path) = match self {
            Self::OpenSample(_) => return "Opening the sample".to_owned(),
            Self::Recover { .. } => return "Recovering".to_owned(),
            Self::Reload { .. } => return "Reloading".to_owned(),
            Self::Fix(..) => return "Fixing".to_owned(),
            Self::Open(path) | Self::Revert(path) => ("Opening", path),
            Self::Import { path, .. } | Self::ReplaceSelection(path) | Self::ReplaceTexture { path, .. } => {
                ("Reading", path)
            }
            Self::Save { path, .. } => ("Saving", path),
            Self::Export(path) => ("Exporting", path),
        };
        format!("{doing} {}", file_name(path))
    }

    /// Whether it leaves the present scene for another.
    pub(crate) fn opens(&self) -> bool {
        matches!(self, Self::Open(_) | Self::OpenSample(_) | Self::Recover { .. })
    }

    /// Whether it reads only files that the scene has already, so that consent given for those still holds.
    pub(crate) fn reopens(&self) -> bool {
        matches!(self, Self::Revert(_) | Self::Reload { .. } | Self::Fix(_, None)) || self.writes()
    }

    pub(crate) fn writes(&self) -> bool {
        matches!(self, Self::Save { .. } | Self::Export(_))
    }
}
