//! The one description of a frame that the window, `render`, `bench` and thumbnails share.

use maquette_editor::{Editor, SceneView, ViewId};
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

    /// Calls `draw` with the frame of the active viewport.
    pub(crate) fn with_frame<T>(&self, editor: &Editor, pixels_per_point: f32, draw: impl FnOnce(&Frame) -> T) -> T {
        let active = ViewId::Viewport(editor.viewports().active_index());
        self.with_frames(editor, pixels_per_point, |frames| {
            draw(&frames.iter().find(|(id, _)| *id == active).expect("the active viewport is shown").1)
        })
    }

    /// Calls `draw` with the frames of all the views that the editor shows.
    pub(crate) fn with_frames<T>(
        &self,
        editor: &Editor,
        pixels_per_point: f32,
        draw: impl FnOnce(&[(ViewId, Frame)]) -> T,
    ) -> T {
        let views = editor.views();
        let settings: Vec<Settings> = views.iter().map(|view| self.settings_of(view)).collect();
        let selection = editor.selection();
        let no_shapes = DrawList::default();
        let frames = views.iter().zip(&settings).map(|(view, settings)| {
            let shows_aids = view.shows_aids && self.overlays == Overlays::Shown;
            let highlights = Highlights {
                selected: selection.nodes(),
                selection_revision: selection.revision(),
                active: selection.active(),
                hovered: view.hovered,
            };
            let frame = Frame {
                scene: editor.scene(),
                camera: view.camera,
                pixels_per_point,
                highlights: if shows_aids { highlights } else { Highlights::default() },
                draw_list: if shows_aids { &view.draw_list } else { &no_shapes },
                settings,
            };
            (view.id, frame)
        });
        draw(&frames.collect::<Vec<_>>())
    }

    fn settings_of(&self, view: &SceneView) -> Settings {
        let mut settings = self.settings.clone();
        settings.shading = view.shading;
        settings.grid = view.grid && self.overlays == Overlays::Shown;
        settings.clip_planes = view.clip_planes;
        settings
    }
}
