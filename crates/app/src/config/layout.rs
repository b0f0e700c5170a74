//! The shape of the window and the arrangement of its panels, which are remembered between runs.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::finite_or;

/// The window's size in points, when it is not maximised.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WindowShape {
    pub(crate) size: [f64; 2],
    pub(crate) maximised: bool,
}

/// The arrangement of the panels. Sizes are in points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Layout {
    pub(crate) outliner: bool,
    pub(crate) outliner_width: f32,
    pub(crate) inspector: bool,
    pub(crate) inspector_width: f32,
    /// What the drawer under the viewport shows, unless it is closed.
    pub(crate) drawer: Option<DrawerTab>,
    pub(crate) drawer_height: f32,
    /// Whether the timeline shows clips and keys, and not only its strip.
    pub(crate) timeline: bool,
    pub(crate) timeline_height: f32,
    /// Whether the panel that adjusts the last operation shows its fields.
    pub(crate) adjust_unfolded: bool,
    /// The inspector's sections that show only their title.
    pub(crate) folded: BTreeSet<Section>,
}

impl Layout {
    /// Replaces sizes from the file that are not numbers, which would never compare equal to themselves.
    pub(crate) fn with_finite_sizes(self) -> Self {
        let usual = Self::default();
        Self {
            outliner_width: finite_or(self.outliner_width, usual.outliner_width),
            inspector_width: finite_or(self.inspector_width, usual.inspector_width),
            drawer_height: finite_or(self.drawer_height, usual.drawer_height),
            timeline_height: finite_or(self.timeline_height, usual.timeline_height),
            ..self
        }
    }
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            outliner: true,
            outliner_width: 248.0,
            inspector: true,
            inspector_width: 296.0,
            drawer: None,
            drawer_height: 196.0,
            timeline: false,
            timeline_height: 208.0,
            adjust_unfolded: true,
            folded: [Section::Finish].into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum DrawerTab {
    Assets,
    Materials,
    Problems,
    History,
    /// The differences from another file. It has no button in the status bar: a comparison opens it.
    Changes,
}

impl DrawerTab {
    pub(crate) const ALL: [Self; 4] = [Self::Assets, Self::Materials, Self::Problems, Self::History];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Assets => "Assets",
            Self::Materials => "Materials",
            Self::Problems => "Problems",
            Self::History => "History",
            Self::Changes => "Changes",
        }
    }

    /// The command that opens and closes it.
    pub(crate) fn command(self) -> &'static str {
        match self {
            Self::Assets => "assets",
            Self::Materials => "materials",
            Self::Problems => "problems",
            Self::History => "history",
            Self::Changes => "compare",
        }
    }
}

/// The inspector's sections. These names are written to the workspace file, so only their titles may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Section {
    Contents,
    Variants,
    Lighting,
    Transform,
    Light,
    Camera,
    Animation,
    MorphTargets,
    Material,
    Textures,
    Finish,
    Mesh,
    Visibility,
    CustomProperties,
}

impl Section {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Contents => "Contents",
            Self::Variants => "Material variants",
            Self::Lighting => "Lighting",
            Self::Transform => "Transform",
            Self::Light => "Light",
            Self::Camera => "Camera",
            Self::Animation => "Animation",
            Self::MorphTargets => "Morph targets",
            Self::Material => "Material",
            Self::Textures => "Textures",
            Self::Finish => "Finish",
            Self::Mesh => "Mesh",
            Self::Visibility => "Visibility",
            Self::CustomProperties => "Custom properties",
        }
    }
}
