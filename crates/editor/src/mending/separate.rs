//! Moves parts of a mesh to new children of its node. The node keeps the rest, which is also where anything shows
//! that a later version of its source adds.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use maquette_geom::{Aabb, invert};
use maquette_mesh::MeshPart;
use maquette_scene::{
    DerivedMesh, Edit, MaterialId, Mesh, MeshParts, MeshStep, Node, NodeId, NodeProperties, Property, Scene, StableId,
    Track, Transform,
};

use super::workspace::{Workspace, adjust_rig, require_storable};
use crate::operations::fixes::bottom_centre;
use crate::operations::names::UniqueNames;
use crate::operations::node_limit::require_room;
use crate::refusal::Outcome;

#[derive(Clone, Copy, Debug)]
pub(crate) enum SeparateBy {
    Material,
    LoosePieces,
}

/// How to cut up one node's mesh.
pub(super) struct Cut {
    pub(super) node: NodeId,
    /// The name and the parts of each new child.
    pub(super) children: Vec<(String, MeshParts)>,
    /// All those parts together.
    pub(super) all: MeshParts,
}

pub(super) fn separate(workspace: &mut Workspace<'_>, by: SeparateBy) -> Outcome {
    let meshes = workspace.selected_meshes();
    let mut cuts = Vec::new();
    for &id in &meshes {
        workspace.report_progress(0, 1)?;
        let cut = match by {
            SeparateBy::Material => by_material(workspace.scene(), id),
            SeparateBy::LoosePieces => by_pieces(workspace, id),
        };
        cuts.extend(cut.filter(|cut| cut.children.len() > 1));
    }
    if cuts.is_empty() {
        workspace.document.notify(match by {
            _ if meshes.is_empty() => "No mesh is selected",
            SeparateBy::Material => "There is nothing to separate: each mesh has one material",
            SeparateBy::LoosePieces => "There is nothing to separate: each mesh is one piece",
        });
    }
    stage_cuts(workspace, cuts).map(drop)
}

fn by_pieces(workspace: &mut Workspace<'_>, node: NodeId) -> Option<Cut> {
    let mesh = workspace.scene().mesh(node)?.clone();
    let pieces = workspace.evaluator.loose_pieces(&mesh);
    let label = workspace.scene().label(node);
    let children = pieces.keys().iter().map(|&key| (label.clone(), MeshParts::Pieces([key].into())));
    Some(Cut { node, children: children.collect(), all: MeshParts::Pieces(pieces.keys().into()) })
}

fn by_material(scene: &Scene, node: NodeId) -> Option<Cut> {
    let mesh = scene.mesh(node)?;
    let mut groups: Vec<(Option<MaterialId>, Vec<u32>)> = Vec::new();
    let mut positions = HashMap::new();
    for index in (0..mesh.primitives.len()).filter(|&index| !mesh.primitives[index].geometry.indices.is_empty()) {
        let material = scene.material_of(node, index);
        let position = *positions.entry(material).or_insert(groups.len());
        groups.extend((position == groups.len()).then(|| (material, Vec::new())));
        groups[position].1.push(index as u32);
    }
    // Names survive a source whose primitives come in another order, but serve only if they tell the groups apart.
    let name_in_file = |index: u32| {
        let asset = scene.asset(scene.primitive_asset(node, index as usize)?);
        asset.materials.get(mesh.primitives[index as usize].material? as usize)?.name.clone()
    };
    let mut owners = HashMap::new();
    let are_distinct = groups.iter().all(|(material, indices)| {
        let mut names = indices.iter().map(|&index| name_in_file(index));
        names.all(|name| name.is_some() && *owners.entry(name).or_insert(material) == material)
    });
    let parts = |indices: &[u32]| match are_distinct {
        true => MeshParts::Materials(indices.iter().filter_map(|&index| name_in_file(index)).collect()),
        false => MeshParts::Primitives(indices.to_vec()),
    };
    let name = |material: Option<MaterialId>| material.map_or_else(|| scene.label(node), |id| scene.material_label(id));
    let children = groups.iter().map(|(material, indices)| (name(*material), parts(indices))).collect();
    let all: Vec<u32> = groups.iter().flat_map(|group| &group.1).copied().collect();
    Some(Cut { node, children, all: parts(&all) })
}

/// Makes the cuts, and returns the new nodes.
pub(super) fn stage_cuts(workspace: &mut Workspace<'_>, cuts: Vec<Cut>) -> Outcome<Vec<NodeId>> {
    let total = cuts.iter().map(|cut| cut.children.len()).sum();
    require_room(workspace.scene(), total)?;
    let wanted = cuts.iter().flat_map(|cut| &cut.children).map(|child| child.0.as_str());
    let mut names = UniqueNames::for_stems(workspace.scene(), wanted);
    let mut edits = Vec::new();
    let mut inserted = Vec::new();
    for Cut { node, children, all } in cuts {
        let Some(whole) = workspace.mesh_of(node) else { continue };
        require_storable(&whole)?;
        let mut slot = workspace.scene().last_slot(Some(node));
        for (name, parts) in children {
            workspace.report_progress(inserted.len(), total)?;
            let part = workspace.evaluator.keep(&whole, parts);
            let child = Node { slot, ..part_node(workspace, node, part, &names.unused(&name)) };
            inserted.push((workspace.document.scene.reserve_id(), child));
            slot.order += 1.0;
        }
        let MeshPart { derived, origins, .. } = workspace.evaluator.remove(&whole, all);
        let old = &workspace.scene()[node].details;
        let mut rest = old.clone();
        carry_assignments(old, &origins, &mut rest);
        replace_mesh(&mut rest, derived);
        edits.push(Edit::Details(node, Box::new(rest)));
    }
    let ids = inserted.iter().map(|entry| entry.0).collect();
    edits.extend((!inserted.is_empty()).then_some(Edit::Insert(inserted)));
    workspace.document.stage(edits).map(|()| ids)
}

/// The child of `parent` that shows a part of its mesh, with its origin at its own bottom centre.
fn part_node(workspace: &mut Workspace<'_>, parent: NodeId, part: MeshPart, name: &str) -> Node {
    let scene = &workspace.document.scene;
    let mut node = Node::made(StableId::random(), name);
    carry_assignments(&scene[parent].details, &part.origins, &mut node.details);
    node.details.instances = scene.gpu_instances(parent).cloned();
    share_deformation(scene, parent, &mut node.details);
    // A skin ignores the node's origin, and instances are placed from it.
    let has_own_origin = scene.skin(parent).is_none() && node.details.instances.is_none();
    let origin = local_bottom_centre(&part.derived.mesh, &scene.world(parent)).filter(|_| has_own_origin);
    let shift = |origin: DVec3| MeshStep::Transform(DAffine3::from_translation(-origin));
    let moved: Option<(DVec3, DerivedMesh)> =
        origin.and_then(|origin| Some((origin, workspace.evaluator.then(&part.derived, shift(origin))?)));
    let (origin, derived) = moved.unwrap_or((DVec3::ZERO, part.derived));
    node.transform = Transform::from_translation(origin);
    node.details.mesh = Some(Arc::new(derived));
    node
}

/// Makes the node with `details` follow the skin and morph weights of `like`, if that has any of its own.
pub(super) fn share_deformation(scene: &Scene, like: NodeId, details: &mut NodeProperties) {
    if scene.skin(like).is_some() || has_own_weights(scene, like) {
        let bind_space = scene[like].details.rig.as_ref().map_or(DAffine3::IDENTITY, |rig| rig.source_from_mesh);
        let own = &scene[like].details;
        details.weights = own.weights.clone();
        for track in own.tracks.iter().filter(|track| drives_weights(track)) {
            details.set_track(track.clone());
        }
        adjust_rig(details, |rig| {
            rig.deformer = scene.deformer(like);
            rig.source_from_mesh = bind_space;
        });
    }
}

/// Whether the node's morph weights are not simply those of its mesh.
pub(super) fn has_own_weights(scene: &Scene, id: NodeId) -> bool {
    let source = scene
        .deformer(id)
        .map(|(placement, index)| &scene.asset(scene.placement(placement).asset).nodes[index as usize]);
    scene.is_driven(id, Property::Weights)
        || !scene[id].details.weights.is_empty()
        || source.is_some_and(|source| source.weights.is_some())
}

/// The bottom centre of the mesh's box in the world, in the mesh's space and rounded as its vertices are.
fn local_bottom_centre(mesh: &Mesh, world: &DAffine3) -> Option<DVec3> {
    let points = mesh.primitives.iter().flat_map(|primitive| &primitive.geometry.positions);
    let bounds = Aabb::from_points(points.map(|point| world.transform_vector3(point.as_dvec3())));
    Some(invert(world)?.transform_vector3(bottom_centre(&bounds)).as_vec3().as_dvec3())
        .filter(|origin| origin.is_finite())
}

/// Gives a part the materials that were assigned to the primitives of `whole` that it was cut from.
fn carry_assignments(whole: &NodeProperties, origins: &[u32], part: &mut NodeProperties) {
    part.materials.clear();
    part.variant_materials = Default::default();
    (0..).zip(origins).for_each(|(index, &origin)| copy_assignments(whole, origin, part, index));
}

/// Gives one primitive the materials that were assigned to another, in variants too.
pub(super) fn copy_assignments(from: &NodeProperties, origin: u32, to: &mut NodeProperties, index: u32) {
    to.assign_material(index, assigned_material(from, origin));
    for entry in from.variant_materials.iter().filter(|entry| entry.primitive == origin) {
        to.assign_in_variant(&entry.variant, index, Some(entry.material));
    }
}

pub(super) fn assigned_material(details: &NodeProperties, primitive: u32) -> Option<MaterialId> {
    details.materials.binary_search_by_key(&primitive, |entry| entry.0).ok().map(|at| details.materials[at].1)
}

/// Gives a node `derived`. If that is empty, the node loses its morph weights and their keys too.
pub(super) fn replace_mesh(details: &mut NodeProperties, derived: DerivedMesh) {
    if derived.mesh.primitives.is_empty() {
        details.weights = Default::default();
        details.tracks = details.tracks.iter().filter(|track| !drives_weights(track)).cloned().collect();
    }
    details.mesh = Some(Arc::new(derived));
}

fn drives_weights(track: &Track) -> bool {
    matches!(track.property(), Property::Weights | Property::Weight(_))
}
