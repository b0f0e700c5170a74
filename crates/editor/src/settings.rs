//! How the editor behaves. Missing fields take their defaults, so older preference files keep opening.

use maquette_geom::Shading;
use maquette_gizmo::{Operation, SnapSteps, Space};
use serde::{Deserialize, Serialize};

use crate::snap_modes::{SnapMode, SnapModes};
use crate::{BrushSettings, PathSettings};

/// The least and the greatest handle size.
pub(crate) const HANDLE_SIZES_PT: [u32; 2] = [30, 300];

/// The point that rotations and scales are about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pivot {
    /// The average of the selected origins.
    #[default]
    Median,
    /// The centre of the box round the origins.
    Bounds,
    /// The active node's origin.
    Active,
    /// Each node's own origin.
    Individual,
    /// The 3D cursor.
    Cursor,
}

/// How transforms snap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SnapSettings {
    /// Whether snapping is on. Holding Ctrl inverts it.
    pub enabled: bool,
    /// Where moves land.
    pub mode: SnapMode,
    /// The step of a move, in metres.
    pub step: f64,
    /// The step of a rotation, in degrees.
    pub angle_step: f64,
    /// The step of a scale factor.
    pub scale_step: f64,
    /// Whether what rests on a surface turns to its normal.
    pub align_to_normal: bool,
    /// Whether a move shows where it lines up with its neighbours, and lands there when it snaps.
    pub guides: bool,
    /// The modes that are on beside `mode`.
    #[serde(skip_serializing_if = "SnapModes::is_empty")]
    other_modes: SnapModes,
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
            guides: true,
            other_modes: SnapModes::default(),
        }
    }
}

impl SnapSettings {
    /// Whether a mode is among those that are chosen.
    pub fn has_mode(&self, mode: SnapMode) -> bool {
        self.modes().contains(mode)
    }

    /// Chooses exactly these modes. With none, nothing changes.
    pub fn set_modes(&mut self, modes: &[SnapMode]) {
        if let [first, others @ ..] = modes {
            self.mode = *first;
            self.other_modes = others.to_vec().into();
        }
    }

    pub(crate) fn modes(&self) -> SnapModes {
        self.other_modes.with(self.mode)
    }

    pub(crate) fn steps(&self) -> SnapSteps {
        SnapSteps {
            metres: within(self.step, 1e-9, 1e9),
            degrees: within(self.angle_step, 0.01, 360.0),
            factor: within(self.scale_step, 1e-6, 1e3),
        }
    }
}

/// How the view moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Navigation {
    /// The speed of orbiting. Like the other speeds, it is a multiple of the default.
    pub orbit_speed: f64,
    /// The speed of the wheel and of zooming drags.
    pub zoom_speed: f64,
    /// The speed of flight, which the wheel changes while flying.
    pub fly_speed: f64,
    /// Whether turning the wheel away from the user zooms out.
    pub invert_zoom: bool,
    /// Whether zooming goes towards the pointer instead of the middle.
    pub zoom_to_pointer: bool,
    /// Whether the view orbits the selection's pivot instead of the middle.
    pub orbit_around_selection: bool,
    /// Whether axis views turn orthographic, and orbiting away turns them back.
    pub auto_orthographic: bool,
    /// Whether the camera glides to a new view instead of jumping.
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
#[non_exhaustive]
pub struct Settings {
    /// Which handles show.
    pub tool: Operation,
    /// Whose axes handles and axis keys use.
    pub space: Space,
    /// What rotations and scales are about.
    pub pivot: Pivot,
    /// How transforms snap.
    pub snap: SnapSettings,
    /// The length of an arm and the radius of a ring, in points.
    pub handle_size: f64,
    /// Whether a ring turns by where the pointer meets its plane, instead of rolling.
    pub ring_follows_plane: bool,
    /// Whether the pointer is hidden during a transform, instead of being seen to wrap.
    pub hide_pointer: bool,
    /// Whether a box or a lasso also selects what lies behind other surfaces.
    pub select_through: bool,
    /// How the view moves.
    pub navigation: Navigation,
    /// Whether a dragged selection slides along what is in its way.
    pub collides: bool,
    /// How the scatter brush paints.
    pub brush: BrushSettings,
    /// How the path array lays its pieces.
    pub path: PathSettings,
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
            select_through: true,
            navigation: Navigation::default(),
            collides: false,
            brush: BrushSettings::default(),
            path: PathSettings::default(),
        }
    }
}

/// What the viewport shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Display {
    /// How surfaces are drawn.
    pub shading: Shading,
    /// Whether the ground grid is drawn.
    pub grid: bool,
    /// Whether lights, cameras and empties are drawn as icons.
    pub icons: bool,
    /// Whether the 3D cursor is drawn. It works the same when hidden.
    pub cursor: bool,
    /// Whether a selected camera's view is shown in a corner.
    pub camera_preview: bool,
    /// Whether counts and frame times are shown.
    pub statistics: bool,
}

impl Default for Display {
    fn default() -> Self {
        Self { shading: Shading::Lit, grid: true, icons: true, cursor: true, camera_preview: true, statistics: false }
    }
}

/// Clamps `value`, with NaN becoming `least`. Settings can be typed into a file, so each is clamped where it is used.
pub(crate) fn within(value: f64, least: f64, most: f64) -> f64 {
    if value.is_nan() { least } else { value.clamp(least, most) }
}
