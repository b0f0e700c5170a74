//! An item of the top level: one instance of one primitive of a node.

use std::sync::Arc;

use glam::DAffine3;
use maquette_scene::{NodeId, Primitive, Scene};

use crate::mesh_bvh::MeshBvh;
use crate::mesh_bvh_cache::MeshBvhCache;
use crate::tree::Bounds;

#[derive(Debug)]
pub(crate) struct Instance {
    pub(crate) node: NodeId,
    pub(crate) primitive: u32,
    /// `None` for a mesh that is drawn once, where its node is.
    gpu_instance: Option<u32>,
    /// Whether it has neither skin nor morph targets, so that a move leaves its BVH as it is.
    pub(crate) is_rigid: bool,
    pub(crate) bvh: Arc<MeshBvh>,
}

impl Instance {
    /// Appends what `node` shows at present.
    pub(crate) fn gather(scene: &Scene, meshes: &mut MeshBvhCache, node: NodeId, instances: &mut Vec<Self>) {
        let Some(mesh) = scene.mesh(node).filter(|_| scene.is_visible(node)) else { return };
        let matrices = scene.instances(node);
        let is_skinned = scene.skin(node).is_some();
        let is_instanced = matrices != [DAffine3::IDENTITY];
        let has_elements = |(_, primitive): &(u32, &Primitive)| !primitive.geometry.indices.is_empty();
        for (index, primitive) in (0..).zip(&mesh.primitives).filter(has_elements) {
            let is_rigid = !is_skinned && primitive.geometry.morph_targets.is_empty();
            let posed = if is_rigid { None } else { scene.deformed(node, index as usize) };
            let bvh = match posed {
                Some(posed) => meshes.posed(primitive, posed),
                None => meshes.at_rest(primitive),
            };
            let bvhs = (0..).zip(std::iter::repeat_n(bvh, matrices.len()));
            instances.extend(bvhs.map(|(instance, bvh)| Self {
                node,
                primitive: index,
                gpu_instance: is_instanced.then_some(instance),
                is_rigid,
                bvh,
            }));
        }
    }

    #[inline]
    pub(crate) fn world_from_mesh(&self, scene: &Scene) -> DAffine3 {
        let world = if self.is_rigid { scene.world(self.node) } else { scene.mesh_world(self.node) };
        self.gpu_instance.map_or(world, |instance| world * scene.instances(self.node)[instance as usize])
    }

    pub(crate) fn bounds(&self, scene: &Scene) -> Bounds {
        Bounds::enclosing(&self.bvh.bounds.transformed(&self.world_from_mesh(scene)))
    }
}
