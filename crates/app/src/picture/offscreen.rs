//! A renderer with a device of its own and no window.

use anyhow::Result;
use maquette_editor::Editor;
use maquette_renderer::{Gpu, Renderer, Report};
use maquette_scene::Pixels;

use super::Look;

pub(crate) struct Offscreen {
    pub(crate) gpu: Gpu,
    pub(crate) renderer: Renderer,
}

impl Offscreen {
    pub(crate) fn new() -> Result<Self> {
        let gpu = Gpu::headless()?;
        Ok(Self { renderer: Renderer::new(&gpu), gpu })
    }

    /// The finished picture, at one pixel a point.
    pub(crate) fn snapshot(&mut self, editor: &mut Editor, look: &Look) -> Result<(Pixels, Report)> {
        Ok(look.with_frame(editor, 1.0, |frame| self.renderer.snapshot(frame))?)
    }
}
