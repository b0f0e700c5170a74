//! KTX2: Basis Universal payloads, and plain 8-bit pixels with or without Zstandard.

use std::borrow::Cow;
use std::io::Read;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use ktx2::{Format, Header, LevelIndex, ParseError, SupercompressionScheme};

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

/// A file's header and its levels, largest first. `ktx2::Reader` is not used: it panics on some format descriptors.
struct KtxFile<'a> {
    header: Header,
    levels: Vec<(LevelIndex, &'a [u8])>,
}

fn open(bytes: &[u8]) -> Result<KtxFile<'_>, String> {
    let parse = || {
        let (head, rest) = bytes.split_first_chunk().ok_or(ParseError::UnexpectedEnd)?;
        let header = Header::from_bytes(head)?;
        let with_data = |entry| {
            let level = LevelIndex::from_bytes(entry);
            let data = bytes.get(level.byte_offset.try_into().ok()?..)?.get(..level.byte_length.try_into().ok()?)?;
            Some((level, data))
        };
        let entries = rest.as_chunks().0.get(..header.level_count.max(1) as usize);
        let levels = entries.and_then(|entries| entries.iter().map(with_data).collect());
        Ok(KtxFile { header, levels: levels.ok_or(ParseError::UnexpectedEnd)? })
    };
    parse().map_err(|error: ParseError| format!("its KTX2 header is broken ({error})"))
}

/// Whether it is a KTX2 file of plain pixels, not of Basis Universal data.
pub(crate) fn is_plain(bytes: &[u8]) -> bool {
    open(bytes).is_ok_and(|file| file.header.format.is_some())
}

pub(super) fn size(bytes: &[u8]) -> Result<(u32, u32), String> {
    let header = open(bytes)?.header;
    header.format.map(layout).transpose()?;
    Ok((header.pixel_width, header.pixel_height.max(1)))
}

pub(super) fn decode(bytes: &[u8], pixel_count: usize) -> Result<Vec<u8>, String> {
    let KtxFile { header, levels } = open(bytes)?;
    let (_, largest) = levels[0];
    let Some(format) = header.format else {
        if levels.iter().any(|(level, _)| level.uncompressed_byte_length > pixel_count as u64 * 16 + 4096) {
            return Err("it holds more data than one image of its size".to_owned());
        }
        let pixels =
            Transcoder::new(bytes).and_then(|basis| basis.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE));
        return pixels.map_err(|error| format!("its Basis Universal data is broken ({error:?})"));
    };
    let (size, to_rgba) = layout(format)?;
    let data = match header.supercompression_scheme {
        None => Cow::Borrowed(largest),
        Some(SupercompressionScheme::Zstandard) => {
            let stream = ruzstd::StreamingDecoder::new(largest).map_err(|error| error.to_string())?;
            let mut data = Vec::new();
            stream.take((pixel_count * size) as u64).read_to_end(&mut data).map_err(|error| error.to_string())?;
            Cow::Owned(data)
        }
        Some(other) => return Err(format!("its KTX2 compression, {other:?}, cannot be read")),
    };
    Ok(data.chunks_exact(size).take(pixel_count).flat_map(to_rgba).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_descriptor_with_a_block_side_of_256_is_no_panic() {
        let mut bytes = include_bytes!("../../tests/fixtures/quarters-uastc.ktx2").to_vec();
        let descriptor = open(&bytes).unwrap().header.index.dfd_byte_offset as usize;
        bytes[descriptor + 16] = u8::MAX;
        assert_eq!(size(&bytes), Ok((8, 8)));
        assert!(size(&bytes[..bytes.len() - 1]).unwrap_err().contains("header is broken"));
    }
}
