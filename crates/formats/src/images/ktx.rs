//! KTX2: Basis Universal payloads, and plain 8-bit pixels with or without Zstandard.

use std::borrow::Cow;
use std::io::Read;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use ktx2::{Format, Reader, SupercompressionScheme};

pub(super) const MAGIC: &[u8] = b"\xABKTX 20\xBB\r\n\x1A\n";

/// The bytes of a pixel, and how they become RGBA.
type TexelLayout = (usize, fn(&[u8]) -> [u8; 4]);

fn layout(format: Format) -> Result<TexelLayout, String> {
    Ok(match format {
        Format::R8_UNORM | Format::R8_SRGB => (1, |p| [p[0], p[0], p[0], 255]),
        Format::R8G8_UNORM | Format::R8G8_SRGB => (2, |p| [p[0], p[1], 0, 255]),
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => (3, |p| [p[0], p[1], p[2], 255]),
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => (4, |p| [p[0], p[1], p[2], p[3]]),
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => (4, |p| [p[2], p[1], p[0], p[3]]),
        other => return Err(format!("its KTX2 pixel format, {other:?}, cannot be shown")),
    })
}

fn open(bytes: &[u8]) -> Result<Reader<&[u8]>, String> {
    Reader::new(bytes).map_err(|error| format!("its KTX2 header is broken ({error})"))
}

pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32), String> {
    let header = open(bytes)?.header();
    header.format.map(layout).transpose()?;
    Ok((header.pixel_width, header.pixel_height.max(1)))
}

pub(super) fn decode(bytes: &[u8], pixel_count: usize) -> Result<Vec<u8>, String> {
    let reader = open(bytes)?;
    let level = reader.levels().next().ok_or("it has no pixels")?;
    let Some(format) = reader.header().format else {
        if reader.levels().any(|level| level.uncompressed_byte_length > pixel_count as u64 * 16 + 4096) {
            return Err("it holds more data than one image of its size".to_owned());
        }
        let pixels =
            Transcoder::new(bytes).and_then(|basis| basis.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE));
        return pixels.map_err(|error| format!("its Basis Universal data is broken ({error:?})"));
    };
    let (size, to_rgba) = layout(format)?;
    let data = match reader.header().supercompression_scheme {
        None => Cow::Borrowed(level.data),
        Some(SupercompressionScheme::Zstandard) => {
            let stream = ruzstd::StreamingDecoder::new(level.data).map_err(|error| error.to_string())?;
            let mut data = Vec::new();
            stream.take((pixel_count * size) as u64).read_to_end(&mut data).map_err(|error| error.to_string())?;
            Cow::Owned(data)
        }
        Some(other) => return Err(format!("its KTX2 compression, {other:?}, cannot be read")),
    };
    Ok(data.chunks_exact(size).take(pixel_count).flat_map(to_rgba).collect())
}
