//! What the editor asks of whoever hosts it.

use std::path::PathBuf;

use glam::DVec2;
use maquette_scene::{MaterialId, SurfaceMap, TextureSlot};

use crate::MendJob;

/// What comes out of the editor; see [`Editor::take_effects`](crate::Editor::take_effects).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// Something to tell the user without blocking them.
    Notice(String),
    /// Move the pointer to this point of the viewport area if the platform can.
    /// The editor recognises the jump when it comes.
    WarpPointer(DVec2),
    /// Hold or free the pointer.
    Capture(PointerCapture),
    /// Do something that the editor cannot.
    Request(Request),
}

/// How the window holds the pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PointerCapture {
    /// It may go anywhere.
    #[default]
    Free,
    /// It stays in the window.
    Confined,
    /// It stays in the window and is not shown.
    Hidden,
}

/// Work that needs files or a UI. Where a path is `None`, the host asks for one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Request {
    /// Start an empty scene.
    New,
    /// Open a file in place of the scene.
    Open(Option<PathBuf>),
    /// Open the built-in sample.
    OpenSample,
    /// Save the document where it is.
    Save,
    /// Save the document under another name.
    SaveAs(Option<PathBuf>),
    /// Save the document with copies of the files it uses.
    SaveWithAssets(Option<PathBuf>),
    /// Write glTF.
    Export(Option<PathBuf>),
    /// Export with the choices that the document remembers.
    ExportAgain,
    /// Load an asset for [`Editor::import`](crate::Editor::import).
    Import(Option<PathBuf>),
    /// Load an asset for [`Editor::replace_selection`](crate::Editor::replace_selection).
    ReplaceWithAsset(Option<PathBuf>),
    /// Load an image for [`Editor::set_texture`](crate::Editor::set_texture).
    ReplaceTexture {
        /// Whose texture it is.
        material: MaterialId,
        /// Which of its textures.
        slot: TextureSlot,
        /// The image file.
        path: Option<PathBuf>,
    },
    /// Apply the fix of a problem, counted from 1.
    Fix {
        /// Its number in the list of fixes.
        problem: usize,
        /// The file to relink to.
        path: Option<PathBuf>,
    },
    /// Light the scene with an image.
    Environment(Option<PathBuf>),
    /// Measure the light in the view, and set the exposure.
    AutoExposure,
    /// Show how the scene differs from a file.
    Compare(Option<PathBuf>),
    /// Read the scene's files again.
    Reload,
    /// Save the viewport as a picture.
    Screenshot(Option<PathBuf>),
    /// Close the program.
    Quit,
    /// Let the user type the active node's name.
    Rename,
    /// Open the command palette.
    Palette,
    /// Open a menu at the pointer.
    Menu(Menu),
    /// Show a panel.
    Panel(Panel),
    /// Add a tab with an empty scene.
    NewTab,
    /// Open a file in a tab of its own.
    OpenInTab(Option<PathBuf>),
    /// Close the active tab.
    CloseTab,
    /// Go to the tab on the right.
    NextTab,
    /// Go to the tab on the left.
    PreviousTab,
    /// Load an asset for [`Editor::start_placing`](crate::Editor::start_placing).
    Place(Option<PathBuf>),
    /// Add an asset to [`Editor::chosen_pieces`](crate::Editor::chosen_pieces), or take it out if it is there.
    ChoosePiece(Option<PathBuf>),
    /// Save [`Editor::reusable`](crate::Editor::reusable), and load it to take the selection's place.
    MakeReusable(Option<PathBuf>),
    /// Load a file for [`Editor::import_clips`](crate::Editor::import_clips).
    ImportClips(Option<PathBuf>),
    /// Load an image, and pack it into a material's textures.
    SetMap {
        /// Whose textures they are.
        material: MaterialId,
        /// What the image shows.
        map: SurfaceMap,
        /// The image file.
        path: Option<PathBuf>,
    },
    /// Load a folder of maps for [`Editor::add_materials`](crate::Editor::add_materials).
    MaterialFromMaps(Option<PathBuf>),
    /// Write a texture's image to a file.
    SaveImage {
        /// Whose texture it is.
        material: MaterialId,
        /// Which of its textures.
        slot: TextureSlot,
        /// The file to write.
        path: Option<PathBuf>,
    },
    /// Run a long command on another thread, for [`Editor::finish_mending`](crate::Editor::finish_mending).
    Mend(MendJob),
}

/// A menu that opens at the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Menu {
    /// The spaces.
    Space,
    /// The pivots.
    Pivot,
    /// Moving the 3D cursor, and moving the selection to it.
    Snap,
    /// Things to add.
    Add,
    /// The shading modes.
    Shading,
    /// What can be done with the selection.
    Context,
}

/// A panel or dialog that a command can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Panel {
    /// Settings and keys.
    Preferences,
    /// The sheet of every key.
    Shortcuts,
    /// The undo steps.
    History,
    /// What is odd or missing in the scene's files.
    Problems,
    /// The asset browser.
    Assets,
    /// The outliner's search field.
    Search,
    /// Version and licence.
    About,
    /// The render window.
    Render,
    /// The materials and variants.
    Materials,
    /// The clips and keys.
    Timeline,
}
