//! What the user chooses about the window. The editor keeps its own settings, which are saved beside these.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::StartingLighting;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Preferences {
    pub(crate) theme: Theme,
    /// The interface's scale, on top of the display's own.
    pub(crate) ui_scale: f32,
    pub(crate) quality: QualityPreference,
    pub(crate) scroll_device: ScrollDevice,
    /// Whether the scene follows its source files as they change on disk.
    pub(crate) live_reload: bool,
    pub(crate) lighting: StartingLighting,
    /// The folder that the asset browser lists.
    pub(crate) asset_folder: Option<PathBuf>,
    pub(crate) favourite_assets: Vec<PathBuf>,
    pub(crate) tile_size: TileSize,
}

impl Preferences {
    const UI_SCALES: RangeInclusive<f32> = 0.5..=3.0;

    /// Brings values that were typed into the file back to where the window is usable.
    pub(crate) fn within_limits(mut self) -> Self {
        self.ui_scale = finite_or(self.ui_scale, 1.0).clamp(*Self::UI_SCALES.start(), *Self::UI_SCALES.end());
        self.lighting = self.lighting.within_limits();
        self
    }
}

pub(crate) fn finite_or(value: f32, default: f32) -> f32 {
    if value.is_finite() { value } else { default }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: Theme::Dark,
            ui_scale: 1.0,
            quality: QualityPreference::Auto,
            scroll_device: ScrollDevice::Auto,
            live_reload: true,
            lighting: StartingLighting::default(),
            asset_folder: None,
            favourite_assets: Vec::new(),
            tile_size: TileSize::Medium,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Theme {
    Dark,
    Light,
    System,
}

/// The size of the asset browser's pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum TileSize {
    Small,
    Medium,
    Large,
}

/// What the user scrolls with. A wheel zooms the view, and a trackpad orbits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ScrollDevice {
    /// Goes by the system's report, which tells them apart only on macOS and Wayland.
    Auto,
    Wheel,
    Trackpad,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub(crate) enum QualityPreference {
    /// Follows the adapter.
    #[default]
    Auto,
    Low,
    Medium,
    High,
}
