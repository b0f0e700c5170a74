//! Building and querying a dense mesh and many instances.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/picker/scenes.rs"]
mod scenes;

use std::time::Instant;

use criterion::{Criterion, criterion_group, criterion_main};
use glam::{DVec2, DVec3};
use maquette_picker::Picker;
use maquette_scene::{AssetNode, Edit, Scene, Shape, Transform};
use scenes::{ALL, CENTRE, add, asset, at, cameras, open, placed, showing, terrain};

/// Points spread evenly over the middle of the viewport, each far from the last.
fn pointers() -> impl FnMut() -> DVec2 {
    let mut share = DVec2::ZERO;
    move || {
        share = (share + DVec2::new(0.754_877_666, 0.569_840_291)).fract();
        CENTRE * (share + 0.5)
    }
}

/// The scene should cover the ground from the origin to `side` on X and Z.
fn queries(criterion: &mut Criterion, name: &str, mut scene: Scene, side: f64) {
    let middle = DVec3::new(0.5, 0.0, 0.5) * side;
    let ([camera, _], mut pointer) = (cameras(middle + DVec3::new(0.0, 0.6, 0.5) * side, middle), pointers());
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10);
    group.bench_function("build", |b| b.iter(|| Picker::default().cast(&scene, &camera.ray(CENTRE), ALL)));

    let mut picker = Picker::default();
    let above = |x: f64| placed((middle + DVec3::new(x, 5.0, 0.0)).into(), [0.3; 3]);
    let ball = add(&mut scene, Shape::Sphere, above(0.0));
    picker.cast(&scene, &camera.ray(CENTRE), ALL);
    group.bench_function("ray", |b| b.iter(|| picker.cast(&scene, &camera.ray(pointer()), ALL)));
    group.bench_function("hover", |b| b.iter(|| picker.first_under_pointer(&scene, &camera, pointer(), 4.0, ALL)));
    group.bench_function("vertex", |b| b.iter(|| picker.nearest_vertex(&scene, &camera, pointer(), 20.0, true, ALL)));
    group.bench_function("rectangle", |b| b.iter(|| picker.in_rectangle(&scene, &camera, [pointer(), CENTRE], ALL)));
    group.bench_function("drop", |b| b.iter(|| picker.drop_distance(&scene, &[ball], ALL)));
    group.bench_function("move one", |b| {
        b.iter(|| {
            scene.apply(vec![Edit::Transform(ball, above(pointer().x))]).unwrap();
            picker.bounds(&scene)
        });
    });
}

/// Only the picker's share is timed, not the edit's.
fn catching_up(criterion: &mut Criterion, name: &str, mut scene: Scene) {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10);
    group.bench_function("index all", |b| b.iter(|| Picker::default().bounds(&scene)));

    let mut picker = Picker::default();
    picker.bounds(&scene);
    let lift = |id| Edit::Transform(id, Transform::from_translation(scene[id].transform.translation + DVec3::Y));
    let mut edits: Vec<Edit> = scene.walk().map(lift).collect();
    let mut move_all = || {
        edits = scene.apply(std::mem::take(&mut edits)).unwrap();
        let start = Instant::now();
        picker.bounds(&scene);
        start.elapsed()
    };
    group.bench_function("move all", |b| b.iter_custom(|rounds| (0..rounds).map(|_| move_all()).sum()));
}

fn dense_mesh(criterion: &mut Criterion) {
    queries(criterion, "5M triangles", showing(terrain(1582), at(0.0, 0.0, 0.0)).0, 1.0);
}

fn many_instances(criterion: &mut Criterion) {
    let node = |index: u32| {
        let transform = at((index % 316).into(), 0.0, (index / 316).into());
        AssetNode { mesh: Some(0), transform, ..AssetNode::default() }
    };
    let (scene, _) = open(asset(terrain(22), (0..100_000).map(node).collect()));
    catching_up(criterion, "100k nodes", scene.clone());
    queries(criterion, "100k nodes", scene, 316.0);
}

criterion_group!(benches, dense_mesh, many_instances);
criterion_main!(benches);
