//! Which parts of which nodes the clips drive, and how far they move them.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use maquette_geom::Aabb;

use crate::{Animation, AssetId, Channel, Interpolation, NodeId, Property, Scene, Track};

/// Lookups into the clips of one asset.
#[derive(Debug)]
pub(crate) struct MotionIndex {
    /// The node and property of every channel.
    driven: HashSet<(u32, Property)>,
    translations: Vec<Channel>,
    /// The box round each node's path, by node. It reads every translation key, so it waits until it is needed.
    path_bounds: OnceLock<HashMap<u32, Aabb>>,
}

impl MotionIndex {
    pub(crate) fn new<'a>(animations: impl Iterator<Item = &'a Animation> + Clone) -> Self {
        let channels = animations.flat_map(|animation| &animation.channels);
        Self {
            driven: channels.clone().map(|channel| (channel.node, channel.property.whole())).collect(),
            translations: channels.filter(|channel| channel.property == Property::Translation).cloned().collect(),
            path_bounds: OnceLock::new(),
        }
    }

    fn path_bounds(&self, node: u32) -> Aabb {
        let all = self.path_bounds.get_or_init(|| {
            let mut all = HashMap::new();
            for channel in &self.translations {
                let known = all.entry(channel.node).or_insert(Aabb::EMPTY);
                *known = known.union(bounds(channel));
            }
            all
        });
        all.get(&node).copied().unwrap_or(Aabb::EMPTY)
    }
}

fn bounds(channel: &Channel) -> Aabb {
    let values: Vec<_> = channel.values.chunks_exact(3).map(|value| Vec3::from_slice(value).as_dvec3()).collect();
    if channel.interpolation != Interpolation::CubicSpline {
        return Aabb::from_points(values);
    }
    // A spline stays within its Bézier control points, which lie a third of a span along the tangents.
    let reach = f64::from(channel.times.last().copied().unwrap_or(0.0)) / 3.0;
    Aabb::from_points(values.chunks_exact(3).flat_map(|key| [key[1] - key[0] * reach, key[1], key[1] + key[2] * reach]))
}

impl Scene {
    /// Whether any clip overwrites the node's `property`.
    pub fn is_driven(&self, id: NodeId, property: Property) -> bool {
        let property = property.whole();
        let of_weights = || self.deformer(id).map(|(placement, index)| (self.placement(placement).asset, index));
        let source = if property == Property::Weights { of_weights() } else { self.source(id) };
        let source = source.filter(|_| !self.is_scattered(id));
        let is_in_file =
            source.is_some_and(|(asset, index)| self.motion_index(asset).driven.contains(&(index, property)));
        if self.get(id).is_none_or(|node| node.details.tracks.is_empty()) {
            return is_in_file;
        }
        let channels = self.clip_ids().into_iter().flat_map(|clip| self.node_channels(clip, id));
        channels.map(|channel| channel.property.whole()).any(|driven| driven == property)
    }

    /// A box in the parent's space round every position that any clip gives the node. Empty if none moves it.
    pub fn path_bounds(&self, id: NodeId) -> Aabb {
        let Some(details) = self.get(id).map(|node| &node.details) else { return Aabb::EMPTY };
        let in_file = self.source(id).map_or(Aabb::EMPTY, |(asset, index)| self.motion_index(asset).path_bounds(index));
        let own = details.tracks.iter().map(Track::channel).filter(|channel| channel.property == Property::Translation);
        let all = own.map(bounds).fold(in_file, Aabb::union);
        details.rig.as_ref().map_or(all, |rig| all.transformed(&rig.translation_keys))
    }

    fn motion_index(&self, asset: AssetId) -> &MotionIndex {
        self.clips.motion_indices.get(&asset).map_or(&self.asset_indices[asset.0 as usize].motion, |index| index)
    }

    /// Indexes an asset's clips again after one was deleted, imported or brought back.
    pub(crate) fn index_motion(&mut self, asset: AssetId) {
        let animations = self.clip_ids().into_iter().filter_map(|clip| self.clip_animation(clip));
        let animations: Vec<&Animation> = animations.filter(|entry| entry.0 == asset).map(|entry| entry.1).collect();
        let index = MotionIndex::new(animations.into_iter());
        self.clips.motion_indices.insert(asset, Arc::new(index));
    }
}
