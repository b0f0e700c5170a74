//! Paths as documents store them: relative, with forward slashes, and through links as the artist wrote them.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::error::{Fallible, refused};

/// An absolute path without `.` or `..`. A link is resolved only where `..` steps out of it.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        if part == Component::ParentDir {
            if tidy.is_symlink() {
                tidy = real(&tidy);
            }
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
}

/// The path with every link resolved, as far as it exists.
pub(crate) fn real(path: &Path) -> PathBuf {
    let resolved = |above: &Path| Some(fs::canonicalize(above).ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().find_map(resolved).map_or_else(|| path.to_owned(), |path| path.components().collect())
}

pub(crate) fn folder_of(file: &Path) -> PathBuf {
    absolute(file).parent().map(Path::to_owned).unwrap_or_default()
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    a == b || real(&absolute(a)) == real(&absolute(b))
}

/// Whether `path` really lies in the tree below `folder`, whatever links are on the way.
pub(crate) fn is_inside(path: &Path, folder: &Path) -> bool {
    real(&absolute(path)).starts_with(real(folder))
}

/// The way from `folder` to `path` that climbs least; the absolute path if they are on different drives.
pub(crate) fn relative(path: &Path, folder: &Path) -> Fallible<String> {
    let real_folder = real(folder);
    let routes = [path.strip_prefix(folder).ok().map(|below| (0, below.to_owned()))];
    let routes = routes.into_iter().chain([route(path, &real_folder), route(&real(path), &real_folder)]);
    let (climbs, rest) = routes.flatten().min_by_key(|route| route.0).unwrap_or_else(|| (0, path.to_owned()));
    let rest = rest.to_str().ok_or_else(|| refused(format!("the path {} is not valid Unicode", path.display())))?;
    Ok("../".repeat(climbs) + &rest.replace(std::path::MAIN_SEPARATOR, "/"))
}

fn route(path: &Path, folder: &Path) -> Option<(usize, PathBuf)> {
    folder.ancestors().enumerate().find_map(|(climbs, above)| Some((climbs, path.strip_prefix(above).ok()?.to_owned())))
}

/// `a.bin`, `a-2.bin`, `a-3.bin` and so on.
pub(crate) fn numbered(name: &str) -> impl Iterator<Item = String> + '_ {
    let dot = name.rfind('.').filter(|&dot| dot > 0 && !name[dot..].contains('/'));
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    std::iter::once(name.to_owned()).chain((2_u32..).map(move |number| format!("{stem}-{number}{extension}")))
}
