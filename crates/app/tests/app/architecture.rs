//! Checks the direction of dependencies that docs/architecture.md describes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Each library, and the other libraries that it may use.
const MAY_USE: &[(&str, &[&str])] = &[
    ("geom", &[]),
    ("scene", &["geom"]),
    ("picker", &["geom", "scene"]),
    ("gizmo", &["geom"]),
    ("formats", &["geom", "scene", "importers", "mesh"]),
    ("renderer", &["geom", "scene"]),
    ("editor", &["geom", "scene", "mesh", "picker", "gizmo", "physics"]),
    ("optimise", &["geom", "scene", "formats"]),
    ("importers", &[]),
    ("mesh", &["scene"]),
    ("physics", &["geom", "scene"]),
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
    let (libraries, may_use) = (libraries(), BTreeMap::from_iter(MAY_USE.iter().copied()));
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

/// The modules of `app`, from the lowest layer up. Each may use only those on earlier lines.
const APP_LAYERS: &[&[&str]] = &[
    &["logging", "message", "paths", "platform"],
    &["jobs", "config"],
    &["picture"],
    &["document"],
    &["state"],
    &["ui", "workbench"],
    &["window"],
    &["cli"],
];

fn source_files(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| source_files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => vec![path.to_owned()],
        Err(_) => Vec::new(),
    }
}

/// The first name of each path that starts at `crate::`, also inside a list in braces.
fn modules_used(source: &str) -> Vec<&str> {
    fn first_name(path: &str) -> &str {
        path.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
    }
    let paths = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(first_name).collect()
}

#[test]
fn the_modules_of_app_use_only_lower_layers() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let layer_of = |module: &str| APP_LAYERS.iter().position(|layer| layer.contains(&module));
    let mut faults = Vec::new();
    for file in source_files(&root).into_iter().filter(|file| *file != root.join("main.rs")) {
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let module = relative.iter().next().unwrap().to_str().unwrap();
        let own = layer_of(module).unwrap_or_else(|| panic!("{module} is in no layer"));
        let source = std::fs::read_to_string(&file).unwrap();
        let upward = modules_used(&source).into_iter().filter(|&used| used != module && layer_of(used) >= Some(own));
        faults.extend(upward.map(|used| format!("{} uses {used}", relative.display())));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
