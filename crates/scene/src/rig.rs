//! Keeps clips and skins right when mending changes the spaces that their numbers are in. A file's keys and inverse
//! binds never change: each node says how they are to be converted, which also holds for a source exported again.

use glam::{DAffine3, DMat4, DQuat};

use crate::{Asset, AssetNode, NodeId, NodeSource, PlacementId, Scene, StableId};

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
