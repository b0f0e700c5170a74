//! Hashes of vertices, for finding equal ones in one pass.

use std::hash::BuildHasher;

use bytemuck::{Pod, bytes_of, cast_slice};
use foldhash::quality::FixedState;
use maquette_scene::{Geometry, VertexAttribute};

const HASHER: FixedState = FixedState::with_seed(0);

/// A hash of some attributes of each vertex.
pub(crate) struct VertexHashes(pub(crate) Vec<u64>);

impl VertexHashes {
    /// Hashes everything but normals and tangents. Vertices in one place that differ in it lie on a seam.
    pub(crate) fn without_shading(geometry: &Geometry) -> Self {
        let mut hashes = Self(vec![0; geometry.positions.len()]);
        hashes.add(&geometry.positions);
        geometry.uvs.iter().for_each(|set| hashes.add(set));
        hashes.add(&geometry.colors);
        hashes.add_others(&geometry.other_attributes);
        for set in &geometry.influences {
            for (hash, (joints, weights)) in hashes.0.iter_mut().zip(set) {
                *hash = HASHER.hash_one((*hash, joints, bytes_of(weights)));
            }
        }
        for target in &geometry.morph_targets {
            hashes.add(&target.positions);
            hashes.add_others(&target.other_attributes);
        }
        hashes
    }

    /// Hashes all attributes.
    pub(crate) fn new(geometry: &Geometry) -> Self {
        let mut hashes = Self::without_shading(geometry);
        hashes.add(&geometry.normals);
        hashes.add(&geometry.tangents);
        for target in &geometry.morph_targets {
            hashes.add(&target.normals);
            hashes.add(&target.tangents);
        }
        hashes
    }

    fn add<T: Pod>(&mut self, values: &[T]) {
        self.0.iter_mut().zip(values).for_each(|(hash, value)| *hash = HASHER.hash_one((*hash, bytes_of(value))));
    }

    fn add_others(&mut self, attributes: &[VertexAttribute]) {
        for attribute in attributes {
            for (hash, values) in self.0.iter_mut().zip(attribute.values.chunks(attribute.width)) {
                *hash = HASHER.hash_one((*hash, cast_slice::<_, u8>(values)));
            }
        }
    }
}
