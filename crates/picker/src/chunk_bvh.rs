//! A level between the top and the meshes: the tree over one chunk of a node's GPU instances.
//!
//! It is built when a query first reaches it and outlives edits of other chunks, so a million instances cost a
//! thousand items of the top level.

use std::sync::OnceLock;

use glam::DAffine3;
use maquette_geom::Aabb;
use maquette_scene::{InstanceChunk, Instances};

use crate::tree::{Bounds, Tree};

/// Up to this many instances of a node are measured one by one, which gives tighter boxes.
const MAX_MEASURED: usize = 16 * InstanceChunk::MAX_LEN;

/// What a chunk's world boxes depend on, besides the chunk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ChunkFrame {
    pub(crate) world_from_node: DAffine3,
    pub(crate) copy_from_mesh: DAffine3,
    pub(crate) in_mesh: Aabb,
}

#[derive(Debug)]
pub(crate) struct ChunkBvh {
    pub(crate) chunk: InstanceChunk,
    pub(crate) frame: ChunkFrame,
    /// A world box round all its instances.
    pub(crate) bounds: Aabb,
    tree: OnceLock<Tree>,
}

impl ChunkBvh {
    pub(crate) fn new(all: &Instances, chunk: &InstanceChunk, frame: ChunkFrame) -> Self {
        let mut bvh = Self { chunk: chunk.clone(), frame, bounds: Aabb::EMPTY, tree: OnceLock::new() };
        bvh.bounds = if all.len() <= MAX_MEASURED {
            (0..chunk.len()).map(|index| bvh.bounds_of(index)).fold(Aabb::EMPTY, Aabb::union)
        } else {
            chunk.loose_bounds(&frame.in_mesh.transformed(&frame.copy_from_mesh)).transformed(&frame.world_from_node)
        };
        bvh
    }

    #[inline]
    pub(crate) fn world_from_mesh(&self, index: usize) -> DAffine3 {
        self.frame.world_from_node * (self.chunk.matrix(index) * self.frame.copy_from_mesh)
    }

    /// The tree over the instances. Each leaf is an index in the chunk.
    pub(crate) fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| {
            let boxes: Vec<Bounds> =
                (0..self.chunk.len()).map(|index| Bounds::enclosing(&self.bounds_of(index))).collect();
            Tree::of_boxes(&boxes)
        })
    }

    fn bounds_of(&self, index: usize) -> Aabb {
        self.frame.in_mesh.transformed(&self.world_from_mesh(index))
    }
}
