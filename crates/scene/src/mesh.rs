//! Immutable geometry. It is shared by `Arc`, and caches elsewhere are keyed by that pointer.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use maquette_geom::Aabb;

/// What a list of indices draws. Strips, fans and loops are unrolled into lists when a file is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// One index each.
    Points,
    /// Two indices each.
    Lines,
    /// Three indices each, anticlockwise from the front.
    #[default]
    Triangles,
}

/// An attribute that is not shown, such as a third set of texture coordinates. Mending carries it through.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VertexAttribute {
    /// Its name in glTF, such as `TEXCOORD_2` or `_HEAT`.
    pub name: Arc<str>,
    /// How many numbers each vertex has; at least one.
    pub width: usize,
    /// The numbers of each vertex in turn. Every type that glTF allows for an attribute fits exactly.
    pub values: Vec<f32>,
    /// glTF's code for the integer type that its file stores it as, and whether that is normalised.
    pub integer_type: Option<(u32, bool)>,
}

/// Offsets per vertex; a list is empty when the target leaves that attribute alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// The offsets of the positions.
    pub positions: Vec<Vec3>,
    /// The offsets of the normals.
    pub normals: Vec<Vec3>,
    /// The offsets of the tangents.
    pub tangents: Vec<Vec3>,
    /// The offsets of the other attributes, by name.
    pub other_attributes: Vec<VertexAttribute>,
}

/// The vertices and indices of a primitive.
///
/// Each attribute is empty or as long as `positions`, which are finite. Indices are in range and make whole elements.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    /// What the indices make.
    pub topology: Topology,
    /// The indices into the attributes.
    pub indices: Vec<u32>,
    /// The vertices' positions, in the mesh's own space.
    pub positions: Vec<Vec3>,
    /// The normals; empty for flat shading.
    pub normals: Vec<Vec3>,
    /// The tangents, with the bitangent's sign in W.
    pub tangents: Vec<Vec4>,
    /// The first two sets of texture coordinates.
    pub uvs: [Vec<Vec2>; 2],
    /// The vertex colours, in linear RGBA.
    pub colors: Vec<Vec4>,
    /// Sets of four influences a vertex: positions in the skin's joint list, and their weights.
    pub influences: Vec<Vec<([u16; 4], [f32; 4])>>,
    /// The morph targets, in the order of the mesh's weights.
    pub morph_targets: Vec<MorphTarget>,
    /// The attributes that no other field holds, by name.
    pub other_attributes: Vec<VertexAttribute>,
}

impl Geometry {
    /// The number of triangles; zero for points and lines.
    #[inline]
    pub fn triangle_count(&self) -> usize {
        if self.topology == Topology::Triangles { self.indices.len() / 3 } else { 0 }
    }

    /// The memory that its lists hold.
    pub fn size_in_bytes(&self) -> usize {
        fn bytes<T>(list: &[T]) -> usize {
            size_of_val(list)
        }
        let others = |all: &[VertexAttribute]| all.iter().map(|attribute| bytes(&attribute.values)).sum::<usize>();
        let targets = self.morph_targets.iter().map(|target| {
            bytes(&target.positions)
                + bytes(&target.normals)
                + bytes(&target.tangents)
                + others(&target.other_attributes)
        });
        let sets = self.uvs.iter().map(|set| bytes(set)).chain(self.influences.iter().map(|set| bytes(set)));
        let single = [&self.positions, &self.normals].map(|list| bytes(list));
        let wide = [&self.tangents, &self.colors].map(|list| bytes(list));
        targets.chain(sets).chain(single).chain(wide).sum::<usize>()
            + bytes(&self.indices)
            + others(&self.other_attributes)
    }

    /// The box round `positions`. It reads them all; [`Primitive::bounds`] keeps the result.
    pub fn bounds(&self) -> Aabb {
        let (min, max) = self
            .positions
            .iter()
            .fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), &point| (min.min(point), max.max(point)));
        Aabb::new(min.as_dvec3(), max.as_dvec3())
    }
}

/// The part of a mesh that has one material.
#[derive(Clone, Debug)]
pub struct Primitive {
    /// Its geometry, shared by all primitives that their file gives the same data.
    pub geometry: Arc<Geometry>,
    /// The box round the undeformed vertices.
    pub bounds: Aabb,
    /// An index into the asset's materials.
    pub material: Option<u32>,
    /// Its material in each variant, as (variant, material) pairs.
    pub variants: Vec<(u32, u32)>,
}

impl Primitive {
    /// Measures the geometry's bounds. It has no variants.
    pub fn new(geometry: Arc<Geometry>, material: Option<u32>) -> Self {
        Self { bounds: geometry.bounds(), geometry, material, variants: Vec::new() }
    }
}

/// A mesh, with one entry for each of the file's primitives, in its order, even those with no vertices.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Its name in its file.
    pub name: Option<Arc<str>>,
    /// Its parts.
    pub primitives: Vec<Primitive>,
    /// Default morph weights.
    pub weights: Vec<f32>,
}

impl Mesh {
    /// The box round its undeformed vertices.
    pub fn bounds(&self) -> Aabb {
        self.primitives.iter().fold(Aabb::EMPTY, |all, primitive| all.union(primitive.bounds))
    }

    /// The triangles of all its primitives.
    pub fn triangle_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.geometry.triangle_count()).sum()
    }

    /// How many morph weights it takes.
    pub fn morph_target_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.geometry.morph_targets.len()).max().unwrap_or(0)
    }

    /// The vertices of all its primitives.
    pub fn vertex_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.geometry.positions.len()).sum()
    }
}
