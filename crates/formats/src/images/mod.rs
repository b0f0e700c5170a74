//! Images are told apart by their first bytes, never by their label, and only their header is read on opening.

pub(crate) mod ktx;
mod packing;

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, RgbImage};
use maquette_scene::{Image, Pixels};

pub(crate) use self::packing::pack;
use crate::bytes::Bytes;
use crate::error::{Fallible, refused};
use crate::{OpenOptions, disk, limits, paths};

pub(crate) const WEBP: &str = "image/webp";
pub(crate) const KTX2: &str = "image/ktx2";

/// The media type of any image that may travel with a model, also of those that cannot be shown.
pub fn media_type(bytes: &[u8]) -> Option<&'static str> {
    if bytes.starts_with(ktx::MAGIC) {
        return Some(KTX2);
    }
    match image::guess_format(bytes).ok()? {
        // Two letters are too weak a sign that a file is no private text.
        ImageFormat::Pnm => None,
        ImageFormat::Bmp if bytes.get(6..10) != Some(&[0; 4]) => None,
        format => Some(format.to_mime_type()),
    }
}

/// The usual file extension of a media type.
pub(crate) fn extension(media_type: &str) -> &str {
    let known = ImageFormat::from_mime_type(media_type).and_then(|format| format.extensions_str().first().copied());
    known.unwrap_or_else(|| media_type.trim_start_matches("image/"))
}

pub(crate) fn has_image_name(path: &Path) -> bool {
    ImageFormat::from_path(path).is_ok() || path.extension().is_some_and(|extension| extension == "basis")
}

/// Reads a file only if its first bytes are an image's, or if `trust_name` and its name is.
pub(crate) fn read_file(path: &Path, trust_name: bool) -> Fallible<Bytes> {
    let accept = |head: &[u8]| match media_type(head).is_some() || (trust_name && has_image_name(path)) {
        true => Ok(()),
        false => Err(refused("it is not an image")),
    };
    disk::read(path, &OpenOptions::default(), accept).map(|(bytes, _)| bytes.into())
}

/// An image file that can be shown.
pub(crate) fn load(path: &Path) -> Fallible<Arc<Image>> {
    let bytes = read_file(path, false)?;
    from_bytes(paths::file_name(path), Some(path.to_owned()), bytes).map_err(refused)
}

/// Like [`load`], but decodes the file once to be sure of all of it.
pub(crate) fn load_whole(path: &Path) -> Fallible<Arc<Image>> {
    Some(load(path)?).filter(|image| is_whole(image)).ok_or_else(|| refused("the image is damaged or incomplete"))
}

pub(crate) fn is_file(image: &Image, path: &Path) -> bool {
    image.path.as_ref().is_some_and(|own| paths::is_same(own, path))
}

/// Whether the image's file still holds what was read from it.
pub(crate) fn is_current(image: &Image) -> bool {
    image.size.is_some() && image.path.as_ref().is_some_and(|path| disk::holds(path, &[image.bytes()]))
}

/// Fails with the cause if the header is unreadable or asks for too much.
pub(crate) fn from_bytes(label: String, path: Option<PathBuf>, bytes: Bytes) -> Result<Arc<Image>, String> {
    let size = Some(size(&bytes)?);
    Ok(Arc::new(Image { label, path, size, encoded: Arc::new(bytes), decoder: Arc::new(decode) }))
}

/// Stands in for an image that is absent or unreadable. Decoding it gives `cause`.
pub(crate) fn placeholder(label: String, path: Option<PathBuf>, cause: String) -> Arc<Image> {
    Arc::new(Image { label, path, size: None, encoded: Arc::new([]), decoder: Arc::new(move |_| Err(cause.clone())) })
}

pub(crate) fn encode_png(image: &DynamicImage) -> Fallible<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(refused)?;
    Ok(png.into_inner())
}

/// Whether the file was written to its end. Decoders forgive a JPEG that was not.
pub(crate) fn is_whole(image: &Image) -> bool {
    let bytes = image.bytes();
    let has_end = || {
        let last_scan = memchr::memmem::rfind(bytes, &[0xFF, 0xDA]).unwrap_or(0);
        memchr::memmem::find(&bytes[last_scan..], &[0xFF, 0xD9]).is_some()
    };
    (media_type(bytes) != Some("image/jpeg") || has_end()) && image.with_pixels(drop).is_ok()
}

fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>, String> {
    match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => {
            Ok(ImageReader::with_format(Cursor::new(bytes), format))
        }
        _ => Err("it is not a PNG, JPEG, WebP or KTX2 image".to_owned()),
    }
}

fn size(bytes: &[u8]) -> Result<[u32; 2], String> {
    let (width, height) = if bytes.starts_with(ktx::MAGIC) {
        ktx::size(bytes)?
    } else {
        reader(bytes)?.into_dimensions().map_err(|error| error.to_string())?
    };
    if width.min(height) == 0 || width.max(height) > limits::MAX_IMAGE_SIDE {
        return Err(format!("it is {width} × {height} pixels, and a side must be 1 to {}", limits::MAX_IMAGE_SIDE));
    }
    Ok([width, height])
}

/// Decodes a PNG, JPEG, WebP or KTX2 file. The error is the cause, for people.
pub fn decode(bytes: &[u8]) -> Result<Pixels, String> {
    let [width, height] = size(bytes)?;
    let pixel_count = width as usize * height as usize;
    let rgba = if bytes.starts_with(ktx::MAGIC) {
        ktx::decode(bytes, pixel_count)?
    } else {
        let mut reader = reader(bytes)?;
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(pixel_count as u64 * 8 + (64 << 20));
        reader.limits(limits);
        reader.into_decoder().and_then(read_rgba).map_err(|error| error.to_string())?
    };
    if rgba.len() != pixel_count * 4 {
        return Err("its pixels do not match its header".to_owned());
    }
    Ok(Pixels { width, height, rgba })
}

/// Reads 8-bit RGBA. 16-bit colour is narrowed in place, as both forms together would exceed
/// [`Image::decoding_bytes`].
fn read_rgba(decoder: impl ImageDecoder) -> ImageResult<Vec<u8>> {
    let color_type = decoder.color_type();
    let (width, height) = decoder.dimensions();
    if !matches!(color_type, ColorType::Rgb16 | ColorType::Rgba16) {
        return Ok(DynamicImage::from_decoder(decoder)?.into_rgba8().into_raw());
    }
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut samples)?;
    let count = samples.len() / 2;
    for index in 0..count {
        let wide = u16::from_ne_bytes([samples[2 * index], samples[2 * index + 1]]);
        samples[index] = ((u32::from(wide) + 128) / 257) as u8;
    }
    samples.truncate(count);
    samples.shrink_to_fit();
    if color_type == ColorType::Rgba16 {
        return Ok(samples);
    }
    Ok(DynamicImage::from(RgbImage::from_raw(width, height, samples).unwrap_or_default()).into_rgba8().into_raw())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixteen_bit_images_narrow_to_the_nearest_code() {
        let wide =
            image::ImageBuffer::from_fn(3, 2, |x, y| image::Rgba([x as u16 * 30_000, y as u16 * 200, 65_535, 9_000]));
        let with_alpha = DynamicImage::ImageRgba16(wide);
        for image in [with_alpha.to_rgb16().into(), with_alpha] {
            let mut png = Cursor::new(Vec::new());
            image.write_to(&mut png, ImageFormat::Png).unwrap();
            assert_eq!(decode(png.get_ref()).unwrap().rgba, image.into_rgba8().into_raw());
        }
    }
}
