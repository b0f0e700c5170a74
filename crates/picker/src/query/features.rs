//! What snapping lands on besides vertices: faces with their edges and centres, and the corners of boxes.

use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3};
use maquette_geom::Aabb;

use super::{Hit, ScreenQuery};
use crate::face::MeshFace;
use crate::screen_space::ScreenSpace;

/// The tree holds a box for each primitive, and the corner of a whole mesh's box may lie this far outside them all.
const CORNER_MARGIN_PT: f64 = 60.0;

/// Connected coplanar triangles of one primitive. Positions are in the world.
#[derive(Clone, Debug)]
pub struct Face {
    /// Where the pointer meets it.
    pub hit: Hit,
    mesh_face: Arc<MeshFace>,
    world_from_mesh: DAffine3,
}

impl Face {
    /// Its centre of area.
    pub fn centre(&self) -> DVec3 {
        self.world_from_mesh.transform_point3(self.mesh_face.centre)
    }

    /// The straight runs of its outline. The diagonals between its triangles are not among them.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = [DVec3; 2]> + '_ {
        self.mesh_face.edges.iter().map(|edge| edge.map(|end| self.world_from_mesh.transform_point3(end)))
    }

    /// Its triangles.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [DVec3; 3]> + '_ {
        let triangles = self.mesh_face.triangles.iter();
        triangles.map(|triangle| triangle.map(|corner| self.world_from_mesh.transform_point3(corner)))
    }

    /// Whether both are the same face at the same place.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mesh_face, &other.mesh_face) && self.world_from_mesh == other.world_from_mesh
    }
}

impl ScreenQuery<'_> {
    /// The nearest drawn face under the pointer.
    pub fn face_under_pointer(&self, pointer: DVec2) -> Option<Face> {
        let (ray, depths) = self.pointer_ray(pointer);
        let mut nearest = None;
        self.query.crossings(&ray, depths.end, |crossing, limit| {
            let is_drawn = self.query.draws_face(crossing.instance, crossing.is_front);
            if crossing.distance < depths.start || !is_drawn || self.is_cut_out(crossing, &ray) {
                return limit;
            }
            let hit = crossing.hit(self.query.scene, &ray);
            nearest = Some((hit, crossing.instance.bvh.clone(), crossing.triangle, *crossing.world_from_mesh));
            crossing.distance
        });
        let (hit, bvh, triangle, world_from_mesh) = nearest?;
        Some(Face { hit, mesh_face: MeshFace::containing(&bvh, &triangle), world_from_mesh })
    }

    /// The visible corner of a mesh's box that is drawn nearest to the pointer, within `reach_pt`.
    ///
    /// The box lies along its node's own axes. That of a skinned or morphed mesh is round its present pose.
    pub fn nearest_box_corner(&self, pointer: DVec2, reach_pt: f64) -> Option<DVec3> {
        let scene = self.query.scene;
        let screen = ScreenSpace::new(&self.camera, self.clip, pointer);
        let rank = |bounds: &Aabb| screen.box_distance_pt(bounds) - CORNER_MARGIN_PT;
        let mut best = None;
        self.query.search_in(&screen.from_world, reach_pt, rank, |instance, _, mut limit| {
            let siblings = self.query.tlas.instances_of(instance.node);
            let bounds = match scene.mesh(instance.node) {
                Some(mesh) if instance.chunk.is_some() => mesh.bounds(),
                _ => siblings.fold(Aabb::EMPTY, |all, sibling| all.union(sibling.bvh.bounds)),
            };
            let world_from_mesh = instance.world_from_mesh(scene);
            for corner in bounds.corners().map(|corner| world_from_mesh.transform_point3(corner)) {
                let distance_pt = screen.distance_pt(screen.from_world.transform_point3(corner));
                if distance_pt < limit && self.shows_point(corner) {
                    best = Some(corner);
                    limit = distance_pt;
                }
            }
            limit
        });
        best
    }

    /// Whether a point is between the clip planes, inside the section and behind no drawn face.
    pub fn shows_point(&self, point: DVec3) -> bool {
        self.clip.contains(self.camera.depth(point)) && self.query.keeps(point) && !self.is_hidden(point)
    }
}
