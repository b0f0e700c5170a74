//! Live reload. The scene is turned into its document and opened again, so edits follow by the same rules as ever.

use std::path::PathBuf;

use maquette_scene::{NodeId, NodeMap, Scene};

use crate::document::{self, AssetProvider};
use crate::gltf::{self, Source};
use crate::migration::{self, Copies};
use crate::{Error, Migrated, OpenOptions, Stamp, images};

/// What [`refresh`] read again.
#[derive(Debug)]
#[non_exhaustive]
pub struct Refreshed {
    /// The files that had changed. A model stands for its side files if it changed too.
    pub files: Vec<PathBuf>,
    /// The scene with its edits on those files as they now are.
    pub migrated: Migrated,
}

/// Every file whose change [`reload`] would notice. Those of missing assets and images do not exist yet.
pub fn watched_files(scene: &Scene) -> Vec<PathBuf> {
    let of_assets = document::sources_in_use(scene).flat_map(|source| source.files.iter().map(|file| file.0.clone()));
    let of_images = document::loose_images(scene).into_iter().filter_map(|image| image.path.clone());
    let mut files: Vec<PathBuf> = of_assets.chain(of_images).collect();
    files.sort();
    files.dedup();
    files
}

/// The scene with its edits on the sources as they now are, or `None` if no source has changed.
///
/// A source that is half written is an error, and one that has gone stays as it was last read.
pub fn reload(scene: &Scene, options: &OpenOptions<'_>) -> Result<Option<Scene>, Error> {
    Ok(refresh(scene, options)?.map(|refreshed| refreshed.migrated.scene))
}

/// Like [`reload`], and also says what changed and how to bring other states of the scene along.
pub fn refresh(scene: &Scene, options: &OpenOptions<'_>) -> Result<Option<Refreshed>, Error> {
    let stale_images = document::loose_images(scene).into_iter().filter(|image| !images::is_current(image));
    let of_images = stale_images.filter_map(|image| image.path.clone()).filter(|path| path.exists());
    let of_sources = document::sources_in_use(scene).flat_map(|source| changed_files(source, options));
    let mut files: Vec<PathBuf> = of_sources.chain(of_images).collect();
    files.sort();
    files.dedup();
    if files.is_empty() {
        return Ok(None);
    }
    let provider = AssetProvider { is_reload: true, ..AssetProvider::new(options, Some(scene)) };
    let reloaded = document::rebuild(scene, &provider, |_, _| Ok(()))?;
    Ok(Some(Refreshed { files, migrated: migration::to_files_of(scene, reloaded, Copies::default()) }))
}

fn changed_files(source: &Source, options: &OpenOptions<'_>) -> Vec<PathBuf> {
    let Some((model, side_files)) = source.files.split_first().filter(|(model, _)| model.0.exists()) else {
        return Vec::new();
    };
    let has_changed = |(path, stamp): &&(PathBuf, Option<Stamp>)| Stamp::of(path) != *stamp;
    // A model that failed may have been waiting for a side file, which nothing records.
    if has_changed(&model) || (source.failure.is_some() && gltf::load(&model.0, &source.fixes, options).is_ok()) {
        return vec![model.0.clone()];
    }
    side_files.iter().filter(has_changed).map(|(path, _)| path.clone()).collect()
}

/// The nodes of `new` that stand for `ids` of `old`, where `new` came from `old` by a reload, a fix or an export.
pub fn counterparts(old: &Scene, new: &Scene, ids: &[NodeId]) -> Vec<NodeId> {
    NodeMap::by_origin(old, new, document::follow_node).all(ids)
}
