//! Reverse lookups into an asset, built once when a scene takes it in.

use std::collections::HashMap;
use std::sync::OnceLock;

use crate::clips::MotionIndex;
use crate::{Asset, Instances};

#[derive(Debug)]
pub(crate) struct AssetIndex {
    pub(crate) scenes_of_root: MultiMap,
    pub(crate) skins_of_joint: MultiMap,
    pub(crate) nodes_of_skin: MultiMap,
    pub(crate) motion: MotionIndex,
    pub(crate) has_morphs: bool,
    /// The GPU instances of each node in chunks, built on first use.
    instances: OnceLock<HashMap<u32, Instances>>,
}

impl AssetIndex {
    pub(crate) fn new(asset: &Asset) -> Self {
        let mut primitives = asset.meshes.iter().flat_map(|mesh| &mesh.primitives);
        Self {
            scenes_of_root: MultiMap::inverse_of(asset.scenes.iter().map(|scene| &scene.roots[..])),
            skins_of_joint: MultiMap::inverse_of(asset.skins.iter().map(|skin| &skin.joints[..])),
            nodes_of_skin: MultiMap::inverse_of(asset.nodes.iter().map(|node| node.skin.as_slice())),
            motion: MotionIndex::new(asset.animations.iter()),
            has_morphs: primitives.any(|primitive| !primitive.geometry.morph_targets.is_empty()),
            instances: OnceLock::new(),
        }
    }

    pub(crate) fn instances(&self, asset: &Asset, node: u32) -> Option<&Instances> {
        let all = self.instances.get_or_init(|| {
            let nodes = (0..).zip(&asset.nodes);
            nodes.filter_map(|(index, node)| Some((index, Instances::in_file(node.instances.as_ref()?)))).collect()
        });
        all.get(&node)
    }
}

/// A map from an index to several indices, held as sorted pairs.
#[derive(Debug)]
pub(crate) struct MultiMap(Vec<(u32, u32)>);

impl MultiMap {
    /// Maps each item to the positions of the lists that hold it.
    fn inverse_of<'a>(lists: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut pairs = Vec::new();
        for (position, list) in (0..).zip(lists) {
            pairs.extend(list.iter().map(|&item| (item, position)));
        }
        pairs.sort_unstable();
        pairs.dedup();
        Self(pairs)
    }

    /// The key's values, ascending.
    pub(crate) fn get(&self, key: u32) -> impl Iterator<Item = u32> + '_ {
        let start = self.0.partition_point(|pair| pair.0 < key);
        self.0[start..].iter().take_while(move |pair| pair.0 == key).map(|pair| pair.1)
    }

    pub(crate) fn contains(&self, key: u32, value: u32) -> bool {
        self.0.binary_search(&(key, value)).is_ok()
    }
}
