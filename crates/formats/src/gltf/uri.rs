//! From a URI to bytes or a file, however it was spelled. Nothing is ever fetched from a network.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::folder_index::FolderIndex;
use crate::{decode_text, paths};

pub(super) enum UriTarget {
    Data(Result<Vec<u8>, String>),
    Network,
    /// `is_uri_right` if it was found by the standard reading of the URI.
    Found {
        path: PathBuf,
        is_uri_right: bool,
    },
    /// Where it was expected.
    Missing(PathBuf),
}

/// Percent-decodes a URI. Some exporters escape the bytes of a legacy encoding instead of UTF-8.
pub(super) fn decoded(uri: &str) -> String {
    decode_text(&percent_decode_str(uri).collect::<Vec<u8>>())
}

/// The URI of a relative path with forward slashes.
pub(super) fn encoded(path: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    utf8_percent_encode(path, RESERVED).to_string()
}

pub(super) fn is_data(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

pub(super) fn data_uri(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

/// Finds what a URI of `model` refers to. `model` is an absolute path.
pub(super) fn resolve(uri: &str, model: &Path, index: &mut FolderIndex) -> UriTarget {
    let scheme = uri.get(..uri.bytes().take(16).position(|byte| byte == b':').unwrap_or(0)).unwrap_or_default();
    let rest = uri.get(scheme.len() + 1..).unwrap_or_default();
    let local = match scheme.to_ascii_lowercase().as_str() {
        "data" => return UriTarget::Data(data(rest)),
        "file" => rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest),
        _ if scheme.len() > 1 && rest.starts_with("//") => return UriTarget::Network,
        _ => uri,
    };
    let folder = paths::base_folder(model);
    let expected = paths::absolute(&folder.join(decoded(local).replace('\\', "/")));
    // A link's side files are beside its target, but tools such as git-annex leave them beside the link.
    let link_folder = Some(paths::folder_of(model)).filter(|own| *own != folder);
    let found = search(local, &folder, index).or_else(|| search(local, link_folder.as_ref()?, index));
    // A model saved from a web page may ask for `wood.png?v=2`.
    let found = found.or_else(|| search(local.split_once(['?', '#'])?.0, &folder, index));
    match found {
        Some(path) => {
            let standard = decoded(uri);
            let is_standard = |folder: &PathBuf| path == folder.join(&standard);
            let is_uri_right =
                is_well_formed(uri) && !standard.contains('\\') && link_folder.iter().chain([&folder]).any(is_standard);
            UriTarget::Found { path: paths::absolute(&path), is_uri_right }
        }
        None if is_share(local) => UriTarget::Network,
        None => UriTarget::Missing(expected),
    }
}

/// Whether a relative URI is free of characters that other readers take for a scheme, a query, a fragment or an escape.
pub(super) fn is_well_formed(uri: &str) -> bool {
    let is_escape =
        |after: &str| after.as_bytes().get(..2).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
    !uri.contains(['#', '?', ':']) && uri.split('%').skip(1).all(is_escape)
}

/// Whether a path looks like `\\server\share`, for which Windows would go to the network.
fn is_share(spelling: &str) -> bool {
    matches!(spelling.as_bytes(), [b'/' | b'\\', b'/' | b'\\', ..])
}

fn search(uri: &str, folder: &Path, index: &mut FolderIndex) -> Option<PathBuf> {
    let written = [decoded(uri), uri.to_owned()];
    let slashed = written.clone().map(|spelling| spelling.replace('\\', "/"));
    let bare = slashed.clone().map(|spelling| spelling.rsplit('/').next().unwrap_or_default().to_owned());
    let usable = |spelling: &&String| !spelling.is_empty() && !is_share(spelling);
    let exact = |spelling: &String| Some(folder.join(spelling)).filter(|path| path.exists());
    let folded = |spelling: &String| index.find(folder, spelling);
    (written.iter().chain(&slashed).filter(usable).find_map(exact))
        .or_else(|| slashed.iter().chain(&bare).filter(usable).find_map(folded))
}

fn data(content: &str) -> Result<Vec<u8>, String> {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_padding_mode(DecodePaddingMode::Indifferent)
            .with_decode_allow_trailing_bits(true),
    );
    let (header, payload) = content.split_once(',').ok_or("its data URI has no comma")?;
    if !header.to_ascii_lowercase().ends_with("base64") {
        return Ok(percent_decode_str(payload).collect());
    }
    let tidied = || {
        let standard = |byte| match byte {
            b'-' => b'+',
            b'_' => b'/',
            _ => byte,
        };
        percent_decode_str(payload).filter(|byte| !byte.is_ascii_whitespace()).map(standard).collect::<Vec<u8>>()
    };
    let bytes = LENIENT.decode(payload).or_else(|_| LENIENT.decode(tidied()));
    bytes.map_err(|error| format!("its data URI is not base64 ({error})"))
}
