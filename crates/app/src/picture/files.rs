//! The image files that belong to no scene: environments come in, and pictures go out.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::ImageEncoder;
use maquette_renderer::Environment;
use maquette_scene::Pixels;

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
