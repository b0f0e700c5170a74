//! What the editor asks of whoever hosts it.

use std::path::PathBuf;

use glam::DVec2;
use maquette_scene::{MaterialId, TextureSlot};

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Something to tell the user without blocking them.
    Notice(String),
    /// Move the pointer there if the platform can. The editor recognises the jump when it comes.
    WarpPointer(DVec2),
    Capture(PointerCapture),
    Request(Request),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PointerCapture {
    #[default]
    Free,
    Confined,
    /// Confined and not shown.
    Hidden,
}

/// Work that needs files or a UI. Where a path is `None`, the host asks for one.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    New,
    Open(Option<PathBuf>),
    OpenSample,
    Save,
    SaveAs(Option<PathBuf>),
    SaveWithAssets(Option<PathBuf>),
    Export(Option<PathBuf>),
    Import(Option<PathBuf>),
    ReplaceWithAsset(Option<PathBuf>),
    ReplaceTexture {
        material: MaterialId,
        slot: TextureSlot,
        path: Option<PathBuf>,
    },
    /// Apply the fix of a problem, counted from 1.
    Fix {
        problem: usize,
        path: Option<PathBuf>,
    },
    Environment(Option<PathBuf>),
    Reload,
    Screenshot(Option<PathBuf>),
    Quit,
    Rename,
    Palette,
    Menu(Menu),
    Panel(Panel),
}

/// A menu that opens at the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Menu {
    Space,
    Pivot,
    Snap,
    Add,
    Shading,
    Context,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Panel {
    Preferences,
    Shortcuts,
    History,
    Problems,
    Assets,
    Search,
    About,
}
