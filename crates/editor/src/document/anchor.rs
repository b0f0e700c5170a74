//! The selection's pivot and axes. They are cached, so hovering costs the same whatever is selected.

use std::cell::Cell;

use glam::{DMat3, DVec3};
use maquette_geom::Aabb;
use maquette_gizmo::{Space, TransformDelta};
use maquette_scene::{NodeId, Revision, Scene, Transform};

use super::Document;
use crate::Pivot;
use crate::operations::offset_parent::with_offset_parent;

#[derive(Clone, Copy, Debug)]
struct Anchor {
    median: DVec3,
    box_centre: DVec3,
    active: DVec3,
    axes: DMat3,
    parent_axes: DMat3,
}

/// The revisions of the scene and of the selection.
type AnchorCacheKey = (Revision, u64);

#[derive(Debug, Default)]
pub(super) struct AnchorCache(Cell<Option<(AnchorCacheKey, Option<Anchor>)>>);

impl Pivot {
    /// Whether `change` is about one point for all nodes. What is tilted onto a surface always turns as one body.
    pub(crate) fn is_shared_in(self, change: &TransformDelta) -> bool {
        self != Self::Individual || change.tilt.is_some()
    }
}

impl Document {
    /// The axes of a space that depends on the document: parent, custom, or else the active node's own.
    pub(crate) fn axes_of(&self, space: Space) -> Option<DMat3> {
        let anchor = self.anchor()?;
        Some(match space {
            Space::Parent => anchor.parent_axes,
            Space::Custom => self.custom_axes,
            _ => anchor.axes,
        })
    }

    /// The point that `pivot` stands for. Individual origins show their handles at the median.
    pub(crate) fn pivot_point(&self, pivot: Pivot) -> Option<DVec3> {
        let anchor = self.anchor()?;
        Some(match pivot {
            Pivot::Median | Pivot::Individual => anchor.median,
            Pivot::Bounds => anchor.box_centre,
            Pivot::Active => anchor.active,
            Pivot::Cursor => self.cursor,
        })
    }

    fn anchor(&self) -> Option<Anchor> {
        let key = (self.scene.revision(), self.selection.revision());
        if let Some((_, anchor)) = self.anchor_cache.0.get().filter(|cached| cached.0 == key) {
            return anchor;
        }
        let movable = self.movable_selection();
        let anchor = movable.last().map(|&active| {
            let origin = |id: &NodeId| self.scene.world(*id).translation;
            let tops = self.scene.topmost(&movable);
            Anchor {
                median: mean_origin(&self.scene, &tops),
                box_centre: Aabb::from_points(tops.iter().map(origin)).centre(),
                active: origin(&active),
                axes: local_axes(&self.scene, active),
                parent_axes: parent_axes(&self.scene, active),
            }
        });
        let anchor = anchor.filter(|anchor| anchor.median.is_finite());
        self.anchor_cache.0.set(Some((key, anchor)));
        anchor
    }
}

pub(crate) fn mean_origin(scene: &Scene, nodes: &[NodeId]) -> DVec3 {
    nodes.iter().map(|&id| scene.world(id).translation).sum::<DVec3>() / nodes.len().max(1) as f64
}

/// The normalised columns of the world matrix. A zero scale still has its axis, and the result always inverts.
pub(crate) fn local_axes(scene: &Scene, id: NodeId) -> DMat3 {
    let world = scene.world(id);
    let column = |axis: usize| {
        let unscaled =
            || (scene.parent_world(id).matrix3 * scene[id].transform.unscaled().col(axis)).normalize_or_zero();
        world.matrix3.col(axis).try_normalize().unwrap_or_else(unscaled)
    };
    let axes = DMat3::from_cols(column(0), column(1), column(2));
    if axes.determinant().abs() > 1e-9 {
        return axes;
    }
    Some(DMat3::from_quat(Transform::from_matrix(&world).rotation)).filter(DMat3::is_finite).unwrap_or(DMat3::IDENTITY)
}

/// The [`local_axes`] of a node's parent, or the world's for a root. An offset parent counts as part of its node.
pub(crate) fn parent_axes(scene: &Scene, id: NodeId) -> DMat3 {
    scene.parent(with_offset_parent(scene, id)).map_or(DMat3::IDENTITY, |parent| local_axes(scene, parent))
}
