//! Writing the RON document. Paths are stored relative to wherever it is written, so Save As needs nothing more.

use std::path::Path;

use maquette_scene::Scene;

use crate::error::{InFile, refused};
use crate::{Error, Stamp, document, paths, write_atomically};

/// The document's text, as it would be saved to the file `as_if_at`.
pub fn to_text(scene: &Scene, as_if_at: &Path) -> Result<String, Error> {
    document::capture(scene, as_if_at).and_then(|document| document::print(&document)).in_file(as_if_at)
}

/// Saves the document atomically.
pub fn save(scene: &Scene, path: &Path) -> Result<Stamp, Error> {
    refuse_source(scene, path)?;
    write_atomically(path, to_text(scene, path)?.as_bytes())
}

/// A document holds only references, so writing it over one of its own models would destroy both.
fn refuse_source(scene: &Scene, path: &Path) -> Result<(), Error> {
    if scene.assets().any(|(_, asset)| paths::is_same(&asset.path, path)) {
        return Err(refused("it is one of the scene's own models; save the document under another name")).in_file(path);
    }
    Ok(())
}
