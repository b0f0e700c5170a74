//! The one description of a frame that the window, `render`, `bench` and thumbnails share.

use maquette_editor::Editor;
use maquette_geom::{Color, DrawList};
use maquette_renderer::{self as renderer, Background, Environment, Frame, Highlights, Settings};

use crate::config::{Preferences, Quality};

/// Enough to keep the backdrop from competing with the scene.
const BACKDROP_BLUR: f32 = 0.15;

/// The grid, outlines, icons and handles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overlays {
    Shown,
    Hidden,
}

/// How a picture looks, besides what the editor decides.
#[derive(Clone)]
pub(crate) struct Look {
    settings: Settings,
    overlays: Overlays,
}

impl Look {
    pub(crate) fn new(preferences: &Preferences, environment: Option<Environment>, overlays: Overlays) -> Self {
        let lighting = &preferences.lighting;
        let mut settings = Settings::default();
        if lighting.backdrop {
            settings.background = Background::Environment { blur: BACKDROP_BLUR };
        }
        settings.environment = environment;
        settings.environment_rotation = lighting.rotation_degrees.to_radians();
        settings.environment_intensity = lighting.intensity;
        settings.exposure = lighting.exposure_stops;
        settings.quality = match preferences.quality {
            Quality::Auto => renderer::Quality::Auto,
            Quality::Low => renderer::Quality::Low,
            Quality::Medium => renderer::Quality::Medium,
            Quality::High => renderer::Quality::High,
        };
        Self { settings, overlays }
    }

    pub(crate) fn set_background(&mut self, color: Color) {
        self.settings.background = Background::Solid(color);
    }

    pub(crate) fn with_frame<T>(
        &self,
        editor: &mut Editor,
        pixels_per_point: f32,
        draw: impl FnOnce(&Frame) -> T,
    ) -> T {
        let overlays = self.overlays == Overlays::Shown;
        let draw_list = if overlays { editor.draw_list() } else { DrawList::default() };
        let (display, selection) = (editor.display(), editor.selection());
        let highlights = Highlights {
            selected: selection.nodes(),
            selection_revision: selection.revision(),
            active: selection.active(),
            hovered: editor.hovered(),
        };
        let mut settings = self.settings.clone();
        (settings.shading, settings.grid) = (display.shading, overlays && display.grid);
        settings.clip_planes = editor.clip_planes();
        draw(&Frame {
            scene: editor.scene(),
            camera: editor.camera(),
            pixels_per_point,
            highlights: if overlays { highlights } else { Highlights::default() },
            draw_list: &draw_list,
            settings: &settings,
        })
    }
}
