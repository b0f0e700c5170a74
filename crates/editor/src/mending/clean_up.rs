//! Clean up a download: units, up axis, origin, flattening and merging in one step, with a proposal for each.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::DVec3;
use maquette_geom::Aabb;
use maquette_gizmo::format_number;
use maquette_scene::{NodeId, NodeProperties, Scene};

use super::apply_transform::apply_transform;
use super::flatten::flatten;
use super::generated_names::is_generated;
use super::merge_equal::{merge_materials, share_meshes};
use super::set_origin::move_origins;
use super::workspace::{Workspace, change_text, details_edit};
use crate::document::Document;
use crate::operations::fixes::{OriginPlace, bottom_centre, convert_units, nodes_to_fix, stand_up};
use crate::operations::motion::Motion;
use crate::operations::offset_parent::with_offset_parent;
use crate::operations::rigid_groups::bounds_of;
use crate::operations::transforms::stage_motions;
use crate::refusal::Outcome;

/// The units that a model may have been made in.
pub(crate) const UNITS: &[&str] = &["m", "cm", "mm", "in", "ft"];
/// A model longer than this is more likely in centimetres than a building, and past the second in millimetres.
const MAX_METRES: f64 = 60.0;
const MAX_CENTIMETRES: f64 = 1000.0;
/// A model stands on a plane through its origin if its lowest point is this near, as a share of its height.
const MAX_GAP: f64 = 0.02;

#[derive(Clone, Copy, Debug)]
pub(crate) struct CleanUp {
    pub(crate) unit: &'static str,
    pub(crate) is_z_up: bool,
    /// The point of the model that becomes its origin. Without one, the model stays where it is.
    pub(crate) origin: Option<OriginPlace>,
    pub(crate) flattens: bool,
    pub(crate) applies_transforms: bool,
    pub(crate) merges: bool,
}

/// The position in [`UNITS`] of the likely unit of the selection or else the scene, and whether Z is likely up.
pub(crate) fn propose(document: &Document) -> (usize, bool) {
    let scene = &document.scene;
    let nodes = nodes_to_fix(document).unwrap_or_default();
    let bounds = bounds_of(scene, &nodes);
    let mut sources = nodes.iter().flat_map(|&top| scene.subtree(top)).filter_map(|id| scene.source(id));
    let extension = sources.next().and_then(|source| scene.asset(source.0).path.extension());
    // Files for printing are in millimetres with Z up, by custom.
    let is_for_printing = extension.is_some_and(|extension| extension.eq_ignore_ascii_case("stl"));
    let unit = match bounds.size().max_element() {
        length if length > MAX_CENTIMETRES || (is_for_printing && length > 5.0) => 2,
        length if length > MAX_METRES => 1,
        _ => 0,
    };
    let gaps = (bounds.min - anchor(document, &nodes)).abs();
    let stands_along = |axis: usize| gaps[axis] < MAX_GAP * bounds.size()[axis];
    (unit, stands_along(2) && (is_for_printing || !stands_along(1)))
}

/// Where the model is to stand: a selected one where it was put, and a whole scene at the world's origin.
fn anchor(document: &Document, tops: &[NodeId]) -> DVec3 {
    match tops {
        [only] if !document.selection.is_empty() => document.scene.world(*only).translation,
        _ => DVec3::ZERO,
    }
}

pub(super) fn clean_up(workspace: &mut Workspace<'_>, choices: &CleanUp) -> Outcome {
    let anchor = anchor(workspace.document, &nodes_to_fix(workspace.document)?);
    let before = counts(workspace);
    if choices.unit != UNITS[0] {
        convert_units(workspace.document, choices.unit)?;
    }
    if choices.is_z_up {
        stand_up(workspace.document)?;
    }
    if choices.flattens {
        flatten(workspace)?;
        name_after_file(workspace)?;
    }
    if let Some(place) = choices.origin {
        stand_at(workspace, place, anchor)?;
    }
    if choices.merges {
        merge_materials(workspace)?;
        share_meshes(workspace)?;
    }
    if choices.applies_transforms {
        // Baking would give every copy of a shared mesh vertices of its own.
        let shared = nodes_with_shared_meshes(workspace.scene());
        let tops: Vec<NodeId> =
            workspace.tops().into_iter().map(|id| with_offset_parent(workspace.scene(), id)).collect();
        let selection = workspace.document.selection.snapshot();
        workspace.document.selection.set(&tops);
        apply_transform(workspace, &|id| shared.contains(&id))?;
        workspace.document.selection.set(&selection);
    }
    // The summary says it all, and is there to read for as long as the proposal is.
    workspace.document.notices.clear();
    workspace.take_reports();
    let size = bounds_of(workspace.scene(), &workspace.tops()).size().to_array().map(|side| format_number(side, 2));
    workspace.summary.push(("Size", format!("{} m", size.join(" × "))));
    for ((label, before), (_, after)) in before.into_iter().zip(counts(workspace)) {
        workspace.summary.push((label, change_text(before as u64, after as u64)));
    }
    Ok(())
}

/// Moves the model so that its bottom or its centre is at `anchor`, and puts the origin of a single node there.
fn stand_at(workspace: &mut Workspace<'_>, place: OriginPlace, anchor: DVec3) -> Outcome {
    let tops = workspace.tops();
    let scene = workspace.scene();
    let meshes = tops.iter().flat_map(|&top| scene.subtree(top)).filter(|&id| scene.is_visible(id));
    let bounds = Some(scene.exact_bounds(meshes)).filter(|bounds| !bounds.is_empty());
    let bounds = bounds.unwrap_or(Aabb::from_points([anchor]));
    let offset = anchor - if matches!(place, OriginPlace::Centre) { bounds.centre() } else { bottom_centre(&bounds) };
    if offset.length() <= 1e-6 * bounds.size().length() {
        return Ok(());
    }
    stage_motions(workspace.document, &tops, |_, _| Motion::offset(offset))?;
    match workspace.tops()[..] {
        [only] => move_origins(workspace, &[(with_offset_parent(workspace.scene(), only), anchor)]),
        _ => Ok(()),
    }
}

/// Gives a single top with a name such as `Sketchfab_model` that of its file.
fn name_after_file(workspace: &mut Workspace<'_>) -> Outcome {
    let scene = workspace.scene();
    let [top] = workspace.tops()[..] else { return Ok(()) };
    let label = scene.source(top).map(|source| scene.asset(source.0).label());
    let name = label.filter(|label| is_generated(scene[top].name()) && !is_generated(Some(label)));
    let renamed = name.map(|name| NodeProperties { name: Some(name.into()), ..scene[top].details.clone() });
    let edits = renamed.and_then(|details| details_edit(scene, top, details)).into_iter().collect();
    workspace.document.stage(edits)
}

fn nodes_with_shared_meshes(scene: &Scene) -> HashSet<NodeId> {
    let mut users: HashMap<_, Vec<NodeId>> = HashMap::new();
    for (id, mesh) in scene.walk_all().filter_map(|id| Some((id, scene.mesh(id)?))) {
        users.entry(Arc::as_ptr(mesh)).or_default().push(id);
    }
    users.into_values().filter(|users| users.len() > 1).flatten().collect()
}

fn counts(workspace: &Workspace<'_>) -> [(&'static str, usize); 3] {
    let scene = workspace.scene();
    let nodes: Vec<NodeId> = workspace.tops().into_iter().flat_map(|top| scene.subtree(top)).collect();
    let meshes = || nodes.iter().filter_map(|&id| Some((id, scene.mesh(id)?)));
    let materials =
        meshes().flat_map(|(id, mesh)| (0..mesh.primitives.len()).filter_map(move |at| scene.material_of(id, at)));
    [
        ("Nodes", nodes.len()),
        ("Meshes", meshes().map(|entry| Arc::as_ptr(entry.1)).collect::<HashSet<_>>().len()),
        ("Materials", materials.collect::<HashSet<_>>().len()),
    ]
}
