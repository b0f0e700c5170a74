//! Keeps a node in its place in the world, in every pose, when the space of its parent changes.

use glam::{DAffine3, DMat3, DQuat};
use maquette_scene::{Edit, NodeId, NodeProperties, Property, Scene, Transform};

use super::workspace::{adjust_rig, details_edit};
use crate::operations::motion::tidied;
use crate::operations::offset_parent::is_animated;

/// How far from even a scale may be and still count as even. Files hold 32-bit numbers, and bones collect noise.
const EVENNESS_TOLERANCE: f64 = 1e-4;

/// An even scale and a rotation: the only changes that can pass through a rotation or a scale that a clip drives.
#[derive(Clone, Copy, Debug)]
pub(super) struct Similarity {
    /// Negative for a mirror.
    pub(super) scale: f64,
    pub(super) rotation: DQuat,
}

impl Similarity {
    /// The similarity that `linear` is; `None` for an uneven or zero scale, or shear.
    pub(super) fn of(linear: DMat3) -> Option<Self> {
        let nearest = Self::nearest(linear);
        let unit = linear / nearest.scale;
        (unit.transpose() * unit).abs_diff_eq(DMat3::IDENTITY, EVENNESS_TOLERANCE).then_some(nearest)
    }

    /// The similarity of a matrix that is known to be one but for noise.
    pub(super) fn nearest(linear: DMat3) -> Self {
        let scale = linear.x_axis.length().copysign(linear.determinant());
        let rotation = Transform::from_matrix(&DAffine3::from_mat3(linear / scale)).rotation;
        Self { scale: if (scale - 1.0).abs() < 1e-12 { 1.0 } else { scale }, rotation }
    }
}

/// Whether a clip turns or scales the node.
pub(super) fn is_turned_or_scaled(scene: &Scene, id: NodeId) -> bool {
    scene.is_driven(id, Property::Rotation) || scene.is_driven(id, Property::Scale)
}

/// Converts the keys of the channels that drive a node: positions by `change`, and the rest by `turn`.
pub(super) fn convert_keys(
    scene: &Scene,
    id: NodeId,
    change: &DAffine3,
    turn: Similarity,
    details: &mut NodeProperties,
) {
    if is_animated(scene, id) {
        adjust_rig(details, |rig| {
            rig.translation_keys = *change * rig.translation_keys;
            rig.rotation_keys = turn.rotation * rig.rotation_keys;
            rig.scale_keys *= turn.scale;
        });
    }
}

/// The node's transform under a parent whose space is `change` times the old one. Its keys in `details` follow.
/// For an animated node `change` must be a [`Similarity`].
pub(super) fn in_new_parent(scene: &Scene, id: NodeId, change: &DAffine3, details: &mut NodeProperties) -> Transform {
    let old = scene[id].transform;
    if !is_animated(scene, id) {
        return tidied(&old.transformed_by(change), &old);
    }
    let similarity = Similarity::nearest(change.matrix3);
    convert_keys(scene, id, change, similarity, details);
    let translation = change.transform_point3(old.translation);
    let new = Transform {
        translation,
        rotation: similarity.rotation * old.rotation,
        scale: old.scale * similarity.scale,
        ..old
    };
    tidied(&new, &old)
}

/// The edits that give a node this transform and these properties, as far as it lacks them.
pub(super) fn node_edits(
    scene: &Scene,
    id: NodeId,
    transform: Transform,
    details: NodeProperties,
) -> impl Iterator<Item = Edit> + use<> {
    let moved = (scene[id].transform != transform).then_some(Edit::Transform(id, transform));
    moved.into_iter().chain(details_edit(scene, id, details))
}

/// Whether the node has extensions, such as colliders or levels of detail, that may depend on it and its space.
pub(super) fn has_other_extensions(scene: &Scene, id: NodeId) -> bool {
    scene.source_node(id).is_some_and(|source| source.has_other_extensions)
}
