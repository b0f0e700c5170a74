//! Playback overwrites the channels that it drives, so a change to one goes to a parent group instead: the node's
//! carrier, which is inserted when first needed.

use maquette_scene::{Edit, Node, NodeId, NodeKind, ParentLink, Property, Scene, StableId, Transform};

const CARRIER_SUFFIX: &str = " Offset";

/// Whether an animation drives the translation, the rotation and the scale.
pub(super) fn driven_channels(scene: &Scene, id: NodeId) -> [bool; 3] {
    [Property::Translation, Property::Rotation, Property::Scale].map(|property| scene.is_driven(id, property))
}

pub(super) fn is_animated(scene: &Scene, id: NodeId) -> bool {
    driven_channels(scene, id).contains(&true)
}

/// Whether playback would undo the step from `old` to `new`. Export splits a sheared node, which breaks any channel.
pub(super) fn is_overwritten(driven: [bool; 3], old: &Transform, new: &Transform) -> bool {
    let changed = [new.translation != old.translation, new.rotation != old.rotation, new.scale != old.scale];
    (0..3).any(|channel| driven[channel] && (changed[channel] || new.shear != old.shear))
}

/// The group that holds only this node and takes its changes. It is known by its name, which survives export.
pub(super) fn carrier_of(scene: &Scene, id: NodeId) -> Option<NodeId> {
    scene.parent(id).filter(|&parent| {
        scene.children(parent).len() == 1
            && scene[parent].name().is_some_and(|name| name.ends_with(CARRIER_SUFFIX))
            && scene.kind(parent) == NodeKind::Group
            && !is_animated(scene, parent)
    })
}

/// A carrier in the node's place, with no transform yet.
pub(super) fn new_carrier(scene: &Scene, id: NodeId) -> Node {
    Node { slot: scene.slot_replacing(id), ..Node::made(StableId::random(), &carrier_name(&scene.label(id))) }
}

pub(super) fn carrier_name(label: &str) -> String {
    format!("{label}{CARRIER_SUFFIX}")
}

/// Inserts `group` and puts `id` under it.
pub(super) fn wrap(id: NodeId, group_id: NodeId, group: Node) -> [Edit; 2] {
    [
        Edit::Insert(vec![(group_id, group)]),
        Edit::Place(id, ParentLink { parent: Some(group_id), ..ParentLink::default() }),
    ]
}
