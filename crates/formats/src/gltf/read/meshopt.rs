//! `EXT_meshopt_compression`. The library only asserts its preconditions, so each is checked here first.

use bytemuck::{cast_slice, cast_slice_mut, pod_collect_to_vec};

use crate::error::{Fallible, invalid};
use crate::gltf::tables::TableLocation;
use crate::json::Json;
use crate::limits::MemoryBudget;

/// Decodes one buffer view. The result is in words, which keeps it aligned for the filters.
pub(super) fn decode(
    encoded: &[u8],
    extension: Json<'_>,
    budget: &MemoryBudget,
    place: TableLocation,
) -> Fallible<Vec<u32>> {
    let [count, stride] = ["count", "byteStride"].map(|key| extension.get(key).whole().unwrap_or(0));
    let [mode, filter] = ["mode", "filter"].map(|key| extension.get(key).string().unwrap_or_default());
    budget.spend(count, stride, place)?;
    let decoded = match (&*mode, stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => vertices(encoded, count, stride),
        ("TRIANGLES", 2) if count % 3 == 0 => meshopt::decode_index_buffer::<u16>(encoded, count).ok().map(words),
        ("TRIANGLES", 4) if count % 3 == 0 => meshopt::decode_index_buffer::<u32>(encoded, count).ok(),
        ("INDICES", 2) => meshopt::decode_index_sequence::<u16>(encoded, count).ok().map(words),
        ("INDICES", 4) => meshopt::decode_index_sequence::<u32>(encoded, count).ok(),
        _ => return Err(invalid(place, format!("meshopt has no mode {mode:?} with {count} items of {stride} bytes"))),
    };
    let mut decoded = decoded.ok_or_else(|| invalid(place, "the meshopt data is corrupt"))?;
    match (&*filter, stride) {
        ("" | "NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut decoded)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut decoded)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(&mut decoded)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut decoded)),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(&mut decoded)),
        ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(&mut decoded)),
        _ => return Err(invalid(place, format!("meshopt has no filter {filter:?} for items of {stride} bytes"))),
    }
    Ok(decoded)
}

fn words(halves: Vec<u16>) -> Vec<u32> {
    pod_collect_to_vec(cast_slice::<u16, u8>(&halves))
}

/// The crate's safe wrapper takes the stride as a type, and a file gives it as a number.
#[expect(unsafe_code)]
fn vertices(encoded: &[u8], count: usize, stride: usize) -> Option<Vec<u32>> {
    let mut decoded = vec![0_u32; count * stride / 4];
    // SAFETY: `decoded` holds `count * stride` bytes, the stride is a multiple of 4 up to 256, and the decoder reads
    // no further than the length it is given.
    let status = unsafe {
        meshopt::ffi::meshopt_decodeVertexBuffer(
            decoded.as_mut_ptr().cast(),
            count,
            stride,
            encoded.as_ptr(),
            encoded.len(),
        )
    };
    (status == 0).then_some(decoded)
}
