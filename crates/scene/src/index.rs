//! Compact lookups that are kept beside the nodes, so that common questions do not read every node.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::{NodeId, NodeProperties, Scene};

/// The bits of a filter for each name that is looked for. One node in this many is then read in vain.
const FILTER_BITS_PER_NAME: usize = 1024;
const MAX_FILTER_BITS: usize = 1 << 24;

/// A node's parent in four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CompactParent(u32);

impl CompactParent {
    pub(crate) const NOT_ALIVE: Self = Self(u32::MAX);
    const ROOT: Self = Self(u32::MAX - 1);

    pub(crate) fn new(parent: Option<NodeId>) -> Self {
        parent.map_or(Self::ROOT, |parent| Self(parent.0))
    }

    #[inline]
    pub(crate) fn get(self) -> Option<NodeId> {
        (self.0 < Self::ROOT.0).then_some(NodeId(self.0))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NodeIndex {
    /// The parent of each node.
    pub(crate) parents: Vec<CompactParent>,
    /// The hash of each node's name without a number.
    pub(crate) stem_hashes: Vec<u32>,
    lights_and_cameras: BTreeSet<NodeId>,
}

impl NodeIndex {
    /// Makes room for this many ids.
    pub(crate) fn grow_to(&mut self, rows: usize) {
        self.parents.resize(rows, CompactParent::NOT_ALIVE);
        self.stem_hashes.resize(rows, 0);
    }
}

pub(crate) fn stem_hash_of(details: &NodeProperties) -> u32 {
    details.name.as_deref().map_or(0, stem_hash)
}

/// Names that differ only in dots and digits after their last dot have the same hash.
fn stem_hash(mut name: &str) -> u32 {
    while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, end)| end.bytes().all(|byte| byte.is_ascii_digit())) {
        name = stem;
    }
    FixedState::default().hash_one(name) as u32
}

impl Scene {
    /// Every living node with a light or a camera.
    pub fn lights_and_cameras(&self) -> impl ExactSizeIterator<Item = NodeId> + '_ {
        self.index.lights_and_cameras.iter().copied()
    }

    /// The living nodes that have one of `names`, with or without a number such as `.001`, and a few others.
    pub fn nodes_named_like<'a>(&self, names: impl ExactSizeIterator<Item = &'a str>) -> Vec<NodeId> {
        let bits = names.len().saturating_mul(FILTER_BITS_PER_NAME).clamp(64, MAX_FILTER_BITS).next_power_of_two();
        let place = |hash: u32| ((hash as usize & (bits - 1)) / 64, 1_u64 << (hash % 64));
        let mut filter = vec![0; bits / 64];
        for (word, bit) in names.map(stem_hash).map(place) {
            filter[word] |= bit;
        }
        let passes = |hash: u32| filter[place(hash).0] & place(hash).1 != 0;
        let found = (0..).zip(&self.index.stem_hashes).filter(|&(_, &hash)| passes(hash));
        found.map(|(index, _)| NodeId(index)).filter(|&id| self.contains(id)).collect()
    }

    /// Brings the lookups up to date with a node that was inserted, or whose properties changed.
    pub(crate) fn index_content(&mut self, id: NodeId) {
        let details = &self[id].details;
        let deformer = details.rig.as_ref().and_then(|rig| rig.deformer);
        let is_keyed = !details.tracks.is_empty();
        let is_mended = details.mesh.is_some() || details.rig.is_some();
        let is_light_or_camera = details.light.is_some() || details.lens.is_some();
        self.index.stem_hashes[id.index()] = stem_hash_of(details);
        self.index.lights_and_cameras.extend(is_light_or_camera.then_some(id));
        self.mended.extend(is_mended.then_some(id));
        self.clips.keyed.extend(is_keyed.then_some(id));
        self.deformed_parts.extend(deformer.map(|deformer| (deformer, id)));
        if self.skin(id).is_some() {
            self.skinned.insert(id);
        }
    }

    /// Undoes [`Scene::index_content`] for a node that had these properties.
    pub(crate) fn unindex_content(&mut self, id: NodeId, details: &NodeProperties) {
        self.index.lights_and_cameras.remove(&id);
        self.mended.remove(&id);
        self.skinned.remove(&id);
        self.clips.keyed.remove(&id);
        if let Some(deformer) = details.rig.as_ref().and_then(|rig| rig.deformer) {
            self.deformed_parts.remove(&(deformer, id));
        }
    }
}
