//! Auto exposure: measures the light in a small picture of the view, once.

use anyhow::{Context, Result};
use maquette_editor::Editor;
use maquette_geom::{Camera, DrawList, Shading};
use maquette_renderer::{Frame, Highlights, Settings};
use maquette_scene::Scene;

use super::{Look, Offscreen};

/// The longer side of the picture that is measured.
const SIDE_PX: f64 = 192.0;
const MAX_STOPS: f64 = 24.0;

pub(crate) struct ExposureMeter {
    scene: Scene,
    camera: Camera,
    settings: Settings,
}

impl ExposureMeter {
    pub(crate) fn new(editor: &Editor, look: &Look) -> Self {
        look.with_frame(editor, 1.0, |frame| {
            let viewport = frame.camera.viewport * (SIDE_PX / frame.camera.viewport.max_element());
            let mut settings = frame.settings.clone();
            settings.shading = Shading::Lit;
            Self { scene: frame.scene.clone(), camera: Camera { viewport, ..frame.camera }, settings }
        })
    }

    /// The exposure in stops that suits the picture.
    pub(crate) fn measure(self, offscreen: &mut Offscreen) -> Result<f64> {
        let Self { scene, camera, settings } = &self;
        let draw_list = &DrawList::default();
        let highlights = Highlights::default();
        let frame = Frame { scene, camera: *camera, pixels_per_point: 1.0, highlights, draw_list, settings };
        let stops = offscreen
            .renderer
            .auto_exposure(&frame)?
            .context("nothing in view is lit, so there is nothing to expose for")?;
        Ok(f64::from(stops).clamp(-MAX_STOPS, MAX_STOPS))
    }

    /// Sets the scene's exposure, as an undo step.
    pub(crate) fn apply(stops: f64, editor: &mut Editor) -> Result<()> {
        Ok(editor.run("set-lighting", &["exposure", &format!("{stops:.1}")])?)
    }
}
