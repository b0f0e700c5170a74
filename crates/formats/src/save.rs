//! Writing the RON document. Paths are stored relative to wherever it is written, so Save As needs nothing more.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use maquette_scene::{EnvironmentSource, Scene};

use crate::disk::{Staged, WriteLock};
use crate::document::{self, AssetProvider, ImageRef};
use crate::error::{InFile, refused};
use crate::gltf::{self, Source};
use crate::migration::{self, Copies};
use crate::output::Output;
use crate::{Error, Migrated, OpenOptions, Overwrite, Stamp, nested, paths};

/// How to [`save_with`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SaveOptions {
    /// Copy every model and image that the scene uses into the document's folder. No file there is replaced.
    pub with_assets: bool,
    /// When the document may be replaced.
    pub overwrite: Overwrite,
}

/// What [`save_with`] did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Saved {
    /// The document's new stamp.
    pub stamp: Stamp,
    /// After saving with assets: the scene as it now is, using the copies.
    pub migrated: Option<Migrated>,
}

/// The document's text, as it would be saved to the file `as_if_at`.
pub(crate) fn to_text(scene: &Scene, as_if_at: &Path) -> Result<String, Error> {
    document::capture(scene, as_if_at).and_then(document::print).in_file(as_if_at)
}

/// Saves the document atomically.
pub fn save(scene: &Scene, path: &Path) -> Result<Stamp, Error> {
    save_with(scene, path, &SaveOptions::default()).map(|saved| saved.stamp)
}

/// Copies every model and image that the scene uses into the document's folder, and saves the document there.
/// Returns the scene as it now is, using the copies. No file that is already there is replaced.
pub fn save_with_assets(scene: &Scene, path: &Path) -> Result<(Scene, Stamp), Error> {
    let saved = save_with(scene, path, &SaveOptions { with_assets: true, ..SaveOptions::default() })?;
    Ok((saved.migrated.map_or_else(|| scene.clone(), |migrated| migrated.scene), saved.stamp))
}

/// Saves the document atomically. On failure no file is changed.
pub fn save_with(scene: &Scene, path: &Path, options: &SaveOptions) -> Result<Saved, Error> {
    nested::refuse_nested_source(scene, path)?;
    refuse_source(scene, path)?;
    let _lock = WriteLock::acquire([path])?;
    options.overwrite.check(path)?;
    let mut output = Output::beside(path).in_file(path)?;
    let migrated = options.with_assets.then(|| copy_assets(scene, path, &mut output)).transpose()?;
    let text = to_text(migrated.as_ref().map_or(scene, |migrated| &migrated.scene), path)?;
    let staged = Staged::new(path, &[text]).in_file(path)?;
    // Other programs take no lock, so the guard is checked again as late as possible.
    options.overwrite.check(path)?;
    let stamp = staged.commit().in_file(path)?;
    output.keep();
    Ok(Saved { stamp, migrated })
}

/// Copies the files that lie outside the folder of the document at `path`.
fn copy_assets(scene: &Scene, path: &Path, output: &mut Output) -> Result<Migrated, Error> {
    let folder = output.folder.clone();
    let is_outside = |file: &Path| !paths::is_inside(file, &folder);
    let mut document = document::capture(scene, path).in_file(path)?;
    let mut copies = Copies::default();
    for record in document.assets.values() {
        let Some(asset) = document::asset_at(scene, &paths::from_stored(&folder, &record.path), |_| true) else {
            continue;
        };
        let Some(source) = Source::of_readable(asset) else { continue };
        if !source.files.iter().any(|(file, stamp)| stamp.is_some() && is_outside(file)) {
            continue;
        }
        if let Some(nested) = &source.nested {
            let name = paths::file_name(&asset.path);
            let copy = folder.join(&name);
            let text = to_text(&copy_assets(&nested.scene, &copy, output)?.scene, &copy)?;
            copies.insert(&asset.path, folder.join(output.add(&name, &[text]).in_file(&asset.path)?));
            continue;
        }
        match &source.import {
            Some(import) => {
                copies.insert_import(&asset.path, import.copy_into(source, &asset.path, output).in_file(&asset.path)?)
            }
            None => copies.insert(&asset.path, folder.join(gltf::copy_into(asset, output).in_file(&asset.path)?)),
        }
    }
    let file_of = |image: &mut ImageRef| match image {
        ImageRef::File(stored) => Some(paths::real(&paths::from_stored(&folder, stored))),
        ImageRef::Asset(..) => None,
    };
    let listed: HashSet<PathBuf> = document.images_mut().filter_map(file_of).collect();
    for image in document::loose_images(scene).iter().filter(|image| image.size.is_some()) {
        if let Some(file) = image.path.as_deref().filter(|file| is_outside(file) && listed.contains(&paths::real(file)))
        {
            copies.insert(file, folder.join(output.add(&paths::file_name(file), &[image.bytes()]).in_file(path)?));
        }
    }
    if let EnvironmentSource::File(file) = &scene.lighting().environment
        && file.is_file()
        && is_outside(file)
    {
        let bytes = std::fs::read(file).map_err(refused).in_file(file)?;
        copies.insert(file, folder.join(output.add(&paths::file_name(file), &[bytes]).in_file(path)?));
    }
    copies.redirect(&mut document, &folder).in_file(path)?;
    let options = OpenOptions { allow_outside: document::has_consent(scene), ..OpenOptions::default() };
    let copy = document::expand(document, path, &AssetProvider::new(&options, Some(scene)))?;
    Ok(migration::to_files_of(scene, copy, copies))
}

/// A document holds only references, so writing it over one of its own models would destroy both.
fn refuse_source(scene: &Scene, path: &Path) -> Result<(), Error> {
    if document::asset_at(scene, path, |_| true).is_some() {
        return Err(refused("it is one of the scene's own models; save the document under another name")).in_file(path);
    }
    Ok(())
}
