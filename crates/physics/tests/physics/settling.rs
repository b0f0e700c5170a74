//! Bodies come to rest where they should, at any scale, and the same every time.

use glam::{DAffine3, DVec3};
use maquette_physics::Simulation;
use maquette_scene::{Edit, Instance, Instances, NodeId, Scene, Shape};

use crate::scenes::{add, placed, tilted, with_floor};

/// Where each node's origin ends up.
fn settled(scene: &Scene, nodes: &[NodeId]) -> Vec<DVec3> {
    let mut simulation = Simulation::new(scene, &nodes.iter().map(|&id| vec![id]).collect::<Vec<_>>());
    while simulation.step() {}
    simulation.motions().iter().zip(nodes).map(|(motion, &id)| (*motion * scene.world(id)).translation).collect()
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() < tolerance, "{value} is not {expected}");
}

#[test]
fn a_tilted_crate_lands_on_a_face_in_any_unit_and_place() {
    for (unit, far, mirror) in [(1.0, 0.0, 1.0), (1e-3, 0.0, -1.0), (100.0, 1e7, 1.0)] {
        let mut scene = Scene::new();
        add(&mut scene, Shape::Cube, placed([far, 0.5 * unit, 0.0], [20.0 * unit * mirror, unit, 20.0 * unit]));
        let id = add(&mut scene, Shape::Cube, tilted(placed([far, 4.0 * unit, 0.0], [unit * mirror, unit, unit])));
        assert_near(settled(&scene, &[id])[0].y / unit, 1.5, 0.005);
    }
}

#[test]
fn crates_stack_the_same_way_every_time() {
    let mut scene = with_floor();
    let crates =
        [0.0, 1.0, 2.0].map(|step| add(&mut scene, Shape::Cube, placed([0.1 * step, 2.0 + 1.5 * step, 0.0], [1.0; 3])));
    let places = settled(&scene, &crates);
    places.iter().zip([1.5, 2.5, 3.5]).for_each(|(place, height)| assert_near(place.y, height, 0.01));
    assert_eq!(places, settled(&scene, &crates));
}

#[test]
fn a_ring_falls_over_a_post() {
    let mut scene = with_floor();
    add(&mut scene, Shape::Cylinder, placed([0.0, 2.0, 0.0], [0.2, 2.0, 0.2]));
    let ring = add(&mut scene, Shape::Torus, placed([0.0, 4.0, 0.0], [3.0; 3]));
    assert_near(settled(&scene, &[ring])[0].y, 1.0 + scene.exact_bounds([ring]).size().y / 2.0, 0.02);
}

#[test]
fn flat_round_and_far_falling_things_rest() {
    let mut scene = Scene::new();
    add(&mut scene, Shape::Plane, placed([0.0, 1.0, 0.0], [40.0; 3]));
    let sheet = add(&mut scene, Shape::Plane, tilted(placed([-5.0, 3.0, 0.0], [1.0; 3])));
    let ball = add(&mut scene, Shape::Sphere, placed([5.0, 400.0, 0.0], [1.0; 3]));
    let beside = add(&mut scene, Shape::Cube, placed([50.0, 3.0, 0.0], [1.0; 3]));
    let point = add(&mut scene, Shape::Cube, placed([0.0, 3.0, 0.0], [0.0; 3]));
    let places = settled(&scene, &[sheet, ball, beside, point]);
    places.iter().zip([1.0, 1.5, 0.5, 3.0]).for_each(|(place, height)| assert_near(place.y, height, 0.02));
}

#[test]
fn instances_hold_things_up() {
    let mut scene = Scene::new();
    let tiles = add(&mut scene, Shape::Cube, placed([0.0, 2.0, 0.0], [1.0; 3]));
    let tile = |at: i32| {
        Instance::from_matrix(&DAffine3::from_translation(DVec3::new((at % 100).into(), 0.0, (at / 100).into())))
    };
    scene
        .apply(vec![Edit::instances(tiles, Some(Instances::default().extended((0..10_000).map(tile).collect())))])
        .unwrap();
    let id = add(&mut scene, Shape::Cube, tilted(placed([70.3, 5.0, 41.6], [1.0; 3])));
    assert_near(settled(&scene, &[id])[0].y, 3.0, 0.01);
}
