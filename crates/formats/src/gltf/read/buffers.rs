//! Finds each buffer's bytes. A buffer can be any file at all, so one outside the model's folder needs consent.

use std::collections::HashMap;
use std::path::PathBuf;

use super::Reader;
use crate::bytes::Bytes;
use crate::error::{Fallible, invalid};
use crate::gltf::extensions::MESHOPT;
use crate::gltf::source::{StorageLocation, Stored};
use crate::gltf::tables::{Table, TableLocation};
use crate::gltf::uri::UriTarget;
use crate::json::Json;
use crate::{ErrorKind, disk, paths};

pub(super) fn read_buffers(reader: &Reader<'_>, mut chunk: Option<Bytes>) -> Fallible<Vec<Stored>> {
    let mut files = HashMap::new();
    let read = |(index, &buffer): (usize, &Json<'_>)| {
        let place = Table::Buffers.at(index);
        let is_fallback = MESHOPT.iter().any(|extension| buffer.get(extension).get("fallback").is_true());
        let stored = match buffer.get("uri").string().filter(|uri| !uri.is_empty()) {
            Some(uri) => match from_uri(reader, place, &uri, &mut files) {
                Err(ErrorKind::Invalid { .. }) if is_fallback => Stored::elsewhere(),
                stored => stored?,
            },
            None if is_fallback => Stored::elsewhere(),
            None => {
                chunk.take().map_or_else(Stored::elsewhere, |bytes| Stored { location: StorageLocation::Chunk, bytes })
            }
        };
        let stated = buffer.get("byteLength").whole().unwrap_or(0);
        let found = stored.bytes.len();
        if stored.location != StorageLocation::Elsewhere && stated > found {
            reader.wrong_value(place, format!("byteLength is {stated}, but there are only {found} bytes"));
        }
        Ok(stored)
    };
    reader.outline[Table::Buffers].iter().enumerate().map(read).collect()
}

fn from_uri(
    reader: &Reader<'_>,
    place: TableLocation,
    uri: &str,
    files: &mut HashMap<PathBuf, Bytes>,
) -> Fallible<Stored> {
    if let Some(stored) = reader.imported_file(uri) {
        return stored.map_err(|cause| invalid(place, cause));
    }
    match reader.resolve(uri) {
        UriTarget::Data(bytes) => Ok(Stored {
            location: StorageLocation::DataUri,
            bytes: bytes.map_err(|cause| invalid(place, cause))?.into(),
        }),
        UriTarget::Network => Err(invalid(place, format!("{uri} is on a network, and nothing is ever fetched"))),
        UriTarget::Missing(_) => Err(invalid(place, format!("{uri} not found"))),
        UriTarget::Found { path, is_uri_right } => {
            if !reader.options.allow_outside && !reader.is_beside_model(&path) {
                return Err(ErrorKind::OutsideBuffer(uri.to_owned()));
            }
            if !is_uri_right {
                reader.note_spelling(place, uri, &path);
            }
            let real = paths::real(&path);
            if !files.contains_key(&real) {
                let read = reader.options.during(0.35, 0.45, |options| disk::read(&path, options, |_| Ok(())));
                reader.options.check_cancelled()?;
                let (bytes, stamp) = read.map_err(|cause| invalid(place, format!("{uri}: {cause}")))?;
                reader.depends_on(&path, Some(stamp));
                files.insert(real.clone(), bytes.into());
            }
            Ok(Stored { location: StorageLocation::File { path, is_uri_right }, bytes: files[&real].clone() })
        }
    }
}
