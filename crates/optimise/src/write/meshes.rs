//! Points each primitive at its encoded shape.

use std::collections::HashSet;
use std::sync::Arc;

use gltf::json::mesh::TRIANGLES;
use serde_json::{Value, json};

use super::Parts;
use super::accessors::AccessorTable;
use super::streams::{Stream, StreamRole};
use crate::column::{Column, UNSIGNED_INT, UNSIGNED_SHORT};
use crate::geometry::{Codec, EncodedShape};
use crate::json::{self, items};
use crate::model::{DRACO, draco_view};

/// How a shape is written.
#[derive(Clone)]
pub(crate) enum ShapeOutput {
    /// As the source has it.
    Unchanged,
    /// As its Draco stream.
    Draco(Arc<EncodedShape>),
    /// As accessors, which meshopt may compress.
    Accessors(Arc<EncodedShape>),
}

impl ShapeOutput {
    /// The size of the output without morph targets, and before any meshopt compression.
    pub(crate) fn estimated_bytes(&self) -> usize {
        match self {
            Self::Unchanged => 0,
            Self::Draco(shape) => shape.draco.as_ref().map_or(0, |stream| stream.bytes.len()),
            Self::Accessors(shape) => shape.plain_bytes(),
        }
    }
}

/// The keys of a primitive that hold its geometry.
const GEOMETRY: [&str; 4] = ["attributes", "indices", "mode", "targets"];

pub(super) fn write_meshes(root: &mut Value, parts: &Parts<'_>, table: &mut AccessorTable<'_>) {
    let mut written = HashSet::new();
    for (shape, output) in parts.shapes.all.iter().zip(parts.shape_outputs) {
        let (ShapeOutput::Draco(encoded) | ShapeOutput::Accessors(encoded)) = output else { continue };
        let mut first: Option<Value> = None;
        for &(mesh, at) in &shape.users {
            let primitive = &mut root["meshes"][mesh]["primitives"][at];
            match first.as_ref().filter(|first| is_interchangeable(first, primitive, parts)) {
                Some(first) => share_geometry(primitive, first),
                None => {
                    write_primitive(primitive, encoded, matches!(output, ShapeOutput::Draco(_)), parts.codec, table)
                }
            }
            first.get_or_insert_with(|| primitive.clone());
            written.insert((mesh, at));
        }
    }
    for mesh in 0..items(&root["meshes"]).len() {
        for at in (0..items(&root["meshes"][mesh]["primitives"]).len()).filter(|&at| !written.contains(&(mesh, at))) {
            let primitive = &mut root["meshes"][mesh]["primitives"][at];
            for site in ["attributes/*", "indices", "targets/*/*"] {
                json::visit_mut(primitive, site, &mut |accessor| table.copy(accessor));
            }
            json::visit_mut(primitive, &format!("extensions/{DRACO}/bufferView"), &mut |view| table.views.copy(view));
        }
    }
}

/// Whether a primitive can use the accessors of `first`. Where indices must stay, each keeps its own, which then share
/// their bytes.
fn is_interchangeable(first: &Value, primitive: &Value, parts: &Parts<'_>) -> bool {
    !parts.model.keeps_indices() && items(&first["targets"]).len() == items(&primitive["targets"]).len()
}

fn share_geometry(primitive: &mut Value, first: &Value) {
    let draco = format!("extensions/{DRACO}");
    for path in GEOMETRY.into_iter().chain([draco.as_str()]) {
        match json::get(first, path) {
            Value::Null => json::remove(primitive, path),
            value => json::set(primitive, path, value.clone()),
        }
    }
}

fn write_primitive(
    primitive: &mut Value,
    shape: &EncodedShape,
    is_draco: bool,
    codec: Codec,
    table: &mut AccessorTable<'_>,
) {
    let data = &shape.data;
    let old = primitive.clone();
    let draco = shape
        .draco
        .as_ref()
        .filter(|_| is_draco)
        .map(|stream| (stream, table.views.add(&stream.bytes, draco_view(&old))));
    json::remove(primitive, &format!("extensions/{DRACO}"));
    json::set(primitive, "mode", data.mode);
    json::set(primitive, "attributes", json!({}));
    json::visit_mut(primitive, "targets/*", &mut |target| *target = json!({}));
    for (id, attribute) in data.attributes.iter().enumerate() {
        let name = attribute.name.as_str();
        let column = &attribute.column;
        let has_bounds = name == "POSITION";
        let (holder, old_holder) = match attribute.target {
            Some(target) => (&mut primitive["targets"][target], &old["targets"][target]),
            None => (&mut primitive["attributes"], &old["attributes"]),
        };
        holder[name] = old_holder[name].clone();
        if let Some((stream, view)) = draco.filter(|_| attribute.target.is_none()) {
            let mut accessor = column.accessor(has_bounds);
            accessor["count"] = stream.vertex_count.into();
            table.put(&mut holder[name], accessor, &format!("{view} {name}"));
            primitive["extensions"][DRACO]["bufferView"] = view.into();
            primitive["extensions"][DRACO]["attributes"][name] = id.into();
        } else if let Some(rows) =
            attribute.target.filter(|_| codec != Codec::Meshopt).and_then(|_| sparse_rows(column))
        {
            table.rewrite_sparse(&mut holder[name], column.accessor(has_bounds), column, &rows);
        } else {
            let stream = Stream::new(column, attribute.grid, StreamRole::Vertices, codec);
            table.rewrite(&mut holder[name], if has_bounds { stream.with_bounds(column) } else { stream });
        }
    }
    if let Some((stream, view)) = draco {
        let component_type = if stream.vertex_count <= u16::MAX.into() { UNSIGNED_SHORT } else { UNSIGNED_INT };
        let accessor = json!({"componentType": component_type, "count": stream.index_count, "type": "SCALAR"});
        table.put(&mut primitive["indices"], accessor, &format!("{view} indices"));
    } else if old["indices"].is_null() && data.indices.iter().copied().eq(0..data.vertex_count() as u32) {
        json::remove(primitive, "indices");
    } else {
        let column = Column::from_integers(1, &data.indices, data.vertex_count() as u32, 2);
        let role = if data.mode == TRIANGLES { StreamRole::Triangles } else { StreamRole::Indices };
        table.rewrite(&mut primitive["indices"], Stream::exact(&column, role, codec));
    }
}

/// The rows that are not zero, if they are few enough for a sparse accessor to be smaller.
fn sparse_rows(column: &Column) -> Option<Vec<u32>> {
    /// The rough size of the `sparse` object's JSON.
    const OVERHEAD: usize = 130;
    let moves = |row: &u32| column.element(*row as usize).iter().any(|&byte| byte != 0);
    let rows: Vec<u32> = (0..column.count() as u32).filter(moves).collect();
    (rows.len() * (column.element_size() + size_of::<u32>()) + OVERHEAD < column.bytes.len()).then_some(rows)
}
