//! Gathers buffers and images into a GLB file's one binary chunk.

use std::collections::{HashMap, HashSet};

use super::compact::range_holders;
use super::draft::{Draft, Payload};
use crate::bytes::{Bytes, append_aligned_at, total_length};
use crate::gltf::extensions::MESHOPT;
use crate::gltf::layout::view_range;
use crate::gltf::source::StorageLocation;
use crate::gltf::tables::Table;
use crate::images;
use crate::json;

/// Returns the chunk. What a GLB source kept in side files or data URIs stays there, unless everything is to
/// be embedded. The rest goes in.
pub(super) fn embed(draft: &mut Draft<'_>) -> Option<Vec<Bytes>> {
    let keeps_storage = draft.was_binary && !draft.embeds_everything;
    let goes_in = |payload: &Payload| match payload.location {
        StorageLocation::Elsewhere => false,
        StorageLocation::Chunk => true,
        StorageLocation::DataUri | StorageLocation::File { .. } => !(keeps_storage && payload.is_native),
    };
    move_images_to_views(draft, goes_in);
    move_light_profiles_to_views(draft, goes_in);
    let (inside, outside): (Vec<usize>, Vec<usize>) =
        (0..draft.buffers.len()).partition(|&index| goes_in(&draft.buffers[index]));
    let first = *inside.first()?;
    if inside == [0] && draft.buffers[0].location == StorageLocation::Chunk {
        draft.buffers[0].location = StorageLocation::Elsewhere;
        return Some(std::mem::take(&mut draft.buffers[0].parts));
    }
    // Each old buffer's new index, and its offset in that.
    let mut moves = vec![(0, 0); draft.buffers.len()];
    let mut chunk = Vec::new();
    let mut length = 0;
    for &index in &inside {
        let parts = &draft.buffers[index].parts;
        let offset = append_aligned_at(&mut chunk, length, parts);
        moves[index] = (0, offset);
        length = offset + total_length(parts);
    }
    outside.iter().zip(1..).for_each(|(&old, new)| moves[old] = (new, 0));
    (0..draft[Table::Views].len()).for_each(|view| move_view(draft, view, &moves));

    let text = json::set(draft[Table::Buffers].get(first as u32).text(), "byteLength", length);
    let text = ["uri"].into_iter().chain(MESHOPT).fold(text, |text, path| json::remove(&text, path));
    let elements = draft[Table::Buffers].items_mut();
    *elements =
        [text.into()].into_iter().chain(outside.iter().map(|&index| std::mem::take(&mut elements[index]))).collect();
    let own = Payload::new(StorageLocation::Elsewhere, Bytes::default());
    draft.buffers = [own].into_iter().chain(outside.iter().map(|&index| draft.buffers[index].clone())).collect();
    Some(chunk)
}

/// Images with the same bytes share one view, as the pieces of a kit all carry the same texture.
fn move_images_to_views(draft: &mut Draft<'_>, goes_in: impl Fn(&Payload) -> bool) {
    let mut views = HashMap::new();
    let core_sources: HashSet<u32> =
        draft[Table::Textures].iter().filter_map(|(_, texture)| texture.get("source").index()).collect();
    for index in 0..draft[Table::Images].len() {
        let is_labelled = draft[Table::Images].get(index).get("mimeType").exists();
        let payload = &mut draft.images[index as usize];
        let Some(media_type) = images::media_type(&payload.parts[0]).filter(|_| goes_in(payload)) else { continue };
        // An image in a view must state its type, and stating one that core glTF lacks would make the file invalid.
        if !is_labelled && core_sources.contains(&index) && !matches!(media_type, "image/png" | "image/jpeg") {
            payload.is_changed = payload.location != StorageLocation::DataUri;
            payload.location = StorageLocation::DataUri;
            continue;
        }
        payload.location = StorageLocation::Elsewhere;
        let bytes = payload.parts[0].clone();
        let view = *views.entry(blake3::hash(&bytes)).or_insert_with(|| draft.add_view(bytes, None));
        draft[Table::Images].set(index, "bufferView", view);
        draft[Table::Images].set(index, "mimeType", json::string(media_type));
        draft[Table::Images].remove(index, "uri");
    }
}

pub(super) fn move_view(draft: &mut Draft<'_>, index: u32, moves: &[(usize, usize)]) {
    let view = draft[Table::Views].get(index);
    let mut text = view.text().to_owned();
    for (prefix, holder) in range_holders(view) {
        let Some((old, range)) = view_range(holder) else { continue };
        let (new, shift) = moves[old];
        if new != old {
            text = json::set(&text, &format!("{prefix}buffer"), new);
        }
        if shift > 0 {
            text = json::set(&text, &format!("{prefix}byteOffset"), range.start.saturating_add(shift));
        }
    }
    draft[Table::Views].replace(index, text);
}

fn move_light_profiles_to_views(draft: &mut Draft<'_>, goes_in: impl Fn(&Payload) -> bool) {
    for index in 0..draft[Table::LightProfiles].len() {
        let payload = &mut draft.light_profiles[index as usize];
        if goes_in(payload) && !payload.parts[0].is_empty() {
            payload.location = StorageLocation::Elsewhere;
            let bytes = payload.parts[0].clone();
            let view = draft.add_view(bytes, None);
            draft[Table::LightProfiles].set(index, "bufferView", view);
            draft[Table::LightProfiles].set(index, "mimeType", json::string("application/x-ies-lm-63"));
            draft[Table::LightProfiles].remove(index, "uri");
        }
    }
}
