//! Lists the files that a glTF file refers to, without reading its data.

use std::io::Read;
use std::path::Path;

use super::uri;
use crate::json::{self, Json};
use crate::{decode_text, disk};

/// A GLB file's header and that of its first chunk, whose length is at byte 12.
const GLB_HEADERS_BYTES: u64 = 20;

/// The percent-decoded URIs of a model's side files. Data URIs are left out.
#[derive(Default)]
pub(crate) struct ExternalUris {
    pub(crate) buffers: Vec<String>,
    pub(crate) images: Vec<String>,
}

/// Lists a model's side files. `None` if it cannot be read, or may have URIs in JSON that is beyond repair.
pub(crate) fn external_uris(model: &Path) -> Option<ExternalUris> {
    let text = decode_text(&json_bytes(model)?);
    if !text.contains("uri") {
        return Some(ExternalUris::default());
    }
    let text = json::repair(&text, 0).ok()?.text.unwrap_or(text);
    json::check(&text, 0).ok()?;
    let uris = |table: &str| {
        let all = Json::new(&text).get(table).items().filter_map(|element| element.get("uri").string());
        all.filter(|uri| !uri.starts_with("data:")).map(|uri| uri::decoded(&uri)).collect()
    };
    Some(ExternalUris { buffers: uris("buffers"), images: uris("images") })
}

fn json_bytes(model: &Path) -> Option<Vec<u8>> {
    let (mut file, _) = disk::open_regular(model).ok()?;
    let mut bytes = Vec::new();
    file.by_ref().take(GLB_HEADERS_BYTES).read_to_end(&mut bytes).ok()?;
    let mut length = u64::MAX;
    if bytes.starts_with(b"glTF") {
        length = u32::from_le_bytes(bytes.get(12..16)?.try_into().ok()?).into();
        bytes.clear();
    }
    file.take(length).read_to_end(&mut bytes).ok()?;
    bytes.truncate(bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
    Some(bytes)
}
