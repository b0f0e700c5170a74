//! Puts rotation, scale and shear into vertices.
//!
//! Going down the hierarchy, each node keeps what it must of its matrix and passes on the *residual*: the map from its
//! old space to its new one. That goes into its mesh, its inverse binds and its children.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use maquette_geom::invert;
use maquette_scene::{NodeId, NodeProperties, Property, Scene, Transform};

use super::parent_space::{
    Similarity, convert_keys, has_other_extensions, in_new_parent, is_turned_or_scaled, node_edits,
};
use super::thickness::scale_thickness;
use super::workspace::{Workspace, adjust_rig};
use crate::node_set::NodeSet;
use crate::operations::motion::tidied;
use crate::operations::offset_parent::is_animated;
use crate::operations::ranges::has_light_or_camera;
use crate::operations::rigid_groups::RigidGroups;
use crate::refusal::Outcome;

/// A matrix this near the identity is one, but for the noise of 32-bit files.
const NOISE: f64 = 1e-5;

/// What a node keeps of its matrix, besides its position.
#[derive(Clone, Copy, PartialEq)]
enum KeptTransform {
    Nothing,
    /// The direction that a light or a camera points in.
    Direction,
    /// Its own rotation, as a joint must.
    Rotation,
    /// Its own rotation and scale. Only an even scale from above passes through.
    RotationAndScale,
    /// All of it, and so nothing passes through.
    Everything,
}

/// Applies the transforms of the selected subtrees. `is_exempt` names meshes that keep theirs without a report.
pub(super) fn apply_transform(workspace: &mut Workspace<'_>, is_exempt: &dyn Fn(NodeId) -> bool) -> Outcome {
    let scene = workspace.scene();
    let tops = RigidGroups::new(scene, &workspace.tops()).roots_with_skinned(scene);
    let nodes: Vec<(NodeId, NodeId)> =
        tops.iter().flat_map(|&top| scene.subtree(top).map(move |id| (id, top))).collect();
    let top_of_joint: HashMap<NodeId, NodeId> = nodes.iter().copied().filter(|entry| scene.is_joint(entry.0)).collect();
    let plans = plan(scene, &nodes, is_exempt);
    let mut residuals: HashMap<NodeId, DMat3> = HashMap::new();
    let mut edits = Vec::new();
    let mut rescaled = Vec::new();
    for (done, (&(id, _), (keeps, reason))) in nodes.iter().zip(plans).enumerate() {
        workspace.report_progress(done, nodes.len())?;
        let scene = workspace.scene();
        let incoming = scene.parent(id).and_then(|parent| residuals.get(&parent)).copied().unwrap_or(DMat3::IDENTITY);
        let mut details = scene[id].details.clone();
        let (transform, residual) = split(scene, id, keeps, incoming, &mut details);
        if scene.is_joint(id) {
            adjust_rig(&mut details, |rig| {
                rig.joint_from_source = DAffine3::from_mat3(residual) * rig.joint_from_source
            });
        }
        let mut baked = residual;
        if scene.skin(id).is_some() {
            baked = bind_space_change(scene, id, &top_of_joint)
                .filter(|_| keeps != KeptTransform::Everything)
                .unwrap_or(DMat3::IDENTITY);
            adjust_rig(&mut details, |rig| rig.source_from_mesh *= DAffine3::from_mat3(baked.inverse()));
        }
        workspace.bake(id, &DAffine3::from_mat3(baked), &mut details)?;
        rescaled.push((id, baked.determinant().abs().cbrt()));
        residuals.insert(id, residual);
        edits.extend(node_edits(workspace.scene(), id, transform, details));
        if let Some(reason) = reason.filter(|_| !is_identity(transform.matrix().matrix3)) {
            workspace.skip(id, reason);
        }
    }
    workspace.stage_or_notify(edits, "There is no rotation or scale to apply")?;
    scale_thickness(workspace.document, &rescaled)
}

fn is_identity(linear: DMat3) -> bool {
    linear.abs_diff_eq(DMat3::IDENTITY, NOISE)
}

/// What each of `nodes` keeps, with the reason to report. It goes upwards, since a node that takes only an even scale
/// needs that of all its ancestors.
fn plan(
    scene: &Scene,
    nodes: &[(NodeId, NodeId)],
    is_exempt: &dyn Fn(NodeId) -> bool,
) -> Vec<(KeptTransform, Option<&'static str>)> {
    let mut gives_even = NodeSet::default();
    let mut plans = Vec::with_capacity(nodes.len());
    for &(id, _) in nodes.iter().rev() {
        let own = scene[id].transform;
        let is_uneven = Similarity::of(own.matrix().matrix3).is_none();
        let is_joint = scene.is_joint(id);
        let is_turned = scene.is_driven(id, Property::Rotation);
        let unless_joint = |reason| (!is_joint).then_some(reason);
        let plan = match () {
            () if is_exempt(id) => (KeptTransform::Everything, None),
            () if has_other_extensions(scene, id) => {
                (KeptTransform::Everything, Some("an extension may depend on the node's space"))
            }
            () if scene.gpu_instances(id).is_some() => {
                (KeptTransform::Everything, Some("GPU instances are placed in the node's space"))
            }
            () if scene.is_driven(id, Property::Scale) => {
                (KeptTransform::RotationAndScale, unless_joint("a clip drives the scale"))
            }
            () if invert(&own.matrix()).is_none() => {
                (KeptTransform::Everything, Some("a zero scale cannot be applied"))
            }
            () if is_uneven && gives_even.contains(id) => {
                (KeptTransform::RotationAndScale, Some("an uneven scale cannot pass into a clip or a skeleton"))
            }
            () if is_turned && has_light_or_camera(scene, id) => (KeptTransform::RotationAndScale, None),
            () if is_turned || is_joint => (KeptTransform::Rotation, unless_joint("a clip drives the rotation")),
            () if has_light_or_camera(scene, id) => (KeptTransform::Direction, None),
            () => (KeptTransform::Nothing, None),
        };
        let takes_even = is_joint || is_turned_or_scaled(scene, id) || gives_even.contains(id);
        if let Some(parent) =
            scene.parent(id).filter(|_| takes_even || (plan.0 == KeptTransform::Everything && is_animated(scene, id)))
        {
            gives_even.insert(parent);
        }
        plans.push(plan);
    }
    plans.reverse();
    plans
}

/// The node's new transform and its residual, given its parent's. Its keys in `details` follow.
fn split(
    scene: &Scene,
    id: NodeId,
    keeps: KeptTransform,
    incoming: DMat3,
    details: &mut NodeProperties,
) -> (Transform, DMat3) {
    let old = scene[id].transform;
    let change = DAffine3::from_mat3(incoming);
    let linear = incoming * old.matrix().matrix3;
    let position = Transform::from_translation(incoming * old.translation);
    let even = Similarity::nearest(incoming);
    let turned = Transform { rotation: even.rotation * old.rotation, ..position };
    let is_unscaled = !old.has_shear() && old.scale.abs_diff_eq(DVec3::ONE, NOISE);
    let (new, keys, residual) = match keeps {
        KeptTransform::Everything => return (in_new_parent(scene, id, &change, details), DMat3::IDENTITY),
        KeptTransform::Direction | KeptTransform::Rotation if incoming == DMat3::IDENTITY && is_unscaled => {
            return (old, DMat3::IDENTITY);
        }
        KeptTransform::Nothing => (position, None, linear),
        KeptTransform::Direction => {
            let z = linear.z_axis.normalize();
            let x = linear.y_axis.cross(z).normalize();
            let axes = DMat3::from_cols(x, z.cross(x), z);
            (Transform { rotation: DQuat::from_mat3(&axes), ..position }, None, axes.transpose() * linear)
        }
        KeptTransform::Rotation => {
            let stretch = Transform { shear: old.shear, scale: old.scale, ..Transform::IDENTITY }.matrix().matrix3;
            (turned, Some(1.0), stretch * even.scale)
        }
        KeptTransform::RotationAndScale => {
            // A mirror that passed through a light would turn it round.
            let sign = if has_light_or_camera(scene, id) { even.scale.signum() } else { 1.0 };
            let kept = Transform { shear: old.shear, scale: old.scale * sign, ..turned };
            (kept, Some(sign), DMat3::IDENTITY * (even.scale * sign))
        }
    };
    let rotation = if keys.is_some() { even.rotation } else { DQuat::IDENTITY };
    convert_keys(scene, id, &change, Similarity { scale: keys.unwrap_or(1.0), rotation }, details);
    (tidied(&new, &old), if residual.abs_diff_eq(DMat3::IDENTITY, 1e-12) { DMat3::IDENTITY } else { residual })
}

/// What to bake into a skinned mesh so that its vertices are as the skeleton shows them, and its inverse binds hold no
/// scale. If the rest pose is not the bind pose, only the size is known. `None` if there is nothing to bake.
fn bind_space_change(scene: &Scene, id: NodeId, top_of_joint: &HashMap<NodeId, NodeId>) -> Option<DMat3> {
    let joints = scene.joints(id);
    let frame = invert(&scene.parent_world(*top_of_joint.get(joints.first()?)?))?.matrix3;
    let skinning = |(&joint, bind)| frame * scene.world(joint).matrix3 * DMat3::from_mat4(bind);
    let matrices: Vec<DMat3> = joints.iter().zip(scene.inverse_binds(id)).map(skinning).collect();
    let size = matrices[0].determinant().cbrt();
    let is_bind_pose = matrices.iter().all(|matrix| matrix.abs_diff_eq(matrices[0], 1e-3 * size.abs()));
    let change = if is_bind_pose { matrices[0] } else { DMat3::IDENTITY * size };
    invert(&DAffine3::from_mat3(change)).map(|_| change).filter(|change| !change.abs_diff_eq(DMat3::IDENTITY, 1e-4))
}
