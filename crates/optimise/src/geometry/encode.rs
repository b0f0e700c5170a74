//! Takes a shape through its steps, and remembers the latest result for each codec.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::draco::{self, DracoStream};
use super::precision::Precision;
use super::quantise::{dequantise, drop_unread_attributes, quantise};
use super::simplify::simplify;
use super::{UniqueMesh, VertexData};

/// Draco drops triangles without area. If that is more than this share of them, it is made to keep them.
const MAX_DROPPED: f32 = 0.05;

/// How a file's meshes and clips are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Codec {
    Draco,
    Meshopt,
    /// Accessors of core glTF's types.
    Plain,
    /// The encoding that the source has.
    Unchanged,
}

/// A shape that is ready to write.
pub(crate) struct EncodedShape {
    pub(crate) data: VertexData,
    /// The Draco stream, which holds the indices and all attributes but the morph targets.
    pub(crate) draco: Option<DracoStream>,
}

impl EncodedShape {
    /// What the content of its Draco stream would take as plain accessors.
    pub(crate) fn plain_bytes(&self) -> usize {
        let own = self.data.attributes.iter().filter(|attribute| attribute.target.is_none());
        own.map(|attribute| attribute.column.bytes.len()).sum::<usize>() + size_of::<u16>() * self.data.indices.len()
    }
}

type Cached = (Precision, bool, Arc<EncodedShape>);

/// Encodes the shapes of one file.
#[derive(Default)]
pub(crate) struct ShapeEncoder {
    latest: Mutex<HashMap<(usize, Codec), Cached>>,
}

impl ShapeEncoder {
    /// Encodes a shape, unless the latest result still fits. `index` is the shape's. With `keeps_everything`, no
    /// attribute is dropped.
    pub(crate) fn encode(
        &self,
        index: usize,
        shape: &UniqueMesh,
        codec: Codec,
        precision: &Precision,
        keeps_everything: bool,
    ) -> Arc<EncodedShape> {
        let latest = || self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cached) =
            latest().get(&(index, codec)).filter(|old| old.0 == *precision && old.1 == keeps_everything)
        {
            return cached.2.clone();
        }
        let encoded = Arc::new(encode(shape, codec, precision, keeps_everything));
        latest().insert((index, codec), (precision.clone(), keeps_everything, encoded.clone()));
        encoded
    }
}

fn encode(shape: &UniqueMesh, codec: Codec, precision: &Precision, keeps_everything: bool) -> EncodedShape {
    let mut data = shape.data.clone();
    if !keeps_everything {
        drop_unread_attributes(&mut data, &shape.needs);
    }
    match codec {
        Codec::Plain => dequantise(&mut data),
        _ => quantise(&mut data, precision),
    }
    if data.triangles().is_empty() {
        return EncodedShape { data, draco: None };
    }
    if !data.is_order_fixed {
        data.weld();
        if precision.simplify < 1.0 {
            simplify(&mut data, precision.simplify, precision.has_seams);
        }
    }
    // Where surfaces are blended or coincide, the order of the triangles shows.
    let may_reorder = !data.is_order_fixed && !shape.needs.is_blended && precision.attributes.is_some();
    if may_reorder && (codec != Codec::Draco || data.has_morph_targets()) {
        let vertex_count = data.vertex_count();
        meshopt::optimize_vertex_cache_strip_in_place(&mut data.indices, vertex_count);
        data.order_vertices_by_use();
    }
    let draco = (codec == Codec::Draco).then(|| draco_stream(&data)).flatten();
    EncodedShape { data, draco }
}

/// Encodes the mesh with Draco. Returns `None` if that fails, and the mesh is then stored plainly.
fn draco_stream(data: &VertexData) -> Option<DracoStream> {
    // Morph targets stay outside the stream, and find their vertices by number.
    let may_reorder = !data.is_order_fixed && !data.has_morph_targets();
    let is_whole = |stream: &DracoStream| stream.index_count as f32 >= (1.0 - MAX_DROPPED) * data.indices.len() as f32;
    let reordered = may_reorder.then(|| draco::encode(data, false).ok()).flatten().filter(is_whole);
    reordered.or_else(|| draco::encode(data, true).ok())
}
