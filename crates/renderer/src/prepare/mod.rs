//! Turns the scene's meshes and images into what the GPU wants. It is slow work, so it runs on threads of its own.

mod draw_mode;
mod jobs;
mod lod;
pub(crate) mod mipmaps;
pub(crate) mod subset;
mod tangents;
pub(crate) mod vertex;

use std::ops::Range;
use std::sync::Arc;

use maquette_geom::Aabb;
use maquette_scene::Geometry;

pub(crate) use draw_mode::DrawMode;
pub(crate) use jobs::{JobPriority, Jobs};
pub(crate) use lod::{Lod, MAX_LODS, can_simplify};

/// Which part of a geometry to prepare, and how.
pub(crate) struct MeshRequest {
    pub(crate) geometry: Arc<Geometry>,
    pub(crate) indices: Range<usize>,
    /// The texture coordinates to make tangents from.
    pub(crate) tangent_uvs: Option<usize>,
    pub(crate) with_lods: bool,
}

pub(crate) struct PreparedMesh {
    /// The vertices as they were packed, for posing.
    pub(crate) geometry: Arc<Geometry>,
    pub(crate) bounds: Aabb,
    pub(crate) vertices: Vec<u32>,
    /// The indices of each LOD, one after another.
    pub(crate) indices: Vec<u32>,
    pub(crate) lods: Vec<Lod>,
}

impl MeshRequest {
    pub(crate) fn prepare(self) -> PreparedMesh {
        let mode = DrawMode::of(&self.geometry);
        let mut geometry = prepared_geometry(self.geometry, self.indices, self.tangent_uvs);
        if mode == DrawMode::Squares {
            geometry = Arc::new(draw_mode::squares(&geometry));
        }
        let mut indices = geometry.indices.clone();
        let mut lods = vec![Lod { indices: 0..indices.len() as u32, error: 0.0 }];
        if self.with_lods {
            lod::append_coarser(&geometry, &mut indices, &mut lods);
        }
        PreparedMesh {
            bounds: geometry.bounds(),
            vertices: vertex::pack(&geometry, &geometry),
            indices,
            lods,
            geometry,
        }
    }
}

/// The elements in a range of a geometry's indices, with the tangents that glTF prescribes.
pub(crate) fn prepared_geometry(
    mut geometry: Arc<Geometry>,
    indices: Range<usize>,
    tangent_uvs: Option<usize>,
) -> Arc<Geometry> {
    // Primitives may share one large set of vertices, of which each uses a few.
    if indices.len() < geometry.indices.len() || geometry.positions.len() > geometry.indices.len() {
        geometry = Arc::new(subset::of_indices(&geometry, indices));
    }
    let morphs_tangents = geometry.morph_targets.iter().any(|target| !target.tangents.is_empty());
    if !vertex::has_tangents(&geometry) && (!geometry.tangents.is_empty() || morphs_tangents) {
        let geometry = Arc::make_mut(&mut geometry);
        geometry.tangents.clear();
        geometry.morph_targets.iter_mut().for_each(|target| target.tangents.clear());
    }
    if let Some(set) = tangent_uvs {
        geometry = Arc::new(tangents::with_tangents(&geometry, set));
    }
    geometry
}
