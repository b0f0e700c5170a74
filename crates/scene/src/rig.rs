//! Keeps clips and skins right when mending changes the spaces that their numbers are in. A file's keys and inverse
//! binds never change: each node says how they are to be converted, which also holds for a source exported again.

use glam::{DAffine3, DMat4, DQuat, Quat, Vec3};

use crate::{Asset, AssetNode, Channel, NodeId, NodeSource, PlacementId, Property, Scene, StableId, Transform};

/// How a node's keys and inverse binds differ from those in its file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RigAdjustment {
    /// Transforms the keys of its translation.
    pub translation_keys: DAffine3,
    /// Turns the keys of its rotation, in its parent's space.
    pub rotation_keys: DQuat,
    /// Multiplies the keys of its scale.
    pub scale_keys: f64,
    /// For a joint: from its space in the file to its space now.
    pub joint_from_source: DAffine3,
    /// For a skinned mesh: from its space now to its space in the file.
    pub source_from_mesh: DAffine3,
    /// For a part of a skinned or morphed mesh: the source node whose skin and morph weights it uses, as a placement
    /// and an index into that asset's nodes. That node need not be alive.
    pub deformer: Option<(PlacementId, u32)>,
}

impl Default for RigAdjustment {
    fn default() -> Self {
        Self {
            translation_keys: DAffine3::IDENTITY,
            rotation_keys: DQuat::IDENTITY,
            scale_keys: 1.0,
            joint_from_source: DAffine3::IDENTITY,
            source_from_mesh: DAffine3::IDENTITY,
            deformer: None,
        }
    }
}

impl RigAdjustment {
    /// Whether it changes any key.
    pub fn changes_keys(&self) -> bool {
        self.translation_keys != DAffine3::IDENTITY || self.rotation_keys != DQuat::IDENTITY || self.scale_keys != 1.0
    }

    /// A channel with its keys converted. `None` if that leaves them as they are.
    pub fn adjusted_channel(&self, channel: &Channel) -> Option<Channel> {
        let vector = |value: &[f32]| Vec3::from_slice(value).as_dvec3();
        match (channel.property, channel.width()) {
            (Property::Translation, 3) if self.translation_keys != DAffine3::IDENTITY => {
                Some(channel.mapped(|value, is_tangent| {
                    let turned = self.translation_keys.transform_vector3(vector(value));
                    let moved = if is_tangent { turned } else { turned + self.translation_keys.translation };
                    moved.as_vec3().to_array().to_vec()
                }))
            }
            (Property::Rotation, 4) if self.rotation_keys != DQuat::IDENTITY => Some(
                channel.mapped(|value, _| (self.rotation_keys.as_quat() * Quat::from_slice(value)).to_array().to_vec()),
            ),
            (Property::Scale, 3) if self.scale_keys != 1.0 => {
                Some(channel.mapped(|value, _| (vector(value) * self.scale_keys).as_vec3().to_array().to_vec()))
            }
            _ => None,
        }
    }

    /// The keys that give `shown` once they are converted.
    pub fn keys_for(&self, shown: &Transform) -> Transform {
        Transform {
            translation: self.translation_keys.inverse().transform_point3(shown.translation),
            rotation: self.rotation_keys.inverse() * shown.rotation,
            shear: shown.shear,
            scale: shown.scale / self.scale_keys,
        }
    }
}

impl Scene {
    /// The source node whose skin and morph weights a node uses: its own, unless it is a part of another's mesh.
    #[inline]
    pub fn deformer(&self, id: NodeId) -> Option<(PlacementId, u32)> {
        let node = self.get(id)?;
        match (node.details.rig.as_ref().and_then(|rig| rig.deformer), node.origin) {
            (Some(deformer), _) => Some(deformer),
            (None, NodeSource::Source { placement, index }) => Some((placement, index)),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn deformer_in_asset(&self, id: NodeId) -> Option<(&Asset, &AssetNode)> {
        let (placement, index) = self.deformer(id)?;
        let asset = self.asset(self.placement(placement).asset);
        Some((asset, asset.nodes.get(index as usize)?))
    }

    /// The living nodes that use this source node's skin and morph weights without being it.
    pub(crate) fn parts_deformed_by(&self, deformer: (PlacementId, u32)) -> impl Iterator<Item = NodeId> + '_ {
        self.deformed_parts.range((deformer, NodeId(0))..=(deformer, NodeId(u32::MAX))).map(|part| part.1)
    }

    /// Whether a living part uses the skin or morph weights of a node of the placement with this key.
    pub fn deforms_parts(&self, placement: StableId) -> bool {
        self.deformed_parts.iter().any(|((deformer, _), _)| self.placement(*deformer).key == placement)
    }

    /// The inverse bind matrix for each of [`Scene::joints`], after any adjustment.
    pub fn inverse_binds(&self, id: NodeId) -> Vec<DMat4> {
        let in_file = self.skin(id).into_iter().flat_map(|skin| &skin.inverse_binds);
        self.joints(id).into_iter().zip(in_file).map(|(joint, matrix)| self.adjusted_bind(id, joint, *matrix)).collect()
    }

    pub(crate) fn adjusted_bind(&self, skinned: NodeId, joint: NodeId, mut matrix: DMat4) -> DMat4 {
        if let Some(rig) = &self[joint].details.rig {
            matrix = DMat4::from(rig.joint_from_source) * matrix;
        }
        if let Some(rig) = &self[skinned].details.rig {
            matrix *= DMat4::from(rig.source_from_mesh);
        }
        matrix
    }
}
