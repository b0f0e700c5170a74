//! Animation preview. A pose lies over the nodes' transforms and never changes them.

use std::collections::HashMap;

use glam::{DQuat, DVec3, Vec3, Vec4};

use crate::{AssetId, NodeId, Property, Scene, Transform};

/// A moment in one of an asset's animations, shown by every placement of that asset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    /// Whose animation it is.
    pub asset: AssetId,
    /// An index into that asset's animations.
    pub clip: usize,
    /// From the clip's start.
    pub seconds: f32,
}

#[derive(Clone, Debug, Default)]
struct Posed {
    translation: Option<DVec3>,
    rotation: Option<DQuat>,
    scale: Option<DVec3>,
    weights: Option<Vec<f32>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pose {
    playback: Option<Playback>,
    nodes: HashMap<NodeId, Posed>,
}

impl Pose {
    pub(crate) fn local(&self, id: NodeId, rest: &Transform) -> Transform {
        let Some(posed) = self.nodes.get(&id) else { return *rest };
        Transform {
            translation: posed.translation.unwrap_or(rest.translation),
            rotation: posed.rotation.unwrap_or(rest.rotation),
            shear: rest.shear,
            scale: posed.scale.unwrap_or(rest.scale),
        }
    }
}

impl Posed {
    fn set(&mut self, property: Property, value: &[f32]) {
        match (property, value) {
            _ if !value.iter().all(|part| part.is_finite()) => {}
            (Property::Translation, &[x, y, z]) => self.translation = Some(Vec3::new(x, y, z).as_dvec3()),
            (Property::Scale, &[x, y, z]) => self.scale = Some(Vec3::new(x, y, z).as_dvec3()),
            (Property::Rotation, &[x, y, z, w]) => {
                self.rotation = Vec4::new(x, y, z, w).as_dvec4().try_normalize().map(DQuat::from_vec4);
            }
            (Property::Weights, weights) => self.weights = Some(weights.to_vec()),
            _ => {}
        }
    }
}

impl Scene {
    /// The moment that is shown; `None` in the rest pose.
    pub fn playback(&self) -> Option<Playback> {
        self.pose.playback
    }

    /// Poses the scene, or with `None` returns it to its rest pose.
    pub fn set_playback(&mut self, playback: Option<Playback>) {
        let nodes = playback.map(|playback| self.sample(playback)).unwrap_or_default();
        let before = std::mem::replace(&mut self.pose, Pose { playback, nodes });
        let posed = || before.nodes.iter().chain(&self.pose.nodes);
        self.log.moved.ids.extend(posed().filter(|(_, posed)| posed.weights.is_some()).map(|(&id, _)| id));
        let stale = posed().map(|(&id, _)| id).collect();
        self.propagate(stale);
    }

    /// The morph weights in effect: the pose's, else the node's, else the mesh's.
    pub(crate) fn morph_weights(&self, id: NodeId) -> &[f32] {
        let posed = self.pose.nodes.get(&id).and_then(|posed| posed.weights.as_deref());
        let own = || self.source_node(id)?.weights.as_deref();
        posed.or_else(own).or_else(|| Some(&self.mesh(id)?.weights)).unwrap_or_default()
    }

    fn sample(&self, playback: Playback) -> HashMap<NodeId, Posed> {
        let clip = self.assets.get(playback.asset.0 as usize).and_then(|asset| asset.animations.get(playback.clip));
        let placements: Vec<_> = self.placements.iter().filter(|placement| placement.asset == playback.asset).collect();
        let mut nodes: HashMap<NodeId, Posed> = HashMap::new();
        for channel in clip.iter().flat_map(|clip| &clip.channels) {
            let value = channel.sample(playback.seconds);
            for id in placements.iter().filter_map(|placement| placement.node_id(channel.node)) {
                nodes.entry(id).or_default().set(channel.property, &value);
            }
        }
        nodes
    }
}
