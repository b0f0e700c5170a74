//! Animation preview. A pose lies over the nodes' transforms and never changes them.

use std::collections::HashMap;

use glam::{DQuat, DVec3, Vec3, Vec4};

use crate::{Asset, AssetId, NodeId, Property, Scene, Transform};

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
    visible: Option<bool>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pose {
    playback: Option<Playback>,
    /// By node index in the clip's asset, so that a placement added later is posed too.
    nodes: HashMap<u32, Posed>,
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
            (Property::Visible, &[flag]) => self.visible = Some(flag != 0.0),
            (Property::Weights, weights) => self.weights = Some(weights.to_vec()),
            (Property::Weight(target), &[weight]) => {
                if let Some(slot) = self.weights.as_mut().and_then(|weights| weights.get_mut(target as usize)) {
                    *slot = weight;
                }
            }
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
        let (mut stale, mut morphed) = (Vec::new(), Vec::new());
        for (id, posed) in self.posed_nodes(&before).chain(self.posed_nodes(&self.pose)) {
            stale.push(id);
            morphed.extend(posed.weights.is_some().then_some(id));
        }
        morphed.extend(self.deformed_parts.iter().map(|part| part.1));
        self.log.moved.ids.extend(morphed);
        self.propagate(stale);
    }

    /// A living node's local transform, with the pose over it.
    #[inline]
    pub(crate) fn posed_transform(&self, id: NodeId) -> Transform {
        let rest = self[id].transform;
        let Some(posed) = self.posed(id) else { return rest };
        let rig = self[id].details.rig.as_deref().copied().unwrap_or_default();
        Transform {
            translation: posed.translation.map_or(rest.translation, |key| rig.translation_keys.transform_point3(key)),
            rotation: posed.rotation.map_or(rest.rotation, |key| rig.rotation_keys * key),
            shear: rest.shear,
            scale: posed.scale.map_or(rest.scale, |key| key * rig.scale_keys),
        }
    }

    /// Whether a living node's own visibility is off, with the pose over it.
    #[inline]
    pub(crate) fn is_posed_invisible(&self, id: NodeId) -> bool {
        self.posed(id).and_then(|posed| posed.visible).map_or(self[id].details.invisible, |visible| !visible)
    }

    /// The morph weights in effect: the pose's, else the node's, else the mesh's.
    pub(crate) fn morph_weights(&self, id: NodeId) -> &[f32] {
        let playing = self.pose.playback.map(|playback| playback.asset);
        let deformer = self.deformer(id).filter(|&(placement, _)| Some(self.placement(placement).asset) == playing);
        let posed = deformer.and_then(|(_, index)| self.pose.nodes.get(&index)?.weights.as_deref());
        let own = || self.deformer_in_asset(id)?.1.weights.as_deref();
        posed.or_else(own).or_else(|| Some(&self.mesh(id)?.weights)).unwrap_or_default()
    }

    #[inline]
    fn posed(&self, id: NodeId) -> Option<&Posed> {
        let playback = self.pose.playback?;
        let (_, index) = self.source(id).filter(|&(asset, _)| asset == playback.asset && !self.is_scattered(id))?;
        self.pose.nodes.get(&index)
    }

    /// The nodes that `pose` drives, in every placement of its asset.
    fn posed_nodes<'a>(&'a self, pose: &'a Pose) -> impl Iterator<Item = (NodeId, &'a Posed)> {
        let asset = pose.playback.map(|playback| playback.asset);
        let placements = self.placements.iter().filter(move |placement| Some(placement.asset) == asset);
        placements.flat_map(|placement| {
            pose.nodes.iter().filter_map(|(&index, posed)| Some((placement.node_id(index)?, posed)))
        })
    }

    fn sample(&self, playback: Playback) -> HashMap<u32, Posed> {
        let mut nodes: HashMap<u32, Posed> = HashMap::new();
        let Some(asset) = self.assets.get(playback.asset.0 as usize) else { return nodes };
        for channel in asset.animations.get(playback.clip).iter().flat_map(|clip| &clip.channels) {
            let posed = nodes.entry(channel.node).or_default();
            if matches!(channel.property, Property::Weight(_)) && posed.weights.is_none() {
                posed.weights = rest_weights(asset, channel.node);
            }
            posed.set(channel.property, &channel.sample(playback.seconds));
        }
        nodes
    }
}

/// A node's morph weights in its file, with zero for each morph target that has none.
fn rest_weights(asset: &Asset, node: u32) -> Option<Vec<f32>> {
    let node = asset.nodes.get(node as usize)?;
    let mesh = asset.meshes.get(node.mesh? as usize)?;
    let mut weights = node.weights.as_deref().unwrap_or(&mesh.weights).to_vec();
    weights.resize(mesh.primitives.iter().map(|primitive| primitive.geometry.morph_targets.len()).max()?, 0.0);
    Some(weights)
}
