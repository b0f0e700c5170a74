//! Finds each image. One that is absent or unreadable gets a placeholder and never stops the file from opening.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use maquette_scene::Image;

use super::Reader;
use super::accessor::Data;
use crate::bytes::Bytes;
use crate::error::Fallible;
use crate::gltf::source::{FixCategory, PropertyFix, StorageLocation, Stored};
use crate::gltf::tables::{Table, TableLocation};
use crate::gltf::uri::UriTarget;
use crate::json::{self, Json};
use crate::problem::FixAction;
use crate::{Problem, ProblemKind, Stamp, images, paths};

/// Why an image has no bytes, and where they were expected.
struct ImageFailure(String, Option<PathBuf>);

pub(super) fn read_images(reader: &Reader<'_>, data: &Data<'_>) -> Fallible<(Vec<Arc<Image>>, Vec<Stored>)> {
    let mut files = HashMap::new();
    let read = |(index, &image): (usize, &Json<'_>)| {
        reader.options.check_cancelled()?;
        let place = Table::Images.at(index);
        let found = match (image.get("bufferView").whole(), image.get("uri").string().filter(|uri| !uri.is_empty())) {
            (Some(view), _) => Ok(Stored { location: StorageLocation::Elsewhere, bytes: data.shared_view(view) }),
            (None, Some(uri)) => from_uri(reader, place, &uri, &mut files),
            (None, None) => Err(ImageFailure("it has neither a uri nor a bufferView".to_owned(), None)),
        };
        Ok(describe(reader, place, image, found))
    };
    reader.outline[Table::Images].iter().enumerate().map(read).collect()
}

fn from_uri(
    reader: &Reader<'_>,
    place: TableLocation,
    uri: &str,
    files: &mut HashMap<PathBuf, Bytes>,
) -> Result<Stored, ImageFailure> {
    if let Some(stored) = reader.imported_file(uri) {
        return stored.map_err(|cause| ImageFailure(cause, None));
    }
    let relinked = reader.fixes.images.get(uri);
    let target = relinked.map(|path| UriTarget::Found { path: path.clone(), is_uri_right: false });
    match target.unwrap_or_else(|| reader.resolve(uri)) {
        UriTarget::Data(bytes) => Ok(Stored {
            location: StorageLocation::DataUri,
            bytes: bytes.map_err(|cause| ImageFailure(cause, None))?.into(),
        }),
        UriTarget::Network => Err(ImageFailure(format!("{uri} is on a network, and nothing is ever fetched"), None)),
        UriTarget::Missing(path) => {
            reader.depends_on(&path, None);
            Err(ImageFailure(format!("{uri} not found"), Some(path)))
        }
        UriTarget::Found { path, is_uri_right } => {
            if !files.contains_key(&path) {
                reader.depends_on(&path, Stamp::of(&path));
                let read = images::read_file(&path, reader.is_beside_model(&path))
                    .map_err(|cause| ImageFailure(format!("{uri}: {cause}"), Some(path.clone())));
                files.insert(path.clone(), read?);
            }
            if !is_uri_right && relinked.is_none() {
                reader.note_spelling(place, uri, &path);
            }
            Ok(Stored { bytes: files[&path].clone(), location: StorageLocation::File { path, is_uri_right } })
        }
    }
}

fn describe(
    reader: &Reader<'_>,
    place: TableLocation,
    image: Json<'_>,
    found: Result<Stored, ImageFailure>,
) -> (Arc<Image>, Stored) {
    let path = match &found {
        Ok(Stored { location: StorageLocation::File { path, .. }, .. }) | Err(ImageFailure(_, Some(path))) => {
            Some(path.clone())
        }
        _ => None,
    };
    let name = image.get("name").string().filter(|name| !name.is_empty()).map(|name| name.into_owned());
    let label = name.or(path.as_deref().map(paths::file_name)).unwrap_or_else(|| format!("Image {}", place.index));
    let (shown, stored) = match found {
        Ok(stored) => {
            check_type(reader, place, image, &stored);
            let shown = images::from_bytes(label.clone(), path.clone(), stored.bytes.clone());
            (shown.map_err(|cause| format!("{label}: {cause}")), stored)
        }
        Err(ImageFailure(cause, _)) => (Err(cause), Stored::elsewhere()),
    };
    let shown = shown.unwrap_or_else(|cause| {
        let problem = Problem::new(ProblemKind::MissingImage, reader.path, place, &cause);
        reader.problems.add(
            match image.get("uri").string().filter(|uri| !uri.is_empty() && !uri.starts_with("data:")) {
                Some(uri) => {
                    problem.with(FixAction::RelinkImage { asset: reader.path.to_owned(), uri: uri.into_owned() })
                }
                None => problem,
            },
        );
        images::placeholder(label, path, cause)
    });
    (shown, stored)
}

fn check_type(reader: &Reader<'_>, place: TableLocation, image: Json<'_>, stored: &Stored) {
    let Some(actual) = images::media_type(&stored.bytes) else { return };
    let stated = image.get("mimeType");
    let needs_label = stated.exists() || stored.location == StorageLocation::Elsewhere;
    if needs_label && stated.string().as_deref() != Some(actual) {
        let fix = PropertyFix { place, key: "mimeType", value: json::string(actual) };
        reader.offer(FixCategory::ImageTypes, stated, fix, &format!("it is {actual}, but is not labelled so"));
    }
}
