//! The IES files of `EXT_lights_ies`. They are not shown, and are read only so that they travel with an export.

use super::Reader;
use crate::error::{Fallible, refused};
use crate::gltf::source::{StorageLocation, Stored};
use crate::gltf::tables::{Table, TableLocation};
use crate::gltf::uri::UriTarget;
use crate::{OpenOptions, Stamp, disk};

pub(super) fn read_light_profiles(reader: &Reader<'_>) -> Vec<Stored> {
    let mut profiles = Vec::new();
    for (index, profile) in reader.outline[Table::LightProfiles].iter().enumerate() {
        let place = Table::LightProfiles.at(index);
        let uri = profile.get("uri").string();
        profiles.push(match uri.map(|uri| from_uri(reader, place, &uri)) {
            Some(Ok(stored)) => stored,
            Some(Err(cause)) => {
                reader.wrong_value(place, cause);
                Stored::elsewhere()
            }
            None => Stored::elsewhere(),
        });
    }
    profiles
}

fn from_uri(reader: &Reader<'_>, place: TableLocation, uri: &str) -> Fallible<Stored> {
    if let Some(stored) = reader.imported_file(uri) {
        return stored.map_err(refused);
    }
    match reader.resolve(uri) {
        UriTarget::Data(bytes) => {
            Ok(Stored { location: StorageLocation::DataUri, bytes: bytes.map_err(refused)?.into() })
        }
        UriTarget::Network => Err(refused(format!("{uri} is on a network, and nothing is ever fetched"))),
        UriTarget::Missing(path) => {
            reader.depends_on(&path, None);
            Err(refused(format!("{uri} not found")))
        }
        UriTarget::Found { path, is_uri_right } => {
            reader.depends_on(&path, Stamp::of(&path));
            // As with images, an export must not carry off a file of another kind.
            let has_name =
                reader.is_beside_model(&path) && path.extension().is_some_and(|name| name.eq_ignore_ascii_case("ies"));
            let accept = |head: &[u8]| match has_name || head.starts_with(b"IESNA") || head.starts_with(b"IES:") {
                true => Ok(()),
                false => Err(refused("it is not an IES light profile")),
            };
            let (bytes, _) = disk::read(&path, &OpenOptions::default(), accept)
                .map_err(|cause| refused(format!("{uri}: {cause}")))?;
            if !is_uri_right {
                reader.note_spelling(place, uri, &path);
            }
            Ok(Stored { location: StorageLocation::File { path, is_uri_right }, bytes: bytes.into() })
        }
    }
}
