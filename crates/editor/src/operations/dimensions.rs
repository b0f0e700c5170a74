//! How large nodes are, and scaling them to a size.

use glam::{DAffine3, DVec3};
use maquette_geom::{Aabb, invert};
use maquette_gizmo::{Amount, TransformDelta};
use maquette_scene::{NodeId, Transform};

use super::local_axes;
use super::motion::tidied;
use super::rigid_groups::{RigidGroups, bounds_of};
use crate::refusal::{Outcome, Refusal, require};
use crate::{Editor, Pivot};

impl Editor {
    /// The size in metres of a node's subtree, or its whole character, along the node's own axes. It reads every vertex of a turned mesh.
    pub fn dimensions(&self, id: NodeId) -> Option<DVec3> {
        self.scene.get(id)?;
        let frame = DAffine3::from_mat3_translation(local_axes(&self.scene, id), self.scene.world(id).translation);
        let groups = RigidGroups::new(&self.scene, &[id]);
        let bounds = self.scene.exact_bounds_in(&invert(&frame)?, groups.members(&self.scene).map(|member| member.0));
        (!bounds.is_empty()).then(|| bounds.size())
    }

    /// The local transform that gives a node these [`Editor::dimensions`]. A flat side stays as it is.
    pub fn transform_with_dimensions(&self, id: NodeId, size: DVec3) -> Option<Transform> {
        let now = self.dimensions(id)?;
        let old = self.local_transform(id)?;
        let growth =
            (size / now).map(|growth| if growth.is_finite() && (growth - 1.0).abs() > 1e-12 { growth } else { 1.0 });
        Some(tidied(&Transform { scale: old.scale * growth, ..old }, &old))
    }

    /// Previews the selection scaled evenly about the median of its origins, so that its box grows by `factor`.
    pub fn preview_selection_scaled(&mut self, factor: f64) -> Result<(), Refusal> {
        self.clear_preview();
        let targets = self.selected_targets(Pivot::Median)?;
        let change = TransformDelta::in_world(Amount::Scale(DVec3::splat(factor)));
        self.preview(targets.edits_for(&change, self.pivot_point(Pivot::Median), true))
    }

    pub(crate) fn set_dimensions(&mut self, size: DVec3) -> Outcome {
        let resize = |&id: &NodeId| Some((id, self.transform_with_dimensions(id, size)?));
        let transforms: Vec<_> =
            RigidGroups::new(&self.scene, &self.movable_selection()).heads.iter().filter_map(resize).collect();
        require(!transforms.is_empty(), "the selection has no geometry that can be resized")?;
        let is_unchanged = |(id, new): &(NodeId, Transform)| self.scene[*id].transform == *new;
        let has_flat_side =
            |id: NodeId| self.dimensions(id).is_some_and(|now| (now.cmpeq(DVec3::ZERO) & size.cmpne(now)).any());
        let only_flat_sides =
            transforms.iter().all(is_unchanged) && transforms.iter().any(|entry| has_flat_side(entry.0));
        require(!only_flat_sides, "scaling cannot give a flat side a thickness")?;
        self.transact("Set dimensions", |editor| editor.preview_transforms(transforms))
    }

    pub(crate) fn selection_bounds(&self) -> Aabb {
        bounds_of(&self.scene, self.selection.nodes())
    }
}
