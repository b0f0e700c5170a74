use glam::{DAffine3, DVec3, Vec3};
use maquette_scene::{Geometry, MeshStep, Shape};

use crate::support::*;

#[test]
fn the_angle_decides_which_edges_are_smooth() {
    let bare = with_every_attribute(Geometry { normals: Vec::new(), uvs: Default::default(), ..shape(Shape::Cube) });
    let hard = after(bare.clone(), MeshStep::SmoothNormals(89_f64.to_radians()));
    assert!(is_flat(&hard));
    assert_eq!(hard.positions.len(), 24);
    let smooth = after(bare, MeshStep::SmoothNormals(90_f64.to_radians()));
    assert_eq!(smooth.positions.len(), 8);
    assert!(smooth.normals.iter().zip(&smooth.positions).all(|(normal, at)| normal.abs_diff_eq(at.normalize(), 1e-5)));
    assert_every_attribute(&smooth);
}

#[test]
fn a_flat_sphere_becomes_smooth_again_across_its_seam() {
    let flat = after(shape(Shape::Sphere), MeshStep::SmoothNormals(0.0));
    assert!(is_flat(&flat));
    let smooth = after(flat, MeshStep::SmoothNormals(0.5));
    assert!(smooth.normals.iter().zip(&smooth.positions).all(|(normal, at)| normal.dot(at.normalize()) > 0.999));
}

#[test]
fn morphed_normals_are_those_of_the_morphed_shape() {
    let mut plane = with_every_attribute(shape(Shape::Plane));
    plane.morph_targets[0].positions = plane.positions.iter().map(|point| Vec3::Y * point.x).collect();
    let plane = after(plane, MeshStep::SmoothNormals(0.5));
    let morphed = plane.normals[0] + plane.morph_targets[0].normals[0];
    assert!(morphed.abs_diff_eq(Vec3::new(-1.0, 1.0, 0.0).normalize(), 1e-6));
}

#[test]
fn outward_turns_only_what_faces_inwards() {
    let inside_out = after(shape(Shape::Cube), MeshStep::FlipNormals);
    assert!((volume(&inside_out) + 1.0).abs() < 1e-6 && is_flat(&inside_out));
    let mut mixed = shape(Shape::Cube);
    mixed.indices.swap(0, 1);
    let places = [0.0, 3.0, 6.0].map(|x| DAffine3::from_translation(DVec3::X * x));
    let all = joined([inside_out, mixed, shape(Shape::Cube)].into_iter().zip(places));
    let mended = after(only(&all).clone(), MeshStep::OutwardNormals);
    assert!((volume(&mended) - 3.0).abs() < 1e-5 && is_flat(&mended));
    assert!(evaluator().then(&mesh([mended]), MeshStep::OutwardNormals).is_none());
    assert!(evaluator().then(&mesh([shape(Shape::Plane)]), MeshStep::OutwardNormals).is_none());
}
