//! From an editor to a picture: the one description of a frame that the window, `render`, `bench` and thumbnails share.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::ImageEncoder;
use maquette_editor::Editor;
use maquette_geom::{Color, DrawList};
use maquette_renderer::{
    self as renderer, Background, Environment, Frame, Gpu, Highlights, Renderer, Report, Settings,
};
use maquette_scene::Pixels;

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
        let settings = Settings {
            background: if lighting.backdrop {
                Background::Environment { blur: BACKDROP_BLUR }
            } else {
                Background::default()
            },
            environment,
            environment_rotation: lighting.rotation_degrees.to_radians(),
            environment_intensity: lighting.intensity,
            exposure: lighting.exposure_stops,
            quality: match preferences.quality {
                Quality::Auto => renderer::Quality::Auto,
                Quality::Low => renderer::Quality::Low,
                Quality::Medium => renderer::Quality::Medium,
                Quality::High => renderer::Quality::High,
            },
            ..Settings::default()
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
        draw(&Frame {
            scene: editor.scene(),
            camera: editor.camera(),
            pixels_per_point,
            highlights: if overlays { highlights } else { Highlights::default() },
            draw_list: &draw_list,
            settings: &Settings { shading: display.shading, grid: overlays && display.grid, ..self.settings.clone() },
        })
    }
}

/// A renderer without a window.
pub(crate) struct Studio {
    pub(crate) gpu: Gpu,
    pub(crate) renderer: Renderer,
}

impl Studio {
    pub(crate) fn new() -> Result<Self> {
        let gpu = Gpu::headless()?;
        Ok(Self { renderer: Renderer::new(&gpu), gpu })
    }

    /// The finished picture, at one pixel a point.
    pub(crate) fn snapshot(&mut self, editor: &mut Editor, look: &Look) -> Result<(Pixels, Report)> {
        Ok(look.with_frame(editor, 1.0, |frame| self.renderer.snapshot(frame))?)
    }
}

pub(crate) fn load_environment(path: &Path) -> Result<Environment> {
    let load = || {
        // Reading a pipe or a device might never end.
        ensure!(path.metadata()?.is_file(), "it is not a regular file");
        let mut reader = image::ImageReader::open(path)?;
        reader.set_format(image::ImageFormat::Hdr);
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(2 << 30);
        reader.limits(limits);
        let picture = reader.decode().context("it cannot be read as a Radiance .hdr image")?.into_rgb32f();
        Environment::from_equirectangular(picture.width(), picture.height(), &picture).context("the image is empty")
    };
    load().with_context(|| path.display().to_string())
}

/// Writes 8-bit RGB.
pub(crate) fn write_png(path: &Path, pixels: &Pixels) -> Result<()> {
    let rgb: Vec<u8> = pixels.rgba.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    let mut png = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut png);
    encoder.write_image(&rgb, pixels.width, pixels.height, image::ExtendedColorType::Rgb8)?;
    maquette_formats::write_atomically(path, &png)?;
    Ok(())
}
