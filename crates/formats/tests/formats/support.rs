//! A scratch folder, and ways to look at what was written to it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use maquette_formats::{Error, ExportOptions, Exported, OpenOptions, open, problems, save};
use maquette_scene::Scene;
use serde_json::Value;

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The folders on the way to it exist.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    pub(crate) fn write_model(&self, name: &str, model: &Value) -> PathBuf {
        self.write(name, serde_json::to_string_pretty(model).unwrap())
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub(crate) fn names(&self, folder: &str) -> BTreeSet<String> {
        let entries = fs::read_dir(self.0.path().join(folder)).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    pub(crate) fn try_open(&self, name: &str) -> Result<Scene, Error> {
        open(&self.path(name), &OpenOptions::default()).map(|opened| opened.scene)
    }

    pub(crate) fn open(&self, name: &str) -> Scene {
        self.try_open(name).unwrap()
    }

    /// Writes a model as `room.gltf` and opens it.
    pub(crate) fn scene(&self, model: &Value) -> Scene {
        self.write_model("room.gltf", model);
        self.open("room.gltf")
    }

    pub(crate) fn save(&self, scene: &Scene, name: &str) -> String {
        save(scene, &self.path(name)).unwrap();
        self.text(name)
    }

    /// Exports, and returns the JSON that was written.
    #[track_caller]
    pub(crate) fn export(&self, scene: &Scene, name: &str) -> Value {
        export(scene, &self.path(name), &ExportOptions::default()).unwrap();
        self.json(name)
    }

    pub(crate) fn json(&self, name: &str) -> Value {
        let bytes = self.read(name);
        let length = || u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        serde_json::from_slice(if bytes.starts_with(b"glTF") { &bytes[20..20 + length()] } else { &bytes }).unwrap()
    }
}

/// Exports, and checks that the output has no kind of validation error that the scene's models lack.
#[track_caller]
pub(crate) fn export(scene: &Scene, path: &Path, options: &ExportOptions) -> Result<Exported, Error> {
    let inherited: Vec<_> = scene.assets().flat_map(|(_, asset)| maquette_validator::errors(&asset.path)).collect();
    let exported = maquette_formats::export(scene, path, options)?;
    maquette_validator::assert_no_new_errors(path, &inherited);
    Ok(exported)
}

/// The JSON paths at which two values differ.
pub(crate) fn differences(a: &Value, b: &Value) -> Vec<String> {
    let below =
        |step: String, a: &Value, b: &Value| differences(a, b).into_iter().map(move |rest| format!("/{step}{rest}"));
    match (a, b) {
        (Value::Object(x), Value::Object(y)) => {
            let keys: BTreeSet<&String> = x.keys().chain(y.keys()).collect();
            keys.into_iter().flat_map(|key| below(key.clone(), &a[key], &b[key])).collect()
        }
        (Value::Array(x), Value::Array(y)) => {
            (0..x.len().max(y.len())).flat_map(|at| below(at.to_string(), &a[at], &b[at])).collect()
        }
        _ if a == b || (a.is_number() && a.as_f64() == b.as_f64()) => Vec::new(),
        _ => vec![String::new()],
    }
}

pub(crate) fn messages(scene: &Scene) -> String {
    problems(scene).iter().map(|problem| format!("{problem}\n")).collect()
}

pub(crate) fn names(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(|element| element["name"].as_str().unwrap_or("")).collect()
}

#[track_caller]
pub(crate) fn assert_names(text: impl ToString, words: &[&str]) {
    let text = text.to_string();
    assert!(words.iter().all(|word| text.contains(word)), "{text:?} should name {words:?}");
}

pub(crate) fn exporting(change: impl FnOnce(&mut ExportOptions)) -> ExportOptions {
    let mut options = ExportOptions::default();
    change(&mut options);
    options
}
