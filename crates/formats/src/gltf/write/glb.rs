//! Frames the JSON and the binary chunk as a GLB file, without copying the binary data.

use gltf::binary::{Glb, Header};

use crate::bytes::{Bytes, total_length};
use crate::error::{Fallible, refused};

/// Returns the file as parts to write end to end. `other_chunks` are chunks of unknown type, with their type.
///
/// The `gltf` crate's writer takes the binary chunk as one slice, and joining the parts would double the memory that
/// an export needs. So it writes an empty chunk, the parts follow, and the two lengths are filled in afterwards.
pub(super) fn write(json: &str, binary: Option<Vec<Bytes>>, other_chunks: &[(u32, Bytes)]) -> Fallible<Vec<Bytes>> {
    let json = if json.len().is_multiple_of(4) { json } else { json.trim_ascii_end() };
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = Glb { header, json: json.as_bytes().into(), bin: binary.as_ref().map(|_| Default::default()) };
    let mut head = glb.to_vec().map_err(refused)?;
    let mut tail = Vec::new();
    if let Some(parts) = binary {
        tail = padded(parts);
        let chunk_header = head.len() - 8;
        set_length(&mut head, chunk_header, total_length(&tail))?;
    }
    for (kind, bytes) in other_chunks {
        let parts = padded(vec![bytes.clone()]);
        tail.push([total_length(&parts) as u32, *kind].map(u32::to_le_bytes).concat().into());
        tail.extend(parts);
    }
    let length = head.len() + total_length(&tail);
    set_length(&mut head, std::mem::offset_of!(Header, length), length)?;
    Ok([head.into()].into_iter().chain(tail).collect())
}

fn padded(mut parts: Vec<Bytes>) -> Vec<Bytes> {
    let length = total_length(&parts);
    parts.push(vec![0; length.next_multiple_of(4) - length].into());
    parts
}

fn set_length(head: &mut [u8], offset: usize, length: usize) -> Fallible<()> {
    let length = u32::try_from(length).map_err(|_| refused("a .glb cannot hold more than 4 GiB; export as .gltf"))?;
    head[offset..offset + 4].copy_from_slice(&length.to_le_bytes());
    Ok(())
}
