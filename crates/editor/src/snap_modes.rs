//! Where a snapped move lands, and sets of those modes.

use serde::{Deserialize, Serialize};

/// Where a snapped move lands. Rotations and scales always snap by steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SnapMode {
    /// It lands a whole number of steps from its start.
    #[default]
    Step,
    /// Its pivot lands on the world grid.
    Grid,
    /// One of its vertices lands on another node's.
    Vertex,
    /// It rests on the surface under the pointer.
    Surface,
    /// It lands on the outline of a face, which is connected coplanar triangles.
    Edge,
    /// It lands on the middle of such an edge.
    Midpoint,
    /// It lands on a face's centre of area.
    FaceCentre,
    /// It lands on a corner of another node's box.
    Corner,
}

/// Each mode with its word in steps and its label, in the order in which they are listed.
const TABLE: [(SnapMode, &str, &str); 8] = [
    (SnapMode::Step, "step", "Step"),
    (SnapMode::Grid, "grid", "Grid"),
    (SnapMode::Vertex, "vertex", "Vertex"),
    (SnapMode::Surface, "surface", "Surface"),
    (SnapMode::Edge, "edge", "Edge"),
    (SnapMode::Midpoint, "midpoint", "Midpoint"),
    (SnapMode::FaceCentre, "face-centre", "Face centre"),
    (SnapMode::Corner, "corner", "Box corner"),
];

impl SnapMode {
    /// Every mode.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.into_iter().map(|row| row.0)
    }

    /// Its word in a `snap` step. The command that chooses it is `snap-` and this word.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// Its name for people.
    pub fn label(self) -> &'static str {
        TABLE[self as usize].2
    }

    pub(crate) fn named(word: &str) -> Option<Self> {
        Self::all().find(|mode| mode.name() == word.replace("center", "centre"))
    }
}

/// A set of snap modes. Files hold it as a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<SnapMode>", into = "Vec<SnapMode>")]
pub(crate) struct SnapModes(u16);

impl SnapModes {
    pub(crate) const fn of(modes: &[SnapMode]) -> Self {
        match modes {
            [] => Self(0),
            [first, others @ ..] => Self::of(others).with(*first),
        }
    }

    pub(crate) const fn with(self, mode: SnapMode) -> Self {
        Self(self.0 | 1 << mode as u16)
    }

    pub(crate) fn contains(self, mode: SnapMode) -> bool {
        self.with(mode) == self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = SnapMode> {
        SnapMode::all().filter(move |&mode| self.contains(mode))
    }

    /// Whether it has Step or Grid.
    pub(crate) fn has_steps(self) -> bool {
        self.contains(SnapMode::Step) || self.contains(SnapMode::Grid)
    }

    /// Whether it has any mode but Step and Grid.
    pub(crate) fn has_geometry(self) -> bool {
        self.0 & !Self::of(&[SnapMode::Step, SnapMode::Grid]).0 != 0
    }
}

impl From<Vec<SnapMode>> for SnapModes {
    fn from(modes: Vec<SnapMode>) -> Self {
        modes.into_iter().fold(Self::default(), Self::with)
    }
}

impl From<SnapModes> for Vec<SnapMode> {
    fn from(modes: SnapModes) -> Self {
        modes.iter().collect()
    }
}
