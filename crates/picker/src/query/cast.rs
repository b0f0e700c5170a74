//! Rays against triangles.

use glam::{DAffine3, DVec3};
use maquette_geom::Ray;
use maquette_scene::{NodeId, Scene};

use super::Query;
use crate::cluster::Cluster;
use crate::element::Element;
use crate::instance::BvhInstance;
use crate::intersect::{Shaft, Slabs, ray_from_mesh, z_crossing, z_entry};
use crate::section::span_along;
use crate::tree::Quad;

/// Where a ray or the pointer meets a node's geometry.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The node that shows the geometry.
    pub node: NodeId,
    /// An index into the primitives of the node's mesh.
    pub primitive: usize,
    /// An index into the node's GPU instances, if it has any.
    pub gpu_instance: Option<usize>,
    /// The distance along the ray, in multiples of its direction.
    pub distance: f64,
    /// The point on the geometry, in world space.
    pub point: DVec3,
    /// The unit geometric normal on the ray's side. For a line or a point, the way back along the ray.
    pub normal: DVec3,
}

/// A ray's passage through a triangle.
pub(super) struct Crossing<'a> {
    pub(super) instance: &'a BvhInstance,
    pub(super) distance: f64,
    /// Whether the ray arrives at the front face.
    pub(super) is_front: bool,
    pub(super) triangle: Element,
    pub(super) world_from_mesh: &'a DAffine3,
}

impl Crossing<'_> {
    pub(super) fn hit(&self, scene: &Scene, ray: &Ray) -> Hit {
        let edge = |to: usize| self.world_from_mesh.transform_vector3(self.triangle[to] - self.triangle[0]);
        let normal = edge(1).cross(edge(2)).normalize_or(-ray.direction.normalize());
        let normal = if normal.dot(ray.direction) > 0.0 { -normal } else { normal } + 0.0;
        // Settling the point on the plane makes it exact for a surface that is square to an axis.
        let corner = self.world_from_mesh.transform_point3(self.triangle[0]);
        let rough = ray.at(self.distance);
        let settled = rough - normal * (rough - corner).dot(normal);
        let point = DVec3::select(normal.abs().cmpeq(DVec3::ONE), corner, settled);
        Hit {
            node: self.instance.node,
            primitive: self.instance.primitive as usize,
            gpu_instance: self.instance.gpu_instance(scene),
            distance: self.distance,
            point,
            normal,
        }
    }
}

impl Query<'_> {
    pub(crate) fn cast(&self, ray: &Ray) -> Option<Hit> {
        let mut nearest = None;
        self.crossings(ray, f64::INFINITY, |crossing, _| {
            nearest = Some(crossing.hit(self.scene, ray));
            crossing.distance
        });
        nearest
    }

    /// Visits the crossings nearer than `limit`, in no strict order. `visit` returns the new limit.
    pub(super) fn crossings(&self, ray: &Ray, limit: f64, mut visit: impl FnMut(&Crossing, f64) -> f64) -> f64 {
        if !(ray.origin.is_finite() && ray.direction.is_finite()) || ray.direction == DVec3::ZERO {
            return limit;
        }
        let span = self.section.map(|section| span_along(&section, ray));
        let mut visit = |crossing: &Crossing, limit| {
            if span.as_ref().is_none_or(|span| span.contains(&crossing.distance)) {
                visit(crossing, limit)
            } else {
                limit
            }
        };
        self.search(
            limit,
            |tree| {
                let slabs = Slabs::new(ray, &tree.bounds());
                move |boxes: &Quad| slabs.entries(boxes)
            },
            |instance, limit| {
                if instance.bvh.is_surface() { self.cross(instance, ray, limit, &mut visit) } else { limit }
            },
        )
    }

    /// Whether the renderer shows the instance's front faces, or else its back faces.
    pub(super) fn draws_face(&self, instance: &BvhInstance, is_front: bool) -> bool {
        let material = || self.scene.material(self.scene.material_of(instance.node, instance.primitive as usize)?);
        is_front || material().is_some_and(|material| material.double_sided)
    }

    fn cross(
        &self,
        instance: &BvhInstance,
        ray: &Ray,
        limit: f64,
        visit: &mut impl FnMut(&Crossing, f64) -> f64,
    ) -> f64 {
        let world_from_mesh = &instance.world_from_mesh(self.scene);
        let ray_from_mesh = ray_from_mesh(ray, world_from_mesh);
        let is_mirrored = world_from_mesh.matrix3.determinant() < 0.0;
        let mut exact = |triangle: Element, limit: f64| {
            let sheared = triangle.transformed(&ray_from_mesh);
            match z_crossing([sheared[0], sheared[1], sheared[2]]) {
                Some((distance, faces_away)) if (0.0..limit).contains(&distance) => {
                    let is_front = faces_away == is_mirrored;
                    visit(&Crossing { instance, distance, is_front, triangle, world_from_mesh }, limit)
                }
                _ => limit,
            }
        };
        let shaft = Shaft::new(&ray_from_mesh, &instance.bvh.bounds);
        let test = |cluster: Cluster, limit| cluster.visit_within(|it| shaft.walls_beyond(it), limit, &mut exact);
        match Slabs::in_mesh(ray, world_from_mesh, &instance.bvh.bounds) {
            Some(slabs) => instance.bvh.search(limit, |boxes| slabs.entries(boxes), test),
            None => instance.bvh.search(limit, Quad::ranking_in(&ray_from_mesh, z_entry), test),
        }
    }
}
