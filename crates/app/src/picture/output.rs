//! Writes finished pictures: one file, numbered files, or an animation.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, Rgba32FImage, RgbaImage};
use maquette_scene::Pixels;

use crate::paths::has_extension;

const LOSSY_QUALITY: u8 = 92;
/// The limit on an animation's pixels, since the WebP encoder needs all its frames at once.
const MAX_ANIMATION_BYTES: u64 = 4 << 30;

/// One finished picture.
pub(crate) struct Picture {
    /// The pixels in sRGB, with straight alpha.
    pub(crate) pixels: Pixels,
    /// Linear RGBA, exposed but not tone-mapped, with premultiplied alpha as OpenEXR expects.
    pub(crate) linear: Option<Vec<f32>>,
    pub(crate) is_transparent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PictureFormat {
    Png,
    Jpeg,
    Exr,
    WebP,
}

impl PictureFormat {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let formats: [(&[&str], Self); 4] =
            [(&["png"], Self::Png), (&["jpg", "jpeg"], Self::Jpeg), (&["exr"], Self::Exr), (&["webp"], Self::WebP)];
        let found = formats.into_iter().find(|(extensions, _)| has_extension(path, extensions));
        let cause = || format!("{}: a picture's name must end in .png, .jpg, .exr or .webp", path.display());
        found.map(|(_, format)| format).with_context(cause)
    }
}

/// Takes the pictures of a render one by one.
pub(crate) struct PictureWriter {
    path: PathBuf,
    format: PictureFormat,
    /// The frame rate, or `None` for a still.
    frames_per_second: Option<f64>,
    written: usize,
    animation: Vec<Pixels>,
}

impl PictureWriter {
    /// Checks the path and the plan, to refuse at once what would otherwise fail only after the drawing.
    pub(crate) fn new(path: &Path, plan: &super::ShotPlan) -> Result<Self> {
        let format = PictureFormat::of(path)?;
        let name = path.display();
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        ensure!(folder.is_none_or(Path::is_dir), "{name}: its folder does not exist");
        if plan.is_transparent && format == PictureFormat::Jpeg {
            bail!("{name}: JPEG has no transparency; use .png, .webp or .exr");
        }
        let bytes = plan.frame_count as u64 * u64::from(plan.size.x) * u64::from(plan.size.y) * 4;
        if format == PictureFormat::WebP && bytes > MAX_ANIMATION_BYTES {
            bail!("{name}: its frames would take more than the limit of 4 GiB; make it smaller, or write .png files");
        }
        let frames_per_second = plan.frames_per_second;
        Ok(Self { path: path.to_owned(), format, frames_per_second, written: 0, animation: Vec::new() })
    }

    pub(crate) fn needs_linear(&self) -> bool {
        self.format == PictureFormat::Exr
    }

    pub(crate) fn add(&mut self, picture: &Picture) -> Result<()> {
        self.written += 1;
        match (self.frames_per_second, self.format) {
            (None, _) => write_picture(&self.path, picture),
            (Some(_), PictureFormat::WebP) => {
                self.animation.push(picture.pixels.clone());
                Ok(())
            }
            (Some(_), _) => write_picture(&numbered(&self.path, self.written), picture),
        }
    }

    pub(crate) fn finish(self) -> Result<()> {
        let Some(frames_per_second) = self.frames_per_second.filter(|_| !self.animation.is_empty()) else {
            return Ok(());
        };
        let bytes = encode_animation(&self.animation, frames_per_second);
        write(&self.path, bytes)
    }
}

/// The path of one picture of a sequence: `out.png` becomes `out-0001.png`.
fn numbered(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number:04}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

pub(crate) fn write_picture(path: &Path, picture: &Picture) -> Result<()> {
    write(path, encode(picture, PictureFormat::of(path)?))
}

/// Writes an opaque PNG file, whatever the name.
pub(crate) fn write_png(path: &Path, pixels: Pixels) -> Result<()> {
    write(path, encode(&Picture { pixels, linear: None, is_transparent: false }, PictureFormat::Png))
}

fn write(path: &Path, encoded: Result<Vec<u8>>) -> Result<()> {
    maquette_formats::write_atomically(path, &encoded.with_context(|| path.display().to_string())?)?;
    Ok(())
}

fn encode(picture: &Picture, format: PictureFormat) -> Result<Vec<u8>> {
    let Pixels { width, height, ref rgba } = picture.pixels;
    let image = || {
        let image = DynamicImage::from(RgbaImage::from_raw(width, height, rgba.clone()).context("it is cut short")?);
        anyhow::Ok(if picture.is_transparent { image } else { image.into_rgb8().into() })
    };
    let mut file = Cursor::new(Vec::new());
    match format {
        PictureFormat::Png => image()?.write_to(&mut file, ImageFormat::Png)?,
        PictureFormat::Jpeg if picture.is_transparent => bail!("JPEG has no transparency; use .png, .webp or .exr"),
        PictureFormat::Jpeg => image()?.write_with_encoder(JpegEncoder::new_with_quality(&mut file, LOSSY_QUALITY))?,
        PictureFormat::Exr => {
            let linear = picture.linear.clone().and_then(|linear| Rgba32FImage::from_raw(width, height, linear));
            linear.context("only a finished render can be saved as .exr")?.write_to(&mut file, ImageFormat::OpenExr)?;
        }
        PictureFormat::WebP => {
            let encoded = webp::Encoder::from_rgba(rgba, width, height).encode_simple(false, LOSSY_QUALITY.into());
            return Ok(encoded.map_err(|cause| anyhow!("the WebP encoder failed: {cause:?}"))?.to_vec());
        }
    }
    Ok(file.into_inner())
}

fn encode_animation(frames: &[Pixels], frames_per_second: f64) -> Result<Vec<u8>> {
    let mut config = webp::WebPConfig::new().map_err(|()| anyhow!("the WebP encoder failed to start"))?;
    config.quality = LOSSY_QUALITY.into();
    let Pixels { width, height, .. } = frames[0];
    let mut encoder = webp::AnimEncoder::new(width, height, &config);
    for (index, frame) in frames.iter().enumerate() {
        let milliseconds = (index as f64 * 1000.0 / frames_per_second).round() as i32;
        encoder.add_frame(webp::AnimFrame::from_rgba(&frame.rgba, width, height, milliseconds));
    }
    Ok(encoder.try_encode().map_err(|cause| anyhow!("the WebP encoder failed: {cause:?}"))?.to_vec())
}
