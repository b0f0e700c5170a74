use std::sync::Arc;

use glam::DVec3;
use maquette_geom::Aabb;
use maquette_picker::Picker;
use maquette_scene::{Asset, AssetNode, FileScene, Mesh, NodeId, Primitive, Topology};

use crate::scenes::{ALL, geometry, open};

/// A place of its own for each number, within ten metres of the origin along each axis.
fn scattered(number: u32) -> DVec3 {
    DVec3::new(1.3, 2.9, 4.7).map(|rate| 10.0 * (rate * f64::from(number * number)).sin())
}

#[test]
fn a_node_is_as_near_as_its_nearest_primitive() {
    let point =
        |number| Primitive::new(Arc::new(geometry(Topology::Points, &[scattered(number).as_vec3().into()])), None);
    let mesh = |index: u32| Mesh { primitives: (8 * index..8 * index + 8).map(point).collect(), ..Mesh::default() };
    let (scene, _) = open(Asset {
        nodes: (0..12).map(|index| AssetNode { mesh: Some(index), ..AssetNode::default() }).collect(),
        meshes: (0..12).map(mesh).map(Arc::new).collect(),
        scenes: vec![FileScene { name: None, roots: (0..12).collect() }],
        ..Asset::default()
    });
    let mut picker = Picker::default();
    for place in (100..150).map(scattered) {
        let distance = |node: NodeId| {
            let primitives = scene.mesh(node).unwrap().primitives.iter();
            primitives.map(|primitive| primitive.bounds.centre().distance(place)).fold(f64::INFINITY, f64::min)
        };
        let mut expected: Vec<NodeId> = scene.walk().filter(|&node| scene.mesh(node).is_some()).collect();
        expected.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        assert_eq!(picker.nearest_nodes(&scene, &Aabb::new(place, place), 5, ALL), expected[..5]);
    }
}
