//! Makes chosen pieces of a mesh into a node of their own.

use std::sync::Arc;

use glam::DVec3;
use maquette_geom::Aabb;
use maquette_mesh::{LoosePieces, nearest_element};
use maquette_scene::{MeshParts, NodeId, Scene};

use super::separate::{Cut, stage_cuts};
use super::workspace::Workspace;
use crate::refusal::{Outcome, require};

/// Some of the pieces of one node's mesh.
#[derive(Clone, Debug)]
pub(crate) struct ChosenPieces {
    pub(crate) node: NodeId,
    pub(crate) pieces: Arc<LoosePieces>,
    /// Distinct positions among `pieces`.
    pub(crate) chosen: Vec<usize>,
}

/// The element of a node's mesh that is nearest to some point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NearestElement {
    pub(crate) primitive: usize,
    pub(crate) element: usize,
    distance: f64,
}

fn distance_to(bounds: &Aabb, point: DVec3) -> f64 {
    if bounds.is_empty() { f64::INFINITY } else { point.max(bounds.min).min(bounds.max).distance(point) }
}

/// The element nearest to a point of the world in the present pose, if any is nearer than `limit`.
pub(crate) fn nearest_in_node(scene: &Scene, id: NodeId, point: DVec3, limit: f64) -> Option<NearestElement> {
    let world = scene.mesh_world(id);
    let mut nearest: Option<NearestElement> = None;
    for (primitive, own) in scene.mesh(id)?.primitives.iter().enumerate() {
        let posed = scene.deformed(id, primitive);
        let (bounds, positions) =
            posed.as_ref().map_or((own.bounds, &own.geometry.positions), |posed| (posed.bounds(), &posed.positions));
        let matrices = scene.instance_matrices(id).map(|matrix| world * matrix);
        let mut copies: Vec<_> =
            matrices.map(|matrix| (distance_to(&bounds.transformed(&matrix), point), matrix)).collect();
        copies.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (box_distance, matrix) in copies {
            let limit = nearest.map_or(limit, |nearest| nearest.distance);
            if box_distance >= limit {
                break;
            }
            let found = nearest_element(&own.geometry, positions, &matrix, point).filter(|found| found.1 < limit);
            nearest = found.map(|(element, distance)| NearestElement { primitive, element, distance }).or(nearest);
        }
    }
    nearest
}

/// Detaches the piece nearest to `point` among the selected meshes, or else among all that are visible.
pub(super) fn detach_nearest(workspace: &mut Workspace<'_>, point: DVec3) -> Outcome {
    let scene = workspace.scene();
    let mut meshes = workspace.selected_meshes();
    if workspace.document.selection.is_empty() {
        meshes = workspace.all_meshes().into_iter().filter(|&id| scene.is_visible(id)).collect();
    }
    let mut meshes: Vec<(f64, NodeId)> =
        meshes.into_iter().map(|id| (distance_to(&scene.loose_bounds(id), point), id)).collect();
    meshes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut nearest: Option<(NodeId, NearestElement)> = None;
    for (_, id) in meshes {
        let limit = nearest.map_or(f64::INFINITY, |nearest| nearest.1.distance);
        nearest = nearest_in_node(scene, id, point, limit).map(|found| (id, found)).or(nearest);
    }
    let Some(((node, found), mesh)) = nearest.and_then(|nearest| Some((nearest, scene.mesh(nearest.0)?.clone())))
    else {
        workspace.document.notify("There is no mesh to detach a piece from");
        return Ok(());
    };
    let pieces = workspace.evaluator.loose_pieces(&mesh);
    let chosen = pieces.piece_of(found.primitive, found.element).into_iter().collect();
    detach(workspace, &[ChosenPieces { node, pieces, chosen }])
}

/// The chosen pieces of each mesh become one child of its node, and those are selected.
pub(super) fn detach(workspace: &mut Workspace<'_>, all: &[ChosenPieces]) -> Outcome {
    let mut cuts = Vec::new();
    let mut selection = Vec::new();
    for ChosenPieces { node, pieces, chosen } in all {
        let is_current = workspace.scene().mesh(*node).is_some_and(|mesh| Arc::ptr_eq(mesh, pieces.mesh()));
        require(is_current, "the mesh has changed meanwhile")?;
        let label = workspace.scene().label(*node);
        if chosen.len() == pieces.keys().len() {
            workspace.document.notify(format!("That is all of {label}, which is a node already"));
            selection.push(*node);
            continue;
        }
        workspace.evaluator.add_loose_pieces(pieces.clone());
        let parts = MeshParts::Pieces(chosen.iter().map(|&piece| pieces.keys()[piece]).collect());
        cuts.push(Cut { node: *node, children: vec![(label, parts.clone())], all: parts });
    }
    selection.extend(stage_cuts(workspace, cuts)?);
    workspace.document.selection.set(&selection);
    Ok(())
}
