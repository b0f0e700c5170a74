//! How the editor behaves. Missing fields take their defaults, so older preference files keep opening.

use maquette_geom::Shading;
use maquette_gizmo::{Operation, Space, Steps};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pivot {
    #[default]
    Median,
    Bounds,
    Active,
    Individual,
    Cursor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SnapMode {
    #[default]
    Step,
    Grid,
    Vertex,
    Surface,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SnapSettings {
    pub enabled: bool,
    pub mode: SnapMode,
    /// Metres.
    pub step: f64,
    /// Degrees.
    pub angle_step: f64,
    pub scale_step: f64,
    pub align_to_normal: bool,
}

impl Default for SnapSettings {
    fn default() -> Self {
        Self {
            enabled: false,
            mode: SnapMode::Step,
            step: 1.0,
            angle_step: 5.0,
            scale_step: 0.1,
            align_to_normal: false,
        }
    }
}

impl SnapSettings {
    pub(crate) fn steps(&self) -> Steps {
        Steps {
            metres: within(self.step, 1e-9, 1e9),
            degrees: within(self.angle_step, 0.01, 360.0),
            factor: within(self.scale_step, 1e-6, 1e3),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Navigation {
    /// Speeds are multiples of the default.
    pub orbit_speed: f64,
    pub zoom_speed: f64,
    pub fly_speed: f64,
    pub invert_zoom: bool,
    pub zoom_to_pointer: bool,
    pub orbit_around_selection: bool,
    /// Axis views turn orthographic, and orbiting away turns them back.
    pub auto_orthographic: bool,
    pub animate_views: bool,
    /// The vertical angle in degrees.
    pub field_of_view: f64,
}

impl Default for Navigation {
    fn default() -> Self {
        Self {
            orbit_speed: 1.0,
            zoom_speed: 1.0,
            fly_speed: 1.0,
            invert_zoom: false,
            zoom_to_pointer: true,
            orbit_around_selection: false,
            auto_orthographic: true,
            animate_views: true,
            field_of_view: 40.0,
        }
    }
}

impl Navigation {
    pub(crate) fn fov_y(&self) -> f64 {
        within(self.field_of_view, 5.0, 140.0).to_radians()
    }
}

/// What is remembered between runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub tool: Operation,
    pub space: Space,
    pub pivot: Pivot,
    pub snap: SnapSettings,
    /// The length of an arm and the radius of a ring, in points.
    pub handle_size: f64,
    pub ring_follows_plane: bool,
    /// Hide the pointer during a transform instead of showing it wrap.
    pub hide_pointer: bool,
    pub navigation: Navigation,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tool: Operation::Move,
            space: Space::Auto,
            pivot: Pivot::Median,
            snap: SnapSettings::default(),
            handle_size: 80.0,
            ring_follows_plane: false,
            hide_pointer: false,
            navigation: Navigation::default(),
        }
    }
}

/// What the viewport shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Display {
    pub shading: Shading,
    pub grid: bool,
    /// Icons of lights, cameras and empties.
    pub icons: bool,
    pub statistics: bool,
}

impl Default for Display {
    fn default() -> Self {
        Self { shading: Shading::Lit, grid: true, icons: true, statistics: false }
    }
}

/// Settings can be typed into a file, so each is brought into its range where it is used. NaN becomes `least`.
pub(crate) fn within(value: f64, least: f64, most: f64) -> f64 {
    if value.is_nan() { least } else { value.clamp(least, most) }
}
