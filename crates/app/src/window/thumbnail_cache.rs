//! Keeps the thumbnails of assets on disk. Each is a PNG beside a list of the files that it was made from, and is used
//! as long as none of those has changed. A cache that cannot be read or written only makes thumbnails slower.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use maquette_scene::Pixels;

use crate::paths::write_creating_folder;
use crate::picture;

/// The most files in the cache. Past that, the oldest half go.
const MAX_FILES: usize = 20_000;

/// A file with its length and the time that it was written, if it exists.
type FileVersion = (PathBuf, Option<(u64, SystemTime)>);

pub(super) struct ThumbnailCache {
    folder: PathBuf,
}

impl ThumbnailCache {
    pub(super) fn open(folder: PathBuf) -> Self {
        let mut files: Vec<PathBuf> =
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        if files.len() > MAX_FILES {
            files.sort_by_cached_key(|file| version_of(file).1.map(|(_, written)| written));
            files[..files.len() / 2].iter().for_each(|file| drop(std::fs::remove_file(file)));
        }
        Self { folder }
    }

    pub(super) fn get(&self, asset: &Path) -> Option<Pixels> {
        let versions: Vec<FileVersion> =
            serde_json::from_slice(&std::fs::read(self.entry(asset, "json")).ok()?).ok()?;
        if versions.first()?.0 != asset || versions.iter().any(|version| version_of(&version.0) != *version) {
            return None;
        }
        let image = image::open(self.entry(asset, "png")).ok()?.into_rgba8();
        Some(Pixels { width: image.width(), height: image.height(), rgba: image.into_raw() })
    }

    /// Makes the picture with `make`, which also gives the files that it read besides `asset`, and keeps it.
    pub(super) fn insert_with(
        &self,
        asset: &Path,
        make: impl FnOnce() -> Result<(Pixels, Vec<PathBuf>)>,
    ) -> Result<Pixels> {
        let own = version_of(asset);
        let (pixels, sources) = make()?;
        let versions: Vec<FileVersion> =
            std::iter::once(own).chain(sources.iter().map(|file| version_of(file))).collect();
        if let Err(error) = self.write(asset, &pixels, &versions) {
            tracing::debug!("the thumbnail of {} was not cached: {error:#}", asset.display());
        }
        Ok(pixels)
    }

    /// Writes the picture and then its list, so that the list never vouches for an older picture.
    fn write(&self, asset: &Path, pixels: &Pixels, versions: &[FileVersion]) -> Result<()> {
        std::fs::create_dir_all(&self.folder)?;
        picture::write_png(&self.entry(asset, "png"), pixels.clone())?;
        write_creating_folder(&self.entry(asset, "json"), &serde_json::to_vec(versions)?)
    }

    fn entry(&self, asset: &Path, extension: &str) -> PathBuf {
        let mut hasher = DefaultHasher::new();
        (asset, env!("CARGO_PKG_VERSION")).hash(&mut hasher);
        self.folder.join(format!("{:016x}.{extension}", hasher.finish()))
    }
}

fn version_of(file: &Path) -> FileVersion {
    (file.to_owned(), file.metadata().ok().and_then(|metadata| Some((metadata.len(), metadata.modified().ok()?))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_kept_until_a_file_that_it_shows_changes() {
        let folder = tempfile::tempdir().unwrap();
        let [model, texture] = ["chair.gltf", "oak.png"].map(|name| folder.path().join(name));
        [&model, &texture].into_iter().for_each(|file| std::fs::write(file, "old").unwrap());
        let cache = ThumbnailCache::open(folder.path().join("cache"));
        assert!(cache.get(&model).is_none());
        let picture = Pixels { width: 1, height: 1, rgba: vec![1, 2, 3, 255] };
        cache.insert_with(&model, || Ok((picture, vec![texture.clone()]))).unwrap();
        assert_eq!(cache.get(&model).unwrap().rgba, [1, 2, 3, 255]);
        std::fs::write(&texture, "newer").unwrap();
        assert!(cache.get(&model).is_none());
    }
}
