//! The keys that a model has in a clip, as a timeline shows them.

use std::collections::BTreeMap;

use maquette_scene::{ClipId, Interpolation, KEY_TIME_TOLERANCE, ModelId, NodeId, Scene};

/// The moments at which one node, or several together, have keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyTimes(Vec<(f32, Interpolation)>);

impl KeyTimes {
    /// Keys at one time count once, with the interpolation of the first.
    pub fn new(mut keys: Vec<(f32, Interpolation)>) -> Self {
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        keys.dedup_by(|later, earlier| later.0 - earlier.0 <= KEY_TIME_TOLERANCE);
        Self(keys)
    }

    /// Seconds of the untrimmed clip, ascending, each with the way to the next.
    pub fn keys(&self) -> &[(f32, Interpolation)] {
        &self.0
    }
}

/// The shown nodes of a model that have keys in a clip, their own or their file's.
pub fn model_keys(scene: &Scene, model: ModelId, clip: ClipId) -> Vec<(NodeId, KeyTimes)> {
    let mut by_node = BTreeMap::<NodeId, Vec<(f32, Interpolation)>>::new();
    for (id, track) in scene.clip_tracks(clip).filter(|&(id, _)| scene.model_of(id) == model) {
        by_node.entry(id).or_default().extend(track.keys().iter().map(|key| (key.time, key.interpolation)));
    }
    let placement = scene.placements().map(|entry| entry.1).find(|own| ModelId::Placement(own.key) == model);
    if let Some((placement, (asset, animation))) = placement.zip(scene.clip_animation(clip))
        && placement.asset == asset
    {
        for channel in &animation.channels {
            let Some(id) = placement.node_id(channel.node) else { continue };
            if scene.get(id).is_some_and(|node| node.details.track(clip, channel.property).is_none()) {
                by_node.entry(id).or_default().extend(channel.times.iter().map(|&time| (time, channel.interpolation)));
            }
        }
    }
    let shown = by_node.into_iter().filter(|(id, keys)| scene.is_shown(*id) && !keys.is_empty());
    shown.map(|(id, keys)| (id, KeyTimes::new(keys))).collect()
}
