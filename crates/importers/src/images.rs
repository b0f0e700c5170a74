//! Decodes the image formats that come with models, and encodes PNG.

use std::io::Cursor;

use bytes::Bytes;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use crate::ImportLimits;

/// The most that a compressed pixel of any of these formats is believed to shrink by.
const MAX_PIXELS_PER_BYTE: u64 = 8192;

/// The image in a format that glTF allows: PNG and JPEG as they are, and others as PNG. Fails with the cause.
///
/// `name` is the file's, since only that tells a TGA image.
pub fn to_png_or_jpeg(bytes: Bytes, name: &str, limits: &ImportLimits) -> Result<Bytes, String> {
    match image::guess_format(&bytes) {
        Ok(ImageFormat::Png | ImageFormat::Jpeg) => Ok(bytes),
        _ => encode_png(decode(&bytes, name, limits)?),
    }
}

/// Whether a PNG or JPEG image's header gives it an alpha channel.
pub(crate) fn has_alpha_channel(bytes: &[u8]) -> bool {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok();
    reader.and_then(|reader| reader.into_decoder().ok()).is_some_and(|decoder| decoder.color_type().has_alpha())
}

pub(crate) fn decode(bytes: &[u8], name: &str, limits: &ImportLimits) -> Result<RgbaImage, String> {
    let by_name = ImageFormat::from_path(name).ok().filter(|&format| format == ImageFormat::Tga);
    // Some TGA headers start like an icon's.
    let by_content = image::guess_format(bytes).ok().filter(|&format| format != ImageFormat::Ico);
    let format = by_content.or(by_name).filter(ImageFormat::reading_enabled);
    if bytes.starts_with(b"DDS ") {
        return decode_dds(bytes, limits);
    }
    let format = format.ok_or("it is not a PNG, JPEG, TGA, BMP, TIFF, DDS or WebP image")?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::default();
    allowed.max_alloc = Some(limits.max_decoded_bytes);
    reader.limits(allowed);
    let decoder = reader.into_decoder().map_err(|error| error.to_string())?;
    check_size(decoder.dimensions(), bytes, limits)?;
    Ok(DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())?.into_rgba8())
}

/// Decodes DDS with the `dds` crate, since `image` reads only three of the block formats and no uncompressed one.
fn decode_dds(bytes: &[u8], limits: &ImportLimits) -> Result<RgbaImage, String> {
    let mut decoder = dds::Decoder::new(Cursor::new(bytes)).map_err(|error| error.to_string())?;
    let size = decoder.main_size();
    check_size((size.width, size.height), bytes, limits)?;
    let mut pixels = RgbaImage::new(size.width, size.height);
    let view = dds::ImageViewMut::new(&mut pixels, size, dds::ColorFormat::RGBA_U8).ok_or("its size is wrong")?;
    decoder.read_surface(view).map_err(|error| error.to_string())?;
    if decoder.format() == dds::Format::BC5_UNORM {
        // This format holds a normal map without its third component.
        for pixel in pixels.pixels_mut() {
            let [x, y] = [pixel[0], pixel[1]].map(|code| f32::from(code) / 127.5 - 1.0);
            pixel[2] = ((1.0 - x * x - y * y).max(0.0).sqrt() * 127.5 + 128.0) as u8;
        }
    }
    Ok(pixels)
}

fn check_size((width, height): (u32, u32), bytes: &[u8], limits: &ImportLimits) -> Result<(), String> {
    if width.min(height) == 0 || width.max(height) > limits.max_image_side {
        return Err(format!("it is {width} × {height} pixels, and a side must be 1 to {}", limits.max_image_side));
    }
    if u64::from(width) * u64::from(height) > (bytes.len() as u64 * MAX_PIXELS_PER_BYTE).max(1 << 24) {
        return Err(format!("it is too short for {width} × {height} pixels"));
    }
    Ok(())
}

/// Encodes quickly, since it happens on every opening. An opaque image gets no alpha channel.
pub(crate) fn encode_png(pixels: RgbaImage) -> Result<Bytes, String> {
    let is_opaque = pixels.pixels().all(|pixel| pixel[3] == u8::MAX);
    let mut image = DynamicImage::from(pixels);
    if is_opaque {
        image = image.into_rgb8().into();
    }
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Adaptive);
    image.write_with_encoder(encoder).map_err(|error| error.to_string())?;
    Ok(png.into())
}
