//! How the command line draws: the flags that decide the look, and the device, which starts when first needed.

use std::path::Path;

use anyhow::{Context, Result};
use maquette_editor::Editor;
use maquette_geom::Color;

use super::render_arguments::LightFlags;
use crate::config::QualityPreference;
use crate::picture::{self, ExposureMeter, Look, Offscreen, Overlays};

#[derive(Default)]
pub(super) struct Drawing {
    pub(super) quality: QualityPreference,
    pub(super) light: LightFlags,
    pub(super) offscreen: Option<Offscreen>,
}

impl Drawing {
    pub(super) fn look(&self, editor: &Editor, overlays: Overlays) -> Result<Look> {
        let lighting = self.light.applied_to(editor.scene().lighting());
        let mut look = Look::new(self.quality, picture::environment_of(&lighting)?, overlays);
        look.set_lighting(lighting);
        if let Some(color) = self.light.background {
            look.set_background(Color::hex(color));
        }
        Ok(look)
    }

    pub(super) fn offscreen(&mut self) -> Result<&mut Offscreen> {
        let offscreen = self.offscreen.take().map_or_else(Offscreen::new, Ok)?;
        Ok(self.offscreen.insert(offscreen))
    }

    /// Saves the viewport with its editor aids, and returns the renderer's notices.
    pub(super) fn save_screenshot(&mut self, editor: &mut Editor, path: &Path) -> Result<Vec<String>> {
        let look = self.look(editor, Overlays::Shown)?;
        let (pixels, report) = self.offscreen()?.snapshot(editor, &look).with_context(|| path.display().to_string())?;
        picture::write_png(path, pixels)?;
        Ok(report.notices)
    }

    pub(super) fn auto_expose(&mut self, editor: &mut Editor) -> Result<()> {
        let look = self.look(editor, Overlays::Hidden)?;
        let stops = ExposureMeter::new(editor, &look).measure(self.offscreen()?)?;
        ExposureMeter::apply(stops, editor)
    }
}
