//! Separates a mesh: keeps some of its pieces or primitives, or all but those.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use maquette_scene::{Asset, DerivedMesh, MeshParts, PieceKey};

use crate::LoosePieces;
use crate::gather::{compact, with_geometry, with_primitives};
use crate::piece_matching::match_pieces;

/// Some of a mesh, and where its primitives came from.
#[derive(Debug)]
#[non_exhaustive]
pub struct MeshPart {
    /// The part.
    pub derived: DerivedMesh,
    /// For each primitive, the index of the one that it was cut from.
    pub origins: Vec<u32>,
}

/// Which side of a separation is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Named,
    Rest,
}

/// A mesh's pieces, and which of them the keys stand for.
#[derive(Debug)]
pub(crate) struct MatchedPieces {
    pub(crate) pieces: Arc<LoosePieces>,
    matches: HashMap<u64, usize>,
}

impl MatchedPieces {
    /// Starts with only the pieces' own keys matched.
    pub(crate) fn new(pieces: Arc<LoosePieces>) -> Self {
        Self { matches: pieces.keys().iter().map(|key| key.content).zip(0..).collect(), pieces }
    }

    /// Matches the keys of an earlier version of the mesh too.
    pub(crate) fn add_inexact(&mut self, keys: &[PieceKey]) {
        self.matches.extend(match_pieces(keys, self.pieces.keys()));
    }

    /// Separates by pieces. The result has the recipe of `whole`.
    pub(crate) fn separate(&self, whole: &DerivedMesh, keys: &[PieceKey], side: Side) -> MeshPart {
        let named: BTreeSet<usize> = keys.iter().filter_map(|key| self.matches.get(&key.content)).copied().collect();
        let indices = match side {
            Side::Named => self.pieces.indices(named.iter().copied()),
            Side::Rest => self.pieces.indices((0..self.pieces.keys().len()).filter(|piece| !named.contains(piece))),
        };
        let parts = indices.into_iter().map(|(primitive, indices)| (primitive, Some(indices)));
        cut(whole, parts, side == Side::Named && named.len() < keys.len())
    }
}

/// Separates by whole primitives. The result has the recipe of `whole`.
pub(crate) fn separate_primitives(
    whole: &DerivedMesh,
    assets: &[Arc<Asset>],
    parts: &MeshParts,
    side: Side,
) -> MeshPart {
    let material_name = |index: usize| {
        let asset = &assets[whole.primitive_sources[index]?.0.asset.0 as usize];
        asset.materials.get(whole.mesh.primitives[index].material? as usize)?.name.as_ref()
    };
    let is_named = |index: usize| match parts {
        MeshParts::Materials(names) => material_name(index).is_some_and(|name| names.contains(name)),
        MeshParts::Primitives(indices) => indices.contains(&(index as u32)),
        MeshParts::Pieces(_) => false,
    };
    let drawn =
        (0..whole.mesh.primitives.len()).filter(|&index| !whole.mesh.primitives[index].geometry.indices.is_empty());
    let kept: Vec<usize> = drawn.filter(|&index| is_named(index) == (side == Side::Named)).collect();
    let is_lost = side == Side::Named && kept.is_empty();
    cut(whole, kept.into_iter().map(|index| (index, None)), is_lost)
}

/// Cuts `parts` out of `whole`. Each is a primitive with the indices to keep of it, or `None` for all.
fn cut(whole: &DerivedMesh, parts: impl Iterator<Item = (usize, Option<Vec<u32>>)>, is_lost: bool) -> MeshPart {
    let mut origins = Vec::new();
    let mut primitives = Vec::new();
    for (index, indices) in parts {
        let old = &whole.mesh.primitives[index];
        origins.push(index as u32);
        // Vertices that nothing uses would widen the part's box, so even a whole primitive is compacted.
        let indices = indices.unwrap_or_else(|| old.geometry.indices.clone());
        primitives.push(with_geometry(old, compact(&old.geometry, indices)));
    }
    let derived = DerivedMesh {
        recipe: whole.recipe.clone(),
        mesh: Arc::new(with_primitives(&whole.mesh, primitives)),
        primitive_sources: origins.iter().map(|&index| whole.primitive_sources[index as usize]).collect(),
        mesh_sources: whole.mesh_sources.clone(),
        is_incomplete: whole.is_incomplete || is_lost,
    };
    MeshPart { derived, origins }
}
