//! Reverse lookups into an asset, built once when a scene takes it in.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use glam::Vec3;
use maquette_geom::Aabb;

use crate::{Asset, Instances, Interpolation, NodeId, Property, Scene};

#[derive(Debug)]
pub(crate) struct AssetIndex {
    pub(crate) scenes_of_root: MultiMap,
    pub(crate) skins_of_joint: MultiMap,
    pub(crate) nodes_of_skin: MultiMap,
    /// The node and property of every animation channel.
    pub(crate) driven: HashSet<(u32, Property)>,
    pub(crate) has_morphs: bool,
    /// By node. It reads every translation key, so it waits until it is needed.
    path_bounds: OnceLock<HashMap<u32, Aabb>>,
    /// By node, the GPU instances in chunks.
    instances: OnceLock<HashMap<u32, Instances>>,
}

impl AssetIndex {
    pub(crate) fn new(asset: &Asset) -> Self {
        let channels = asset.animations.iter().flat_map(|animation| &animation.channels);
        let mut primitives = asset.meshes.iter().flat_map(|mesh| &mesh.primitives);
        Self {
            scenes_of_root: MultiMap::inverse_of(asset.scenes.iter().map(|scene| &scene.roots[..])),
            skins_of_joint: MultiMap::inverse_of(asset.skins.iter().map(|skin| &skin.joints[..])),
            nodes_of_skin: MultiMap::inverse_of(asset.nodes.iter().map(|node| node.skin.as_slice())),
            driven: channels.map(|channel| (channel.node, channel.property.whole())).collect(),
            has_morphs: primitives.any(|primitive| !primitive.geometry.morph_targets.is_empty()),
            path_bounds: OnceLock::new(),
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

impl Scene {
    /// A box in the parent's space round every position that any clip gives the node. Empty if none moves it.
    pub fn path_bounds(&self, id: NodeId) -> Aabb {
        let Some((asset, index)) = self.source(id) else { return Aabb::EMPTY };
        let all = self.asset_indices[asset.0 as usize].path_bounds.get_or_init(|| path_bounds(self.asset(asset)));
        let in_file = all.get(&index).copied().unwrap_or(Aabb::EMPTY);
        self[id].details.rig.as_ref().map_or(in_file, |rig| in_file.transformed(&rig.translation_keys))
    }
}

fn path_bounds(asset: &Asset) -> HashMap<u32, Aabb> {
    let channels = asset.animations.iter().flat_map(|animation| &animation.channels);
    let mut all = HashMap::new();
    for channel in channels.filter(|channel| channel.property == Property::Translation) {
        let values: Vec<_> = channel.values.chunks_exact(3).map(|value| Vec3::from_slice(value).as_dvec3()).collect();
        let bounds = if channel.interpolation == Interpolation::CubicSpline {
            // A spline stays within its Bézier control points, which lie a third of a span along the tangents.
            let reach = f64::from(channel.times.last().copied().unwrap_or(0.0)) / 3.0;
            let keys = values.chunks_exact(3);
            Aabb::from_points(keys.flat_map(|key| [key[1] - key[0] * reach, key[1], key[1] + key[2] * reach]))
        } else {
            Aabb::from_points(values)
        };
        let known = all.entry(channel.node).or_insert(Aabb::EMPTY);
        *known = known.union(bounds);
    }
    all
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
