//! A shared slice of a file, so that buffers, images and exports all point at the one copy that was read.

use std::ops::{Deref, Range};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct Bytes {
    whole: Arc<Vec<u8>>,
    range: Range<usize>,
}

impl Bytes {
    /// `None` if `range` reaches past the end.
    pub(crate) fn slice(&self, range: Range<usize>) -> Option<Self> {
        self.get(range.clone())?;
        let range = self.range.start + range.start..self.range.start + range.end;
        Some(Self { whole: self.whole.clone(), range })
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self { range: 0..bytes.len(), whole: Arc::new(bytes) }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.whole[self.range.clone()]
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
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
