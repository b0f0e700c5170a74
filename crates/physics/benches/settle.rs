//! Props of five shapes, one of them hollow, fall into a heap. Cutting them into convex parts is included.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use glam::{DQuat, DVec3};
use maquette_physics::Simulation;
use maquette_scene::{Edit, Node, NodeId, Scene, Shape, StableId, Transform};

fn add(scene: &mut Scene, shape: Shape, transform: Transform) -> NodeId {
    let id = scene.reserve_id();
    let mut node = Node { transform, slot: scene.last_slot(None), ..Node::made(StableId::random(), shape.name()) };
    node.details.shape = Some(shape);
    scene.apply(vec![Edit::Insert(vec![(id, node)])]).unwrap();
    id
}

fn settle(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("settle");
    group.sample_size(10);
    for count in [50, 500] {
        let mut scene = Scene::new();
        add(&mut scene, Shape::Plane, Transform { scale: DVec3::splat(100.0), ..Transform::IDENTITY });
        let mut bodies = Vec::new();
        for index in 0..count {
            let cell = DVec3::new((index % 10) as f64, (index / 100 + 1) as f64, (index / 10 % 10) as f64);
            let rotation = DQuat::from_scaled_axis(DVec3::new(1.0, 2.3, 0.7) * index as f64);
            let shape =
                [Shape::Cube, Shape::Sphere, Shape::Cylinder, Shape::Cone, Shape::Torus][(index + index / 100) % 5];
            bodies.push(vec![add(
                &mut scene,
                shape,
                Transform { rotation, ..Transform::from_translation(cell * 1.8) },
            )]);
        }
        group.bench_function(BenchmarkId::new("props", count), |bencher| {
            bencher.iter(|| {
                let mut simulation = Simulation::new(&scene, &bodies);
                while simulation.step() {}
                simulation.motions()
            });
        });
    }
}

criterion_group!(benches, settle);
criterion_main!(benches);
