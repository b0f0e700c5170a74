//! The upper level: trees over every visible piece of the scene, kept up to date from its change log.
//!
//! A move refits a tree. Insertions make a tree of their own, and trees of like size merge (Bentley and Saxe 1980), so
//! there are few trees and adding a node rarely rebuilds a large one. A removal leaves a hole until the next merge.

use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;
use maquette_geom::Aabb;
use maquette_scene::{Changes, NodeId, Revision, Scene};

use crate::body::Body;
use crate::library::Library;
use crate::tree::{Bounds, MovingTree, Tree};

/// One instance of one primitive of a node.
#[derive(Debug)]
pub(crate) struct Piece {
    pub(crate) node: NodeId,
    pub(crate) primitive: u32,
    instance: u32,
    pub(crate) body: Arc<Body>,
}

impl Piece {
    pub(crate) fn world_from_mesh(&self, scene: &Scene) -> DAffine3 {
        scene.mesh_world(self.node) * scene.instances(self.node)[self.instance as usize]
    }

    fn bounds(&self, scene: &Scene) -> Bounds {
        Bounds::enclosing(&self.body.bounds.transformed(&self.world_from_mesh(scene)))
    }
}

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

/// Where a node's pieces are; nowhere when the range is empty.
#[derive(Clone, Debug, Default)]
struct Place {
    layer: usize,
    pieces: Range<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    revision: Revision,
    /// Largest first.
    layers: Vec<Layer>,
    /// By node index.
    places: Vec<Place>,
}

impl Index {
    pub(crate) fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.layers.iter().fold(Aabb::EMPTY, |all, layer| all.union(layer.tree().bounds()))
    }

    pub(crate) fn pieces_of(&self, node: NodeId) -> impl Iterator<Item = &Piece> {
        let place = self.places.get(node.index()).filter(|place| !place.pieces.is_empty());
        place.into_iter().flat_map(|place| &self.layers[place.layer].pieces[place.pieces.clone()]).flatten()
    }

    pub(crate) fn catch_up(&mut self, scene: &Scene, library: &mut Library) {
        let (mut pieces, mut added) = (Vec::new(), Vec::new());
        match scene.changes_since(self.revision) {
            Changes::Some { moved: [], altered: [], .. } => return,
            Changes::Some { moved, altered, .. } => {
                self.places.resize(scene.id_limit(), Place::default());
                let mut changed = [moved, altered].concat();
                changed.sort_unstable();
                changed.dedup();
                for node in changed {
                    gather(scene, library, node, &mut pieces);
                    self.update(scene, node, &mut pieces);
                    added.append(&mut pieces);
                }
            }
            Changes::Everything => {
                *self = Self { places: vec![Place::default(); scene.id_limit()], ..Self::default() };
                scene.walk().for_each(|node| gather(scene, library, node, &mut added));
            }
        }
        self.add_layer(scene, added);
        self.revision = scene.revision();
    }

    /// Puts `pieces` in the node's old places if they fit. Otherwise it vacates those and leaves `pieces` alone.
    fn update(&mut self, scene: &Scene, node: NodeId, pieces: &mut Vec<Piece>) {
        let Some(place) = self.places.get_mut(node.index()) else { return };
        let Place { layer, pieces: range } = place.clone();
        let fitting = if range.len() == pieces.len() { range.len() } else { 0 };
        if fitting == 0 {
            *place = Place::default();
        }
        let mut replacements = pieces.drain(..fitting);
        for item in range {
            let (layer, piece) = (&mut self.layers[layer], replacements.next());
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
        let mut start = 0;
        for group in pieces.chunk_by(|a, b| a.node == b.node) {
            self.places[group[0].node.index()] = Place { layer: self.layers.len(), pieces: start..start + group.len() };
            start += group.len();
        }
        let boxes: Vec<Bounds> = pieces.iter().map(|piece| piece.bounds(scene)).collect();
        self.layers.push(Layer { tree: MovingTree::build(&boxes), pieces: pieces.into_iter().map(Some).collect() });
    }
}

/// Appends what `node` shows at present.
fn gather(scene: &Scene, library: &mut Library, node: NodeId, pieces: &mut Vec<Piece>) {
    let Some(mesh) = scene.mesh(node).filter(|_| scene.is_visible(node)) else { return };
    for (index, primitive) in (0..).zip(&mesh.primitives).filter(|(_, it)| !it.geometry.indices.is_empty()) {
        let body = match scene.deformed(node, index as usize) {
            Some(posed) => library.posed(primitive, posed),
            None => library.at_rest(primitive),
        };
        let bodies = (0..).zip(std::iter::repeat_n(body, scene.instances(node).len()));
        pieces.extend(bodies.map(|(instance, body)| Piece { node, primitive: index, instance, body }));
    }
}
