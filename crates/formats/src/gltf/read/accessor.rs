//! Buffer views and accessors, checked against the bytes that are really there.

use std::borrow::Cow;

use rayon::prelude::*;

use super::elements::Elements;
use super::{Reader, meshopt};
use crate::bytes::{Bytes, checked_slice};
use crate::error::{Fallible, invalid};
use crate::gltf::extensions::MESHOPT;
use crate::gltf::layout::{AccessorLayout, Component, view_range};
use crate::gltf::source::{StorageLocation, Stored};
use crate::gltf::tables::{Table, TableLocation};
use crate::json::Json;
use crate::limits::MemoryBudget;

enum Content {
    Plain(Bytes),
    Decoded(Vec<u32>),
}

struct BufferView {
    content: Content,
    stride: Option<usize>,
}

/// The file's binary data, and how much more of it may be decoded.
pub(super) struct Data<'a> {
    pub(super) reader: &'a Reader<'a>,
    pub(super) budget: MemoryBudget,
    views: Vec<BufferView>,
}

impl<'a> Data<'a> {
    pub(super) fn new(reader: &'a Reader<'a>, buffers: &[Stored], file_length: usize) -> Fallible<Self> {
        let side_files = buffers.iter().filter(|buffer| matches!(buffer.location, StorageLocation::File { .. }));
        let budget =
            MemoryBudget::for_stored((file_length + side_files.map(|buffer| buffer.bytes.len()).sum::<usize>()) as u64);
        let read = |(index, &view): (usize, &Json<'_>)| {
            let place = Table::Views.at(index);
            let content = match MESHOPT.iter().map(|path| view.get(path)).find(|extension| extension.exists()) {
                Some(extension) => {
                    reader.options.check_cancelled()?;
                    let encoded = slice(reader, buffers, extension, place)?;
                    Content::Decoded(meshopt::decode(&encoded, extension, &budget, place)?)
                }
                None => Content::Plain(slice(reader, buffers, view, place)?),
            };
            Ok(BufferView { content, stride: view.get("byteStride").whole() })
        };
        let views = in_order(reader.outline[Table::Views].par_iter().enumerate().map(read))?;
        Ok(Self { reader, budget, views })
    }

    pub(super) fn view(&self, index: usize) -> &[u8] {
        match &self.views[index].content {
            Content::Plain(bytes) => bytes,
            Content::Decoded(words) => bytemuck::cast_slice(words),
        }
    }

    /// A view's bytes, to keep after reading.
    pub(super) fn shared_view(&self, index: usize) -> Bytes {
        match &self.views[index].content {
            Content::Plain(bytes) => bytes.clone(),
            Content::Decoded(_) => self.view(index).to_vec().into(),
        }
    }

    pub(super) fn elements(&self, index: usize) -> Fallible<Elements<'_>> {
        const ZEROS: &[u8] = &[0; 64];
        let place = Table::Accessors.at(index);
        let accessor = self.reader.outline[Table::Accessors][index];
        let layout = AccessorLayout::new(accessor);
        let (Some(component), Some(width), Some(count)) = (layout.component, layout.width, layout.count) else {
            return Err(invalid(place, "its type, componentType or count is missing or not valid"));
        };
        let normalized = layout.normalized;
        let mut elements = Elements { bytes: ZEROS.into(), stride: 0, count, component, width, normalized };
        if let Some(view) = layout.view {
            let stride = self.views[view].stride.filter(|&stride| stride > 0).unwrap_or(elements.size());
            elements = self.within(view, layout.offset, Elements { stride, ..elements }, place)?;
        }
        if layout.sparse.exists() { self.apply_sparse(&elements, layout.sparse, place) } else { Ok(elements) }
    }

    /// Points `shape` at its bytes in a view.
    fn within(&self, view: usize, offset: usize, shape: Elements<'_>, place: TableLocation) -> Fallible<Elements<'_>> {
        let length =
            shape.count.checked_sub(1).map_or(0, |last| last.saturating_mul(shape.stride).saturating_add(shape.size()));
        let all = self.view(view);
        let bytes = all.get(offset..offset.saturating_add(length)).or((length == 0).then_some(&[]));
        let bytes = bytes.ok_or_else(|| {
            let count = shape.count;
            let view = Table::Views.at(view);
            let found = all.len();
            invalid(place, format!("the accessor's {count} elements do not fit in the {found} bytes of {view}"))
        })?;
        let Elements { stride, count, component, width, normalized, .. } = shape;
        Ok(Elements { bytes: Cow::Borrowed(bytes), stride, count, component, width, normalized })
    }

    fn apply_sparse(&self, base: &Elements<'_>, sparse: Json<'_>, place: TableLocation) -> Fallible<Elements<'static>> {
        let broken = || invalid(place, "its sparse indices or values are missing or out of range");
        let count = sparse.get("count").whole().unwrap_or(0);
        let packed = |part: Json<'_>, component: Component, width: usize| {
            let stride = width * component.size();
            let shape = Elements { bytes: Cow::default(), stride, count, component, width, normalized: false };
            let view = part.get("bufferView").whole().ok_or_else(broken)?;
            self.within(view, part.get("byteOffset").whole().unwrap_or(0), shape, place)
        };
        self.budget.spend(base.count, base.size(), place)?;
        let mut dense = base.gather(0..base.count);
        if count == 0 {
            return Ok(dense);
        }
        let component =
            sparse.get("indices/componentType").index().and_then(Component::from_code).ok_or_else(broken)?;
        let rows = packed(sparse.get("indices"), component, 1)?.wholes().ok_or_else(broken)?;
        let values = packed(sparse.get("values"), base.component, base.width)?;
        let bytes = dense.bytes.to_mut();
        let size = base.size();
        for (at, row) in rows.into_iter().enumerate() {
            let start = row as usize * size;
            bytes.get_mut(start..start + size).ok_or_else(broken)?.copy_from_slice(values.element(at));
        }
        Ok(dense)
    }

    /// Converts elements, which came from accessor `index`. A number that is not finite becomes zero.
    pub(super) fn convert<const N: usize, T>(
        &self,
        elements: &Elements<'_>,
        index: usize,
        make: impl Fn([f32; N]) -> T,
    ) -> Fallible<Vec<T>> {
        let place = Table::Accessors.at(index);
        self.budget.spend(elements.count, size_of::<T>(), place)?;
        let mut values = Vec::with_capacity(elements.count);
        let mut all_finite = true;
        elements.each(|mut parts: [f32; N]| {
            if !parts.iter().fold(true, |finite, part| finite & part.is_finite()) {
                all_finite = false;
                parts = parts.map(|part| if part.is_finite() { part } else { 0.0 });
            }
            values.push(make(parts));
        });
        if !all_finite {
            self.reader.wrong_value(place, "it holds NaN or infinity, which is shown as zero");
        }
        Ok(values)
    }

    pub(super) fn read<const N: usize, T>(&self, index: usize, make: impl Fn([f32; N]) -> T) -> Fallible<Vec<T>> {
        self.convert(&self.elements(index)?, index, make)
    }
}

pub(super) fn slice(reader: &Reader<'_>, buffers: &[Stored], view: Json<'_>, place: TableLocation) -> Fallible<Bytes> {
    let (index, mut range) = view_range(view).ok_or_else(|| invalid(place, "its buffer or byteLength is missing"))?;
    let Stored { location, bytes } = &buffers[index];
    if range.end > bytes.len() && range.end == bytes.len().next_multiple_of(4) {
        reader.wrong_value(place, "its byteLength counts padding that its buffer lacks");
        range.end = bytes.len();
    }
    checked_slice(bytes, range.clone()).ok_or_else(|| {
        let buffer = match location {
            StorageLocation::File { .. } => {
                reader.outline[Table::Buffers][index].get("uri").string().unwrap_or_default().into_owned()
            }
            _ => Table::Buffers.at(index).to_string(),
        };
        let state = if *location == StorageLocation::Elsewhere { "has no data" } else { "is truncated" };
        invalid(place, format!("{buffer} {state}: the view ends at byte {}, of {}", range.end, bytes.len()))
    })
}

/// Collects parallel results so that the first failure in the file is the one reported.
pub(super) fn in_order<T: Send>(results: impl IndexedParallelIterator<Item = Fallible<T>>) -> Fallible<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}
