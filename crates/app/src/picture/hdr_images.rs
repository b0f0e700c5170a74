//! Decodes OpenEXR and Radiance images. A fuzz target includes this file, so it uses nothing else of the crate.

use std::io::{BufRead, Seek};

use anyhow::{Context, Result, ensure};
use exr::block::chunk::{Chunk, CompressedBlock};
use exr::compression::Compression;
use exr::meta::header::Header;
use image::codecs::hdr::HdrDecoder;
use image::codecs::openexr::OpenExrDecoder;
use image::{DynamicImage, ImageDecoder, Rgb32FImage};

/// How many 64-bit sizes and counts a DWA chunk starts with.
const DWA_COUNTERS: usize = 11;

pub(super) fn decode_exr(mut file: impl BufRead + Seek, max_bytes: u64) -> Result<Rgb32FImage> {
    let read = || {
        check_exr_sizes(&mut file, max_bytes)?;
        file.rewind()?;
        decode(OpenExrDecoder::new(file), max_bytes)
    };
    read().context("it cannot be read as an OpenEXR image")
}

pub(super) fn decode_radiance(file: impl BufRead, max_bytes: u64) -> Result<Rgb32FImage> {
    // The strict decoder takes only one of the format's signatures, and turns down `#?RGBE`.
    decode(HdrDecoder::new_nonstrict(file), max_bytes).context("it cannot be read as a Radiance .hdr image")
}

fn decode(decoder: image::ImageResult<impl ImageDecoder>, max_bytes: u64) -> Result<Rgb32FImage> {
    let decoder = decoder?;
    check_size(decoder.total_bytes(), max_bytes)?;
    Ok(DynamicImage::from_decoder(decoder)?.into_rgb32f())
}

fn check_size(bytes: u64, max_bytes: u64) -> Result<()> {
    ensure!(bytes <= max_bytes, "its pixels would take more than the limit of {} GiB", max_bytes >> 30);
    Ok(())
}

/// The decoder allocates whatever a layer or a DWA chunk claims to need, and a failed allocation ends the process.
fn check_exr_sizes(file: impl BufRead + Seek, max_bytes: u64) -> Result<()> {
    let reader = exr::block::read(file, false)?;
    let headers = reader.headers().to_vec();
    for header in &headers {
        let pixel_bytes = header.channels.bytes_per_pixel as u64;
        check_size((header.layer_size.area() as u64).saturating_mul(pixel_bytes), max_bytes)?;
    }
    let is_dwa = |layer: usize| matches!(headers[layer].compression, Compression::DWAA(_) | Compression::DWAB(_));
    for chunk in reader.filter_chunks(false, |_, _, block| is_dwa(block.layer))? {
        let chunk = chunk?;
        check_dwa_chunk(&headers[chunk.layer_index], &chunk)?;
    }
    Ok(())
}

fn check_dwa_chunk(header: &Header, chunk: &Chunk) -> Result<()> {
    let bytes = match &chunk.compressed_block {
        CompressedBlock::ScanLine(block) => &block.compressed_pixels_le,
        CompressedBlock::Tile(block) => &block.compressed_pixels_le,
        _ => return Ok(()),
    };
    let block = header.get_absolute_block_pixel_coordinates(header.get_block_data_indices(&chunk.compressed_block)?)?;
    let raw_bytes = block.size.area() * header.channels.bytes_per_pixel;
    // Pixels are padded to squares of eight, so a chunk of one pixel may count 64 times its size.
    let is_possible = |counter: &[u8; 8]| u64::from_le_bytes(*counter) <= 64 * raw_bytes as u64 + 1024;
    // A chunk that would not shrink is stored as it is.
    let is_raw = bytes.len() == raw_bytes;
    ensure!(is_raw || bytes.as_chunks().0.iter().take(DWA_COUNTERS).all(is_possible), "its DWA data is damaged");
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use exr::prelude::{Blocks, Encoding, Image, LineOrder, SpecificChannels, WritableImage};

    use super::*;

    /// A grey image of one chunk.
    fn dwa_file() -> Vec<u8> {
        let encoding = Encoding {
            compression: Compression::DWAA(None),
            blocks: Blocks::ScanLines,
            line_order: LineOrder::Increasing,
        };
        let image =
            Image::from_encoded_channels((64, 32), encoding, SpecificChannels::rgb(|_| (0.5_f32, 0.5_f32, 0.5_f32)));
        let mut file = Cursor::new(Vec::new());
        image.write().to_buffered(&mut file).unwrap();
        file.into_inner()
    }

    #[test]
    fn a_dwa_chunk_that_claims_exabytes_is_refused() {
        let mut file = dwa_file();
        let picture = decode_exr(Cursor::new(&file), 1 << 30).unwrap();
        assert!(picture.iter().all(|value| (value - 0.5).abs() < 0.02));

        let mut chunks = exr::block::read(Cursor::new(&file), false).unwrap().all_chunks(false).unwrap();
        let CompressedBlock::ScanLine(block) = chunks.next().unwrap().unwrap().compressed_block else { panic!() };
        let dc_count_high_byte = file.len() - block.compressed_pixels_le.len() + 10 * 8 - 1;
        file[dc_count_high_byte] = 0x30;
        let error = decode_exr(Cursor::new(&file), 1 << 30).unwrap_err();
        assert_eq!(format!("{error:#}"), "it cannot be read as an OpenEXR image: its DWA data is damaged");
    }
}
