//! The match keys by which a node, material or image is known again in a re-exported file.
//!
//! They are worked out once per asset, and only when something is bound. Documents store these hashes, so how they are
//! made can never change.

use std::borrow::Cow;
use std::sync::OnceLock;

use encoding_rs::UTF_8;
use encoding_rs::mem::decode_latin1;
use maquette_scene::{Animation, Asset, Mesh, NodeId, NodeSource, Scene, StableId};
use rayon::prelude::*;

use super::bindings::Subject;
use crate::gltf::{JsonOutline, Source, Table};
use crate::json::Json;

/// The kinds of match key, strongest first: an id in `extras`, the path of names, the name, and the content.
pub(super) const MATCH_KEY_KINDS: usize = 4;
pub(super) type MatchKeys = [Option<u64>; MATCH_KEY_KINDS];

#[derive(Debug, Default)]
pub(crate) struct Identities {
    structures: [OnceLock<u64>; Subject::ALL.len()],
    match_indices: [OnceLock<MatchIndex>; Subject::ALL.len()],
}

/// An index from match keys to the items of a file that have them.
#[derive(Debug, Default)]
pub(super) struct MatchIndex {
    match_keys: Vec<MatchKeys>,
    /// The match keys of each kind with their items, sorted. With millions of nodes that is much faster to build than a
    /// hash map.
    owners: [Vec<(u64, u32)>; MATCH_KEY_KINDS],
}

impl MatchIndex {
    fn new(match_keys: Vec<MatchKeys>) -> Self {
        let owners = std::array::from_fn(|kind| {
            let mut all: Vec<_> =
                match_keys.iter().zip(0..).filter_map(|(own, index)| Some((own[kind]?, index))).collect();
            all.par_sort_unstable_by_key(|entry| entry.0);
            all
        });
        Self { match_keys, owners }
    }

    /// The item that has the match key, or `None` unless exactly one does.
    pub(super) fn owner(&self, kind: usize, key: u64) -> Option<u32> {
        let all = &self.owners[kind];
        let mut owners = all[all.partition_point(|entry| entry.0 < key)..].iter().take_while(|entry| entry.0 == key);
        owners.next().filter(|_| owners.next().is_none()).map(|entry| entry.1)
    }

    pub(super) fn unique_keys(&self, index: u32) -> MatchKeys {
        let all = self.match_keys.get(index as usize).copied().unwrap_or_default();
        std::array::from_fn(|kind| all[kind].filter(|&key| self.owner(kind, key).is_some()))
    }
}

pub(super) fn hash(bytes: impl AsRef<[u8]>) -> u64 {
    u64::from_le_bytes(blake3::hash(bytes.as_ref()).as_bytes().as_chunks().0[0])
}

/// Folds one more value into a hash, with the finaliser of SplitMix64.
pub(super) fn mix(hash: u64, value: u64) -> u64 {
    let mixed = hash.rotate_left(23).wrapping_add(0x9E37_79B9_7F4A_7C15) ^ value;
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}

pub(super) fn count(asset: &Asset, subject: Subject) -> usize {
    [asset.nodes.len(), asset.materials.len(), asset.images.len(), asset.animations.len()][subject as usize]
}

pub(super) fn name(asset: &Asset, subject: Subject, index: usize) -> Option<&str> {
    let name = match subject {
        Subject::Node => asset.nodes.get(index)?.name.as_deref()?,
        Subject::Material => asset.materials.get(index)?.name.as_deref()?,
        Subject::Image => asset.images.get(index)?.path.as_deref()?.file_name()?.to_str()?,
        Subject::Clip => asset.animations.get(index)?.name.as_deref()?,
    };
    Some(name).filter(|name| !name.is_empty())
}

/// A hash of all the file's node names and hierarchy, and for materials and images of their names too.
pub(super) fn structure(asset: &Asset, subject: Subject) -> u64 {
    let compute = || hash_structure(asset, subject, &|name| name.into());
    Source::of(asset).map_or(0, |source| *source.identities.structures[subject as usize].get_or_init(compute))
}

/// The [`structure`] that version 1 documents hold for a file in a legacy encoding. They took each byte that is not
/// UTF-8 for a Latin-1 character.
pub(super) fn version_1_structure(asset: &Asset, subject: Subject) -> Option<u64> {
    let encoding = Source::of(asset)?.encoding.filter(|encoding| encoding.output_encoding() != UTF_8)?;
    Some(hash_structure(asset, subject, &|name| {
        let bytes = encoding.encode(name).0;
        let chunks = bytes.utf8_chunks().flat_map(|chunk| [chunk.valid().into(), decode_latin1(chunk.invalid())]);
        chunks.collect::<String>().into()
    }))
}

fn hash_structure(asset: &Asset, subject: Subject, spelling: &dyn Fn(&str) -> Cow<'_, str>) -> u64 {
    let mut bytes = Vec::new();
    if subject != Subject::Node {
        bytes.extend(hash_structure(asset, Subject::Node, spelling).to_le_bytes());
    }
    for index in 0..count(asset, subject) {
        bytes.extend_from_slice(spelling(name(asset, subject, index).unwrap_or_default()).as_bytes());
        let parent = (subject == Subject::Node).then(|| asset.nodes[index].parent).flatten();
        // No text holds this byte, so names cannot run together.
        bytes.push(0xFF);
        bytes.extend(parent.unwrap_or(u32::MAX).to_le_bytes());
    }
    hash(bytes)
}

pub(super) fn match_index(asset: &Asset, subject: Subject) -> Option<&MatchIndex> {
    let source = Source::of(asset)?;
    let cell = &source.identities.match_indices[subject as usize];
    // Made outside the cell, because a thread that waits inside it may be handed work that needs it.
    if cell.get().is_none() {
        let named = |index| name(asset, subject, index).map(hash);
        let match_keys = match subject {
            Subject::Node => node_keys(asset),
            Subject::Material => (JsonOutline::new(&source.text)[Table::Materials].iter().enumerate())
                .map(|(index, text)| [id(text.get("extras")), None, named(index), Some(hash(text.text()))])
                .collect(),
            Subject::Clip => (asset.animations.iter().enumerate())
                .map(|(index, clip)| [None, None, named(index), Some(motion_fingerprint(clip))])
                .collect(),
            Subject::Image => (asset.images.iter().enumerate())
                .map(|(index, image)| [None, None, named(index), image.size.map(|_| hash(image.bytes()))])
                .collect(),
        };
        let match_index = MatchIndex::new(match_keys);
        cell.get_or_init(|| match_index);
    }
    cell.get()
}

/// A key of a scene's node that outlasts renaming and moving it, and exporting its source again.
pub(crate) fn stable_node_key(scene: &Scene, id: NodeId) -> u64 {
    let StableId(own) = match scene[id].origin {
        NodeSource::Made(key) => key,
        NodeSource::Wrapper(placement) | NodeSource::Source { placement, .. } => scene.placement(placement).key,
    };
    let Some((asset, index)) = scene.source(id) else { return own };
    let keys = match_index(scene.asset(asset), Subject::Node).map(|known| known.unique_keys(index)).unwrap_or_default();
    mix(own, keys.into_iter().flatten().next().unwrap_or(index.into()))
}

fn node_keys(asset: &Asset) -> Vec<MatchKeys> {
    let shapes: Vec<u64> = asset.meshes.par_iter().map(|mesh| fingerprint(mesh)).collect();
    let own = asset.nodes.par_iter().map(|node| {
        let name = node.name.as_deref().filter(|name| !name.is_empty()).map(hash);
        [
            id(Json::new(node.extras.as_deref().unwrap_or_default())),
            None,
            name,
            node.mesh.map(|mesh| shapes[mesh as usize]),
        ]
    });
    let mut match_keys: Vec<MatchKeys> = own.collect();
    if let Some(nested) = Source::of(asset).and_then(|source| source.nested.as_ref()) {
        match_keys.iter_mut().zip(&nested.node_keys).for_each(|([id, ..], key)| *id = *key);
    }
    let mut stack: Vec<(u32, u64)> = asset.all_roots().into_iter().map(|root| (root, 0)).collect();
    while let Some((index, above)) = stack.pop() {
        let [_, path, name, _] = &mut match_keys[index as usize];
        let own = *path.insert(mix(above, name.unwrap_or(0)));
        stack.extend(asset.nodes[index as usize].children.iter().map(|&child| (child, own)));
    }
    match_keys
}

/// The first custom property that is named like an identifier.
fn id(extras: Json<'_>) -> Option<u64> {
    let is_id = |key: &str| matches!(key, "id" | "uid") || ["_id", "uuid", "guid"].iter().any(|end| key.ends_with(end));
    let ids = extras.raw_members().filter(|(key, value)| value.exists() && is_id(&key.to_ascii_lowercase()));
    ids.min_by_key(|(key, _)| (key.len(), *key)).map(|(key, value)| mix(hash(key), hash(value.text())))
}

/// A sum over the vertices, so that an exporter may write them in any order.
pub(super) fn fingerprint(mesh: &Mesh) -> u64 {
    let point = |point: &glam::Vec3| {
        let [x, y, z] = (*point + 0.0).to_array().map(|part| u64::from(part.to_bits()));
        mix(x << 32 | y, z)
    };
    let points = mesh.primitives.iter().flat_map(|primitive| &primitive.geometry.positions);
    mix(points.map(point).fold(0, u64::wrapping_add), mesh.triangle_count() as u64)
}

/// A sum over the channels' values, so that an exporter may write them in any order.
fn motion_fingerprint(clip: &Animation) -> u64 {
    clip.channels.iter().map(|channel| hash(bytemuck::cast_slice(&channel.values))).fold(0, u64::wrapping_add)
}
