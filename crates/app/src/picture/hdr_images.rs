//! Decodes OpenEXR and Radiance images. A fuzz target includes this file, so it uses nothing else of the crate.

use std::io::{BufRead, Seek};

use anyhow::{Context, Result, ensure};
use image::codecs::hdr::HdrDecoder;
use image::codecs::openexr::OpenExrDecoder;
use image::{DynamicImage, ImageDecoder, Rgb32FImage};

const MAX_BYTES: u64 = 2 << 30;

pub(super) fn decode_exr(file: impl BufRead + Seek) -> Result<Rgb32FImage> {
    decode(OpenExrDecoder::new(file)).context("it cannot be read as an OpenEXR image")
}

pub(super) fn decode_radiance(file: impl BufRead) -> Result<Rgb32FImage> {
    // The strict decoder takes only one of the format's signatures, and turns down `#?RGBE`.
    decode(HdrDecoder::new_nonstrict(file)).context("it cannot be read as a Radiance .hdr image")
}

fn decode(decoder: image::ImageResult<impl ImageDecoder>) -> Result<Rgb32FImage> {
    let decoder = decoder?;
    ensure!(decoder.total_bytes() <= MAX_BYTES, "its pixels would take more than the limit of 2 GiB");
    Ok(DynamicImage::from_decoder(decoder)?.into_rgb32f())
}
