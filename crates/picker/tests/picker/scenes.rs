//! Scenes for the tests and the benchmarks.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, Vec3};
use maquette_geom::{Camera, Projection};
use maquette_scene::{
    Asset, AssetNode, Edit, FileScene, Geometry, Mesh, Node, NodeId, Primitive, Scene, Shape, StableId, Topology,
    Transform,
};

pub(crate) const ALL: &dyn Fn(NodeId) -> bool = &|_| true;
pub(crate) const CENTRE: DVec2 = DVec2::new(400.0, 300.0);

pub(crate) fn placed(translation: [f64; 3], scale: [f64; 3]) -> Transform {
    Transform { translation: translation.into(), scale: scale.into(), ..Transform::IDENTITY }
}

pub(crate) fn at(x: f64, y: f64, z: f64) -> Transform {
    placed([x, y, z], [1.0; 3])
}

pub(crate) fn turned(transform: Transform, axis: DVec3, angle: f64) -> Transform {
    Transform { rotation: DQuat::from_axis_angle(axis.normalize(), angle), ..transform }
}

pub(crate) fn add(scene: &mut Scene, shape: Shape, transform: Transform) -> NodeId {
    let id = scene.reserve_id();
    let mut node = Node { transform, ..Node::made(StableId(id.index() as u64 + 1), shape.name()) };
    node.details.shape = Some(shape);
    scene.apply(vec![Edit::Insert(vec![(id, node)])]).unwrap();
    id
}

pub(crate) fn geometry(topology: Topology, positions: &[[f32; 3]]) -> Geometry {
    let indices = (0..positions.len() as u32).collect();
    Geometry {
        topology,
        indices,
        positions: positions.iter().copied().map(Vec3::from).collect(),
        ..Geometry::default()
    }
}

/// A bumpy sheet over the unit square of X and Z, with two triangles to a cell.
pub(crate) fn terrain(cells: u32) -> Geometry {
    let grid = |side: u32| (0..side).flat_map(move |row| (0..side).map(move |column| (row, column)));
    let vertex = |(row, column): (u32, u32)| {
        let (x, z) = (column as f32 / cells as f32, row as f32 / cells as f32);
        Vec3::new(x, 0.01 * (x * 17.0).sin() * (z * 23.0).cos(), z)
    };
    let cell = |(row, column): (u32, u32)| {
        let (back, front) = (row * (cells + 1) + column, (row + 1) * (cells + 1) + column);
        [back, front, front + 1, back, front + 1, back + 1]
    };
    let positions = grid(cells + 1).map(vertex).collect();
    Geometry { positions, indices: grid(cells).flat_map(cell).collect(), ..Geometry::default() }
}

/// An asset of one mesh, which the first of its root nodes shows.
pub(crate) fn asset(geometry: Geometry, mut nodes: Vec<AssetNode>) -> Asset {
    nodes[0].mesh = Some(0);
    let mesh = Mesh { primitives: vec![Primitive::new(Arc::new(geometry), None)], ..Mesh::default() };
    let scenes = vec![FileScene { name: None, roots: (0..nodes.len() as u32).collect() }];
    Asset { nodes, scenes, meshes: vec![Arc::new(mesh)], ..Asset::default() }
}

pub(crate) fn open(asset: Asset) -> (Scene, NodeId) {
    let scene = Scene::from_asset(Arc::new(asset)).unwrap();
    let first = scene.roots().next().unwrap();
    (scene, first)
}

pub(crate) fn showing(geometry: Geometry, transform: Transform) -> (Scene, NodeId) {
    open(asset(geometry, vec![AssetNode { transform, ..AssetNode::default() }]))
}

/// A perspective and an orthographic camera.
pub(crate) fn cameras(eye: DVec3, target: DVec3) -> [Camera; 2] {
    [Projection::Perspective { fov_y: 0.9 }, Projection::Orthographic { height: 10.0 }]
        .map(|projection| Camera::look_at(eye, target, projection, CENTRE * 2.0))
}
