//! What the file targets share.

use std::path::Path;

use maquette_formats::{ExportOptions, OpenOptions, diff, export, merge, open, problems, save};
use maquette_scene::{Edit, Scene};

/// Opens `bytes` beside the test fixtures. Whatever opens must save, reopen, merge and export without a panic.
pub fn exercise(bytes: &[u8]) {
    // Inputs that could name a file outside the scratch folder are skipped.
    if [&b"\"/"[..], b"../", b"..\\", b"..%", b"\"\\", b"\"%", b"\"file:"]
        .iter()
        .any(|way| bytes.windows(way.len()).any(|part| part == *way))
    {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("workshop.gltf"), include_bytes!("../../tests/fixtures/workshop.gltf")).unwrap();
    std::fs::write(path("red.png"), include_bytes!("../../tests/fixtures/red.png")).unwrap();
    std::fs::write(path("input"), bytes).unwrap();
    let Ok(opened) = open(&path("input"), &OpenOptions::default()) else { return };
    let mut scene = opened.scene;
    problems(&scene);
    let images = scene.assets().flat_map(|(_, asset)| &asset.images);
    images
        .filter(|image| image.size.is_some_and(|[width, height]| width * height < 1 << 20))
        .for_each(|image| drop(image.decode()));
    if let Some(last) = scene.walk().last() {
        scene.apply(vec![Edit::Remove(last)]).unwrap();
    }
    assert_reopens(&scene, &path("saved.ron"));
    drop(merge(&path("input"), &path("saved.ron"), &path("input"), &path("merged.ron")));
    if export(&scene, &path("out.glb"), &ExportOptions::default()).is_ok() {
        drop(open(&path("out.glb"), &OpenOptions::default()));
    }
}

fn assert_reopens(scene: &Scene, path: &Path) {
    save(scene, path).unwrap();
    let reopened = open(path, &OpenOptions::default()).unwrap().scene;
    assert_eq!(reopened.node_count(), scene.node_count());
    diff(scene, &reopened);
}
