//! The properties of a node's transform, relative to its parent or to the world.

use maquette_scene::{Edit, NodeId, Scene, Transform};

use super::value::field;
use super::{PropertyDef, PropertyOwner, PropertyType, PropertyUnit};
use crate::Refusal;
use crate::operations::fields::local_transforms_for;
use crate::operations::local_transform::local_transform;

/// Names a node's transform in one of two spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TransformId {
    /// A node's transform relative to its parent.
    Local(NodeId),
    /// A node's transform relative to the world.
    World(NodeId),
}

impl TransformId {
    /// The node that has the transform.
    pub fn node(self) -> NodeId {
        let (Self::Local(node) | Self::World(node)) = self;
        node
    }
}

type TransformProperty = PropertyDef<Transform>;

const TRANSFORM: &[TransformProperty] = &[
    TransformProperty::new(
        "position",
        "Position",
        PropertyType::Vector(PropertyUnit::Metres),
        field!(|node| node.translation),
    ),
    TransformProperty::new("rotation", "Rotation", PropertyType::Rotation, field!(|node| node.rotation)),
    TransformProperty::new("scale", "Scale", PropertyType::Vector(PropertyUnit::Factor), field!(|node| node.scale)),
    TransformProperty::new("shear", "Shear", PropertyType::Vector(PropertyUnit::Factor), field!(|node| node.shear))
        .listed_if(Transform::has_shear),
];

impl PropertyOwner for Transform {
    type Id = TransformId;

    const PROPERTIES: &'static [TransformProperty] = TRANSFORM;

    fn current(scene: &Scene, id: TransformId) -> Option<Self> {
        match id {
            TransformId::Local(node) => scene.contains(node).then(|| local_transform(scene, node)),
            TransformId::World(node) => scene.contains(node).then(|| scene.world_transform(node)),
        }
    }

    fn source(scene: &Scene, id: TransformId) -> Option<Self> {
        let TransformId::Local(node) = id else { return None };
        scene.source_node(node).map(|source| source.transform)
    }

    /// Locked nodes are left as they are.
    fn edits(scene: &Scene, changed: Vec<(TransformId, Self)>) -> Result<Vec<Edit>, Refusal> {
        let mut locals = Vec::new();
        let mut worlds = Vec::new();
        for (id, transform) in changed.into_iter().filter(|(id, _)| !scene.is_locked(id.node())) {
            match id {
                TransformId::Local(node) => locals.push((node, transform)),
                TransformId::World(node) => worlds.push((node, transform)),
            }
        }
        locals.extend(local_transforms_for(scene, worlds)?);
        Ok(locals.into_iter().map(|(node, transform)| Edit::Transform(node, transform)).collect())
    }

    fn label(scene: &Scene, id: TransformId) -> String {
        scene.label(id.node())
    }
}
