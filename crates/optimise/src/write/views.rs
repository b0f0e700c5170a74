//! The output's buffer views and its binary chunk.
//!
//! Where indices must stay, a view that nothing known reads keeps its place and its bytes, and new views take the
//! places of those that were encoded again.

use std::collections::{BTreeSet, HashMap};

use bytemuck::pod_collect_to_vec;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::streams::{StreamLayout, StreamRole};
use crate::error::{Result, encode_error};
use crate::geometry::Codec;
use crate::json::{self, index, items};
use crate::model::{MESHOPT, Model};

/// The rough size of the JSON that meshopt adds to a view.
const MESHOPT_JSON_BYTES: usize = 130;

/// Streams of one layout, end to end, which become one view.
struct Pool {
    view: usize,
    layout: StreamLayout,
    bytes: Vec<u8>,
}

pub(super) struct ViewTable<'a> {
    model: &'a Model,
    codec: Codec,
    views: Vec<Value>,
    /// Places in `views` that are still to be filled.
    free: BTreeSet<usize>,
    binary: Vec<u8>,
    /// The length of the buffer without data that stands for what meshopt decodes.
    fallback_length: usize,
    pools: Vec<Pool>,
    /// The view of each content that was added whole.
    added: HashMap<blake3::Hash, usize>,
    /// The view and offset of each stream that was pooled.
    pooled: HashMap<(StreamLayout, blake3::Hash), (usize, usize)>,
    /// The new index of each of the source's views that was copied.
    copied: HashMap<usize, usize>,
}

impl<'a> ViewTable<'a> {
    /// Starts the table. `replaced` are the source's views whose content is written anew.
    pub(super) fn new(model: &'a Model, codec: Codec, replaced: &BTreeSet<usize>) -> Self {
        let count = if model.keeps_indices() { model.raw.views.len() } else { 0 };
        let mut table = Self {
            model,
            codec,
            views: vec![Value::Null; count],
            free: (0..count).collect(),
            binary: Vec::new(),
            fallback_length: 0,
            pools: Vec::new(),
            added: HashMap::new(),
            pooled: HashMap::new(),
            copied: HashMap::new(),
        };
        (0..count).filter(|view| !replaced.contains(view)).for_each(|view| table.copy(&mut view.into()));
        table
    }

    fn allocate(&mut self, preferred: Option<usize>) -> usize {
        let place = preferred.and_then(|place| self.free.take(&place)).or_else(|| self.free.pop_last());
        place.unwrap_or_else(|| {
            self.views.push(Value::Null);
            self.views.len() - 1
        })
    }

    /// Appends to the binary chunk, and points `holder` at the bytes.
    fn store(&mut self, holder: &mut Value, bytes: &[u8]) {
        let offset = self.binary.len().next_multiple_of(4);
        self.binary.resize(offset, 0);
        self.binary.extend_from_slice(bytes);
        set_range(holder, 0, offset, bytes.len());
    }

    fn reserve_fallback(&mut self, view: &mut Value, length: usize) {
        set_range(view, 1, self.fallback_length, length);
        self.fallback_length += length.next_multiple_of(4);
    }

    /// Returns a view of exactly these bytes. `preferred` is the view that they replace.
    pub(super) fn add(&mut self, bytes: &[u8], preferred: Option<usize>) -> usize {
        let hash = blake3::hash(bytes);
        if let Some(&view) = self.added.get(&hash) {
            return view;
        }
        let mut view = json!({});
        self.store(&mut view, bytes);
        let place = self.allocate(preferred);
        self.views[place] = view;
        self.added.insert(hash, place);
        place
    }

    /// Copies the source's view that `reference` points at, and points it at the copy.
    pub(super) fn copy(&mut self, reference: &mut Value) {
        let model = self.model;
        let Some((old, raw)) = index(reference).and_then(|old| Some((old, model.raw.views.get(old)?))) else { return };
        if !self.copied.contains_key(&old) {
            let mut view = model.root["bufferViews"][old].clone();
            let extension = MESHOPT.into_iter().find(|name| !view["extensions"][name].is_null());
            let length = index(&view["byteLength"]).unwrap_or(0).min(raw.decoded.len());
            match extension {
                Some(name) if self.codec != Codec::Plain => {
                    self.store(&mut view["extensions"][name], &raw.stored);
                    self.reserve_fallback(&mut view, length);
                }
                _ => {
                    extension.into_iter().for_each(|name| json::remove(&mut view, &format!("extensions/{name}")));
                    self.store(&mut view, &raw.decoded[..length]);
                }
            }
            let place = self.allocate(Some(old));
            self.views[place] = view;
            self.copied.insert(old, place);
        }
        *reference = self.copied[&old].into();
    }

    /// Adds a stream to the pool of its layout, and gives `holder` its `bufferView` and `byteOffset`.
    pub(super) fn pool(&mut self, holder: &mut Value, layout: StreamLayout, bytes: &[u8]) {
        let key = (layout, blake3::hash(bytes));
        if !self.pooled.contains_key(&key) {
            let position = self.pools.iter().position(|pool| pool.layout == layout).unwrap_or(self.pools.len());
            if position == self.pools.len() {
                let view = self.allocate(None);
                self.pools.push(Pool { view, layout, bytes: Vec::new() });
            }
            let pool = &mut self.pools[position];
            if layout.stride == 0 {
                pool.bytes.resize(pool.bytes.len().next_multiple_of(4), 0);
            }
            self.pooled.insert(key, (pool.view, pool.bytes.len()));
            pool.bytes.extend_from_slice(bytes);
        }
        let (view, offset) = self.pooled[&key];
        holder["bufferView"] = view.into();
        if offset > 0 {
            holder["byteOffset"] = offset.into();
        }
    }

    /// Writes the views and buffers into `root`, and returns the binary chunk.
    pub(super) fn finish(mut self, root: &mut Value) -> Result<Vec<u8>> {
        let pools = std::mem::take(&mut self.pools);
        let compress =
            |pool: &Pool| (self.codec == Codec::Meshopt && pool.layout.stride > 0).then(|| compress(pool)).transpose();
        let compressed: Vec<_> = pools.par_iter().map(compress).collect::<Result<_>>()?;
        for (pool, compressed) in pools.iter().zip(compressed) {
            self.views[pool.view] = self.pool_view(pool, compressed);
        }
        if !self.free.is_empty() && self.binary.is_empty() {
            self.binary.push(0);
        }
        self.free.iter().for_each(|&place| self.views[place] = json!({"buffer": 0, "byteLength": 1}));
        let mut buffers = Vec::new();
        if !self.binary.is_empty() {
            let mut buffer = json!({"byteLength": self.binary.len()});
            keep_custom_data(&mut buffer, items(&root["buffers"]).first().unwrap_or_default());
            buffers.push(buffer);
        }
        let compression =
            MESHOPT.into_iter().find(|name| self.views.iter().any(|view| !view["extensions"][name].is_null()));
        buffers.extend(
            compression
                .map(|name| json!({"byteLength": self.fallback_length, "extensions": {name: {"fallback": true}}})),
        );
        set_table(root, "bufferViews", self.views);
        set_table(root, "buffers", buffers);
        Ok(self.binary)
    }

    fn pool_view(&mut self, pool: &Pool, compressed: Option<Vec<u8>>) -> Value {
        let StreamLayout { role, stride, filter } = pool.layout;
        let mut view = if role == StreamRole::Vertices { json!({"byteStride": stride}) } else { json!({}) };
        match compressed.filter(|bytes| filter.is_some() || bytes.len() + MESHOPT_JSON_BYTES < pool.bytes.len()) {
            Some(bytes) => {
                let mode = match role {
                    StreamRole::Triangles => "TRIANGLES",
                    StreamRole::Indices => "INDICES",
                    StreamRole::Vertices | StreamRole::Matrices | StreamRole::Other => "ATTRIBUTES",
                };
                let mut extension = json!({"byteStride": stride, "count": pool.bytes.len() / stride, "mode": mode});
                if let Some(filter) = filter {
                    extension["filter"] = filter.into();
                }
                self.store(&mut extension, &bytes);
                self.reserve_fallback(&mut view, pool.bytes.len());
                view["extensions"] = json!({ MESHOPT[0]: extension });
            }
            None => self.store(&mut view, &pool.bytes),
        }
        view
    }
}

fn compress(pool: &Pool) -> Result<Vec<u8>> {
    /// `EXT_meshopt_compression` allows only the first version of the vertex codec.
    fn vertices<const STRIDE: usize>(bytes: &[u8]) -> meshopt::Result<Vec<u8>> {
        meshopt::encode_vertex_buffer_level(bytes.as_chunks::<STRIDE>().0, 2, Some(0))
    }
    let indices = || match pool.layout.stride {
        2 => pod_collect_to_vec::<u8, u16>(&pool.bytes).into_iter().map(u32::from).collect(),
        _ => pod_collect_to_vec::<u8, u32>(&pool.bytes),
    };
    let encoded = match (pool.layout.role, pool.layout.stride) {
        (StreamRole::Triangles, _) => meshopt::encode_index_buffer(&indices(), u32::MAX as usize),
        (StreamRole::Indices, _) => meshopt::encode_index_sequence(&indices(), u32::MAX as usize),
        (_, 4) => vertices::<4>(&pool.bytes),
        (_, 8) => vertices::<8>(&pool.bytes),
        (_, 12) => vertices::<12>(&pool.bytes),
        (_, 16) => vertices::<16>(&pool.bytes),
        (_, 64) => vertices::<64>(&pool.bytes),
        // Only small matrices have other strides. A result that is no smaller is not used.
        _ => return Ok(pool.bytes.clone()),
    };
    encoded.map_err(|cause| encode_error("a buffer view", cause))
}

fn set_range(holder: &mut Value, buffer: usize, offset: usize, length: usize) {
    json::set(holder, "buffer", buffer);
    json::set(holder, "byteLength", length);
    if offset > 0 {
        json::set(holder, "byteOffset", offset);
    } else {
        json::remove(holder, "byteOffset");
    }
}

/// Gives a rewritten element the `extras` and the extensions of its original, other than meshopt's.
pub(super) fn keep_custom_data(element: &mut Value, original: &Value) {
    if !original["extras"].is_null() {
        element["extras"] = original["extras"].clone();
    }
    for (name, extension) in
        json::members(&original["extensions"]).filter(|member| !MESHOPT.contains(&member.0.as_str()))
    {
        element["extensions"][name] = extension.clone();
    }
}

/// Sets a table, or removes it if it is empty, since glTF allows no empty one.
pub(super) fn set_table(root: &mut Value, key: &str, elements: Vec<Value>) {
    if elements.is_empty() { json::remove(root, key) } else { json::set(root, key, elements) }
}
