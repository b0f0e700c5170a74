//! What the upper level holds: one instance of one primitive of a node.

use std::sync::Arc;

use glam::DAffine3;
use maquette_scene::{NodeId, Primitive, Scene};

use crate::body::Body;
use crate::library::Library;
use crate::tree::Bounds;

#[derive(Debug)]
pub(crate) struct Piece {
    pub(crate) node: NodeId,
    pub(crate) primitive: u32,
    /// `None` for a mesh that is drawn once, where its node is.
    instance: Option<u32>,
    /// Whether it has neither skin nor morph targets, so that a move leaves its body as it is.
    pub(crate) is_rigid: bool,
    pub(crate) body: Arc<Body>,
}

impl Piece {
    /// Appends what `node` shows at present.
    pub(crate) fn gather(scene: &Scene, library: &mut Library, node: NodeId, pieces: &mut Vec<Self>) {
        let Some(mesh) = scene.mesh(node).filter(|_| scene.is_visible(node)) else { return };
        let (instances, is_skinned) = (scene.instances(node), scene.skin(node).is_some());
        let is_instanced = instances != [DAffine3::IDENTITY];
        let has_elements = |(_, primitive): &(u32, &Primitive)| !primitive.geometry.indices.is_empty();
        for (index, primitive) in (0..).zip(&mesh.primitives).filter(has_elements) {
            let is_rigid = !is_skinned && primitive.geometry.morph_targets.is_empty();
            let posed = if is_rigid { None } else { scene.deformed(node, index as usize) };
            let body = match posed {
                Some(posed) => library.posed(primitive, posed),
                None => library.at_rest(primitive),
            };
            let bodies = (0..).zip(std::iter::repeat_n(body, instances.len()));
            pieces.extend(bodies.map(|(instance, body)| Self {
                node,
                primitive: index,
                instance: is_instanced.then_some(instance),
                is_rigid,
                body,
            }));
        }
    }

    #[inline]
    pub(crate) fn world_from_mesh(&self, scene: &Scene) -> DAffine3 {
        let world = if self.is_rigid { scene.world(self.node) } else { scene.mesh_world(self.node) };
        self.instance.map_or(world, |instance| world * scene.instances(self.node)[instance as usize])
    }

    pub(crate) fn bounds(&self, scene: &Scene) -> Bounds {
        Bounds::enclosing(&self.body.bounds.transformed(&self.world_from_mesh(scene)))
    }
}
