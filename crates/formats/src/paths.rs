//! Paths as documents store them: relative, with forward slashes, and through links as the artist wrote them.

use std::fs;
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};

use crate::error::{Fallible, refused};

/// The longest file name that common file systems take.
const MAX_NAME_BYTES: usize = 255;
/// Linux follows no longer chain of links.
const MAX_LINKS: usize = 40;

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

/// The file that `path` names once its own links are followed, even if that file does not exist yet. Links among
/// the folders above it stay as written.
pub(crate) fn link_target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(absolute(&link.parent()?.join(fs::read_link(link).ok()?)));
    std::iter::successors(Some(absolute(path)), follow).take(MAX_LINKS).last().unwrap_or_default()
}

/// The folder that a file's relative paths start from and its side files go to. For a link it is the target's.
pub(crate) fn base_folder(file: &Path) -> PathBuf {
    folder_of(&link_target(file))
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

/// Whether a file is in a model's folder tree, or in that of the file which the model links to.
pub(crate) fn is_beside(path: &Path, model: &Path) -> bool {
    [model, &link_target(model)].into_iter().any(|model| is_inside(path, &folder_of(model)))
}

/// The way from `folder` to `path` that climbs least; the absolute path if they are on different drives.
pub(crate) fn route_from(folder: &Path, path: &Path) -> PathBuf {
    let real_folder = real(folder);
    let routes = [path.strip_prefix(folder).ok().map(|below| (0, below.to_owned()))];
    let routes = routes.into_iter().chain([route(path, &real_folder), route(&real(path), &real_folder)]);
    let (climbs, rest) = routes.flatten().min_by_key(|route| route.0).unwrap_or_else(|| (0, path.to_owned()));
    Path::new(&"../".repeat(climbs)).join(rest)
}

/// [`route_from`] as a document stores it.
pub(crate) fn relative(path: &Path, folder: &Path) -> Fallible<String> {
    to_stored(&route_from(folder, path))
}

/// A path as text with forward slashes. A Unix path that is not UTF-8 is percent-encoded.
pub(crate) fn to_stored(path: &Path) -> Fallible<String> {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');
    match path.to_str() {
        Some(text) => Ok(text.replace(std::path::MAIN_SEPARATOR, "/")),
        None if cfg!(unix) => Ok(percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED).to_string()),
        None => Err(refused(format!("the path {} is not valid Unicode", path.display()))),
    }
}

/// The file that a stored path names. Someone may have retyped the path on Windows.
pub(crate) fn from_stored(folder: &Path, stored: &str) -> PathBuf {
    let written = folder.join(stored);
    if written.exists() {
        return absolute(&written);
    }
    absolute(&folder.join(not_utf8(stored).unwrap_or_else(|| stored.replace('\\', "/").into())))
}

/// The path that [`to_stored`] percent-encoded as `stored`, if it is such a path.
#[cfg(unix)]
fn not_utf8(stored: &str) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStringExt;
    let path = PathBuf::from(std::ffi::OsString::from_vec(percent_encoding::percent_decode_str(stored).collect()));
    (path.to_str().is_none() && to_stored(&path).is_ok_and(|again| again == stored)).then_some(path)
}

#[cfg(not(unix))]
fn not_utf8(_: &str) -> Option<PathBuf> {
    None
}

fn route(path: &Path, folder: &Path) -> Option<(usize, PathBuf)> {
    folder.ancestors().enumerate().find_map(|(climbs, above)| Some((climbs, path.strip_prefix(above).ok()?.to_owned())))
}

/// `a.bin`, `a-2.bin`, `a-3.bin` and so on, counted from 1. A stem is shortened where the name would be too long.
pub(crate) fn with_number(name: &str, number: u32) -> String {
    let start = name.rfind('/').map_or(0, |slash| slash + 1);
    let dot = name.rfind('.').filter(|&dot| dot > start);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    let ending = if number == 1 { extension.to_owned() } else { format!("-{number}{extension}") };
    let end = stem.floor_char_boundary(start + MAX_NAME_BYTES.saturating_sub(ending.len()));
    format!("{}{ending}", &stem[..end])
}

/// Whether `candidate` is `name` with a number added.
pub(crate) fn is_numbered(candidate: &str, name: &str) -> bool {
    let digits = candidate.rsplit('-').next().and_then(|ending| ending.split('.').next());
    let number = digits.and_then(|digits| digits.parse().ok());
    number.is_some_and(|number| number > 1 && with_number(name, number) == candidate)
}
