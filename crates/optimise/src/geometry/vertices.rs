//! One primitive's vertices and indices, with all of its attributes.

use std::hash::{Hash, Hasher};

use glam::{Vec2, Vec3};
use gltf::json::mesh::{TRIANGLE_FAN, TRIANGLE_STRIP, TRIANGLES};
use serde_json::Value;

use crate::column::{Column, Grid};
use crate::dedup::first_equal_positions;
use crate::json::{index, items, members};
use crate::model::{Model, draco_view};

/// A vertex attribute, or a morph target's offsets for one.
#[derive(Clone, PartialEq)]
pub(crate) struct VertexStream {
    pub(crate) name: String,
    /// The morph target that it belongs to.
    pub(crate) target: Option<usize>,
    pub(crate) column: Column,
    pub(crate) grid: Grid,
}

impl VertexStream {
    /// The number of a name such as `TEXCOORD_1`, if it has this prefix.
    pub(crate) fn set_of(&self, prefix: &str) -> Option<usize> {
        self.name.strip_prefix(prefix)?.parse().ok()
    }
}

/// A primitive's geometry. Every attribute has the same count, and the first is `POSITION`. Strips and fans are
/// unrolled into triangles.
#[derive(Clone, PartialEq)]
pub(crate) struct VertexData {
    pub(crate) mode: u32,
    pub(crate) indices: Vec<u32>,
    pub(crate) attributes: Vec<VertexStream>,
    /// Whether an unknown extension may refer to vertices and triangles by number.
    pub(crate) is_order_fixed: bool,
}

// A grid's step is never NaN.
impl Eq for VertexData {}

impl Hash for VertexData {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.indices.hash(state);
        self.attributes.iter().for_each(|attribute| attribute.column.hash(state));
    }
}

impl VertexData {
    /// Reads a primitive. Returns `None` for one that is empty or malformed, which is then copied as it is.
    pub(super) fn read(model: &Model, primitive: &Value) -> Option<Self> {
        let stream = draco_view(primitive).and_then(|view| model.raw.draco.get(&view));
        let own = members(&primitive["attributes"]).map(|(name, accessor)| {
            let decoded = stream.and_then(|stream| stream.attributes.get(name)).map(Column::from);
            (name, None, decoded.or_else(|| model.column(accessor)))
        });
        let morphed = items(&primitive["targets"]).iter().enumerate().flat_map(|(target, attributes)| {
            members(attributes).map(move |(name, accessor)| (name, Some(target), model.column(accessor)))
        });
        let attributes = own.chain(morphed).map(|(name, target, column)| {
            Some(VertexStream { name: name.clone(), target, column: column?, grid: Grid::Exact })
        });
        let mut attributes = attributes.collect::<Option<Vec<_>>>()?;
        attributes.sort_by_key(|attribute| (attribute.target, attribute.name != "POSITION", attribute.name.clone()));
        let positions = attributes.first().filter(|first| first.name == "POSITION" && first.target.is_none())?;
        let count = positions.column.count();
        let (mode, indices) = match stream.and_then(|stream| stream.triangles.clone()) {
            Some(triangles) => (TRIANGLES, triangles),
            None => {
                let mode = index(&primitive["mode"]).map_or(TRIANGLES, |mode| mode as u32);
                let is_indexed = !primitive["indices"].is_null();
                let indices = if is_indexed {
                    model.column(&primitive["indices"])?.integers()
                } else {
                    (0..count as u32).collect()
                };
                unrolled(mode, indices)
            }
        };
        let is_sound = !indices.is_empty()
            && indices.iter().all(|&index| (index as usize) < count)
            && attributes.iter().all(|attribute| attribute.column.count() == count && has_right_width(attribute));
        let is_order_fixed = model.has_unknown_extension(primitive);
        let mut data = is_sound.then_some(Self { mode, indices, attributes, is_order_fixed })?;
        if !is_order_fixed {
            data.drop_unused_vertices();
        }
        Some(data)
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.attributes[0].column.count()
    }

    /// The triangles. Points and lines have none.
    pub(crate) fn triangles(&self) -> &[[u32; 3]] {
        if self.mode == TRIANGLES { self.indices.as_chunks().0 } else { &[] }
    }

    /// An attribute of the undeformed mesh.
    pub(crate) fn attribute(&self, name: &str) -> Option<&Column> {
        let found = self.attributes.iter().find(|attribute| attribute.name == name && attribute.target.is_none());
        found.map(|attribute| &attribute.column)
    }

    pub(crate) fn positions(&self) -> Vec<Vec3> {
        bytemuck::cast_vec(self.attributes[0].column.floats().as_chunks::<3>().0.to_vec())
    }

    pub(crate) fn uvs(&self, set: usize) -> Option<Vec<Vec2>> {
        Some(self.attribute(&format!("TEXCOORD_{set}"))?.floats().chunks_exact(2).map(Vec2::from_slice).collect())
    }

    pub(crate) fn has_morph_targets(&self) -> bool {
        self.attributes.iter().any(|attribute| attribute.target.is_some())
    }

    /// Whether a morph target moves texture coordinates.
    pub(crate) fn morphs_uvs(&self) -> bool {
        self.attributes.iter().any(|attribute| attribute.target.is_some() && attribute.set_of("TEXCOORD_").is_some())
    }

    fn gather(&mut self, rows: &[u32]) {
        self.attributes.iter_mut().for_each(|attribute| attribute.column = attribute.column.gather(rows));
    }

    /// Drops the vertices that no index uses, if there are fewer indices than vertices. Its cost follows the indices,
    /// since hundreds of primitives may draw from one list of vertices.
    fn drop_unused_vertices(&mut self) {
        if self.indices.len() >= self.vertex_count() {
            return;
        }
        let mut rows = self.indices.clone();
        rows.sort_unstable();
        rows.dedup();
        self.indices.iter_mut().for_each(|index| *index = rows.partition_point(|row| row < index) as u32);
        self.gather(&rows);
    }

    /// Joins the vertices that are equal in every attribute.
    pub(super) fn weld(&mut self) {
        let size = self.attributes.iter().map(|attribute| attribute.column.element_size()).sum();
        let mut interleaved = Vec::with_capacity(size * self.vertex_count());
        for row in 0..self.vertex_count() {
            self.attributes.iter().for_each(|attribute| interleaved.extend_from_slice(attribute.column.element(row)));
        }
        let firsts = first_equal_positions(interleaved.chunks_exact(size));
        self.indices.iter_mut().for_each(|index| *index = firsts[*index as usize] as u32);
        self.order_vertices_by_use();
    }

    /// Numbers the vertices as the indices first reach them, which suits both the GPU and the encoders.
    pub(super) fn order_vertices_by_use(&mut self) {
        let mut new_indices = vec![u32::MAX; self.vertex_count()];
        let mut rows = Vec::new();
        for index in &mut self.indices {
            let new = &mut new_indices[*index as usize];
            if *new == u32::MAX {
                *new = rows.len() as u32;
                rows.push(*index);
            }
            *index = *new;
        }
        self.gather(&rows);
    }
}

fn has_right_width(attribute: &VertexStream) -> bool {
    let width = attribute.column.width;
    match attribute.name.split('_').next() {
        Some("POSITION" | "NORMAL") => width == 3,
        Some("TANGENT") => width == if attribute.target.is_some() { 3 } else { 4 },
        Some("TEXCOORD") => width == 2,
        Some("JOINTS" | "WEIGHTS") => width == 4,
        _ => width <= 4,
    }
}

fn unrolled(mode: u32, mut indices: Vec<u32>) -> (u32, Vec<u32>) {
    let strip = |(at, t): (usize, &[u32])| if at % 2 == 0 { [t[0], t[1], t[2]] } else { [t[0], t[2], t[1]] };
    match mode {
        TRIANGLE_STRIP => (TRIANGLES, indices.windows(3).enumerate().flat_map(strip).collect()),
        TRIANGLE_FAN => (TRIANGLES, indices.windows(3).flat_map(|t| [t[1], t[2], indices[0]]).collect()),
        TRIANGLES => {
            indices.truncate(indices.len() / 3 * 3);
            (TRIANGLES, indices)
        }
        _ => (mode, indices),
    }
}
