use glam::{DAffine3, DVec3, Vec3, Vec4};
use maquette_scene::{Geometry, Shape, Topology};

use crate::support::*;

#[test]
fn a_part_gets_the_values_that_it_was_drawn_with() {
    let mut rich = with_every_attribute(shape(Shape::Cube));
    rich.colors = vec![Vec4::X; 24];
    rich.tangents = vec![Vec4::ONE; 24];
    let bare = Geometry { normals: Vec::new(), uvs: Default::default(), ..shape(Shape::Cube) };
    let mirror = DAffine3::from_scale(DVec3::new(-2.0, 1.0, 1.0));
    let result = joined([(rich, DAffine3::IDENTITY), (bare, mirror)]);
    let both = only(&result);
    assert!((volume(both) - 3.0).abs() < 1e-6 && is_flat(both));
    assert_eq!([both.colors[0], both.colors[47]], [Vec4::X, Vec4::ONE]);
    assert_eq!([both.uvs[0].len(), both.tangents.len(), both.influences[0].len()], [48, 0, 48]);
    assert_eq!(both.other_attributes[0].values[48..], [0.0; 48]);
}

#[test]
fn each_mesh_keeps_its_own_morph_targets() {
    let part = with_every_attribute(shape(Shape::Plane));
    let result = joined([(part.clone(), DAffine3::IDENTITY), (part.clone(), DAffine3::from_scale(DVec3::splat(2.0)))]);
    let offsets: Vec<_> =
        only(&result).morph_targets.iter().map(|target| [0, 4].map(|at| target.positions[at])).collect();
    assert_eq!(offsets, [[part.positions[0], Vec3::ZERO], [Vec3::ZERO, part.positions[0] * 2.0]]);
    assert_eq!(result.mesh.weights, [0.0, 0.0]);
}

#[test]
fn lines_do_not_merge_with_triangles() {
    let lines = Geometry { topology: Topology::Lines, ..shape(Shape::Plane) };
    let result = joined([shape(Shape::Plane), lines, shape(Shape::Plane)].map(|part| (part, DAffine3::IDENTITY)));
    let counts: Vec<_> = result.mesh.primitives.iter().map(|primitive| primitive.geometry.indices.len()).collect();
    assert_eq!(counts, [12, 6]);
}
