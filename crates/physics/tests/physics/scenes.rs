//! Scenes made of the built-in shapes.

use glam::{DQuat, DVec3};
use maquette_scene::{Edit, Node, NodeId, Scene, Shape, StableId, Transform};

pub(crate) fn placed(at: [f64; 3], size: [f64; 3]) -> Transform {
    Transform { scale: size.into(), ..Transform::from_translation(at.into()) }
}

pub(crate) fn tilted(transform: Transform) -> Transform {
    Transform { rotation: DQuat::from_axis_angle(DVec3::new(1.0, 0.0, 0.3).normalize(), 0.45), ..transform }
}

pub(crate) fn add(scene: &mut Scene, shape: Shape, transform: Transform) -> NodeId {
    let id = scene.reserve_id();
    let mut node = Node { transform, slot: scene.last_slot(None), ..Node::made(StableId::random(), shape.name()) };
    node.details.shape = Some(shape);
    scene.apply(vec![Edit::Insert(vec![(id, node)])]).unwrap();
    id
}

/// A scene with a floor whose top is at height one.
pub(crate) fn with_floor() -> Scene {
    let mut scene = Scene::new();
    add(&mut scene, Shape::Cube, placed([0.0, 0.5, 0.0], [40.0, 1.0, 40.0]));
    scene
}
