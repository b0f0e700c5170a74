use std::sync::Arc;

use glam::{DAffine3, Vec3};
use maquette_mesh::Evaluator;
use maquette_scene::{
    DerivedMesh, Geometry, JoinedMesh, Mesh, MeshStep, MorphTarget, Primitive, Scene, Shape, VertexAttribute,
};

pub(crate) fn evaluator() -> Evaluator {
    Evaluator::new(&Scene::new())
}

pub(crate) fn mesh(parts: impl IntoIterator<Item = Geometry>) -> DerivedMesh {
    let primitives: Vec<_> = parts.into_iter().map(|part| Primitive::new(Arc::new(part), None)).collect();
    let primitive_sources = vec![None; primitives.len()];
    DerivedMesh { mesh: Arc::new(Mesh { primitives, ..Mesh::default() }), primitive_sources, ..DerivedMesh::empty() }
}

pub(crate) fn shape(shape: Shape) -> Geometry {
    Geometry::clone(&shape.mesh().primitives[0].geometry)
}

pub(crate) fn only(derived: &DerivedMesh) -> &Geometry {
    assert_eq!(derived.mesh.primitives.len(), 1);
    &derived.mesh.primitives[0].geometry
}

pub(crate) fn after(geometry: Geometry, step: MeshStep) -> Geometry {
    only(&evaluator().then(&mesh([geometry]), step).expect("the step changes the mesh")).clone()
}

pub(crate) fn joined(parts: impl IntoIterator<Item = (Geometry, DAffine3)>) -> DerivedMesh {
    let entry = |(geometry, matrix)| {
        let derived = mesh([geometry]);
        (JoinedMesh { recipe: derived.recipe.clone(), matrix, merged_into: Vec::new() }, derived)
    };
    evaluator().join(parts.into_iter().map(entry).collect()).unwrap().derived
}

/// Adds a morph target, skin weights and a custom attribute that can each be told from the vertex's position.
pub(crate) fn with_every_attribute(mut geometry: Geometry) -> Geometry {
    let positions = &geometry.positions;
    geometry.influences =
        vec![positions.iter().map(|point| ([0, 1, 0, 0], [point.y, 1.0 - point.y, 0.0, 0.0])).collect()];
    geometry.morph_targets = vec![MorphTarget { positions: positions.clone(), ..MorphTarget::default() }];
    let values = positions.iter().flat_map(|point| [point.x, point.z]).collect();
    geometry.other_attributes = vec![VertexAttribute { name: "_HEAT".into(), width: 2, values, integer_type: None }];
    geometry
}

pub(crate) fn assert_every_attribute(geometry: &Geometry) {
    let expected = with_every_attribute(geometry.clone());
    assert_eq!(geometry.influences, expected.influences);
    assert_eq!(geometry.morph_targets[0].positions, expected.morph_targets[0].positions);
    assert_eq!(geometry.other_attributes, expected.other_attributes);
}

pub(crate) fn triangles(geometry: &Geometry) -> impl Iterator<Item = [Vec3; 3]> {
    geometry.indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|index| geometry.positions[index as usize]))
}

/// Negative for a closed surface that is inside out.
pub(crate) fn volume(geometry: &Geometry) -> f32 {
    triangles(geometry).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// Whether every corner's normal is that of its triangle.
pub(crate) fn is_flat(geometry: &Geometry) -> bool {
    triangles(geometry).zip(geometry.indices.chunks(3)).all(|([a, b, c], corners)| {
        let normal = (b - a).cross(c - a).normalize();
        corners.iter().all(|&corner| geometry.normals[corner as usize].abs_diff_eq(normal, 2e-3))
    })
}
