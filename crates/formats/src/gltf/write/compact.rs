//! Cuts the bytes that only removed accessors and views used out of their buffers.
//!
//! Many exporters put all meshes into a few large views, so the cuts are made by accessor and not only by view. Each
//! cut is a multiple of four bytes long, which keeps everything after it aligned.

use std::ops::Range;

use super::draft::Draft;
use super::prune::LivenessTables;
use crate::bytes::{checked_slice, concatenated, total_length};
use crate::gltf::extensions::MESHOPT;
use crate::gltf::layout::{AccessorLayout, view_range};
use crate::gltf::source::StorageLocation;
use crate::gltf::tables::Table;
use crate::json::{self, Json};

/// The ranges of one buffer that are still needed, and those that were let go. They may overlap.
#[derive(Clone, Default)]
struct BufferUsage {
    used: Vec<Range<usize>>,
    freed: Vec<Range<usize>>,
}

impl BufferUsage {
    fn add(&mut self, range: Range<usize>, is_removed: bool) {
        if is_removed { self.freed.push(range.start..range.end.saturating_add(3) & !3) } else { self.used.push(range) }
    }
}

/// Ascending ranges, each with the length of all cuts before it.
struct Cuts(Vec<(Range<usize>, usize)>);

impl Cuts {
    fn new(BufferUsage { mut used, mut freed }: BufferUsage, length: usize) -> Self {
        used.sort_by_key(|range| range.start);
        freed.sort_by_key(|range| range.start);
        let mut cuts = Vec::new();
        let mut used = used.into_iter().peekable();
        let mut position = 0;
        let mut total = 0;
        for range in freed {
            position = position.max(range.start);
            while position < range.end.min(length) {
                if let Some(obstacle) = used.next_if(|used| used.start <= position) {
                    position = position.max(obstacle.end);
                    continue;
                }
                let end = used.peek().map_or(length, |next| next.start).min(range.end).min(length);
                let cut = position..end - (end - position) % 4;
                cuts.extend((!cut.is_empty()).then(|| (cut.clone(), total)));
                position = end;
                total += cut.len();
            }
        }
        Self(cuts)
    }

    /// Where a position ends up.
    fn after(&self, position: usize) -> usize {
        let last = self.0[..self.0.partition_point(|(cut, _)| cut.start < position)].last();
        position - last.map_or(0, |(cut, before)| before + position.min(cut.end) - cut.start)
    }

    /// The ranges that stay.
    fn rest(&self, length: usize) -> impl Iterator<Item = Range<usize>> + '_ {
        let starts = [0].into_iter().chain(self.0.iter().map(|(cut, _)| cut.end));
        starts.zip(self.0.iter().map(|(cut, _)| cut.start).chain([length])).map(|(start, end)| start..end)
    }
}

/// An accessor's bytes in its buffer.
struct Extent {
    accessor: u32,
    range: Range<usize>,
}

/// Cuts the unused bytes out of every buffer, and returns how many bytes the file loses.
pub(super) fn compact(draft: &mut Draft<'_>, liveness: &LivenessTables) -> usize {
    let stored = |draft: &Draft<'_>, is_counted: &dyn Fn(Table, usize) -> bool| -> usize {
        let payloads = [(Table::Buffers, &draft.buffers), (Table::Images, &draft.images)].into_iter();
        let all = payloads
            .flat_map(|(table, payloads)| payloads.iter().enumerate().filter(move |entry| is_counted(table, entry.0)));
        all.filter(|(_, payload)| payload.location != StorageLocation::Elsewhere)
            .map(|(_, payload)| total_length(&payload.parts))
            .sum()
    };
    let before = stored(draft, &|_, _| true);
    let extents = divisible_views(draft, liveness);
    let mut usage = vec![BufferUsage::default(); draft.buffers.len()];
    for (index, view) in draft[Table::Views].iter() {
        for (buffer, range) in range_holders(view).filter_map(|(_, holder)| view_range(holder)) {
            let parts = &extents[index as usize];
            if parts.is_empty() {
                usage[buffer].add(range, liveness[Table::Views][index as usize].is_removed);
            }
            parts.iter().for_each(|part| {
                usage[buffer].add(part.range.clone(), liveness[Table::Accessors][part.accessor as usize].is_removed)
            });
        }
    }
    let mut cuts = Vec::new();
    for (buffer, usage) in (0..).zip(usage) {
        cuts.push(cut_buffer(draft, buffer, usage));
    }
    for (index, parts) in (0..).zip(extents).filter(|(index, _)| !liveness[Table::Views][*index as usize].is_removed) {
        cut_view(draft, index, &parts, &cuts);
    }
    before - stored(draft, &|table, index| !liveness[table][index].is_removed)
}

/// The objects of a view that name a range, by their path's prefix: the view itself, and its meshopt extension.
pub(super) fn range_holders(view: Json<'_>) -> impl Iterator<Item = (String, Json<'_>)> {
    let compressed = MESHOPT.into_iter().map(move |path| (format!("{path}/"), view.get(path)));
    [(String::new(), view)].into_iter().chain(compressed.filter(|holder| holder.1.exists()))
}

/// For each view that stays, loses accessors and is used by nothing but plain accessors: all of them.
fn divisible_views(draft: &Draft<'_>, liveness: &LivenessTables) -> Vec<Vec<Extent>> {
    let mut extents: Vec<Vec<Extent>> = draft[Table::Views].iter().map(|_| Vec::new()).collect();
    for (accessor, text) in draft[Table::Accessors].iter() {
        let layout = AccessorLayout::new(text);
        if let Some(index) = layout.view {
            let range = accessor_range(text, &layout, draft[Table::Views].get(index as u32));
            extents[index].extend(range.map(|range| Extent { accessor, range }));
        }
    }
    for ((index, view), parts) in draft[Table::Views].iter().zip(&mut extents) {
        let kept = parts.iter().filter(|part| !liveness[Table::Accessors][part.accessor as usize].is_removed).count();
        let is_only_theirs = kept > 0 && kept == liveness[Table::Views][index as usize].references as usize;
        if kept == parts.len() || !is_only_theirs || range_holders(view).count() > 1 {
            parts.clear();
        }
    }
    extents
}

/// An accessor's range in its buffer. `None` if that is not sure, as for small matrices, whose columns are padded.
fn accessor_range(accessor: Json<'_>, layout: &AccessorLayout<'_>, view: Json<'_>) -> Option<Range<usize>> {
    let component =
        layout.component.filter(|component| component.size() == 4 || !accessor.get("type").text().contains("MAT"))?;
    let stride = view.get("byteStride").whole().unwrap_or(0).max(component.size() * layout.width?);
    let (_, whole) = view_range(view)?;
    let start = whole.start.checked_add(layout.offset).filter(|start| whole.contains(start))?;
    Some(start..start.saturating_add(stride.saturating_mul(layout.count?)).min(whole.end))
}

fn cut_buffer(draft: &mut Draft<'_>, index: u32, usage: BufferUsage) -> Cuts {
    let stated = draft[Table::Buffers].get(index).get("byteLength").whole().unwrap_or(0);
    let payload = &mut draft.buffers[index as usize];
    let length = if payload.location == StorageLocation::Elsewhere { stated } else { total_length(&payload.parts) };
    let cuts = Cuts::new(usage, length);
    if !cuts.0.is_empty() {
        // A source's buffer is one part, which is not copied. The buffer of added views has a part for each view.
        let whole = match &payload.parts[..] {
            [only] => only.clone(),
            parts => concatenated(parts).into(),
        };
        payload.parts = cuts.rest(length).filter_map(|range| checked_slice(&whole, range)).collect();
        payload.is_changed = true;
        draft[Table::Buffers].set(index, "byteLength", cuts.after(length));
    }
    cuts
}

fn cut_view(draft: &mut Draft<'_>, index: u32, parts: &[Extent], cuts: &[Cuts]) {
    let view = draft[Table::Views].get(index).text().to_owned();
    let mut text = view.clone();
    for (prefix, holder) in range_holders(Json::new(&view)) {
        let Some((buffer, old)) = view_range(holder) else { continue };
        let new = cuts[buffer].after(old.start)..cuts[buffer].after(old.end);
        for (key, old, new) in [("byteOffset", old.start, new.start), ("byteLength", old.len(), new.len())] {
            if old != new {
                text = json::set(&text, &format!("{prefix}{key}"), new);
            }
        }
        for part in parts {
            let offset = cuts[buffer].after(part.range.start) - new.start;
            if offset != part.range.start - old.start {
                draft[Table::Accessors].set(part.accessor, "byteOffset", offset);
            }
        }
    }
    draft[Table::Views].replace(index, text);
}
