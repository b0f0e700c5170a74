//! Immutable geometry. It is shared by `Arc`, and caches elsewhere are keyed by that pointer.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use maquette_geom::Aabb;

/// Strips, fans and loops are unrolled into lists when a file is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    Points,
    Lines,
    #[default]
    Triangles,
}

/// Offsets per vertex; a list is empty when the target leaves that attribute alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec3>,
}

/// Each attribute is empty or as long as `positions`, which are finite. Indices are in range and make whole elements.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    pub topology: Topology,
    pub indices: Vec<u32>,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec4>,
    pub uvs: [Vec<Vec2>; 2],
    /// Linear RGBA.
    pub colors: Vec<Vec4>,
    /// Sets of four influences a vertex: positions in the skin's joint list, and their weights.
    pub influences: Vec<Vec<([u16; 4], [f32; 4])>>,
    pub morph_targets: Vec<MorphTarget>,
}

impl Geometry {
    pub fn triangle_count(&self) -> usize {
        if self.topology == Topology::Triangles { self.indices.len() / 3 } else { 0 }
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

#[derive(Clone, Debug)]
pub struct Primitive {
    pub geometry: Arc<Geometry>,
    /// The box round the undeformed vertices.
    pub bounds: Aabb,
    /// An index into the asset's materials.
    pub material: Option<u32>,
    /// (variant, material) pairs.
    pub variants: Vec<(u32, u32)>,
}

impl Primitive {
    pub fn new(geometry: Arc<Geometry>, material: Option<u32>) -> Self {
        Self { bounds: geometry.bounds(), geometry, material, variants: Vec::new() }
    }
}

/// One entry for each of the file's primitives, in its order, even those with no vertices.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub name: Option<Arc<str>>,
    pub primitives: Vec<Primitive>,
    /// Default morph weights.
    pub weights: Vec<f32>,
}

impl Mesh {
    pub fn bounds(&self) -> Aabb {
        self.primitives.iter().fold(Aabb::EMPTY, |all, primitive| all.union(primitive.bounds))
    }

    pub fn triangle_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.geometry.triangle_count()).sum()
    }

    pub fn vertex_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.geometry.positions.len()).sum()
    }
}
