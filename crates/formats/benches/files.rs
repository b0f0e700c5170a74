//! Opening, saving and exporting at two sizes a factor of ten apart, so that the ratio shows how each scales.

use std::path::{Path, PathBuf};

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use glam::{DVec3, Quat, Vec3};
use maquette_formats::{ExportOptions, OpenOptions, export, open, save};
use maquette_scene::{Edit, Instance, Instances, Scene, Transform};
use serde_json::{Value, json};

/// The fixture's first mesh on `count` named nodes, in blocks of a hundred.
fn write_city(folder: &Path, count: usize) -> PathBuf {
    let node = |index: usize| match index % 100 {
        0 => json!({"name": format!("Block_{index}"), "children": (index + 1..index + 100).collect::<Vec<_>>()}),
        _ => {
            json!({"name": format!("Prop_{index}"), "mesh": 0, "translation": [index as f64 * 0.37, 0, 1.5], "rotation": [0, 0.6, 0, 0.8]})
        }
    };
    let mut model: Value = serde_json::from_str(include_str!("../tests/fixtures/workshop.gltf")).unwrap();
    model["nodes"] = (0..count).map(node).collect();
    model["scenes"] = json!([{"nodes": (0..count).step_by(100).collect::<Vec<_>>()}]);
    model.as_object_mut().unwrap().retain(|key, _| key != "skins" && key != "animations");
    let path = folder.join("city.gltf");
    std::fs::write(&path, model.to_string()).unwrap();
    path
}

fn with_all_moved(mut scene: Scene) -> Scene {
    let moves = scene.walk().map(|id| Edit::Transform(id, Transform { translation: DVec3::Y, ..scene[id].transform }));
    scene.apply(moves.collect()).unwrap();
    scene
}

fn files(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("files");
    group.sample_size(10);
    let (folder, options) = (tempfile::tempdir().unwrap(), OpenOptions::default());
    let (document, output) = (folder.path().join("city.ron"), folder.path().join("out.glb"));
    for count in [10_000, 100_000] {
        let path = write_city(folder.path(), count);
        let scene = with_all_moved(open(&path, &options).unwrap().scene);
        save(&scene, &document).unwrap();
        let mut measure = |name: &str, work: &dyn Fn()| {
            group.bench_function(BenchmarkId::new(name, count), |bencher| bencher.iter(work));
        };
        measure("open glTF", &|| drop(open(&path, &options).unwrap()));
        measure("save RON, all moved", &|| _ = save(&scene, &document).unwrap());
        measure("open RON, all moved", &|| drop(open(&document, &options).unwrap()));
        measure("export, all moved", &|| drop(export(&scene, &output, &ExportOptions::default()).unwrap()));
    }
}

/// A file of many scenes, each with one node.
fn scenes(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("scenes");
    group.sample_size(10);
    let folder = tempfile::tempdir().unwrap();
    let (path, output) = (folder.path().join("scenes.gltf"), folder.path().join("out.glb"));
    for count in [3_000, 30_000] {
        let scenes: Value = (0..count).map(|node| json!({"nodes": [node]})).collect();
        let model = json!({"asset": {"version": "2.0"}, "scenes": scenes, "nodes": vec![json!({}); count]});
        std::fs::write(&path, model.to_string()).unwrap();
        let scene = open(&path, &OpenOptions::default()).unwrap().scene;
        group.bench_function(BenchmarkId::new("export", count), |bencher| {
            bencher.iter(|| export(&scene, &output, &ExportOptions::default()).unwrap());
        });
    }
}

/// A million scattered copies, each with its own turn and size.
fn copies(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("a million copies");
    group.sample_size(10);
    let (folder, options) = (tempfile::tempdir().unwrap(), OpenOptions::default());
    let mut scene = open(&write_city(folder.path(), 100), &options).unwrap().scene;
    let copy = |index: u32| Instance {
        translation: Vec3::new((index % 1000) as f32, (index as f32).sin(), (index / 1000) as f32),
        rotation: Quat::from_rotation_y(index as f32),
        scale: Vec3::splat(1.0 + (index as f32).cos() / 4.0),
    };
    let prop = scene.walk().last().unwrap();
    let instances = Instances::default().extended((0..1_000_000).map(copy).collect());
    scene.apply(vec![Edit::instances(prop, Some(instances))]).unwrap();
    let (document, output) = (folder.path().join("forest.ron"), folder.path().join("out.glb"));
    save(&scene, &document).unwrap();
    group.bench_function("save", |bencher| bencher.iter(|| save(&scene, &document).unwrap()));
    group.bench_function("open", |bencher| bencher.iter(|| open(&document, &options).unwrap()));
    group.bench_function("export", |bencher| {
        bencher.iter(|| export(&scene, &output, &ExportOptions::default()).unwrap())
    });
}

criterion_group!(benches, copies, files, scenes);
criterion_main!(benches);
