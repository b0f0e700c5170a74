//! A glTF file as its own tables with every compression undone, for tools that encode it again.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use maquette_scene::Asset;
use rayon::prelude::*;

use super::accessor::{Data, in_order, slice};
use super::draco::Draco;
use super::elements::Elements;
use super::{Reader, read};
use crate::bytes::Bytes;
use crate::error::{Fallible, InFile, refused};
use crate::gltf::extensions::{DRACO, MESHOPT};
use crate::gltf::layout::Component;
use crate::gltf::source::{AppliedFixes, Source};
use crate::gltf::tables::{JsonOutline, Table};
use crate::json::Json;
use crate::problem::ProblemSink;
use crate::{Error, OpenOptions, Stamp};

/// An accessor's elements, tightly packed and little-endian, with any sparse values applied.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RawAccessor {
    /// The `componentType`.
    pub component_type: u32,
    /// The components of an element.
    pub width: usize,
    /// Whether integers stand for fractions.
    pub normalized: bool,
    /// The elements, end to end.
    pub bytes: Bytes,
}

/// A buffer view's bytes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RawView {
    /// The bytes as the file holds them.
    pub stored: Bytes,
    /// The bytes, with meshopt compression undone.
    pub decoded: Bytes,
}

/// The content of a primitive's Draco stream.
#[derive(Debug)]
#[non_exhaustive]
pub struct RawDraco {
    /// Three vertex indices a triangle, or `None` for a point cloud.
    pub triangles: Option<Vec<u32>>,
    /// The decoded attributes, by name.
    pub attributes: HashMap<String, RawAccessor>,
}

/// A file's JSON and its decoded binary data. Every index in the JSON that [`crate::raw::index_sites`] lists is in
/// range.
#[derive(Debug)]
#[non_exhaustive]
pub struct RawGltf {
    /// The text, with its syntax mended.
    pub json: String,
    /// The extensions that may hold indices which nobody can renumber.
    pub unknown_extensions: Vec<String>,
    /// The accessors, with `None` for one that is unreadable. One that only describes a Draco attribute holds zeros.
    pub accessors: Vec<Option<RawAccessor>>,
    /// The buffer views, in the file's order.
    pub views: Vec<RawView>,
    /// The decoded Draco streams, by the index of their buffer views.
    pub draco: HashMap<usize, RawDraco>,
    /// GLB chunks of unknown type, with their type.
    pub other_chunks: Vec<(u32, Bytes)>,
}

/// Reads a glTF file that is in memory. `path` names it in messages.
pub fn read_asset(path: &Path, bytes: Vec<u8>, options: &OpenOptions<'_>) -> Result<Arc<Asset>, Error> {
    read(path, bytes, Stamp::IN_MEMORY, &AppliedFixes::default(), options).in_file(path)
}

impl RawGltf {
    /// Decodes the file that `asset` was read from.
    pub fn of(asset: &Asset, options: &OpenOptions<'_>) -> Result<Self, Error> {
        let source = Source::of_readable(asset).ok_or_else(|| refused("it was not read from a glTF file"));
        source.and_then(|source| Self::decode(&asset.path, source, options)).in_file(&asset.path)
    }

    fn decode(path: &Path, source: &Source, options: &OpenOptions<'_>) -> Fallible<Self> {
        let outline = JsonOutline::new(&source.text);
        let reader = Reader {
            path,
            resolver: None,
            outline: &outline,
            options,
            fixes: &source.fixes,
            problems: &ProblemSink::new(path),
            had_non_numbers: false,
            property_fixes: Mutex::default(),
            files: Mutex::default(),
            folders: Mutex::default(),
        };
        let stored_bytes = source.buffers.iter().map(|buffer| buffer.bytes.len()).sum();
        let data = Data::new(&reader, &source.buffers, stored_bytes)?;
        let view = |(index, &view): (usize, &Json<'_>)| {
            let holder = MESHOPT.iter().map(|path| view.get(path)).find(|extension| extension.exists());
            let stored = slice(&reader, &source.buffers, holder.unwrap_or(view), Table::Views.at(index))?;
            Ok(RawView { stored, decoded: data.shared_view(index) })
        };
        let views = in_order(outline[Table::Views].par_iter().enumerate().map(view))?;
        let accessors = (0..outline[Table::Accessors].len()).into_par_iter().map(|index| accessor(&data, index));
        Ok(Self {
            json: source.text.to_string(),
            unknown_extensions: source.unknown_extensions.clone(),
            accessors: in_order(accessors)?,
            views,
            draco: draco_streams(&data)?,
            other_chunks: source.other_chunks.clone(),
        })
    }
}

fn accessor(data: &Data<'_>, index: usize) -> Fallible<Option<RawAccessor>> {
    data.reader.options.check_cancelled()?;
    let Ok(elements) = data.elements(index) else { return Ok(None) };
    data.budget.spend(elements.count, elements.size(), Table::Accessors.at(index))?;
    Ok(Some(packed(elements.gather(0..elements.count))))
}

fn packed(elements: Elements<'_>) -> RawAccessor {
    let component_type = match elements.component {
        Component::I8 => gltf::json::accessor::BYTE,
        Component::U8 => gltf::json::accessor::UNSIGNED_BYTE,
        Component::I16 => gltf::json::accessor::SHORT,
        Component::U16 => gltf::json::accessor::UNSIGNED_SHORT,
        Component::I32 | Component::U32 => gltf::json::accessor::UNSIGNED_INT,
        Component::F32 => gltf::json::accessor::FLOAT,
    };
    let Elements { width, normalized, .. } = elements;
    RawAccessor { component_type, width, normalized, bytes: elements.bytes.into_owned().into() }
}

fn draco_streams(data: &Data<'_>) -> Fallible<HashMap<usize, RawDraco>> {
    let outline = data.reader.outline;
    let primitives = outline[Table::Meshes].iter().flat_map(|mesh| mesh.get("primitives").items());
    let by_view = primitives.filter_map(|primitive| Some((primitive.get(DRACO).get("bufferView").whole()?, primitive)));
    let decode = |(view, primitive): (usize, Json<'_>)| {
        data.reader.options.check_cancelled()?;
        let mut stream = Draco::decode(data, primitive.get(DRACO), &Table::Views.at(view).to_string())?;
        let attributes = primitive.get("attributes").members().filter_map(|(name, accessor)| {
            let normalized = outline[Table::Accessors][accessor.whole()?].get("normalized").is_true();
            let elements = stream.attribute(&name, normalized)?;
            Some((name.into_owned(), packed(elements)))
        });
        let attributes = attributes.collect();
        Ok((view, RawDraco { triangles: stream.triangles.take(), attributes }))
    };
    by_view.collect::<HashMap<_, _>>().into_par_iter().map(decode).collect()
}
