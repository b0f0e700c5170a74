//! Puts each buffer's and image's bytes where they were before, as far as the output's container and folder allow.

use std::collections::BTreeMap;
use std::path::Path;

use super::draft::{Draft, Payload};
use super::embed::{embed, move_view};
use crate::bytes::{Bytes, append_aligned_at, concatenated, total_length};
use crate::error::Fallible;
use crate::gltf::source::StorageLocation;
use crate::gltf::tables::Table;
use crate::gltf::uri;
use crate::output::Output;
use crate::{Report, SideFile, disk, images, json, paths};

struct Storage<'a, 'b> {
    draft: &'a mut Draft<'b>,
    output: &'a mut Output,
    report: &'a mut Report,
    /// What side files without a name of their own are called.
    stem: String,
    /// The source kept everything in data URIs, so whatever is added goes into one too.
    is_self_contained: bool,
    /// The size of each file that a URI names.
    side_files: BTreeMap<String, u64>,
}

/// Writes the side files, and returns the main file's bytes with a list of those that it needs.
pub(super) fn store(
    mut draft: Draft<'_>,
    path: &Path,
    is_binary: bool,
    output: &mut Output,
    report: &mut Report,
) -> Fallible<(Vec<Bytes>, Vec<SideFile>)> {
    let locations = || {
        draft.buffers.iter().chain(&draft.images).filter(|payload| payload.is_native).map(|payload| &payload.location)
    };
    let is_self_contained = locations().any(|location| *location == StorageLocation::DataUri)
        && locations().all(|location| matches!(location, StorageLocation::DataUri | StorageLocation::Elsewhere));
    let is_self_contained = is_self_contained || draft.embeds_everything;
    let stem = paths::link_target(path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let chunk = if is_binary { embed(&mut draft) } else { None };
    if !is_binary && !is_self_contained {
        join_unnamed_buffers(&mut draft, &format!("{stem}.bin"));
    }
    let payloads = [
        (Table::Buffers, std::mem::take(&mut draft.buffers)),
        (Table::Images, std::mem::take(&mut draft.images)),
        (Table::LightProfiles, std::mem::take(&mut draft.light_profiles)),
    ];
    let mut storage =
        Storage { draft: &mut draft, output, report, stem, is_self_contained, side_files: BTreeMap::new() };
    for (table, payloads) in payloads {
        for (index, payload) in (0..).zip(&payloads) {
            storage.place(table, index, payload)?;
            storage.note_side_file(table, index, payload);
        }
    }
    let side_files = storage.side_files.into_iter().map(|(name, bytes)| SideFile { name, bytes }).collect();
    if is_binary {
        return Ok((super::glb::write(&draft.text(), chunk, draft.other_chunks)?, side_files));
    }
    if !draft.other_chunks.is_empty() {
        report.notes.push("GLB chunks of unknown type left out, as a .gltf has no place for them".to_owned());
    }
    Ok((vec![draft.text().into_bytes().into()], side_files))
}

/// Gives all the buffers that have no file yet one file. An earlier export's `level-2.bin` takes them in, so that each
/// export over the source does not add another.
fn join_unnamed_buffers(draft: &mut Draft<'_>, name: &str) {
    let is_unnamed = |payload: &Payload| payload.location == StorageLocation::Chunk;
    let is_numbered = |payload: &Payload| match &payload.location {
        StorageLocation::File { path, .. } => payload.is_native && paths::is_numbered(&paths::file_name(path), name),
        _ => false,
    };
    let joins = |index: &usize| is_unnamed(&draft.buffers[*index]) || is_numbered(&draft.buffers[*index]);
    let joined: Vec<usize> = (0..draft.buffers.len()).filter(joins).collect();
    if joined.len() < 2 || !draft.buffers.iter().any(is_unnamed) {
        return;
    }
    // Each old buffer's new index, and its offset in that.
    let mut moves = Vec::new();
    let mut parts = Vec::new();
    let mut length = 0;
    let elements = std::mem::take(draft[Table::Buffers].items_mut());
    for (index, (payload, element)) in std::mem::take(&mut draft.buffers).into_iter().zip(elements).enumerate() {
        let is_joined = joined.binary_search(&index).is_ok();
        if is_joined {
            let offset = append_aligned_at(&mut parts, length, &payload.parts);
            length = offset + total_length(&payload.parts);
            moves.push((joined[0], offset));
        } else {
            moves.push((draft.buffers.len(), 0));
        }
        if !is_joined || index == joined[0] {
            draft.buffers.push(payload);
            draft[Table::Buffers].push(element.into_owned());
        }
    }
    draft[Table::Buffers].set(joined[0] as u32, "byteLength", length);
    draft.buffers[joined[0]] = Payload { location: StorageLocation::Chunk, parts, is_native: false, is_changed: true };
    (0..draft[Table::Views].len()).for_each(|view| move_view(draft, view, &moves));
}

impl Storage<'_, '_> {
    fn place(&mut self, table: Table, index: u32, payload: &Payload) -> Fallible<()> {
        let media_type =
            payload.parts.first().filter(|_| table == Table::Images).and_then(|bytes| images::media_type(bytes));
        let uri = match &payload.location {
            StorageLocation::Elsewhere => return Ok(()),
            StorageLocation::DataUri if !payload.is_changed => return Ok(()),
            StorageLocation::File { path, is_uri_right } if !self.draft.embeds_everything => {
                match self.copy_file(table, index, payload, path, *is_uri_right)? {
                    Some(name) => uri::encoded(&name),
                    None => return Ok(()),
                }
            }
            StorageLocation::Chunk if !self.is_self_contained => {
                let name = format!("{}.{}", self.stem, media_type.map_or("bin", images::extension));
                uri::encoded(&self.output.add(&name, &payload.parts)?)
            }
            StorageLocation::DataUri | StorageLocation::Chunk | StorageLocation::File { .. } => {
                if table == Table::Buffers {
                    self.draft[table].set(index, "byteLength", total_length(&payload.parts));
                }
                uri::data_uri(media_type.unwrap_or("application/octet-stream"), &concatenated(&payload.parts))
            }
        };
        self.draft[table].set(index, "uri", json::string(&uri));
        Ok(())
    }

    fn note_side_file(&mut self, table: Table, index: u32, payload: &Payload) {
        let uri = self.draft[table].get(index).get("uri");
        if let Some(name) = Some(uri).filter(|uri| !uri.text().starts_with("\"data:")).and_then(|uri| uri.string()) {
            self.side_files.insert(uri::decoded(&name), total_length(&payload.parts) as u64);
        }
    }

    /// Returns the file's name if its URI must change.
    fn copy_file(
        &mut self,
        table: Table,
        index: u32,
        payload: &Payload,
        path: &Path,
        is_uri_right: bool,
    ) -> Fallible<Option<String>> {
        let written =
            self.draft[table].get(index).get("uri").string().filter(|_| is_uri_right).map(|uri| uri::decoded(&uri));
        let is_in_place = payload.is_native && self.draft.is_in_folder(&self.output.folder);
        if is_in_place && written.as_ref().is_some_and(|uri| disk::holds(&self.output.folder.join(uri), &payload.parts))
        {
            return Ok(None);
        }
        // A file that already lies below the output need not be copied, unless that would change a native URI.
        let is_below = paths::is_inside(path, &self.output.folder) && !(payload.is_native && is_uri_right);
        let in_place = is_below.then(|| paths::route_from(&self.output.folder, path));
        let in_place =
            in_place.filter(|route| route.to_str().is_some()).and_then(|route| paths::to_stored(&route).ok());
        let wanted = in_place.or(written.clone()).unwrap_or_else(|| paths::file_name(path));
        let name = self.output.add(&wanted, &payload.parts)?;
        if name != wanted {
            self.report.notes.push(format!("{wanted} written as {name}"));
        }
        Ok((written.as_ref() != Some(&name)).then_some(name))
    }
}
