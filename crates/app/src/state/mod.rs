//! Everything the panels show and change. It knows no window, GPU or disk, so panels are tested without them.
//!
//! Panels change the editor, the preferences and the layout in place. For anything else they push a [`UiAction`].

mod comparison;
mod export;
mod prompt;
mod render;
mod tabs;
mod thumbnails;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec2;
use maquette_editor::{Chord, Editor, Request, ViewId};
use maquette_scene::Scene;

pub(crate) use self::comparison::{ChangeKind, Comparison, ComparisonRow};
pub(crate) use self::export::ExportDialog;
pub(crate) use self::prompt::{ChoiceRole, Prompt, PromptChoice};
pub(crate) use self::render::{RenderState, RenderStatus};
pub(crate) use self::tabs::{TabId, TabLabel};
pub(crate) use self::thumbnails::{Thumbnail, ThumbnailSubject, Thumbnails};
use crate::config::{Layout, Preferences};
pub(crate) use crate::document::ProblemRow;
use crate::document::{DocumentFile, TextureTask};
pub(crate) use crate::message::{Level, Notice};

pub(crate) struct AppState {
    /// The active tab's editor.
    pub(crate) editor: Editor,
    /// The tabs, from left to right.
    pub(crate) tabs: Vec<TabLabel>,
    pub(crate) active_tab: TabId,
    pub(crate) preferences: Preferences,
    pub(crate) layout: Layout,
    /// The open scene's file name.
    pub(crate) name: String,
    /// Whether to offer recent files and the sample. Opening anything, or New, ends it.
    pub(crate) start_screen: bool,
    /// The files that were opened or saved lately, newest first.
    pub(crate) recent_files: Vec<PathBuf>,
    pub(crate) problems: Vec<ProblemRow>,
    pub(crate) progress: Option<Progress>,
    /// A question that blocks the rest of the window until [`UiAction::Answer`].
    pub(crate) prompt: Option<Prompt>,
    /// The export dialog, while it is open.
    pub(crate) export: Option<ExportDialog>,
    /// New notices, which the panels take and show.
    pub(crate) notices: Vec<Notice>,
    pub(crate) viewport: ViewportState,
    /// The models and saved scenes under [`Preferences::asset_folder`], sorted; `None` while they are being listed.
    pub(crate) assets: Option<Arc<[PathBuf]>>,
    pub(crate) thumbnails: Thumbnails,
    pub(crate) render: RenderState,
    /// The comparison with another file. A panel ends it by taking it away.
    pub(crate) comparison: Option<Comparison>,
    pub(crate) key_capture: KeyCapture,
    /// Whether a file from outside is being dragged over the window.
    pub(crate) file_hovering: bool,
    /// Whether an asset is being dragged from the browser, so that its ghost should follow the pointer.
    pub(crate) is_dragging_asset: bool,
    /// Images and folders of maps that were dropped on the window, until a panel takes them.
    pub(crate) dropped_images: Vec<PathBuf>,
    pub(crate) actions: Vec<UiAction>,
}

impl AppState {
    pub(crate) fn new(scene: Scene) -> Self {
        Self {
            editor: Editor::new(scene),
            tabs: Vec::new(),
            active_tab: TabId::default(),
            preferences: Preferences::default(),
            layout: Layout::default(),
            name: DocumentFile::Untitled.name(),
            start_screen: false,
            recent_files: Vec::new(),
            problems: Vec::new(),
            progress: None,
            prompt: None,
            export: None,
            notices: Vec::new(),
            viewport: ViewportState::default(),
            assets: None,
            thumbnails: Thumbnails::default(),
            render: RenderState::default(),
            comparison: None,
            key_capture: KeyCapture::Off,
            file_hovering: false,
            is_dragging_asset: false,
            dropped_images: Vec::new(),
            actions: Vec::new(),
        }
    }

    pub(crate) fn request(&mut self, request: Request) {
        self.actions.push(UiAction::Request(request));
    }

    pub(crate) fn notify(&mut self, level: Level, text: impl Into<String>) {
        self.notices.push(Notice::new(level, text));
    }
}

/// What panels ask for besides the editor's commands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum UiAction {
    /// Puts an asset's ghost under the pointer, in place of any other.
    Place(PathBuf),
    /// Leaves one copy of an asset at a point of the viewport area.
    Drop(PathBuf, DVec2),
    /// Takes the ghost away, or keeps it from appearing.
    StopPlacing,
    Textures(TextureTask),
    /// Picks one of the prompt's choices, by position.
    Answer(usize),
    /// A request that is served as if the editor had made it.
    Request(Request),
    CancelProgress,
    /// Asks for a path, and exports with the dialog's choices.
    Export,
    ChooseAssetFolder,
    SaveRender,
    StopRender,
    SwitchTab(TabId),
    CloseTab(TabId),
}

/// File work that runs in the background.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Progress {
    pub(crate) label: String,
    /// The share that is done, from 0 to 1, where it is known.
    pub(crate) fraction: Option<f32>,
    pub(crate) cancellable: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct ViewportState {
    /// The viewport area, which the panels set on every pass. The pointer goes to the editor here, except over an
    /// [`egui::Area`].
    pub(crate) rect: egui::Rect,
    /// The picture of each view that has one, drawn after the pass.
    pub(crate) textures: BTreeMap<ViewId, egui::TextureId>,
    /// Names and values for the statistics overlay.
    pub(crate) statistics: Vec<(&'static str, String)>,
    pub(crate) adapter: String,
    pub(crate) color_sample: Option<ColorSample>,
}

impl Default for ViewportState {
    fn default() -> Self {
        Self {
            rect: egui::Rect::NOTHING,
            textures: BTreeMap::new(),
            statistics: Vec::new(),
            adapter: String::new(),
            color_sample: None,
        }
    }
}

/// How the eyedropper gets a colour from the window, which has the pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ColorSample {
    /// The colour is wanted at this place of a view, from 0 to 1 each way.
    Wanted(ViewId, egui::Vec2),
    /// The colour in sRGB, unless the view has no picture.
    Read(Option<[u8; 3]>),
}

/// How the keymap editor learns a chord: egui's own key events lose the numpad and the layout.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum KeyCapture {
    Off,
    /// The next key press becomes `Caught`; Escape turns it `Off`.
    Waiting,
    Caught(Chord),
}
