//! The box round the selection along any axes. It is cached, so that hovering its grips reads no vertices.

use std::cell::Cell;

use glam::{DAffine3, DMat3, DVec3};
use maquette_geom::{Aabb, Camera, invert};
use maquette_scene::Revision;

use super::Document;
use crate::Pivot;
use crate::operations::rigid_groups::RigidGroups;

/// A box along unit axes, which may be sheared or left-handed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OrientedBox {
    pub(crate) world_from_box: DAffine3,
    pub(crate) bounds: Aabb,
}

impl OrientedBox {
    pub(crate) fn axis(&self, axis: usize) -> DVec3 {
        self.world_from_box.matrix3.col(axis)
    }

    /// The world point that lies from -1 to 1 of the way from the centre to the sides.
    pub(crate) fn point(&self, shares: DVec3) -> DVec3 {
        self.world_from_box.transform_point3(self.bounds.centre() + self.bounds.size() * 0.5 * shares)
    }

    /// The middle of the edge along `axis` that is easiest to see, as the shares of [`OrientedBox::point`].
    pub(crate) fn outer_edge(&self, axis: usize, camera: &Camera) -> DVec3 {
        let toward_eye = camera.toward_eye(self.point(DVec3::ZERO));
        let near = |axis: usize| if self.axis(axis).dot(toward_eye) < -1e-6 { -1.0 } else { 1.0 };
        let shares = [[0.0, -near(1), near(2)], [-near(0), 0.0, near(2)], [near(0), -near(1), 0.0]];
        shares[axis].into()
    }
}

/// The box round the movable selection's visible geometry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SelectionBox {
    pub(crate) shape: OrientedBox,
    /// How many rigid groups it holds.
    pub(crate) group_count: usize,
}

/// The revisions of the scene and of the selection, and the axes.
type BoxCacheKey = (Revision, u64, DMat3);

#[derive(Debug, Default)]
pub(super) struct SelectionBoxCache(Cell<Option<(BoxCacheKey, Option<SelectionBox>)>>);

impl Document {
    /// The selection's box along `axes`; `None` when nothing that can move is selected.
    pub(crate) fn selection_box(&self, axes: DMat3) -> Option<SelectionBox> {
        let key = (self.scene.revision(), self.selection.revision(), axes);
        if let Some((_, known)) = self.selection_box_cache.0.get().filter(|cached| cached.0 == key) {
            return known;
        }
        let found = self.measure_selection(axes);
        self.selection_box_cache.0.set(Some((key, found)));
        found
    }

    fn measure_selection(&self, axes: DMat3) -> Option<SelectionBox> {
        let scene = &self.scene;
        let world_from_box = DAffine3::from_mat3_translation(axes, self.pivot_point(Pivot::Median)?);
        let box_from_world = invert(&world_from_box)?;
        let groups = RigidGroups::new(scene, &self.movable_selection());
        let visible = groups.members(scene).map(|member| member.0).filter(|&id| scene.is_visible(id));
        let mut bounds = scene.exact_bounds_in(&box_from_world, visible);
        if bounds.is_empty() {
            let origins = groups.heads.iter().map(|&id| box_from_world.transform_point3(scene.world(id).translation));
            bounds = Aabb::from_points(origins);
        }
        let shape = OrientedBox { world_from_box, bounds };
        bounds.size().is_finite().then_some(SelectionBox { shape, group_count: groups.heads.len() })
    }
}
