//! What the user chooses about the window. The editor keeps its own settings, which are saved beside these.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Preferences {
    pub(crate) theme: Theme,
    /// On top of the display's own scale.
    pub(crate) ui_scale: f32,
    pub(crate) quality: Quality,
    pub(crate) scroll_device: ScrollDevice,
    /// Whether the scene follows its source files as they change on disk.
    pub(crate) live_reload: bool,
    pub(crate) lighting: Lighting,
    /// What the asset browser lists.
    pub(crate) asset_folder: Option<PathBuf>,
}

impl Preferences {
    const UI_SCALES: RangeInclusive<f32> = 0.5..=3.0;

    /// Brings values that were typed into the file back to where the window is usable.
    pub(crate) fn within_limits(mut self) -> Self {
        self.ui_scale = finite_or(self.ui_scale, 1.0).clamp(*Self::UI_SCALES.start(), *Self::UI_SCALES.end());
        let lighting = &mut self.lighting;
        lighting.rotation_degrees = finite_or(lighting.rotation_degrees, 0.0);
        lighting.intensity = finite_or(lighting.intensity, 1.0).max(0.0);
        lighting.exposure_stops = finite_or(lighting.exposure_stops, 0.0);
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
            quality: Quality::Auto,
            scroll_device: ScrollDevice::Auto,
            live_reload: true,
            lighting: Lighting::default(),
            asset_folder: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Theme {
    Dark,
    Light,
    System,
}

/// What the user scrolls with. A wheel zooms the view, and a trackpad orbits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ScrollDevice {
    /// Goes by the system's report, which tells them apart only on macOS and Wayland.
    Auto,
    Wheel,
    Trackpad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub(crate) enum Quality {
    /// Follows the adapter.
    Auto,
    Low,
    Medium,
    High,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Lighting {
    /// An `.hdr` file, or else the built-in studio.
    pub(crate) environment: Option<PathBuf>,
    pub(crate) rotation_degrees: f32,
    pub(crate) intensity: f32,
    /// Whether the environment is drawn behind the scene.
    pub(crate) backdrop: bool,
    pub(crate) exposure_stops: f32,
}

impl Default for Lighting {
    fn default() -> Self {
        Self { environment: None, rotation_degrees: 0.0, intensity: 1.0, backdrop: false, exposure_stops: 0.0 }
    }
}
