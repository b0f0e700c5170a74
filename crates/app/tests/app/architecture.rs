//! Holds the direction of dependencies that docs/architecture.md describes.

use std::collections::BTreeMap;
use std::process::Command;

/// Each library, and the other libraries that it may use.
const MAY_USE: [(&str, &[&str]); 8] = [
    ("geom", &[]),
    ("scene", &["geom"]),
    ("picker", &["geom", "scene"]),
    ("gizmo", &["geom"]),
    ("formats", &["geom", "scene"]),
    ("renderer", &["geom", "scene"]),
    ("editor", &["geom", "scene", "picker", "gizmo"]),
    ("validator", &[]),
];

/// What each library of the workspace depends on, outside its tests and benchmarks.
fn libraries() -> BTreeMap<String, Vec<String>> {
    let arguments = ["metadata", "--format-version=1", "--no-deps", "--offline"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let name = |entry: &serde_json::Value| entry["name"].as_str().unwrap().to_owned();
    let packages = metadata["packages"].as_array().unwrap().iter();
    packages
        .filter(|package| package["metadata"]["cargo-fuzz"] != true)
        .filter_map(|package| {
            let used = package["dependencies"].as_array().unwrap().iter().filter(|entry| entry["kind"] != "dev");
            Some((name(package).strip_prefix("maquette-")?.to_owned(), used.map(name).collect()))
        })
        .collect()
}

#[test]
fn libraries_use_only_those_below_them() {
    let (libraries, may_use) = (libraries(), BTreeMap::from(MAY_USE));
    assert!(libraries.keys().eq(may_use.keys()), "the table does not list {:?}", libraries.keys());
    for (library, dependencies) in &libraries {
        for used in dependencies.iter().filter_map(|name| name.strip_prefix("maquette-")) {
            assert!(may_use[library.as_str()].contains(&used), "{library} uses {used}");
        }
    }
}

#[test]
fn the_window_and_the_gpu_stay_at_the_edge() {
    for (library, dependencies) in libraries() {
        for used in dependencies {
            let for_the_app = ["egui", "winit", "rfd", "anyhow"].iter().any(|name| used.starts_with(name));
            let for_the_renderer = used.starts_with("wgpu") && library != "renderer";
            assert!(!for_the_app && !for_the_renderer, "{library} uses {used}");
        }
    }
}
