use std::sync::Arc;

use glam::{DAffine3, DVec3};
use maquette_mesh::{Evaluator, nearest_element};
use maquette_scene::{Asset, AssetId, AssetNode, Geometry, MeshInput, MeshParts, MeshRecipe, MeshStep, Scene, Shape};

use crate::support::*;

fn row(parts: &[(Shape, f64)]) -> Geometry {
    only(&joined(parts.iter().map(|&(part, x)| (shape(part), DAffine3::from_translation(DVec3::X * x))))).clone()
}

#[test]
fn seams_and_primitives_do_not_split_a_piece() {
    let all = with_every_attribute(row(&[(Shape::Cube, 0.0), (Shape::Torus, 3.0)]));
    let part = |indices: &[u32]| Geometry { indices: indices.to_vec(), ..all.clone() };
    let whole = mesh([part(&all.indices[..12]), part(&all.indices[12..])]);
    let mut evaluator = evaluator();
    let pieces = evaluator.loose_pieces(&whole.mesh);
    assert_eq!(pieces.keys().iter().map(|key| key.elements).collect::<Vec<_>>(), [12, 1024]);
    let cube = MeshParts::Pieces([pieces.keys()[0]].into());
    assert_eq!(evaluator.keep(&whole, cube.clone()).origins, [0, 1]);
    let rest = evaluator.remove(&whole, cube);
    assert_eq!((&rest.origins[..], only(&rest.derived).positions.len()), (&[1][..], 33 * 17));
    assert_every_attribute(only(&rest.derived));
}

#[test]
fn the_nearest_element_is_measured_to_its_surface() {
    let plane = shape(Shape::Plane);
    let matrix = DAffine3::from_scale(DVec3::splat(10.0));
    let distance = |point| nearest_element(&plane, &plane.positions, &matrix, point).unwrap().1;
    assert_eq!([distance(DVec3::new(1.0, 2.0, 3.0)), distance(DVec3::new(8.0, 4.0, 0.0))], [2.0, 5.0]);
}

/// Where the centre of each piece of `old` is in `new`, then how many triangles are in none of them.
fn follow(old: &[(Shape, f64)], new: &[(Shape, f64)]) -> (Vec<Option<f64>>, usize) {
    let keys = evaluator().loose_pieces(&mesh([row(old)]).mesh).keys().to_vec();
    let nodes = vec![AssetNode { mesh: Some(0), ..AssetNode::default() }];
    let mut scene = Scene::new();
    scene.add_asset(Arc::new(Asset { nodes, meshes: vec![mesh([row(new)]).mesh], ..Asset::default() }));
    let recipe = |step| MeshRecipe::new(MeshInput::Source { asset: AssetId(0), node: 0 }, vec![step]);
    let pieces: Vec<_> = keys.iter().map(|&key| recipe(MeshStep::Keep(MeshParts::Pieces([key].into())))).collect();
    let rest = recipe(MeshStep::Remove(MeshParts::Pieces(keys.into())));
    let mut evaluator = Evaluator::new(&scene);
    evaluator.expect(pieces.iter().chain([&rest]));
    let rest = evaluator.evaluate(&rest).unwrap().mesh.triangle_count();
    let found =
        pieces.iter().map(|piece| Some(evaluator.evaluate(piece).unwrap()).filter(|piece| !piece.is_incomplete));
    (found.map(|piece| Some((piece?.mesh.bounds().centre().x * 10.0).round() / 10.0)).collect(), rest)
}

#[test]
fn pieces_are_found_in_a_changed_source_or_else_not_at_all() {
    let old = [(Shape::Cube, 0.0), (Shape::Cube, 3.0), (Shape::Torus, 6.0)];
    let reordered = [(Shape::Torus, 6.0), (Shape::Cube, 9.0), (Shape::Cube, 3.0), (Shape::Cube, 0.0)];
    assert_eq!(follow(&old, &reordered), (vec![Some(0.0), Some(3.0), Some(6.0)], 12));
    let remodelled_gone_and_moved = [(Shape::Sphere, 0.1), (Shape::Torus, 20.0)];
    assert_eq!(follow(&old, &remodelled_gone_and_moved), (vec![Some(0.1), None, Some(20.0)], 0));
    assert_eq!(follow(&[(Shape::Cube, 0.0), (Shape::Cube, 0.4)], &[(Shape::Cube, 0.1)]), (vec![Some(0.1), None], 0));
}
