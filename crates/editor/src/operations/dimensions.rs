//! How large nodes are, and scaling them to a size.

use glam::{DAffine3, DVec3};
use maquette_geom::{Aabb, invert};
use maquette_gizmo::{Amount, TransformDelta};
use maquette_scene::{NodeId, Transform};

use super::local_axes;
use super::motion::tidied;
use crate::refusal::{Outcome, Refusal, require};
use crate::{Editor, Pivot};

impl Editor {
    /// The size in metres of a node's subtree along the node's own axes. It reads every vertex of a turned mesh.
    pub fn dimensions(&self, id: NodeId) -> Option<DVec3> {
        self.scene.get(id)?;
        let frame = DAffine3::from_mat3_translation(local_axes(&self.scene, id), self.scene.world(id).translation);
        let bounds = self.scene.exact_bounds_in(&invert(&frame)?, self.scene.subtree(id));
        (!bounds.is_empty()).then(|| bounds.size())
    }

    /// The local transform that gives a node these [`Editor::dimensions`]. A flat side stays as it is.
    pub fn transform_with_dimensions(&self, id: NodeId, size: DVec3) -> Option<Transform> {
        let (now, old) = (self.dimensions(id)?, self.scene[id].transform);
        let growth =
            (size / now).map(|growth| if growth.is_finite() && (growth - 1.0).abs() > 1e-12 { growth } else { 1.0 });
        Some(tidied(&Transform { scale: old.scale * growth, ..old }, &old))
    }

    /// Previews the selection scaled evenly about the median of its origins, so that its box grows by `factor`.
    pub fn preview_selection_scaled(&mut self, factor: f64) -> Result<(), Refusal> {
        self.clear_preview();
        let movers = self.selected_movers(Pivot::Median)?;
        let change = TransformDelta::in_world(Amount::Scale(DVec3::splat(factor)));
        self.preview(movers.edits_for(&change, self.pivot_point(Pivot::Median), true))
    }

    pub(crate) fn set_dimensions(&mut self, size: DVec3) -> Outcome {
        let resize = |&id: &NodeId| Some((id, self.transform_with_dimensions(id, size)?));
        let transforms: Vec<_> = self.scene.topmost(&self.movable_selection()).iter().filter_map(resize).collect();
        require(!transforms.is_empty(), "the selection has no geometry that can be resized")?;
        self.transact("Set dimensions", |editor| editor.preview_transforms(transforms))
    }

    /// The world box round a subtree's visible geometry, or without any round its origin.
    pub(super) fn subtree_bounds(&self, id: NodeId) -> Aabb {
        let scene = &self.scene;
        let bounds =
            scene.exact_bounds(scene.subtree(id).filter(|&below| scene.is_visible(below) || !scene.is_visible(id)));
        if bounds.is_empty() { Aabb::from_points([scene.world(id).translation]) } else { bounds }
    }

    pub(crate) fn selection_bounds(&self) -> Aabb {
        self.scene
            .topmost(self.selection.nodes())
            .into_iter()
            .fold(Aabb::EMPTY, |all, id| all.union(self.subtree_bounds(id)))
    }
}
