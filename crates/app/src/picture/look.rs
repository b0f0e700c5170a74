//! The one description of a frame that the window, `render`, `bench` and thumbnails share.

use maquette_editor::{Editor, SceneView, ViewId};
use maquette_geom::{Color, DrawList};
use maquette_renderer::{self as renderer, Background, Environment, Frame, Highlights, Settings};
use maquette_scene::Lighting;

use crate::config::QualityPreference;

/// The blur of the backdrop, which is enough to keep it from competing with the scene.
const BACKDROP_BLUR: f32 = 0.15;

/// Whether a picture has the grid, outlines, icons and handles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overlays {
    Shown,
    Hidden,
}

/// How a picture looks, besides what the editor and its scene decide.
#[derive(Clone)]
pub(crate) struct Look {
    quality: QualityPreference,
    /// The environment that the lighting names. `None` is the studio.
    environment: Option<Environment>,
    overlays: Overlays,
    /// The lighting and the background that take the place of the scene's own.
    lighting: Option<Lighting>,
    background: Option<Color>,
}

impl Look {
    pub(crate) fn new(quality: QualityPreference, environment: Option<Environment>, overlays: Overlays) -> Self {
        Self { quality, environment, overlays, lighting: None, background: None }
    }

    pub(crate) fn set_lighting(&mut self, lighting: Lighting) {
        self.lighting = Some(lighting);
    }

    pub(crate) fn set_background(&mut self, color: Color) {
        self.background = Some(color);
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
        let lighting = self.lighting.as_ref().unwrap_or(editor.scene().lighting());
        let settings: Vec<Settings> = views.iter().map(|view| self.settings_of(view, lighting)).collect();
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

    fn settings_of(&self, view: &SceneView, lighting: &Lighting) -> Settings {
        let mut settings = Settings::default();
        let backdrop = lighting.backdrop.then_some(Background::Environment { blur: BACKDROP_BLUR });
        settings.background = self.background.map(Background::Solid).or(backdrop).unwrap_or_default();
        settings.environment = self.environment.clone();
        settings.environment_rotation = lighting.rotation as f32;
        settings.environment_intensity = lighting.intensity as f32;
        settings.exposure = lighting.exposure as f32;
        settings.ground = lighting.ground;
        settings.bloom = lighting.bloom;
        settings.quality = match self.quality {
            QualityPreference::Auto => renderer::Quality::Auto,
            QualityPreference::Low => renderer::Quality::Low,
            QualityPreference::Medium => renderer::Quality::Medium,
            QualityPreference::High => renderer::Quality::High,
        };
        settings.shading = view.shading;
        settings.grid = view.grid && self.overlays == Overlays::Shown;
        settings.clip_planes = view.clip_planes;
        settings
    }
}
