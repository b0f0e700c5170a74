//! The GLB container: a header, a JSON chunk and a binary chunk, each of which exporters manage to get wrong.

use crate::ProblemKind;
use crate::bytes::{Bytes, checked_slice};
use crate::error::{Fallible, invalid};
use crate::problem::ProblemSink;

const MAGIC: &[u8] = b"glTF";
const JSON: u32 = u32::from_le_bytes(*b"JSON");
const BINARY: u32 = u32::from_le_bytes(*b"BIN\0");
const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

#[derive(Default)]
pub(super) struct Container {
    pub(super) json: Bytes,
    /// Where the JSON starts in the file; zero for a text file.
    pub(super) json_offset: usize,
    pub(super) binary: Option<Bytes>,
    pub(super) other_chunks: Vec<(u32, Bytes)>,
}

pub(super) fn split(file: Vec<u8>, problems: &ProblemSink) -> Fallible<Container> {
    let mut container = if file.starts_with(MAGIC) {
        split_glb(&file.into(), problems)?
    } else {
        Container { json: file.into(), ..Container::default() }
    };
    let is_utf16 = matches!(container.json[..], [0xFE | 0xFF, ..]);
    let length = container.json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    if length < container.json.len() && !is_utf16 {
        container.json.truncate(length);
        problems.note(ProblemKind::Syntax, byte(container.json_offset + length), "the JSON is padded with zeros");
    }
    Ok(container)
}

pub(super) fn byte(offset: usize) -> String {
    format!("byte {offset}")
}

fn word(file: &[u8], at: usize) -> Option<u32> {
    file.get(at..)?.first_chunk().map(|&bytes| u32::from_le_bytes(bytes))
}

fn split_glb(file: &Bytes, problems: &ProblemSink) -> Fallible<Container> {
    let cut_short = |what: String| invalid(byte(file.len()), format!("the file is truncated: {what}"));
    let [Some(version), Some(stated), Some(kind)] = [4, 8, 16].map(|at| word(file, at)) else {
        return Err(cut_short("it ends within the GLB header".to_owned()));
    };
    if version != 2 {
        return Err(invalid(byte(4), format!("this is glTF {version}.0, and only glTF 2.0 can be opened")));
    }
    if kind != JSON {
        return Err(invalid(byte(16), "the first chunk is not JSON"));
    }
    let mut container = Container { json_offset: HEADER + CHUNK_HEADER, ..Container::default() };
    let mut at = HEADER;
    while let (Some(length), Some(kind)) = (word(file, at), word(file, at + 4)) {
        let is_needed = at == HEADER || (kind == BINARY && container.binary.is_none());
        let end = at + CHUNK_HEADER + length as usize;
        let chunk = match checked_slice(file, at + CHUNK_HEADER..end) {
            Some(chunk) if is_needed || (end <= stated as usize && kind != 0) => chunk,
            None if is_needed => return Err(cut_short(format!("the chunk at byte {at} should end at byte {end}"))),
            _ => break,
        };
        match kind {
            _ if at == HEADER => container.json = chunk,
            _ if is_needed => container.binary = Some(chunk),
            _ => container.other_chunks.push((kind, chunk)),
        }
        if length % 4 != 0 {
            problems.note(ProblemKind::Syntax, byte(at), "the chunk's length is not a multiple of four");
        }
        // Some exporters pad a chunk without counting the padding.
        let padded = end.next_multiple_of(4);
        at = if padded == file.len() || word(file, padded + 4) == Some(BINARY) { padded } else { end };
    }
    if stated as usize != file.len() {
        let message = format!("the header gives a length of {stated} bytes, but the file has {}", file.len());
        problems.note(ProblemKind::Syntax, byte(8), message);
    } else if at != file.len() {
        problems.note(ProblemKind::Syntax, byte(at), "stray bytes follow the last chunk");
    }
    Ok(container)
}
