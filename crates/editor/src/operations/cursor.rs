//! Snapping the selection to a point and to the grid.

use glam::DVec3;
use maquette_geom::round_significant;

use super::transforms::move_each;
use crate::document::Document;
use crate::document::anchor::mean_origin;
use crate::refusal::{Outcome, Refusal, require};

pub(crate) fn selection_to_grid(document: &mut Document, step: f64) -> Outcome {
    require(step > 0.0, "the step must be more than zero")?;
    move_each(document, "Selection to grid", |_, origin| on_grid(origin, step) - origin)
}

pub(crate) fn gather_at(document: &mut Document, goal: DVec3, keeps_offsets: bool) -> Outcome {
    let median = median_origin(document);
    move_each(document, "Move", |_, origin| goal - if keeps_offsets { median } else { origin })
}

pub(crate) fn active_origin(document: &Document) -> Outcome<DVec3> {
    let active = document.selection.active().ok_or_else(|| Refusal::new("nothing is selected"))?;
    Ok(document.scene.world(active).translation)
}

pub(crate) fn median_origin(document: &Document) -> DVec3 {
    mean_origin(&document.scene, &document.scene.topmost(document.selection.nodes()))
}

pub(crate) fn on_grid(point: DVec3, step: f64) -> DVec3 {
    point.map(|value| round_significant((value / step).round() * step))
}
