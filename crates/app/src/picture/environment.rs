//! Makes or reads the environment that a scene's lighting names.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::codecs::hdr::HdrDecoder;
use image::codecs::openexr::OpenExrDecoder;
use image::{DynamicImage, ImageDecoder, Rgb32FImage};
use maquette_renderer::Environment;
use maquette_scene::{EnvironmentSource, Lighting};

use crate::paths::has_extension;

const MAX_ENVIRONMENT_BYTES: u64 = 2 << 30;

/// Makes or reads the lighting's environment. `None` is the renderer's own studio.
pub(crate) fn environment_of(lighting: &Lighting) -> Result<Option<Environment>> {
    Ok(match &lighting.environment {
        EnvironmentSource::Studio => None,
        EnvironmentSource::Overcast => Some(Environment::overcast()),
        EnvironmentSource::Sky => Some(Environment::sky(lighting.time_of_day as f32)),
        EnvironmentSource::Night => Some(Environment::night()),
        EnvironmentSource::File(path) => Some(load_environment(path)?),
    })
}

pub(crate) fn load_environment(path: &Path) -> Result<Environment> {
    let load = || {
        // Reading a pipe or a device might never end.
        ensure!(path.metadata()?.is_file(), "it is not a regular file");
        let file = BufReader::new(File::open(path)?);
        let picture = match has_extension(path, &["exr"]) {
            true => decode(OpenExrDecoder::new(file)).context("it cannot be read as an OpenEXR image")?,
            // The strict decoder takes only one of the format's signatures, and turns down `#?RGBE`.
            false => decode(HdrDecoder::new_nonstrict(file)).context("it cannot be read as a Radiance .hdr image")?,
        };
        Environment::from_equirectangular(picture.width(), picture.height(), &picture).context("the image is empty")
    };
    load().with_context(|| path.display().to_string())
}

fn decode(decoder: image::ImageResult<impl ImageDecoder>) -> Result<Rgb32FImage> {
    let decoder = decoder?;
    ensure!(decoder.total_bytes() <= MAX_ENVIRONMENT_BYTES, "its pixels would take more than the limit of 2 GiB");
    Ok(DynamicImage::from_decoder(decoder)?.into_rgb32f())
}
