//! Ghosts: real copies of pieces, previewed in a tool's transaction and kept by committing it.

use maquette_scene::{Edit, NodeId};

use crate::document::Document;
use crate::node_set::NodeSet;
use crate::operations::level::path::PiecePose;
use crate::operations::level::piece::{Piece, PieceCopy};
use crate::operations::names::UniqueNames;
use crate::operations::node_limit::require_room;
use crate::refusal::Outcome;

/// The previewed copies of some pieces. They are reserved once and reused, because node ids are never given back.
pub(super) struct Ghosts {
    pub(super) pieces: Vec<Piece>,
    /// For each piece, its reserved copies.
    pools: Vec<Vec<PieceCopy>>,
    /// The edits of the materials that the copies need.
    materials: Vec<Edit>,
    /// The names in the scene, and those of the reserved copies.
    names: Option<UniqueNames>,
    /// Every reserved node, for queries to pass over.
    pub(super) nodes: NodeSet,
    pub(super) shown: Vec<PiecePose>,
}

impl Ghosts {
    pub(super) fn new(pieces: Vec<Piece>) -> Self {
        let pools = vec![Vec::new(); pieces.len()];
        Self { pieces, pools, materials: Vec::new(), names: None, nodes: NodeSet::default(), shown: Vec::new() }
    }

    /// Lets go of the copies, after they were committed or the scene was swapped.
    pub(super) fn forget(&mut self) {
        *self = Self::new(std::mem::take(&mut self.pieces));
    }

    /// Previews a copy at each pose, and selects them.
    pub(super) fn show(&mut self, document: &mut Document, poses: Vec<PiecePose>) -> Outcome {
        if poses == self.shown {
            return Ok(());
        }
        document.clear_preview();
        document.drop_dead_references();
        self.shown.clear();
        require_room(&document.scene, poses.iter().map(|pose| self.pieces[pose.0].node_count()).sum())?;
        for piece in 0..self.pieces.len() {
            self.reserve(document, piece, poses.iter().filter(|pose| pose.0 == piece).count())?;
        }
        let mut slot = document.scene.last_slot(None);
        let mut used = vec![0; self.pieces.len()];
        let mut nodes = Vec::new();
        let mut tops: Vec<NodeId> = Vec::new();
        for (piece, world_from_piece) in &poses {
            let copy = &self.pools[*piece][used[*piece]];
            used[*piece] += 1;
            let first = nodes.len();
            nodes.extend_from_slice(&copy.nodes);
            let (id, top) = &mut nodes[first];
            top.transform = self.pieces[*piece].top_transform(copy, world_from_piece);
            top.slot = slot;
            slot.order += 1.0;
            tops.push(*id);
        }
        document.preview([self.materials.clone(), vec![Edit::Insert(nodes)]].concat())?;
        document.selection.set(&tops);
        self.shown = poses;
        Ok(())
    }

    fn reserve(&mut self, document: &mut Document, at: usize, count: usize) -> Outcome {
        let missing = count.saturating_sub(self.pools[at].len());
        if missing == 0 {
            return Ok(());
        }
        let piece = &self.pieces[at];
        let stems = self.pieces.iter().map(|piece| piece.name.as_str());
        let names = self.names.get_or_insert_with(|| UniqueNames::for_stems(&document.scene, stems));
        let (materials, copies) = piece.copies(&mut document.scene, missing)?;
        if self.pools[at].is_empty() {
            self.materials.extend(materials);
        }
        for mut copy in copies {
            copy.nodes[0].1.details.name = Some(names.unused(&piece.name));
            copy.nodes.iter().for_each(|(id, _)| _ = self.nodes.insert(*id));
            self.pools[at].push(copy);
        }
        Ok(())
    }
}
