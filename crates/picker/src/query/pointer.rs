//! What lies under the pointer: surfaces that its ray crosses, and lines and points drawn within reach of it.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;

use glam::DVec2;
use maquette_geom::{Aabb, Ray};
use maquette_scene::AlphaMode;

use super::cast::Crossing;
use super::{Hit, ScreenQuery};
use crate::cut_out::barycentric;
use crate::element::Element;
use crate::screen_space::ScreenSpace;
use crate::tree::{MISS, Quad};

#[derive(Clone, Copy)]
struct PointerCandidate {
    hit: Hit,
    is_drawn: bool,
}

impl PointerCandidate {
    /// What is drawn comes first, then what is near.
    fn order(&self, other: &Self) -> Ordering {
        let by_distance = self.hit.distance.total_cmp(&other.hit.distance);
        other.is_drawn.cmp(&self.is_drawn).then(by_distance).then(self.hit.node.cmp(&other.hit.node))
    }

    fn keep_better(&mut self, other: Self) {
        *self = std::cmp::min_by(*self, other, Self::order);
    }
}

impl ScreenQuery<'_> {
    /// The nearest hit of each node under the pointer, nearest first. Lines and points count within `reach_pt`.
    ///
    /// The back of a single-sided surface is not drawn, so it comes after everything that is.
    pub fn under_pointer(&self, pointer: DVec2, reach_pt: f64) -> Vec<Hit> {
        let mut by_node = BTreeMap::new();
        self.candidates(pointer, reach_pt, |candidate, limit| {
            by_node.entry(candidate.hit.node).or_insert(candidate).keep_better(candidate);
            limit
        });
        let mut candidates: Vec<PointerCandidate> = by_node.into_values().collect();
        candidates.sort_by(PointerCandidate::order);
        candidates.into_iter().map(|candidate| candidate.hit).collect()
    }

    /// The first of [`ScreenQuery::under_pointer`], found without looking behind it.
    pub fn first_under_pointer(&self, pointer: DVec2, reach_pt: f64) -> Option<Hit> {
        let mut best = None;
        self.candidates(pointer, reach_pt, |candidate, limit| {
            best.get_or_insert(candidate).keep_better(candidate);
            // Equally near hits stay in the running, so that the tie goes the same way as in the full list.
            if candidate.is_drawn { candidate.hit.distance.next_up() } else { limit }
        });
        best.map(|candidate| candidate.hit)
    }

    /// The ray under the pointer, and the distances along it that lie between the clip planes.
    pub(super) fn pointer_ray(&self, pointer: DVec2) -> (Ray, Range<f64>) {
        let camera = &self.camera;
        let ray = camera.ray_into(pointer, &self.query.tlas.bounds());
        let distance_at = |depth: f64| (depth - camera.depth(ray.origin)) / ray.direction.dot(camera.forward());
        (ray, distance_at(self.clip.near)..distance_at(self.clip.far))
    }

    /// Whether the ray passes through a part of a masked material that is not drawn.
    pub(super) fn is_cut_out(&self, crossing: &Crossing, ray: &Ray) -> bool {
        if !self.masks.are_used {
            return false;
        }
        let Crossing { instance, triangle, world_from_mesh, .. } = *crossing;
        let scene = self.query.scene;
        let material = scene.material_of(instance.node, instance.primitive as usize).and_then(|id| scene.material(id));
        material.is_some_and(|material| {
            let weights = || barycentric(&triangle.transformed(world_from_mesh), ray.at(crossing.distance));
            material.alpha_mode == AlphaMode::Mask
                && self.masks.is_cut_out(material, &instance.bvh, &triangle, weights(), self.may_wait)
        })
    }

    fn candidates(&self, pointer: DVec2, reach_pt: f64, mut visit: impl FnMut(PointerCandidate, f64) -> f64) {
        let Self { query, camera, clip, .. } = self;
        let (ray, depths) = self.pointer_ray(pointer);
        let limit = query.crossings(&ray, depths.end, |crossing, limit| {
            if crossing.distance < depths.start || self.is_cut_out(crossing, &ray) {
                return limit;
            }
            let is_drawn = query.draws_face(crossing.instance, crossing.is_front);
            visit(PointerCandidate { hit: crossing.hit(self.query.scene, &ray), is_drawn }, limit)
        });
        if query.has_lines_or_points {
            let visit = |hit, limit| visit(PointerCandidate { hit, is_drawn: true }, limit);
            self.lines_and_points(&ScreenSpace::new(camera, *clip, pointer), &ray, reach_pt, limit, visit);
        }
    }

    fn lines_and_points(
        &self,
        screen: &ScreenSpace,
        ray: &Ray,
        reach_pt: f64,
        limit: f64,
        mut visit: impl FnMut(Hit, f64) -> f64,
    ) {
        // A hit's distance is that of the ray's point at the same depth.
        let start_depth = screen.from_world.transform_point3(ray.origin).z;
        let depth_rate = screen.from_world.transform_vector3(ray.direction).z;
        let distance_at = |depth: f64| (depth - start_depth) / depth_rate;
        let is_in_reach = |distance_pt: f64| distance_pt <= reach_pt.min(f64::MAX);
        let rank =
            |bounds: &Aabb| if is_in_reach(screen.box_distance_pt(bounds)) { distance_at(bounds.min.z) } else { MISS };
        self.query.search_in(&screen.from_world, limit, rank, |instance, screen_from_mesh, limit| {
            if instance.bvh.is_surface() {
                return limit;
            }
            let world_from_mesh = instance.world_from_mesh(self.query.scene);
            let mut test = |element: Element, limit| {
                let ends = [element[0], element[element.len() - 1]];
                let [from, to] = ends.map(|end| screen_from_mesh.transform_point3(end));
                let Some([first, last]) = screen.clip_line(from, to) else { return limit };
                let share = first + (last - first) * screen.nearest_share(from.lerp(to, first), from.lerp(to, last));
                let seen = from.lerp(to, share);
                let distance = distance_at(seen.z);
                if !(is_in_reach(screen.distance_pt(seen)) && distance < limit) {
                    return limit;
                }
                let node = instance.node;
                let primitive = instance.primitive as usize;
                let point = world_from_mesh.transform_point3(ends[0].lerp(ends[1], share));
                if !self.query.keeps(point) {
                    return limit;
                }
                let gpu_instance = instance.gpu_instance(self.query.scene);
                visit(Hit { node, primitive, gpu_instance, distance, point, normal: -ray.direction }, limit)
            };
            instance.bvh.search(limit, Quad::ranking_in(screen_from_mesh, rank), |cluster, limit| {
                cluster.visit(limit, &mut test)
            })
        });
    }
}
