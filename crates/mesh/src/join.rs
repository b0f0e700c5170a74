//! Joins geometry of one topology. A part that lacks an attribute of the others gets the value that it was drawn with.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, Vec2, Vec3, Vec4};
use maquette_scene::{Geometry, Mesh, MorphTarget, Primitive, Topology, VertexAttribute};

use crate::normals::smooth;
use crate::transform::transform_part;

#[derive(Clone, Copy)]
pub(crate) struct JoinInput<'a> {
    pub(crate) geometry: &'a Arc<Geometry>,
    pub(crate) matrix: &'a DAffine3,
    /// Where its morph targets start among those of the result.
    pub(crate) first_target: usize,
}

/// Joins `inputs`, which is not empty, into geometry with `target_count` morph targets.
pub(crate) fn join(inputs: &[JoinInput<'_>], target_count: usize) -> Geometry {
    let has_normals = inputs.iter().any(|input| !input.geometry.normals.is_empty());
    let parts: Vec<_> = inputs.iter().map(|input| with_normals(input.geometry, has_normals)).collect();
    let parts: Vec<&Geometry> = parts.iter().map(|part| &***part).collect();
    let sets = parts.iter().map(|part| part.influences.len()).max().unwrap_or(0);
    // Viewers make tangents for a primitive that has none, which is better than any stand-in.
    let has_tangents = parts.iter().all(|part| !part.tangents.is_empty());
    let joiner = Joiner { parts: &parts, vertex_count: parts.iter().map(|part| part.positions.len()).sum() };
    let target = |target: usize| {
        let own = |part: usize| parts[part].morph_targets.get(target.checked_sub(inputs[part].first_target)?);
        let mut positions = joiner.attribute(Vec3::ZERO, |part| Some(&own(part)?.positions));
        // glTF allows no target without attributes.
        positions.resize(joiner.vertex_count, Vec3::ZERO);
        MorphTarget {
            positions,
            normals: joiner.attribute(Vec3::ZERO, |part| Some(&own(part)?.normals)),
            tangents: joiner.attribute(Vec3::ZERO, |part| Some(&own(part).filter(|_| has_tangents)?.tangents)),
            other_attributes: joiner.others(0.0, |part| own(part).map_or(&[], |own| &own.other_attributes)),
        }
    };
    let mut joined = Geometry {
        topology: parts[0].topology,
        uvs: [0, 1].map(|set| joiner.attribute(Vec2::ZERO, |part| Some(&parts[part].uvs[set]))),
        colors: joiner.attribute(Vec4::ONE, |part| Some(&parts[part].colors)),
        influences: (0..sets)
            .map(|set| joiner.attribute(([0; 4], [0.0; 4]), |part| parts[part].influences.get(set)))
            .collect(),
        other_attributes: joiner.others(1.0, |part| &parts[part].other_attributes),
        indices: Vec::with_capacity(parts.iter().map(|part| part.indices.len()).sum()),
        positions: joiner.attribute(Vec3::ZERO, |part| Some(&parts[part].positions)),
        normals: joiner.attribute(Vec3::Y, |part| Some(&parts[part].normals)),
        tangents: joiner.attribute(Vec4::ONE, |part| has_tangents.then_some(&parts[part].tangents)),
        morph_targets: (0..target_count).map(target).collect(),
    };
    let mut first_vertex = 0;
    for (part, input) in parts.iter().zip(inputs) {
        let first_index = joined.indices.len();
        joined.indices.extend(part.indices.iter().map(|index| index + first_vertex as u32));
        let vertices = first_vertex..first_vertex + part.positions.len();
        first_vertex = vertices.end;
        transform_part(&mut joined, input.matrix, vertices, first_index);
    }
    joined
}

/// Triangles without normals are drawn flat, so beside others that have some they get flat ones.
fn with_normals(geometry: &Arc<Geometry>, needs_normals: bool) -> Cow<'_, Arc<Geometry>> {
    if !needs_normals || !geometry.normals.is_empty() || geometry.topology != Topology::Triangles {
        return Cow::Borrowed(geometry);
    }
    let alone = Mesh { primitives: vec![Primitive::new(geometry.clone(), None)], ..Mesh::default() };
    Cow::Owned(smooth(&alone, 0.0).primitives.swap_remove(0).geometry)
}

struct Joiner<'a> {
    parts: &'a [&'a Geometry],
    vertex_count: usize,
}

impl<'a> Joiner<'a> {
    /// One attribute of all parts in turn, with `absent` for those that lack it. Empty if all do.
    fn attribute<T: Copy + 'a>(&self, absent: T, of_part: impl Fn(usize) -> Option<&'a Vec<T>>) -> Vec<T> {
        if (0..self.parts.len()).all(|part| of_part(part).is_none_or(Vec::is_empty)) {
            return Vec::new();
        }
        let mut joined = Vec::with_capacity(self.vertex_count);
        for (index, part) in self.parts.iter().enumerate() {
            let end = joined.len() + part.positions.len();
            joined.extend_from_slice(of_part(index).map_or(&[], Vec::as_slice));
            joined.resize(end, absent);
        }
        joined
    }

    /// Like [`Joiner::attribute`], by name. Absent numbers are zero, or `absent_color` in a colour.
    fn others(&self, absent_color: f32, of_part: impl Fn(usize) -> &'a [VertexAttribute]) -> Vec<VertexAttribute> {
        let mut by_name: BTreeMap<&Arc<str>, VertexAttribute> = BTreeMap::new();
        for own in (0..self.parts.len()).flat_map(&of_part) {
            let VertexAttribute { width, integer_type, .. } = *own;
            let empty = || VertexAttribute { name: own.name.clone(), width, values: Vec::new(), integer_type };
            let joined = by_name.entry(&own.name).or_insert_with(empty);
            joined.width = joined.width.max(width);
            joined.integer_type = joined.integer_type.filter(|&known| Some(known) == integer_type);
        }
        for joined in by_name.values_mut() {
            let absent = if joined.name.starts_with("COLOR_") { absent_color } else { 0.0 };
            joined.values = vec![absent; self.vertex_count * joined.width];
            let mut rows = joined.values.chunks_mut(joined.width);
            for (index, part) in self.parts.iter().enumerate() {
                let own = of_part(index).iter().find(|own| own.name == joined.name);
                let mut own_rows = own.into_iter().flat_map(|own| own.values.chunks(own.width));
                for row in rows.by_ref().take(part.positions.len()) {
                    let values = own_rows.next().unwrap_or_default();
                    row[..values.len()].copy_from_slice(values);
                }
            }
        }
        by_name.into_values().collect()
    }
}
