//! The image files that belong to no scene: environments come in, and pictures go out.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageEncoder, Rgb32FImage};
use maquette_renderer::Environment;
use maquette_scene::Pixels;

const MAX_ENVIRONMENT_BYTES: u64 = 2 << 30;

pub(crate) fn load_environment(path: &Path) -> Result<Environment> {
    let load = || {
        // Reading a pipe or a device might never end.
        ensure!(path.metadata()?.is_file(), "it is not a regular file");
        let picture = read_hdr(File::open(path)?).context("it cannot be read as a Radiance .hdr image")?;
        Environment::from_equirectangular(picture.width(), picture.height(), &picture).context("the image is empty")
    };
    load().with_context(|| path.display().to_string())
}

/// The strict decoder takes only one of the format's signatures, and turns down `#?RGBE`.
fn read_hdr(file: File) -> Result<Rgb32FImage> {
    let decoder = HdrDecoder::new_nonstrict(BufReader::new(file))?;
    ensure!(decoder.total_bytes() <= MAX_ENVIRONMENT_BYTES, "its pixels would take more than the limit of 2 GiB");
    Ok(DynamicImage::from_decoder(decoder)?.into_rgb32f())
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
