//! Parses and validates a file with the `gltf` crate, apart from the valid glTF that the crate does not support.

use std::error::Error;
use std::path::Path;

use gltf::json::validation::Error::{Missing, Unsupported};
use serde_json::{Value, json};

pub(crate) fn read(path: &Path) -> Result<(), Box<dyn Error>> {
    let bytes = std::fs::read(path)?;
    let text = if bytes.starts_with(b"glTF") { gltf::Glb::from_slice(&bytes)?.json } else { bytes.as_slice().into() };
    let mut root: Value = serde_json::from_slice(&text)?;
    // The crate cannot parse a scene without nodes, or a channel without a node.
    for scene in elements(&mut root, "scenes").filter(|scene| scene.get("nodes").is_none()) {
        scene["nodes"] = json!([]);
    }
    for channels in elements(&mut root, "animations").filter_map(|animation| animation["channels"].as_array_mut()) {
        channels.retain(|channel| channel["target"].get("node").is_some());
    }
    match gltf::Document::from_json(gltf::json::Root::from_str(&root.to_string())?) {
        Err(gltf::Error::Validation(mut errors)) => {
            // It also refuses required extensions that it lacks, and accessors without a buffer view.
            let is_limitation =
                |path: &str, error| error == Unsupported || (error == Missing && path.ends_with("bufferView"));
            errors.retain(|(path, error)| !is_limitation(path.as_str(), *error));
            if errors.is_empty() { Ok(()) } else { Err(gltf::Error::Validation(errors).into()) }
        }
        result => Ok(result.map(drop)?),
    }
}

fn elements<'a>(root: &'a mut Value, table: &str) -> impl Iterator<Item = &'a mut Value> {
    root.get_mut(table).and_then(Value::as_array_mut).into_iter().flatten()
}
