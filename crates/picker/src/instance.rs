//! An item of the top level: one primitive of a node, drawn once or at each GPU instance of one chunk.

use std::sync::Arc;

use foldhash::HashMap;
use glam::DAffine3;
use maquette_scene::{InstanceChunk, NodeId, Primitive, Scene};

use crate::chunk_bvh::{ChunkBvh, ChunkFrame};
use crate::mesh_bvh::MeshBvh;
use crate::mesh_bvh_cache::MeshBvhCache;
use crate::tree::Bounds;

/// The trees that a node had, by primitive and chunk id.
pub(crate) type KnownChunks = HashMap<(u32, u64), Arc<ChunkBvh>>;

#[derive(Clone, Debug)]
pub(crate) struct BvhInstance {
    pub(crate) node: NodeId,
    pub(crate) primitive: u32,
    /// The chunk of GPU instances, or `None` for a mesh that is drawn once, where its node is.
    pub(crate) chunk: Option<Arc<ChunkBvh>>,
    /// Which of the chunk's instances a query has reached.
    in_chunk: u32,
    /// Whether a move only changes its box: it has no skin, morph targets or GPU instances.
    pub(crate) is_rigid: bool,
    pub(crate) bvh: Arc<MeshBvh>,
}

impl BvhInstance {
    /// Appends what `node` shows at present.
    pub(crate) fn gather(
        scene: &Scene,
        meshes: &mut MeshBvhCache,
        node: NodeId,
        known: &KnownChunks,
        instances: &mut Vec<Self>,
    ) {
        let Some(mesh) = scene.mesh(node).filter(|_| scene.is_visible(node)) else { return };
        let is_skinned = scene.skin(node).is_some();
        let has_elements = |(_, primitive): &(u32, &Primitive)| !primitive.geometry.indices.is_empty();
        for (index, primitive) in (0..).zip(&mesh.primitives).filter(has_elements) {
            let is_rigid = !is_skinned && primitive.geometry.morph_targets.is_empty();
            let posed = if is_rigid { None } else { scene.deformed(node, index as usize) };
            let bvh = match posed {
                Some(posed) => meshes.posed(primitive, posed),
                None => meshes.at_rest(primitive),
            };
            let once = Self { node, primitive: index, chunk: None, in_chunk: 0, is_rigid, bvh };
            let Some(all) = scene.gpu_instances(node) else {
                instances.push(once);
                continue;
            };
            let frame = ChunkFrame {
                world_from_node: scene.mesh_world(node),
                copy_from_mesh: all.copy_from_mesh(),
                in_mesh: once.bvh.bounds,
            };
            for chunk in all.chunks() {
                let kept = known.get(&(index, chunk.id())).filter(|old| old.frame == frame).cloned();
                let chunk = kept.unwrap_or_else(|| Arc::new(ChunkBvh::new(all, chunk, frame)));
                instances.push(Self { chunk: Some(chunk), is_rigid: false, ..once.clone() });
            }
        }
    }

    /// One of the chunk's instances.
    pub(crate) fn member(&self, in_chunk: u32) -> Self {
        Self { in_chunk, ..self.clone() }
    }

    /// Each place where the item is drawn.
    pub(crate) fn members(&self) -> impl Iterator<Item = Self> {
        (0..self.chunk.as_ref().map_or(1, |bvh| bvh.chunk.len() as u32)).map(|index| self.member(index))
    }

    /// A member's index among all its node's GPU instances.
    pub(crate) fn gpu_instance(&self, scene: &Scene) -> Option<usize> {
        let own = self.chunk.as_ref()?.chunk.id();
        let before = scene.gpu_instances(self.node)?.chunks().iter().take_while(|chunk| chunk.id() != own);
        Some(before.map(InstanceChunk::len).sum::<usize>() + self.in_chunk as usize)
    }

    #[inline]
    pub(crate) fn world_from_mesh(&self, scene: &Scene) -> DAffine3 {
        match &self.chunk {
            Some(chunk) => chunk.world_from_mesh(self.in_chunk as usize),
            None if self.is_rigid => scene.world(self.node),
            None => scene.mesh_world(self.node),
        }
    }

    /// The box of the whole item.
    pub(crate) fn bounds(&self, scene: &Scene) -> Bounds {
        let of_chunk = self.chunk.as_ref().map(|chunk| chunk.bounds);
        Bounds::enclosing(&of_chunk.unwrap_or_else(|| self.bvh.bounds.transformed(&self.world_from_mesh(scene))))
    }
}
