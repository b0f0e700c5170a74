//! World boxes and counts of what nodes show, in the present pose.

use glam::{DAffine3, DVec3, Vec3};
use maquette_geom::Aabb;

use crate::{InstanceChunk, NodeId, Scene};

impl Scene {
    /// A world box that holds the node's own geometry, cheaply: it is loose for a turned mesh.
    pub fn loose_bounds(&self, id: NodeId) -> Aabb {
        self.loose_bounds_in(&DAffine3::IDENTITY, id)
    }

    /// Like [`Scene::loose_bounds`], measured in another frame.
    pub fn loose_bounds_in(&self, frame_from_world: &DAffine3, id: NodeId) -> Aabb {
        let Some(mesh) = self.mesh(id) else { return Aabb::EMPTY };
        if self.is_deformed(id) {
            return self.exact_bounds_in(frame_from_world, [id]);
        }
        let local = mesh.bounds();
        let world = *frame_from_world * self.world(id);
        match self.gpu_instances(id).filter(|instances| instances.len() > InstanceChunk::MAX_LEN) {
            Some(many) => {
                let in_copy = local.transformed(&many.copy_from_mesh());
                let of_chunks = many.chunks().iter().map(|chunk| chunk.loose_bounds(&in_copy).transformed(&world));
                of_chunks.fold(Aabb::EMPTY, Aabb::union)
            }
            None => {
                let boxes = self.instance_matrices(id).map(|instance| local.transformed(&(world * instance)));
                boxes.fold(Aabb::EMPTY, Aabb::union)
            }
        }
    }

    /// The world box round the vertices of these nodes' own geometry.
    pub fn exact_bounds(&self, ids: impl IntoIterator<Item = NodeId>) -> Aabb {
        self.exact_bounds_in(&DAffine3::IDENTITY, ids)
    }

    /// Like [`Scene::exact_bounds`], measured in another frame.
    pub fn exact_bounds_in(&self, frame_from_world: &DAffine3, ids: impl IntoIterator<Item = NodeId>) -> Aabb {
        let ids: Vec<NodeId> = ids.into_iter().collect();
        // One vertex of each node already gives nearly the whole box, so that few nodes are left to read in full.
        let any_vertex = |&id: &NodeId| {
            let mesh = self.mesh(id).filter(|_| !self.is_deformed(id))?;
            let vertex = mesh.primitives.first()?.geometry.positions.first()?.as_dvec3();
            let matrix = *frame_from_world * self.world(id) * self.instance_matrices(id).next()?;
            Some(matrix.transform_point3(vertex))
        };
        let mut all = Aabb::from_points(ids.iter().filter_map(any_vertex));
        for id in ids {
            self.for_each_part(frame_from_world, id, |matrix, local, positions| {
                if all.union(local.transformed(matrix)) == all {
                    return;
                }
                let grow = |all: Aabb, point: DVec3| all.including(matrix.transform_point3(point));
                all = if keeps_boxes(matrix) {
                    local.corners().into_iter().fold(all, grow)
                } else {
                    positions.iter().map(|point| point.as_dvec3()).fold(all, grow)
                };
            });
        }
        all
    }

    /// Calls `visit` with the world position of each vertex of the node's own geometry, in the present pose.
    pub fn for_each_vertex(&self, id: NodeId, mut visit: impl FnMut(DVec3)) {
        self.for_each_part(&DAffine3::IDENTITY, id, |matrix, _, positions| {
            positions.iter().for_each(|point| visit(matrix.transform_point3(point.as_dvec3())));
        });
    }

    /// Visits each instance of each primitive, with its frame-from-mesh matrix and its posed box and vertices.
    fn for_each_part(&self, frame_from_world: &DAffine3, id: NodeId, mut visit: impl FnMut(&DAffine3, Aabb, &[Vec3])) {
        let Some(mesh) = self.mesh(id) else { return };
        let frame_from_node = *frame_from_world * self.mesh_world(id);
        for primitive in &mesh.primitives {
            let deformed = self.deform(id, &primitive.geometry);
            let (local, positions) = match &deformed {
                Some(deformed) => (deformed.bounds(), &deformed.positions),
                None => (primitive.bounds, &primitive.geometry.positions),
            };
            self.instance_matrices(id).for_each(|instance| visit(&(frame_from_node * instance), local, positions));
        }
    }

    /// Triangles of the node's own geometry, counting each GPU instance.
    pub fn triangle_count(&self, id: NodeId) -> u64 {
        self.mesh(id).map_or(0, |mesh| mesh.triangle_count() as u64 * self.instance_count(id) as u64)
    }
}

/// Whether each output axis depends on one input axis at most.
fn keeps_boxes(matrix: &DAffine3) -> bool {
    (0..3).all(|axis| matrix.matrix3.row(axis).cmpne(DVec3::ZERO).bitmask().count_ones() <= 1)
}
