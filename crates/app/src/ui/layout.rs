//! The arrangement of the panels, which is remembered between runs.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use egui::{Frame, Panel, Ui};
use serde::{Deserialize, Serialize};

use super::theme::colors;
use crate::config::finite_or;

/// Sizes are in points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Layout {
    pub(super) outliner: bool,
    pub(super) outliner_width: f32,
    pub(super) inspector: bool,
    pub(super) inspector_width: f32,
    /// What the drawer under the viewport shows, unless it is closed.
    pub(super) drawer: Option<Tab>,
    pub(super) drawer_height: f32,
    /// Whether the panel that adjusts the last operation shows its fields.
    pub(super) adjust_unfolded: bool,
    /// The inspector's sections that show only their title.
    pub(super) folded: BTreeSet<Section>,
}

impl Layout {
    /// Replaces sizes from the file that are not numbers, which would never compare equal to themselves.
    pub(crate) fn with_finite_sizes(self) -> Self {
        let usual = Self::default();
        Self {
            outliner_width: finite_or(self.outliner_width, usual.outliner_width),
            inspector_width: finite_or(self.inspector_width, usual.inspector_width),
            drawer_height: finite_or(self.drawer_height, usual.drawer_height),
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
            adjust_unfolded: true,
            folded: [Section::Finish].into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Tab {
    Assets,
    Problems,
    History,
}

impl Tab {
    pub(super) const ALL: [Self; 3] = [Self::Assets, Self::Problems, Self::History];

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Assets => "Assets",
            Self::Problems => "Problems",
            Self::History => "History",
        }
    }

    /// The command that opens and closes it.
    pub(super) fn command(self) -> &'static str {
        match self {
            Self::Assets => "assets",
            Self::Problems => "problems",
            Self::History => "history",
        }
    }
}

/// The inspector's sections. These names are written to the workspace file, so only their titles may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Section {
    Contents,
    Variants,
    Lighting,
    Transform,
    Light,
    Camera,
    Material,
    Textures,
    Finish,
    Mesh,
    Visibility,
    CustomProperties,
}

impl Section {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Contents => "Contents",
            Self::Variants => "Material variants",
            Self::Lighting => "Viewport lighting",
            Self::Transform => "Transform",
            Self::Light => "Light",
            Self::Camera => "Camera",
            Self::Material => "Material",
            Self::Textures => "Textures",
            Self::Finish => "Finish",
            Self::Mesh => "Mesh",
            Self::Visibility => "Visibility",
            Self::CustomProperties => "Custom properties",
        }
    }
}

/// Shows a panel whose edge can be dragged, at `size` or as near as `limits` allow. Returns the size to remember,
/// which follows drags alone, so that a small window never shrinks the layout for good.
pub(super) fn resizable(
    ui: &mut Ui,
    panel: Panel,
    size: f32,
    limits: RangeInclusive<f32>,
    content: impl FnOnce(&mut Ui),
) -> f32 {
    let (least, most) = (*limits.start(), limits.end().max(*limits.start()));
    let wanted = size.max(least).min(most);
    let dragging = ui.dragged_id().is_some() || ui.drag_stopped_id().is_some();
    let panel = panel.resizable(true).frame(Frame::new().fill(colors(ui).panel)).default_size(wanted);
    let panel = if dragging { panel.size_range(least..=most) } else { panel.size_range(wanted..=wanted) };
    let room = ui.available_size();
    panel.show(ui, |ui| {
        let rect = ui.max_rect();
        ui.advance_cursor_after_rect(rect);
        content(&mut confined(ui, "content", rect));
    });
    let taken = (room - ui.available_size()).max_elem();
    if dragging && (taken - wanted).abs() > 1.0 { taken.round() } else { size }
}

/// What overflows `rect` is clipped, rather than allowed to push an edge.
pub(super) fn confined(ui: &mut Ui, name: &str, rect: egui::Rect) -> Ui {
    let mut inside = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
    inside.shrink_clip_rect(rect);
    inside
}
