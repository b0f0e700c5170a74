//! Makes or reads the environment that a scene's lighting names.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use maquette_renderer::Environment;
use maquette_scene::{EnvironmentSource, Lighting};

use super::hdr_images::{decode_exr, decode_radiance};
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
            true => decode_exr(file, MAX_ENVIRONMENT_BYTES)?,
            false => decode_radiance(file, MAX_ENVIRONMENT_BYTES)?,
        };
        Environment::from_equirectangular(picture.width(), picture.height(), &picture).context("the image is empty")
    };
    load().with_context(|| path.display().to_string())
}
