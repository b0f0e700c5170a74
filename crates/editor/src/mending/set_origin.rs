//! Moves a node's own origin. Its vertices and its children move back by as much, so nothing moves in the world.

use glam::{DAffine3, DVec3};
use maquette_geom::invert;
use maquette_scene::{NodeId, Scene, Transform};

use super::parent_space::{has_other_extensions, in_new_parent, is_turned_or_scaled, node_edits};
use super::workspace::{Workspace, adjust_rig};
use crate::operations::fixes::OriginPlace;
use crate::operations::motion::tidied;
use crate::operations::offset_parent::{is_animated, with_offset_parent};
use crate::operations::ranges::has_light_or_camera;
use crate::operations::rigid_groups::bounds_of;
use crate::refusal::Outcome;

/// An origin that is off by less than this share of the model's size is in place, but for 32-bit rounding.
const MIN_SHIFT: f64 = 1e-6;

pub(super) fn set_origin(workspace: &mut Workspace<'_>, place: OriginPlace) -> Outcome {
    let selected = workspace.document.movable_selection();
    let scene = workspace.scene();
    let target = |&id: &NodeId| {
        let bounds = bounds_of(scene, &[id]);
        let at = place.point(&bounds, workspace.document.cursor);
        let outer = with_offset_parent(scene, id);
        (scene.world(outer).translation.distance(at) > MIN_SHIFT * bounds.size().length()).then_some((outer, at))
    };
    let targets: Vec<(NodeId, DVec3)> = selected.iter().filter_map(target).collect();
    if targets.is_empty() {
        workspace.document.notify("The origin is there already");
    }
    move_origins(workspace, &targets)
}

/// Puts the origin of each node at a point of the world.
pub(super) fn move_origins(workspace: &mut Workspace<'_>, targets: &[(NodeId, DVec3)]) -> Outcome {
    for (done, &(id, at)) in targets.iter().enumerate() {
        workspace.report_progress(done, targets.len())?;
        let scene = workspace.scene();
        let local = invert(&scene.world(id)).map(|local_from_world| local_from_world.transform_point3(at));
        match (why_fixed(scene, id), local) {
            (Some(reason), _) => workspace.skip(id, reason),
            (None, None) => workspace.skip(id, "a zero scale leaves no room to move the origin in"),
            (None, Some(local)) => move_origin(workspace, id, local)?,
        }
    }
    Ok(())
}

fn why_fixed(scene: &Scene, id: NodeId) -> Option<&'static str> {
    let reasons = [
        (scene.is_joint(id), "a joint bends about its origin"),
        (is_turned_or_scaled(scene, id), "a clip turns or scales the node about its origin"),
        (has_light_or_camera(scene, id), "a light or a camera stands at the origin"),
        (scene.gpu_instances(id).is_some(), "GPU instances are placed from the origin"),
        (has_other_extensions(scene, id), "an extension may depend on the node's space"),
    ];
    reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
}

/// Moves a node's origin to `local`, a point in the node's present space.
fn move_origin(workspace: &mut Workspace<'_>, id: NodeId, local: DVec3) -> Outcome {
    let back = DAffine3::from_translation(-local);
    let scene = workspace.scene();
    let old = scene[id].transform;
    let offset = old.matrix().transform_vector3(local);
    let mut details = scene[id].details.clone();
    if is_animated(scene, id) {
        adjust_rig(&mut details, |rig| rig.translation_keys.translation += offset);
    }
    // A skinned mesh ignores its node's transform.
    if scene.skin(id).is_none() {
        workspace.bake(id, &back, &mut details)?;
    }
    let scene = workspace.scene();
    let moved = tidied(&Transform { translation: old.translation + offset, ..old }, &old);
    let mut edits: Vec<_> = node_edits(scene, id, moved, details).collect();
    for &child in scene.children(id) {
        let mut details = scene[child].details.clone();
        let transform = in_new_parent(scene, child, &back, &mut details);
        edits.extend(node_edits(scene, child, transform, details));
    }
    workspace.document.stage(edits)
}
