//! Looks for an imported model's side files on disk. Its paths are mostly those of the machine that it was made on.

use std::path::{Path, PathBuf};

use crate::gltf::folder_index::{FolderIndex, folded};
use crate::gltf::uri::{self, UriTarget};
use crate::paths;

/// Where textures are kept, from the model's folder. `NAME.fbm` and `NAME` are tried first.
const TEXTURE_FOLDERS: [&str; 10] = [
    "textures",
    "texture",
    "tex",
    "maps",
    "images",
    "materials",
    "sourceimages",
    "../textures",
    "../texture",
    "../sourceimages",
];
/// The formats that a texture may have been converted to.
const IMAGE_EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "tga", "tif", "tiff", "bmp", "dds"];
/// How many of a path's last folders are tried below the model's.
const MAX_KEPT_FOLDERS: usize = 4;

pub(super) fn bare_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

fn stem(path: &str) -> &str {
    let name = bare_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// A file's name without what converting and uploading change: its case, its image extensions and its spaces.
pub(super) fn loose_stem(path: &str) -> String {
    let name = folded(stem(path).as_ref()).replace(' ', "_");
    match name.rsplit_once('.') {
        Some((stem, inner)) if IMAGE_EXTENSIONS.contains(&inner) => stem.to_owned(),
        _ => name,
    }
}

/// The path with forward slashes if it leads down from the model's folder, and otherwise the bare name.
pub(super) fn portable(path: &str) -> String {
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| *part != ".").collect();
    let leads_down = parts.iter().all(|part| !matches!(*part, "" | "..") && !part.contains(':'));
    if leads_down { parts.join("/") } else { bare_name(path).to_owned() }
}

/// The file as glTF's rules find it, or else by the end of its path, or by bare name in the usual folders.
/// A file in the model's folder tree wins over one outside it, so that a copied project uses its own.
pub(super) fn find(path: &str, model: &Path, index: &mut FolderIndex) -> Option<PathBuf> {
    let folder = paths::base_folder(model);
    let direct = match uri::resolve(path, model, index) {
        UriTarget::Found { path, .. } if path.is_file() => Some(path),
        _ => None,
    };
    let is_elsewhere =
        Path::new(path).is_absolute() && direct.as_ref().is_some_and(|file| !paths::is_inside(file, &folder));
    if direct.is_some() && !is_elsewhere {
        return direct;
    }
    let parts: Vec<&str> =
        path.rsplit(['/', '\\']).take_while(|part| !matches!(*part, "" | "..") && !part.contains(':')).collect();
    let ending = |count: usize| parts[..count].iter().rev().copied().collect::<Vec<_>>().join("/");
    let mut endings = (2..=parts.len().min(MAX_KEPT_FOLDERS + 1)).rev().map(ending);
    let by_ending = endings.find_map(|ending| index.find(&folder, &ending).filter(|file| file.is_file()));
    by_ending.or_else(|| find_bare(parts.first()?, model, index)).or(direct)
}

/// An image of the same name in another format, since packs often ship a PNG for the PSD that the model names.
pub(super) fn find_similar_image(path: &str, model: &Path, index: &mut FolderIndex) -> Option<PathBuf> {
    let without_extension = &path[..path.len() - bare_name(path).len() + stem(path).len()];
    IMAGE_EXTENSIONS.iter().find_map(|extension| find(&format!("{without_extension}.{extension}"), model, index))
}

fn find_bare(name: &str, model: &Path, index: &mut FolderIndex) -> Option<PathBuf> {
    let own = model.file_stem().unwrap_or_default().to_string_lossy();
    let named = [".".to_owned(), format!("{own}.fbm"), own.to_string(), format!("{own}_textures")];
    let mut folders = named.iter().map(String::as_str).chain(TEXTURE_FOLDERS);
    let base = paths::base_folder(model);
    let found = folders.find_map(|folder| index.find(&base, &format!("{folder}/{name}")).filter(|file| file.is_file()));
    found.map(|file| paths::absolute(&file))
}
