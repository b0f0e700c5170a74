//! Writing the RON document. Paths are stored relative to wherever it is written, so Save As needs nothing more.

use std::path::Path;

use maquette_scene::Scene;

use crate::document::{self, ImageRef, Library};
use crate::error::{InFile, refused};
use crate::gltf::{self, Source};
use crate::output::Output;
use crate::{Error, OpenOptions, Stamp, images, paths, write_atomically};

/// The document's text, as it would be saved to the file `as_if_at`.
pub(crate) fn to_text(scene: &Scene, as_if_at: &Path) -> Result<String, Error> {
    document::capture(scene, as_if_at).and_then(|document| document::print(&document)).in_file(as_if_at)
}

/// Saves the document atomically.
pub fn save(scene: &Scene, path: &Path) -> Result<Stamp, Error> {
    refuse_source(scene, path)?;
    write_atomically(path, to_text(scene, path)?.as_bytes())
}

/// Copies every model and image that the scene uses into the document's folder, and saves the document there.
/// Returns the scene as it now is, using the copies. No file that is already there is replaced.
pub fn save_with_assets(scene: &Scene, path: &Path) -> Result<(Scene, Stamp), Error> {
    refuse_source(scene, path)?;
    let mut output = Output::beside(path).in_file(path)?;
    let mut document = document::capture(scene, path).in_file(path)?;
    for record in document.assets.values_mut() {
        let stored = output.folder.join(&record.path);
        let Some(asset) = document::asset_at(scene, &paths::absolute(&stored), |_| true) else { continue };
        let Some(source) = Source::of_readable(asset) else { continue };
        if source.files.iter().any(|(file, stamp)| stamp.is_some() && !paths::is_inside(file, &output.folder)) {
            record.path = gltf::copy_into(asset, &mut output).in_file(&asset.path)?;
            record.relinked.clear();
        }
    }
    let loose = document::loose_images(scene);
    for image in document.images_mut() {
        let ImageRef::File(stored) = image else { continue };
        let file = output.folder.join(&*stored);
        let image = loose.iter().find(|image| image.size.is_some() && images::is_file(image, &file));
        if let Some(image) = image.filter(|_| !paths::is_inside(&file, &output.folder)) {
            *stored = output.add(&paths::file_name(&file), &[image.bytes()]).in_file(path)?;
        }
    }
    let options = OpenOptions { allow_outside: document::has_consent(scene), ..OpenOptions::default() };
    let copy = document::expand(document, path, &Library::new(&options, Some(scene)))?;
    let stamp = save(&copy, path)?;
    output.keep();
    Ok((copy, stamp))
}

/// A document holds only references, so writing it over one of its own models would destroy both.
fn refuse_source(scene: &Scene, path: &Path) -> Result<(), Error> {
    if scene.assets().any(|(_, asset)| paths::is_same(&asset.path, path)) {
        return Err(refused("it is one of the scene's own models; save the document under another name")).in_file(path);
    }
    Ok(())
}
