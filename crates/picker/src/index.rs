//! The upper level: trees over every visible piece of the scene, kept up to date from its change log.
//!
//! A move refits a tree. Insertions make a tree of their own, and trees of like size merge (Bentley and Saxe 1980), so
//! there are few trees and adding a node rarely rebuilds a large one. A removal leaves a hole until the next merge.

use std::num::NonZero;
use std::ops::Range;

use maquette_geom::Aabb;
use maquette_scene::{Changes, NodeId, Revision, Scene};

use crate::library::Library;
use crate::piece::Piece;
use crate::tree::{Bounds, MovingTree, Tree};

#[derive(Debug)]
pub(crate) struct Layer {
    /// Those of one node are consecutive.
    pieces: Vec<Option<Piece>>,
    tree: MovingTree,
}

impl Layer {
    pub(crate) fn tree(&self) -> &Tree {
        self.tree.tree()
    }

    pub(crate) fn piece(&self, item: u32) -> Option<&Piece> {
        self.pieces[item as usize].as_ref()
    }
}

/// Where a node's pieces are.
#[derive(Clone, Copy, Debug)]
struct Place {
    layer: u32,
    first: u32,
    count: NonZero<u32>,
}

impl Place {
    fn items(self) -> Range<usize> {
        self.first as usize..(self.first + self.count.get()) as usize
    }
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    revision: Revision,
    /// Largest first.
    layers: Vec<Layer>,
    /// By node index.
    places: Vec<Option<Place>>,
}

impl Index {
    pub(crate) fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.layers.iter().fold(Aabb::EMPTY, |all, layer| all.union(layer.tree().bounds()))
    }

    pub(crate) fn pieces_of(&self, node: NodeId) -> impl Iterator<Item = &Piece> {
        let place = self.places.get(node.index()).copied().flatten();
        place.into_iter().flat_map(|place| &self.layers[place.layer as usize].pieces[place.items()]).flatten()
    }

    pub(crate) fn catch_up(&mut self, scene: &Scene, library: &mut Library) {
        let mut added = Vec::new();
        match scene.changes_since(self.revision) {
            Changes::Some { moved: [], altered: [], .. } => return,
            Changes::Some { moved, altered, .. } => {
                self.places.resize(scene.id_limit(), None);
                let (altered, mut pieces) = (distinct(altered), Vec::new());
                let mut stale = distinct(moved);
                stale.retain(|&node| altered.binary_search(&node).is_err() && !self.follow_rigidly(scene, node));
                for node in altered.into_iter().chain(stale) {
                    Piece::gather(scene, library, node, &mut pieces);
                    self.replace(scene, node, &mut pieces);
                    added.append(&mut pieces);
                }
                self.layers.iter_mut().for_each(|layer| layer.tree.refit());
            }
            Changes::Everything => {
                *self = Self { places: vec![None; scene.id_limit()], ..Self::default() };
                added.reserve(scene.node_count());
                scene.walk().for_each(|node| Piece::gather(scene, library, node, &mut added));
            }
        }
        self.add_layer(scene, added);
        self.revision = scene.revision();
    }

    /// Moves the boxes of a node that has only moved. False when it may have changed its shape as well.
    fn follow_rigidly(&mut self, scene: &Scene, node: NodeId) -> bool {
        let Some(place) = self.places[node.index()] else { return true };
        let Layer { pieces, tree } = &mut self.layers[place.layer as usize];
        place.items().all(|item| {
            let rigid = pieces[item].as_ref().filter(|piece| piece.is_rigid);
            rigid.map(|piece| tree.set(item, piece.bounds(scene))).is_some()
        })
    }

    /// Puts `pieces` in the node's old place if they fit. Otherwise it vacates that and leaves `pieces` alone.
    fn replace(&mut self, scene: &Scene, node: NodeId, pieces: &mut Vec<Piece>) {
        let Some(place) = self.places[node.index()] else { return };
        let fits = place.items().len() == pieces.len();
        self.places[node.index()] = fits.then_some(place);
        let mut replacements = pieces.drain(..if fits { pieces.len() } else { 0 });
        let layer = &mut self.layers[place.layer as usize];
        for item in place.items() {
            let piece = replacements.next();
            layer.tree.set(item, piece.as_ref().map_or(Bounds::EMPTY, |piece| piece.bounds(scene)));
            layer.pieces[item] = piece;
        }
    }

    /// Makes a layer of `pieces` and of the layers that are worn or not much larger.
    fn add_layer(&mut self, scene: &Scene, mut pieces: Vec<Piece>) {
        let sound = self.layers.iter_mut().position(|layer| layer.tree.is_worn()).unwrap_or(self.layers.len());
        pieces.extend(self.layers.drain(sound..).flat_map(|layer| layer.pieces).flatten());
        while let Some(layer) = self.layers.pop_if(|layer| layer.pieces.len() <= 2 * pieces.len()) {
            pieces.extend(layer.pieces.into_iter().flatten());
        }
        if pieces.is_empty() {
            return;
        }
        let (layer, mut first) = (self.layers.len() as u32, 0);
        for group in pieces.chunk_by(|a, b| a.node == b.node) {
            let count = group.len() as u32;
            self.places[group[0].node.index()] = NonZero::new(count).map(|count| Place { layer, first, count });
            first += count;
        }
        let boxes: Vec<Bounds> = pieces.iter().map(|piece| piece.bounds(scene)).collect();
        self.layers.push(Layer { tree: MovingTree::build(&boxes), pieces: pieces.into_iter().map(Some).collect() });
    }
}

/// Sorted, and each once.
fn distinct(nodes: &[NodeId]) -> Vec<NodeId> {
    let mut nodes = nodes.to_vec();
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}
