//! KTX2 with Basis Universal payloads. The encoder writes a `.basis` file, whose slices are repacked here as the KTX
//! 2.0 specification and `KHR_texture_basisu` lay them out.

use basis_universal::{BasisTextureFormat, ColorSpace, Compressor, CompressorParams};
use maquette_scene::Pixels;

const IDENTIFIER: &[u8] = b"\xABKTX 20\xBB\r\n\x1A\n";
const HEADER_BYTES: usize = 80;
const LEVEL_INDEX_BYTES: usize = 24;
const BASIS_LZ: u32 = 1;
const ZSTANDARD: u32 = 2;
/// How much error UASTC may add to compress better. The encoder's documentation calls 0.25 to 10 useful.
const UASTC_RDO: f32 = 1.0;

/// Encodes with mipmaps, as ETC1S of this quality or else as UASTC. The sides must be multiples of four.
pub(super) fn encode(pixels: &Pixels, etc1s_quality: Option<u8>, is_srgb: bool) -> Result<Vec<u8>, String> {
    let mut params = CompressorParams::new();
    let space = if is_srgb { ColorSpace::Srgb } else { ColorSpace::Linear };
    params.set_color_space(space);
    params.set_mip_color_space(space);
    params.set_generate_mipmaps(true);
    match etc1s_quality {
        Some(quality) => params.set_etc1s_quality_level(quality.max(1).into()),
        None => {
            params.set_basis_format(BasisTextureFormat::UASTC4x4);
            params.set_rdo_uastc(Some(UASTC_RDO));
        }
    }
    params.source_image_mut(0).init(&pixels.rgba, pixels.width, pixels.height, 4);
    let basis = compress(&params)?;
    repack(&BasisFile(&basis), pixels, etc1s_quality.is_some(), is_srgb)
        .ok_or_else(|| "the Basis encoder's output is malformed".to_owned())
}

/// Runs the encoder on one thread, since its output depends on how many it has.
#[expect(unsafe_code)]
fn compress(params: &CompressorParams) -> Result<Vec<u8>, String> {
    let mut compressor = Compressor::new(1);
    // SAFETY: the library does not check its parameters. These hold one whole RGBA image and settings within range.
    let result = unsafe {
        if !compressor.init(params) {
            return Err("the Basis encoder refused its settings".to_owned());
        }
        compressor.process()
    };
    result.map(|()| compressor.basis_file().to_vec()).map_err(|code| format!("{code:?}"))
}

/// The bytes of a `.basis` file. The offsets are those of `basis_file_header` and `basis_slice_desc`.
struct BasisFile<'a>(&'a [u8]);

impl BasisFile<'_> {
    fn number(&self, offset: usize, bytes: usize) -> Option<usize> {
        Some(self.0.get(offset..offset + bytes)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// The bytes that a four-byte offset at `at` and the length after it name.
    fn range(&self, at: usize, length_bytes: usize) -> Option<&[u8]> {
        self.0.get(self.number(at, 4)?..)?.get(..self.number(at + 4, length_bytes)?)
    }

    fn has_alpha(&self) -> Option<bool> {
        Some(self.number(21, 2)? & 4 != 0)
    }

    /// The slices, from the largest level down. In ETC1S with alpha, each level has a colour slice and then an alpha
    /// slice.
    fn slices(&self) -> Option<Vec<&[u8]>> {
        (0..self.number(14, 3)?).map(|slice| self.range(self.number(65, 4)? + slice * 23 + 13, 4)).collect()
    }

    /// The codebooks that all ETC1S slices share, as KTX2's supercompression global data.
    fn global_data(&self, levels: &[&[&[u8]]]) -> Option<Vec<u8>> {
        let books = [self.range(41, 3)?, self.range(50, 3)?, self.range(57, 4)?];
        let counts = self.number(39, 2)? | self.number(48, 2)? << 16;
        let mut data = words([counts, books[0].len(), books[1].len(), books[2].len(), 0]);
        for slices in levels {
            let alpha = slices.get(1).map_or([0, 0], |alpha| [slices[0].len(), alpha.len()]);
            data.extend(words([0, 0, slices[0].len(), alpha[0], alpha[1]]));
        }
        data.extend(books.concat());
        Some(data)
    }
}

fn words<const N: usize>(values: [usize; N]) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u32).to_le_bytes()).collect()
}

fn repack(basis: &BasisFile<'_>, pixels: &Pixels, is_etc1s: bool, is_srgb: bool) -> Option<Vec<u8>> {
    let slices = basis.slices()?;
    let has_alpha = basis.has_alpha()?;
    let levels: Vec<&[&[u8]]> = slices.chunks(if is_etc1s && has_alpha { 2 } else { 1 }).collect();
    let global_data = if is_etc1s { basis.global_data(&levels)? } else { Vec::new() };
    let payload =
        |slices: &&[&[u8]]| if is_etc1s { Some(slices.concat()) } else { zstd::bulk::compress(slices[0], 15).ok() };
    let payloads = levels.iter().map(payload).collect::<Option<Vec<_>>>()?;

    let descriptor = data_format_descriptor(is_etc1s, has_alpha, is_srgb);
    let descriptor_offset = HEADER_BYTES + LEVEL_INDEX_BYTES * levels.len();
    let descriptor_end = descriptor_offset + descriptor.len();
    let global_offset = if is_etc1s { descriptor_end.next_multiple_of(8) } else { descriptor_end };
    let scheme = if is_etc1s { BASIS_LZ } else { ZSTANDARD } as usize;
    let mut file = IDENTIFIER.to_vec();
    file.extend(words([0, 1, pixels.width as usize, pixels.height as usize, 0, 0, 1, levels.len(), scheme]));
    file.extend(words([descriptor_offset, descriptor.len(), 0, 0]));
    file.extend(words([if is_etc1s { global_offset } else { 0 }, 0, global_data.len(), 0]));
    // The smallest level comes first in the file.
    let mut offset = global_offset + global_data.len() + payloads.iter().map(Vec::len).sum::<usize>();
    for (payload, slices) in payloads.iter().zip(&levels) {
        offset -= payload.len();
        file.extend(words([offset, 0, payload.len(), 0, if is_etc1s { 0 } else { slices[0].len() }, 0]));
    }
    file.extend(descriptor);
    file.resize(global_offset, 0);
    file.extend(global_data);
    file.extend(payloads.into_iter().rev().flatten());
    Some(file)
}

/// A basic descriptor block of the Khronos Data Format specification, after its total size.
fn data_format_descriptor(is_etc1s: bool, has_alpha: bool, is_srgb: bool) -> Vec<u8> {
    const MODEL_ETC1S: u8 = 163;
    const MODEL_UASTC: u8 = 166;
    // Each sample's bit offset, its bits less one, and its channel.
    let samples: &[[u8; 3]] = match (is_etc1s, has_alpha) {
        (true, false) => &[[0, 63, 0]],
        (true, true) => &[[0, 63, 0], [64, 63, 15]],
        (false, false) => &[[0, 127, 0]],
        (false, true) => &[[0, 127, 3]],
    };
    let block_bytes = 24 + 16 * samples.len();
    let mut descriptor = words([4 + block_bytes, 0, block_bytes << 16 | 2]);
    // Colour is BT.709 with the sRGB curve. Data has no primaries and is linear.
    let [primaries, transfer] = if is_srgb { [1, 2] } else { [0, 1] };
    descriptor.extend([if is_etc1s { MODEL_ETC1S } else { MODEL_UASTC }, primaries, transfer, 0, 3, 3, 0, 0]);
    descriptor.extend([if is_etc1s { 8 } else { 16 }, if is_etc1s && has_alpha { 8 } else { 0 }, 0, 0, 0, 0, 0, 0]);
    for &[offset, bits, channel] in samples {
        descriptor.extend([offset, 0, bits, channel]);
        descriptor.extend(words([0, 0, u32::MAX as usize]));
    }
    descriptor
}
