//! Helpers for [`Bytes`], through which buffers, images and exports all share the one copy of a file that was read.

use std::ops::{Deref, Range};

pub(crate) use bytes::Bytes;

/// Like [`Bytes::slice`], but `None` if `range` reaches past the end.
pub(crate) fn checked_slice(bytes: &Bytes, range: Range<usize>) -> Option<Bytes> {
    bytes.get(range).map(|part| bytes.slice_ref(part))
}

pub(crate) fn total_length(parts: &[Bytes]) -> usize {
    parts.iter().map(|part| part.len()).sum()
}

pub(crate) fn concatenated(parts: &[Bytes]) -> Vec<u8> {
    parts.iter().map(Deref::deref).collect::<Vec<_>>().concat()
}

/// Adds `more` to `parts`, which are `length` bytes long, at the next multiple of four bytes. Returns that offset.
pub(crate) fn append_aligned_at(parts: &mut Vec<Bytes>, length: usize, more: &[Bytes]) -> usize {
    let offset = length.next_multiple_of(4);
    parts.extend((offset > length).then(|| vec![0; offset - length].into()));
    parts.extend_from_slice(more);
    offset
}
