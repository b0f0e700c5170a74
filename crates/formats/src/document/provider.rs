//! Supplies a document's assets and images: from the scene it was captured from where that is still right, and
//! otherwise from disk.

use std::path::Path;
use std::sync::Arc;

use maquette_scene::{Asset, Image, Scene};

use super::usage::{asset_at, loose_image_at};
use crate::error::{InFile, refused};
use crate::gltf::{self, AppliedFixes, Source};
use crate::{Error, ErrorKind, OpenOptions, images, paths};

/// The source of assets and images while a document is expanded.
#[derive(Clone, Copy)]
pub(crate) struct AssetProvider<'a> {
    pub(crate) options: &'a OpenOptions<'a>,
    pub(crate) previous: Option<&'a Scene>,
    /// A scene whose assets and images are used in place of those of `previous`.
    pub(crate) latest: Option<&'a Scene>,
    /// Read again whatever has changed on disk.
    pub(crate) is_reload: bool,
}

impl<'a> AssetProvider<'a> {
    pub(crate) fn new(options: &'a OpenOptions<'a>, previous: Option<&'a Scene>) -> Self {
        Self { options, previous, latest: None, is_reload: false }
    }

    fn scenes(&self) -> impl Iterator<Item = &'a Scene> {
        self.latest.into_iter().chain(self.previous)
    }

    /// The asset at `path`. One that cannot be read becomes a placeholder, or an error if the previous scene had it.
    /// `building` is the scene that it is for, which must not be given one asset twice.
    pub(super) fn asset(&self, path: &Path, fixes: AppliedFixes, building: &Scene) -> Result<Arc<Asset>, Error> {
        let is_free = |asset: &Arc<Asset>| !building.assets().any(|(_, other)| Arc::ptr_eq(asset, other));
        let mut known = self.scenes().filter_map(|scene| asset_at(scene, path, is_free));
        let known = known.find_map(|asset| Some((asset, Source::of_readable(asset)?)));
        let Some((old, source)) = known else {
            return match gltf::load(path, &fixes, self.options) {
                Err(kind @ (ErrorKind::Cancelled | ErrorKind::OutsideBuffer(_))) => Err(kind).in_file(path),
                Err(cause) => Ok(Source::placeholder(path, fixes, cause.to_string())),
                Ok(asset) => Ok(asset),
            };
        };
        if source.fixes == fixes && !(self.is_reload && source.can_be_refreshed()) {
            return Ok(old.clone());
        }
        let options =
            OpenOptions { allow_outside: self.options.allow_outside || source.allow_outside, ..*self.options };
        let new = gltf::load(path, &fixes, &options).in_file(path)?;
        new.images.iter().try_for_each(|image| refuse_half_written(old, image))?;
        Ok(new)
    }

    pub(super) fn image(&self, path: &Path) -> Result<Arc<Image>, Error> {
        match self.scenes().find_map(|scene| loose_image_at(scene, path, |_| true)) {
            Some(old) if !self.is_reload || !path.exists() || images::is_current(&old) => Ok(old),
            Some(_) => images::load_whole(path).in_file(path),
            None => Ok(images::load(path).unwrap_or_else(|cause| {
                images::placeholder(paths::file_name(path), Some(path.to_owned()), cause.to_string())
            })),
        }
    }
}

/// Fails for an image file that was good in `old`, and is there now but cannot be decoded.
fn refuse_half_written(old: &Asset, image: &Image) -> Result<(), Error> {
    let Some(path) = image.path.as_ref().filter(|path| path.exists()) else { return Ok(()) };
    let before = old.images.iter().find(|before| before.size.is_some() && before.path == image.path);
    if before.is_some_and(|before| before.bytes() != image.bytes() && !images::is_whole(image)) {
        return Err(refused("the image is damaged or incomplete")).in_file(path);
    }
    Ok(())
}
