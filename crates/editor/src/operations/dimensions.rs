//! How large nodes are, and scaling them to a size.

use glam::{DAffine3, DVec3};
use maquette_geom::{Aabb, invert};
use maquette_gizmo::{Amount, TransformDelta};
use maquette_scene::{NodeId, Transform};

use super::fields::{preview_transforms, shown_transform};
use super::motion::tidied;
use super::rigid_groups::{RigidGroups, bounds_of};
use super::transforms::selected_targets;
use crate::Pivot;
use crate::document::Document;
use crate::document::anchor::local_axes;
use crate::refusal::{Outcome, require};

/// Implements [`crate::Editor::dimensions`].
pub(crate) fn dimensions(document: &Document, id: NodeId) -> Option<DVec3> {
    document.scene.get(id)?;
    let frame = DAffine3::from_mat3_translation(local_axes(&document.scene, id), document.scene.world(id).translation);
    let groups = RigidGroups::new(&document.scene, &[id]);
    let bounds =
        document.scene.exact_bounds_in(&invert(&frame)?, groups.members(&document.scene).map(|member| member.0));
    (!bounds.is_empty()).then(|| bounds.size())
}

/// Implements [`crate::Editor::transform_with_dimensions`].
pub(crate) fn transform_with_dimensions(document: &Document, id: NodeId, size: DVec3) -> Option<Transform> {
    let now = dimensions(document, id)?;
    let old = shown_transform(document, id)?;
    let growth =
        (size / now).map(|growth| if growth.is_finite() && (growth - 1.0).abs() > 1e-12 { growth } else { 1.0 });
    Some(tidied(&Transform { scale: old.scale * growth, ..old }, &old))
}

/// Implements [`crate::Editor::preview_selection_scaled`].
pub(crate) fn preview_selection_scaled(document: &mut Document, factor: f64) -> Outcome {
    document.clear_preview();
    let targets = selected_targets(document, Pivot::Median)?;
    let change = TransformDelta::in_world(Amount::Scale(DVec3::splat(factor)));
    document.preview(targets.edits_for(&change, document.pivot_point(Pivot::Median), true))
}

pub(crate) fn set_dimensions(document: &mut Document, size: DVec3) -> Outcome {
    let resize = |&id: &NodeId| Some((id, transform_with_dimensions(document, id, size)?));
    let transforms: Vec<_> =
        RigidGroups::new(&document.scene, &document.movable_selection()).heads.iter().filter_map(resize).collect();
    require(!transforms.is_empty(), "the selection has no geometry that can be resized")?;
    let is_unchanged = |(id, new): &(NodeId, Transform)| document.scene[*id].transform == *new;
    let has_flat_side =
        |id: NodeId| dimensions(document, id).is_some_and(|now| (now.cmpeq(DVec3::ZERO) & size.cmpne(now)).any());
    let only_flat_sides = transforms.iter().all(is_unchanged) && transforms.iter().any(|entry| has_flat_side(entry.0));
    require(!only_flat_sides, "scaling cannot give a flat side a thickness")?;
    document.transact("Set dimensions", |document| preview_transforms(document, transforms))
}

pub(crate) fn selection_bounds(document: &Document) -> Aabb {
    bounds_of(&document.scene, document.selection.nodes())
}
