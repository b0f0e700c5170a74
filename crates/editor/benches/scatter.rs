//! Scattering a million copies, and one brush stroke with and without them.

use std::sync::Arc;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use glam::DVec3;
use maquette_editor::{Editor, parse_script};
use maquette_scene::{Asset, AssetNode, FileScene, Scene, Shape, Transform};

fn play(editor: &mut Editor, script: &str) {
    for line in parse_script(script).expect("the script is sound") {
        editor.step(&line.step).expect("the step applies");
    }
}

/// A floor a kilometre wide, and a stone.
fn field() -> Editor {
    let node = |name: &str, scale: DVec3| AssetNode {
        name: Some(name.into()),
        mesh: Some(0),
        transform: Transform { scale, ..Transform::IDENTITY },
        ..AssetNode::default()
    };
    let asset = Asset {
        nodes: vec![node("Floor", DVec3::new(1000.0, 1.0, 1000.0)), node("Stone", DVec3::splat(0.1))],
        scenes: vec![FileScene { name: None, roots: vec![0, 1] }],
        meshes: vec![Shape::Cube.mesh().clone()],
        ..Asset::default()
    };
    Editor::new(Scene::from_asset(Arc::new(asset)).expect("the scene is sound"))
}

fn scatter(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("scatter");
    group.sample_size(10);
    for spacing in [0.0, 0.5] {
        let script = format!("select Stone Floor\nrun scatter 1000000 {spacing} 1");
        group.bench_function(BenchmarkId::new("a million, spaced by", spacing), |bencher| {
            bencher.iter(|| play(&mut field(), &script));
        });
    }
    // Twenty pointer events that paint about 2,000 copies, and the undo.
    let moves: String = (1..=20).map(|step| format!("pointer {} 360\n", 240 + step * 40)).collect();
    let stroke = format!("pointer 240 360\npress\n{moves}release\nrun undo");
    for count in [1, 1_000_000] {
        let mut editor = field();
        play(&mut editor, &format!("select Stone Floor\nrun scatter {count} 0 1\ncamera 0 20 20 0 0 0 fov 50"));
        play(&mut editor, "select Stone\ntool scatter\nrun tool-option radius 2\nrun tool-option density 20");
        play(&mut editor, "run tool-option spacing 0.1");
        group.bench_function(BenchmarkId::new("a stroke, among", count), |bencher| {
            bencher.iter(|| play(&mut editor, &stroke))
        });
    }
}

criterion_group!(benches, scatter);
criterion_main!(benches);
