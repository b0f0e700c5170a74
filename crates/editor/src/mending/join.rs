//! Joins the selected meshes into the active node, with one primitive for each material.

use std::collections::HashMap;

use glam::DAffine3;
use maquette_geom::invert;
use maquette_scene::{DerivedMesh, Edit, JoinedMesh, MaterialId, NodeId, NodeProperties, Property, Scene};

use super::flatten::is_plain_group;
use super::parent_space::has_other_extensions;
use super::separate::{assigned_material, copy_assignments, has_own_weights, replace_mesh, share_deformation};
use super::ungroup::{dissolve, removable, why_needed};
use super::workspace::{Workspace, adjust_rig, require_storable};
use crate::node_set::NodeSet;
use crate::operations::file_scenes::{has_several_scenes, scenes_showing};
use crate::operations::offset_parent::is_animated;
use crate::operations::ranges::has_light_or_camera;
use crate::refusal::{Outcome, Refusal, require};

/// Each GPU instance becomes an entry of the recipe, so only this many of one node are joined.
const MAX_JOINED_INSTANCES: usize = 1000;

pub(super) fn join(workspace: &mut Workspace<'_>) -> Outcome {
    let Some(active) = workspace.document.selection.active() else { return Ok(()) };
    let mut meshes = workspace.selected_meshes();
    let scene = workspace.scene();
    // Selecting everything may leave a light or a camera active, which would carry the mesh about.
    let is_only_light_or_camera = has_light_or_camera(scene, active) && scene.mesh(active).is_none();
    let target = meshes.first().copied().filter(|_| is_only_light_or_camera).unwrap_or(active);
    let label = scene.label(target);
    require(!scene.is_locked(target), &format!("{label} is locked"))?;
    require(
        scene.gpu_instances(target).is_none(),
        &format!("{label} has GPU instances, which would repeat all that is joined"),
    )?;
    let target_from_world =
        invert(&scene.world(target)).ok_or_else(|| Refusal::new(format!("{label} has a zero scale")))?;
    meshes.sort_by_key(|&id| id != target);
    let members = joinable(workspace, target, &meshes);
    let scene = workspace.scene();
    let (owners, parts): (Vec<NodeId>, Vec<_>) =
        join_entries(workspace, target, &members, &target_from_world).into_iter().unzip();
    let primitive_count: usize = parts.iter().map(|part| part.1.mesh.primitives.len()).sum();
    let joined = workspace.evaluator.join(parts).map_err(|cause| Refusal::new(cause.to_string()))?;
    if members.iter().all(|&id| id == target) && joined.origins.len() == primitive_count {
        return workspace.stage_or_notify(Vec::new(), "Select the meshes to join, and last the one to keep");
    }
    require_storable(&joined.derived)?;
    let mut details = without_assignments(&scene[target].details);
    for (index, &[part, origin]) in (0..).zip(&joined.origins) {
        copy_assignments(&scene[owners[part as usize]].details, origin, &mut details, index);
    }
    replace_mesh(&mut details, joined.derived);
    if members[0] != target {
        share_deformation(scene, members[0], &mut details);
    }
    // A node that gets its own pieces back is its own deformer.
    let own = scene
        .source(target)
        .and(scene.deformer(target))
        .filter(|_| scene[target].details.rig.as_ref().is_none_or(|rig| rig.deformer.is_none()));
    adjust_rig(&mut details, |rig| rig.deformer = rig.deformer.filter(|&deformer| Some(deformer) != own));
    workspace.document.stage(vec![Edit::Details(target, Box::new(details))])?;
    remove_joined(workspace, target, &members)?;
    workspace.document.selection.set(&[target]);
    Ok(())
}

/// Those of `meshes` that look the same in every pose as part of `target`. The others are reported.
fn joinable(workspace: &mut Workspace<'_>, target: NodeId, meshes: &[NodeId]) -> Vec<NodeId> {
    let mut members: Vec<NodeId> = Vec::new();
    for &id in meshes {
        match why_apart(workspace.scene(), target, members.first().copied(), id) {
            Some(reason) => workspace.skip(id, reason),
            None => members.push(id),
        }
    }
    members
}

/// Why `id` cannot be joined, if it cannot. `first` is the first mesh, whose skin and morph weights the result has.
fn why_apart(scene: &Scene, target: NodeId, first: Option<NodeId>, id: NodeId) -> Option<&'static str> {
    if id == target {
        return None;
    }
    let driver = |id: NodeId, drives: &dyn Fn(NodeId) -> bool| scene.lineage(id).find(|&above| drives(above));
    let moves = |id| is_animated(scene, id);
    let hides = |id: NodeId| scene.is_driven(id, Property::Visible) || scene[id].details.invisible;
    let has_morphs = |id| {
        scene.mesh(id).is_some_and(|mesh| mesh.primitives.iter().any(|own| !own.geometry.morph_targets.is_empty()))
    };
    let first = first.unwrap_or(id);
    let has_other_skin =
        scene.joints(id) != scene.joints(first) || scene.inverse_binds(id) != scene.inverse_binds(first);
    let mixes_weights = id != first && has_morphs(id) && [id, first].iter().any(|&own| has_own_weights(scene, own));
    let reasons = [
        (has_other_skin, "only meshes with the same skin can be joined"),
        (scene.skin(id).is_none() && driver(id, &moves) != driver(target, &moves), "clips move the meshes apart"),
        (driver(id, &hides) != driver(target, &hides), "the meshes are not shown together"),
        (mixes_weights, "a clip or a node sets the morph weights"),
        (scene.instance_count(id) > MAX_JOINED_INSTANCES, "there are too many GPU instances to join"),
        (has_other_extensions(scene, id), "an extension may depend on the node"),
        (
            has_several_scenes(scene) && scenes_showing(scene, id) != scenes_showing(scene, target),
            "the meshes are in different scenes",
        ),
    ];
    reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
}

fn without_assignments(details: &NodeProperties) -> NodeProperties {
    NodeProperties { materials: Vec::new(), variant_materials: Default::default(), ..details.clone() }
}

/// The entries of the recipe with their meshes, each after the node that it comes from.
fn join_entries(
    workspace: &Workspace<'_>,
    target: NodeId,
    members: &[NodeId],
    target_from_world: &DAffine3,
) -> Vec<(NodeId, (JoinedMesh, DerivedMesh))> {
    let scene = workspace.scene();
    let mut parts = Vec::new();
    // The primitives that were assigned a material, which is `None` if it depends on the variant.
    let mut assigned: Vec<([u32; 2], Option<MaterialId>)> = Vec::new();
    // For each material, the primitive that all others with it are merged into. One that has it from its file is best.
    let mut leaders: HashMap<MaterialId, [u32; 2]> = HashMap::new();
    for (id, derived) in members.iter().filter_map(|&id| Some((id, workspace.mesh_of(id)?))) {
        let details = &scene[id].details;
        // Skinned meshes with equal binds share one space already.
        let is_in_place = id == target || scene.skin(id).is_some();
        let matrix = if is_in_place { DAffine3::IDENTITY } else { *target_from_world * scene.world(id) };
        for instance in scene.instance_matrices(id) {
            for (index, primitive) in (0..).zip(&derived.mesh.primitives) {
                let place = [parts.len() as u32, index];
                if details.variant_materials.iter().any(|entry| entry.primitive == index) {
                    assigned.push((place, None));
                } else if let Some(material) = assigned_material(details, index) {
                    assigned.push((place, Some(material)));
                } else if let Some(material) =
                    scene.material_of(id, index as usize).filter(|_| primitive.variants.is_empty())
                {
                    leaders.entry(material).or_insert(place);
                }
            }
            let entry =
                JoinedMesh { recipe: derived.recipe.clone(), matrix: matrix * instance, merged_into: Vec::new() };
            parts.push((id, (entry, derived.clone())));
        }
    }
    for (place @ [part, index], material) in assigned {
        let (_, (entry, _)) = &mut parts[part as usize];
        entry.merged_into.push((index, material.map_or(place, |material| *leaders.entry(material).or_insert(place))));
    }
    parts
}

/// Removes the joined nodes, and the selected groups that held nothing else. One that is still needed loses its mesh.
fn remove_joined(workspace: &mut Workspace<'_>, target: NodeId, members: &[NodeId]) -> Outcome {
    let scene = workspace.scene();
    let is_above_target: NodeSet = scene.lineage(target).collect();
    let can_go = |id: NodeId| !is_above_target.contains(id) && why_needed(scene, id).is_none();
    let mut removed: NodeSet = members.iter().copied().filter(|&id| can_go(id)).collect();
    let selected: Vec<NodeId> = workspace.tops().into_iter().flat_map(|top| scene.subtree(top)).collect();
    for &id in selected.iter().rev().filter(|&&id| can_go(id) && is_plain_group(scene, id)) {
        if scene.children(id).iter().all(|&child| removed.contains(child)) {
            removed.insert(id);
        }
    }
    let candidates: Vec<NodeId> = selected.into_iter().filter(|&id| removed.contains(id)).collect();
    let groups = removable(workspace, &candidates);
    dissolve(workspace, &groups)?;
    let scene = workspace.scene();
    let emptied = |&id: &NodeId| {
        let mut details = without_assignments(&scene[id].details);
        replace_mesh(&mut details, DerivedMesh::empty());
        Edit::Details(id, Box::new(details))
    };
    let edits = members.iter().filter(|&&id| id != target && scene.contains(id)).map(emptied).collect();
    workspace.document.stage(edits)
}
