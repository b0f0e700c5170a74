//! The cost of one pointer event, on a small scene and a large one.

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use glam::{DVec2, DVec3};
use maquette_editor::{Editor, Event, parse_script};
use maquette_scene::{Asset, AssetNode, FileScene, Scene, Shape, Transform};

fn field_of_cubes(count: u32, script: &str) -> Editor {
    let place = |index: u32| DVec3::new(f64::from(index % 300), 0.0, f64::from(index / 300)) * 2.0;
    let cube = |index| AssetNode {
        mesh: Some(0),
        transform: Transform::from_translation(place(index)),
        ..AssetNode::default()
    };
    let asset = Asset {
        nodes: (0..count).map(cube).collect(),
        scenes: vec![FileScene { name: None, roots: (0..count).collect() }],
        meshes: vec![Shape::Cube.mesh().clone()],
        ..Asset::default()
    };
    let mut editor = Editor::new(Scene::from_asset(Arc::new(asset)).expect("the scene is sound"));
    for line in parse_script(&format!("camera 5 4 8 0 0 0 fov 50\nselect @0\n{script}")).expect("the script is sound") {
        editor.step(&line.step).expect("the step applies");
    }
    editor
}

/// Drags include applying the result to the scene.
fn pointer_events(criterion: &mut Criterion) {
    let cases = [
        ("hover move handles", "tool move"),
        ("hover rings", "tool rotate"),
        ("hover rings with all selected", "tool rotate\nkeys a\npivot cursor"),
        ("drag arrow", "pointer 640 300\npress"),
        ("hover combined handles", "tool all"),
        ("hover cage", "tool cage"),
        ("hover cage with all selected", "tool cage\nkeys a"),
        ("hover shear grips", "tool shear"),
        ("hover mirror planes", "tool mirror"),
        ("hover align grips", "tool align\nselect @0 @1"),
        ("hover a spot's grips", "run add-spot-light 0 0 0"),
        ("drag cage face", "tool cage\npointer 640 325\npress"),
        ("modal shear", "keys ctrl+alt+shift+s"),
        ("move with guides", "select @31\nsnap step\nkeys g shift+y"),
        ("drag ring with snapping", "tool rotate\nsnap step\npointer 738 360\npress"),
        ("modal scale", "keys s x"),
    ];
    for (name, script) in cases {
        for count in [100, 100_000] {
            let (mut editor, mut turn) = (field_of_cubes(count, script), 0.0_f64);
            assert_eq!(editor.is_previewing(), !name.starts_with("hover"), "{name}");
            criterion.bench_function(&format!("{name}/{count}"), |bencher| {
                bencher.iter(|| {
                    turn += 0.1;
                    editor.handle(black_box(Event::PointerMoved(
                        DVec2::new(640.0, 360.0) + DVec2::from_angle(turn) * 70.0,
                    )));
                });
            });
        }
    }
}

criterion_group!(benches, pointer_events);
criterion_main!(benches);
