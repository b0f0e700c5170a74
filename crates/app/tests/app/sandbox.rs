//! A scratch folder with a small scene in it, and a private home.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use maquette_formats::{FileKind, Stamp};
use serde_json::{Value, json};

pub(crate) struct Sandbox(tempfile::TempDir);

impl Sandbox {
    /// Holds `room.gltf`: a Table with a Cup on it, and a Lamp at x = 5, each a cube of one metre.
    pub(crate) fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("cube.bin", cube_bytes());
        sandbox.write_json("room.gltf", &room());
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn write_json(&self, name: &str, value: &Value) {
        self.write(name, value.to_string());
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// `line` is split at spaces, except inside single quotes.
    pub(crate) fn command(&self, line: &str) -> Command {
        let pieces = line.split('\'').enumerate();
        let words =
            pieces.flat_map(|(at, piece)| if at % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() });
        let mut command = Command::new(env!("CARGO_BIN_EXE_maquette"));
        command.args(words).current_dir(self.0.path()).stdin(Stdio::null());
        for kind in ["CONFIG", "DATA", "STATE"] {
            command.env(format!("XDG_{kind}_HOME"), self.path(&format!("home/{}", kind.to_lowercase())));
        }
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    /// Runs the program, and validates each glTF file that it writes.
    pub(crate) fn run(&self, line: &str) -> Output {
        let before = models_in(self.0.path());
        let output = self.command(line).output().unwrap();
        let after = models_in(self.0.path());
        let (untouched, written): (Vec<_>, Vec<_>) = after.iter().partition(|model| before.contains(model));
        for (path, _) in written {
            let inherited: Vec<_> = untouched.iter().flat_map(|(path, _)| maquette_validator::errors(path)).collect();
            maquette_validator::assert_no_new_errors(path, &inherited);
        }
        output
    }

    /// Gives standard output.
    #[track_caller]
    pub(crate) fn succeed(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    pub(crate) fn refuse(&self, line: &str, naming: &[&str]) {
        expect_refusal(&self.run(line), naming);
    }
}

/// Lists the glTF files in a folder tree, each with the stamp that tells whether it has changed.
fn models_in(folder: &Path) -> Vec<(PathBuf, Option<Stamp>)> {
    let mut models = Vec::new();
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, kind) = (entry.path(), entry.file_type().unwrap());
        if kind.is_dir() {
            models.extend(models_in(&path));
        } else if kind.is_file() && FileKind::for_output(&path) == Some(FileKind::Gltf) {
            models.push((path.clone(), Stamp::of(&path)));
        }
    }
    models
}

/// Status 1, nothing on standard output, and a single message that holds each of `naming`.
#[track_caller]
pub(crate) fn expect_refusal(output: &Output, naming: &[&str]) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{said}");
    let messages: Vec<_> = said.lines().filter(|line| line.starts_with("error: ")).collect();
    assert!(messages.len() == 1 && naming.iter().all(|word| messages[0].contains(word)), "{said}");
}

#[track_caller]
pub(crate) fn origin(scene: &Value, name: &str) -> [f64; 3] {
    let node = scene["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap();
    [12, 13, 14].map(|at| node["world"][at].as_f64().unwrap())
}

pub(crate) fn room() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0, 2]}],
        "nodes": [
            {"name": "Table", "mesh": 0, "children": [1]},
            {"name": "Cup", "mesh": 0, "translation": [0, 1, 0]},
            {"name": "Lamp", "mesh": 0, "translation": [5, 0, 0]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3", "min": [-0.5, -0.5, -0.5], "max": [0.5, 0.5, 0.5]},
            {"bufferView": 1, "componentType": 5121, "count": 36, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 96}, {"buffer": 0, "byteOffset": 96, "byteLength": 36}],
        "buffers": [{"byteLength": 132, "uri": "cube.bin"}],
    })
}

fn cube_bytes() -> Vec<u8> {
    let corners = (0..8_u8).flat_map(|corner| [0, 1, 2].map(|axis| f32::from(corner >> axis & 1) - 0.5));
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    corners.flat_map(f32::to_le_bytes).chain(faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d])).collect()
}
