//! A clip overwrites the channels that it drives, so a change to an animated node goes to a group above it: its
//! offset parent, which is inserted when first needed.

use glam::{DMat3, DVec3};
use maquette_geom::invert;
use maquette_scene::{Edit, Node, NodeId, NodeKind, ParentLink, Property, Scene, StableId, Transform};

use super::file_scenes::take_place_of;
use crate::Properties;

/// The custom property that marks an offset parent. Unlike a flag of the editor's, it survives export.
const MARKER: &str = "maquette_offset_parent";

/// Which parts of a node's transform its clips drive.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DrivenChannels {
    translation: bool,
    rotation: bool,
    scale: bool,
    /// How far the clips move it from its rest position, along each of its parent's axes.
    path_extent: DVec3,
}

impl DrivenChannels {
    /// `None` for a node that no clip moves, turns or scales.
    pub(crate) fn of(scene: &Scene, id: NodeId) -> Option<Self> {
        if !is_animated(scene, id) {
            return None;
        }
        let rest = scene[id].transform.translation;
        let path = scene.path_bounds(id).including(rest);
        Some(Self {
            translation: scene.is_driven(id, Property::Translation),
            rotation: scene.is_driven(id, Property::Rotation),
            scale: scene.is_driven(id, Property::Scale),
            path_extent: (path.max - rest).max(rest - path.min),
        })
    }

    pub(crate) fn drives_translation(&self) -> bool {
        self.translation
    }

    /// Whether changing the node's own transform from `old` to `new` changes every pose of its clips alike.
    pub(crate) fn allow(&self, old: &Transform, new: &Transform) -> bool {
        let is_overwritten = (self.translation && new.translation != old.translation)
            || (self.rotation && new.rotation != old.rotation)
            || (self.scale && new.scale != old.scale);
        // Export splits a sheared node in two, which breaks any channel.
        let is_sheared = new.shear != old.shear;
        // An uneven scale would turn with the node, and a mirrored door would swing the wrong way.
        let is_uneven = new.scale.cross(old.scale).length() > 1e-9 * new.scale.length() * old.scale.length();
        !(is_overwritten || is_sheared || self.rotation && is_uneven) && self.keeps_path(old, new)
    }

    /// Whether the change leaves the directions of the path alone, as turning a lift about the vertical does.
    fn keeps_path(&self, old: &Transform, new: &Transform) -> bool {
        let Some(inverse) = invert(&old.matrix()).filter(|_| self.translation) else { return true };
        let change = new.matrix().matrix3 * inverse.matrix3 - DMat3::IDENTITY;
        // Keys are 32-bit, so they differ from the rest position even where they do not move.
        let noise = 1e-6 * self.path_extent.max(old.translation.abs()).max_element();
        (change * DMat3::from_diagonal(self.path_extent)).abs_diff_eq(DMat3::ZERO, noise)
    }
}

pub(crate) fn is_animated(scene: &Scene, id: NodeId) -> bool {
    [Property::Translation, Property::Rotation, Property::Scale].into_iter().any(|part| scene.is_driven(id, part))
}

pub(crate) fn is_marked_as_offset_parent(node: &Node) -> bool {
    let properties = node.details.extras.as_deref().and_then(|extras| Properties::parse(Some(extras)));
    properties.is_some_and(|properties| properties.iter().any(|entry| entry == (MARKER, "true")))
}

/// The marked group that holds only this animated node.
pub(crate) fn offset_parent(scene: &Scene, id: NodeId) -> Option<NodeId> {
    scene.parent(id).filter(|&parent| {
        scene.children(parent).len() == 1
            && is_animated(scene, id)
            && is_marked_as_offset_parent(&scene[parent])
            && scene.kind(parent) == NodeKind::Group
            && !is_animated(scene, parent)
    })
}

/// The node that stands for `id` among its siblings: its offset parent, or else itself.
pub(crate) fn with_offset_parent(scene: &Scene, id: NodeId) -> NodeId {
    offset_parent(scene, id).unwrap_or(id)
}

/// An offset parent for a node with this label, with no transform and no place yet.
pub(crate) fn new_offset_parent(label: &str) -> Node {
    let mut node = Node::made(StableId::random(), &format!("{label} Offset"));
    node.details.extras = Some(format!(r#"{{"{MARKER}":true}}"#).into());
    node
}

/// An offset parent in the place of `id`, with no transform yet.
pub(crate) fn offset_parent_in_place(scene: &Scene, id: NodeId) -> Node {
    take_place_of(scene, id, new_offset_parent(&scene.label(id)))
}

/// Inserts `group` and puts `id` under it.
pub(crate) fn wrap(id: NodeId, group_id: NodeId, group: Node) -> [Edit; 2] {
    [
        Edit::Insert(vec![(group_id, group)]),
        Edit::Place(id, ParentLink { parent: Some(group_id), ..ParentLink::default() }),
    ]
}
