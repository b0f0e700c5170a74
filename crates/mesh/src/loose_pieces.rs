//! The connected pieces of a mesh. Vertices in one place connect, so neither seams nor materials split a piece.

use std::fmt;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use maquette_scene::{Geometry, Mesh, PieceKey, Topology};

use crate::disjoint_sets::{DisjointSets, Groups};
use crate::gather::{UNSET, corner_count};
use crate::nearest::nearest_element;
use crate::weld::position_ids;

/// A mesh's pieces, numbered in the order of their first elements. The points of one primitive are one piece.
pub struct LoosePieces {
    mesh: Arc<Mesh>,
    /// The number of each primitive's first element, counting through all primitives.
    starts: Vec<u32>,
    piece_of_element: Vec<u32>,
    elements: Groups,
    keys: Vec<PieceKey>,
}

impl LoosePieces {
    /// Finds the pieces.
    pub fn new(mesh: Arc<Mesh>) -> Self {
        let lists: Vec<&[Vec3]> = mesh.primitives.iter().map(|primitive| &primitive.geometry.positions[..]).collect();
        let positions = lists.concat();
        let places = position_ids(&positions);
        let mut sets = DisjointSets::new(places.len());
        let mut starts = Vec::new();
        let mut first_places = Vec::new();
        let mut own_places = &places[..];
        for geometry in mesh.primitives.iter().map(|primitive| &primitive.geometry) {
            starts.push(first_places.len() as u32);
            for element in geometry.indices.chunks_exact(corner_count(geometry.topology)) {
                let anchor = if geometry.topology == Topology::Points { geometry.indices[0] } else { element[0] };
                let first = own_places[anchor as usize];
                element
                    .iter()
                    .filter(|&&index| index != anchor)
                    .for_each(|&index| sets.union(first, own_places[index as usize]));
                first_places.push(first);
            }
            own_places = &own_places[geometry.positions.len()..];
        }
        let (set_of_place, set_count) = sets.into_labels();
        let mut piece_of_set = vec![UNSET; set_count];
        let mut keys: Vec<PieceKey> = Vec::new();
        let mut piece_of_element = first_places;
        for entry in &mut piece_of_element {
            let piece = &mut piece_of_set[set_of_place[*entry as usize] as usize];
            if *piece == UNSET {
                *piece = keys.len() as u32;
                keys.push(PieceKey { content: 0, elements: 0, min: Vec3::MAX, max: Vec3::MIN });
            }
            keys[*piece as usize].elements += 1;
            *entry = *piece;
        }
        // Only the first vertex in each place was put in a piece, so each place counts once.
        for (&position, &set) in positions.iter().zip(&set_of_place) {
            if let Some(key) = keys.get_mut(piece_of_set[set as usize] as usize) {
                key.content = key.content.wrapping_add(hash_position(position));
                key.min = key.min.min(position);
                key.max = key.max.max(position);
            }
        }
        Self { mesh, starts, elements: Groups::new(&piece_of_element, keys.len()), piece_of_element, keys }
    }

    /// The mesh that they are pieces of.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// The key of each piece.
    pub fn keys(&self) -> &[PieceKey] {
        &self.keys
    }

    /// The piece that holds a triangle, line or point of a primitive.
    pub fn piece_of(&self, primitive: usize, element: usize) -> Option<usize> {
        Some(*self.piece_of_element.get(*self.starts.get(primitive)? as usize + element)? as usize)
    }

    /// The piece that a point on the mesh's surface belongs to. Of the pieces whose boxes hold the point, the largest
    /// is the answer if no other touches it, so its triangles are never read.
    pub fn piece_at(&self, point: DVec3) -> Option<usize> {
        let slack = |key: &PieceKey| key.min.abs().max(key.max.abs()).max_element() * 1e-5;
        let surrounds =
            |key: &PieceKey| point.as_vec3().clamp(key.min, key.max).distance(point.as_vec3()) <= slack(key);
        let mut candidates: Vec<usize> = (0..self.keys.len()).filter(|&piece| surrounds(&self.keys[piece])).collect();
        candidates.sort_by_key(|&piece| self.keys[piece].elements);
        let (&largest, smaller) = candidates.split_last()?;
        let touches = |&piece: &usize| {
            self.indices([piece]).into_iter().any(|(primitive, indices)| {
                let own = &self.mesh.primitives[primitive].geometry;
                let part = Geometry { topology: own.topology, indices, ..Geometry::default() };
                let nearest = nearest_element(&part, &own.positions, &DAffine3::IDENTITY, point);
                nearest.is_some_and(|nearest| nearest.1 <= f64::from(slack(&self.keys[piece])))
            })
        };
        Some(smaller.iter().copied().find(touches).unwrap_or(largest))
    }

    /// Each primitive that has any of these distinct pieces, with their vertex indices in the primitive's order.
    pub fn indices(&self, pieces: impl IntoIterator<Item = usize>) -> Vec<(usize, Vec<u32>)> {
        let mut elements: Vec<u32> = pieces.into_iter().flat_map(|piece| self.elements.get(piece)).copied().collect();
        // Each piece is an ascending run, which this sort merges.
        elements.sort();
        let mut found = Vec::new();
        let mut rest = &elements[..];
        while let Some(&first) = rest.first() {
            let primitive = self.starts.partition_point(|&start| start <= first) - 1;
            let end = self.starts.get(primitive + 1).copied().unwrap_or(u32::MAX);
            let (own, later) = rest.split_at(rest.partition_point(|&element| element < end));
            let geometry = &self.mesh.primitives[primitive].geometry;
            let corners = corner_count(geometry.topology);
            let mut indices = Vec::with_capacity(own.len() * corners);
            for element in own {
                indices.extend(&geometry.indices[(element - self.starts[primitive]) as usize * corners..][..corners]);
            }
            found.push((primitive, indices));
            rest = later;
        }
        found
    }
}

impl fmt::Debug for LoosePieces {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("LoosePieces").field("count", &self.keys.len()).finish_non_exhaustive()
    }
}

/// The finaliser of SplitMix64. Documents store sums of these, so it can never change.
fn hash_position(position: Vec3) -> u64 {
    (position + 0.0).to_array().into_iter().fold(0x9E37_79B9_7F4A_7C15, |hash: u64, part| {
        let mixed = hash ^ u64::from(part.to_bits());
        let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    })
}
