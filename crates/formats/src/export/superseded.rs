//! Removes the side files that only the replaced version of a model used, so that exporting again piles up nothing.
//!
//! A file goes only if it lies in the model's folder, nobody has changed it since, and neither the scene nor a model
//! beside it uses it. An image may be someone's only copy, so it must also have a numbered name that we gave it.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use maquette_scene::{Asset, Scene};

use crate::gltf::{self, Source};
use crate::{FileKind, document, paths};

/// The side files that may go with a model which is about to be replaced. Paths have their links resolved.
pub(super) struct SideFiles {
    model: PathBuf,
    buffers: BTreeSet<PathBuf>,
    images: BTreeSet<PathBuf>,
}

impl SideFiles {
    /// `replaced` is the scene's own asset at `model`, if it has one there.
    pub(super) fn of(model: &Path, scene: &Scene, replaced: Option<&Arc<Asset>>) -> Self {
        let model = paths::real(model);
        let folder = paths::folder_of(&model);
        let uris = gltf::external_uris(&model).unwrap_or_default();
        let modified = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
        // The changed-on-disk guard has vouched for the files of a source.
        let is_removable = |path: &PathBuf| {
            fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file())
                && paths::real(path) == *path
                && path.starts_with(&folder)
                && (replaced.is_some() || modified(path) <= modified(&model))
        };
        let removable = |names: &[String]| -> BTreeSet<PathBuf> {
            names.iter().map(|name| paths::absolute(&folder.join(name))).filter(is_removable).collect()
        };
        let mut buffers = removable(&uris.buffers);
        // A buffer's URI can name any file at all.
        buffers.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin")));
        let mut images = removable(&uris.images);
        if !buffers.is_empty() || !images.is_empty() {
            let used = files_used(scene, replaced);
            buffers.retain(|path| !used.contains(path));
            images.retain(|path| !used.contains(path));
        }
        Self { model, buffers, images }
    }

    /// Call it once the model is replaced. `denied` are the names that its side files asked for and found taken.
    /// Returns whether one of those names, or a numbered form of it, is free now.
    pub(super) fn remove_superseded(self, denied: &[String]) -> bool {
        let folder = paths::folder_of(&self.model);
        let name = |path: &Path| paths::relative(path, &folder).unwrap_or_default();
        let is_numbered = |path: &PathBuf| denied.iter().any(|wanted| paths::is_numbered(&name(path), wanted));
        let mut unused: Vec<PathBuf> =
            self.buffers.into_iter().chain(self.images.into_iter().filter(is_numbered)).collect();
        let neighbours = models_above(&unused, &folder);
        for model in std::iter::once(self.model).chain(neighbours) {
            if unused.is_empty() {
                break;
            }
            drop_files_used_by(&model, &mut unused);
        }
        unused.retain(|path| fs::remove_file(path).is_ok());
        unused.iter().any(|path| denied.contains(&name(path)) || is_numbered(path))
    }
}

/// Every file that the scene reads, except the buffers of `replaced`.
fn files_used(scene: &Scene, replaced: Option<&Arc<Asset>>) -> HashSet<PathBuf> {
    let is_replaced = |asset: &Arc<Asset>| replaced.is_some_and(|replaced| replaced.path == asset.path);
    let assets = || scene.assets().map(|(_, asset)| asset);
    let sources = assets().filter(|asset| !is_replaced(asset)).filter_map(|asset| Source::of(asset));
    let of_sources = sources.flat_map(|source| source.files.iter().map(|(file, _)| file));
    let loose = document::loose_images(scene);
    let images = assets().flat_map(|asset| &asset.images).chain(&loose).filter_map(|image| image.path.as_ref());
    of_sources.chain(images).map(|file| paths::real(file)).collect()
}

/// The models in the folders from each of `files` up to `top`, which is where their users can be without consent.
fn models_above(files: &[PathBuf], top: &Path) -> Vec<PathBuf> {
    let above = files.iter().flat_map(|file| file.ancestors().skip(1).take_while(|above| above.starts_with(top)));
    let folders: BTreeSet<&Path> = above.collect();
    let entries = folders.into_iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| FileKind::for_output(path) == Some(FileKind::Gltf) && path.is_file()).collect()
}

/// Only file names are compared, and in any case, since a reader finds a side file by many spellings.
fn drop_files_used_by(model: &Path, files: &mut Vec<PathBuf>) {
    let Some(uris) = gltf::external_uris(model) else { return files.clear() };
    let bare = |name: &str| name.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    let used: HashSet<String> = uris.buffers.iter().chain(&uris.images).map(|name| bare(name)).collect();
    files.retain(|file| !used.contains(&bare(&paths::file_name(file))));
}
