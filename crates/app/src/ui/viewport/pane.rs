//! Where each of the editor's viewports lies in the window.

use egui::emath::GuiRounding;
use egui::{Color32, Pos2, Rect, Ui, Vec2, pos2, vec2};
use glam::DVec2;
use maquette_editor::{ViewId, Viewport};
use maquette_geom::{Camera, Shading};

use super::EMPTY_VIEWPORT;
use crate::state::AppState;

/// A viewport's rectangle in the window, with what its controls show in this pass.
pub(super) struct Pane {
    /// The viewport's index in the editor.
    pub(super) index: usize,
    pub(super) rect: Rect,
    pub(super) is_active: bool,
    pub(super) title: String,
    pub(super) shading: Shading,
    pub(super) camera: Camera,
    /// What the scene camera that it looks through would record.
    pub(super) camera_frame: Option<Rect>,
}

impl Pane {
    /// The shown viewports, in reading order.
    pub(super) fn all(state: &AppState) -> Vec<Self> {
        let viewports = state.editor.viewports();
        let scene = state.editor.scene();
        let pane = |(index, viewport): (usize, &Viewport)| {
            let origin = state.viewport.rect.min + to_egui(viewport.origin());
            let corners = viewport.camera_frame(scene).map(|corners| corners.map(|corner| origin + to_egui(corner)));
            Self {
                index,
                rect: Rect::from_min_size(origin, to_egui(viewport.size())),
                is_active: index == viewports.active_index(),
                title: viewport.title(scene),
                shading: viewport.display().shading,
                camera: viewport.camera(scene),
                camera_frame: corners.map(|[min, max]| Rect::from_two_pos(min, max)),
            }
        };
        viewports.iter().map(pane).collect()
    }

    /// The place in the window of a point of the viewport.
    pub(super) fn to_window(&self, point: DVec2) -> Pos2 {
        self.rect.min + to_egui(point)
    }
}

pub(super) fn to_egui(vector: DVec2) -> Vec2 {
    vec2(vector.x as f32, vector.y as f32)
}

/// Paints a view's picture on whole pixels, or grey until it has one.
pub(super) fn paint_picture(ui: &Ui, state: &AppState, id: ViewId, rect: Rect) {
    let scale = ui.pixels_per_point();
    let rect = Rect::from_min_size(rect.min.round_to_pixels(scale), rect.size().round_to_pixels(scale));
    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    match state.viewport.textures.get(&id) {
        Some(&texture) => ui.painter().image(texture, rect, whole, Color32::WHITE),
        None => ui.painter().rect_filled(rect, 0.0, EMPTY_VIEWPORT),
    };
}
