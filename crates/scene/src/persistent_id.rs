//! A name for a node that survives renaming, reparenting, saving and reopening, for scripts to hold.

use std::fmt;

use crate::{NodeId, NodeSource, Scene, StableId};

/// A node's identity as its document records it: `KEY` for a node made in the editor or an import's wrapper, and
/// `KEY.INDEX` for a node of a file. The key is hexadecimal, and 0 for the first file opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PersistentId {
    key: StableId,
    source_index: Option<u32>,
}

impl PersistentId {
    /// Reads the text that [`fmt::Display`] writes.
    pub fn parse(text: &str) -> Option<Self> {
        let (key, source_index) = match text.split_once('.') {
            Some((key, index)) => (key, Some(index.parse().ok()?)),
            None => (text, None),
        };
        Some(Self { key: StableId(u64::from_str_radix(key, 16).ok()?), source_index })
    }
}

impl fmt::Display for PersistentId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:x}", self.key.0)?;
        self.source_index.map_or(Ok(()), |index| write!(formatter, ".{index}"))
    }
}

impl Scene {
    /// The persistent id of a node. Panics for a node that is not alive.
    pub fn persistent_id(&self, id: NodeId) -> PersistentId {
        match self[id].origin {
            NodeSource::Made(key) => PersistentId { key, source_index: None },
            NodeSource::Wrapper(placement) => PersistentId { key: self.placement(placement).key, source_index: None },
            NodeSource::Source { placement, index } => {
                PersistentId { key: self.placement(placement).key, source_index: Some(index) }
            }
        }
    }
}
