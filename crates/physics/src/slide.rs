//! Moves a piece towards a goal, sliding along what is in its way, as a character controller does.
//!
//! The piece is swept a little smaller than it is, so that the floor it stands on and the wall it is flush with do not
//! stop it. On a hit it steps back by as much, which leaves the real piece touching.

use std::fmt;

use glam::{DAffine3, DVec3};
use maquette_geom::Aabb;
use maquette_scene::{NodeId, Scene};
use rapier3d::geometry::SharedShape;
use rapier3d::math::{Pose, Vector};
use rapier3d::parry::bounding_volume::{Aabb as ParryAabb, BoundingVolume};
use rapier3d::parry::query::{ShapeCastOptions, cast_shapes, contact};
use rapier3d::parry::shape::{Shape, Triangle};

use crate::convex_parts;
use crate::obstacles::{Obstacles, to_parry};
use crate::space::{PhysicsSpace, to_glam, to_rapier};

/// How much smaller the swept piece is on each side, relative to its size.
const SKIN: f64 = 0.002;
/// The most surfaces that one move slides along. A floor and two walls take three.
const MAX_DEFLECTIONS: usize = 4;

/// A piece being dragged among obstacles. Where it ends up depends on the way that it was led.
pub struct Slider {
    space: PhysicsSpace,
    obstacles: Obstacles,
    /// The piece's convex parts, shrunk, where they started.
    parts: Vec<SharedShape>,
    bounds: Aabb,
    /// The obstacles' triangles that have been near, in batches with their boxes.
    batches: Vec<(ParryAabb, Vec<Triangle>)>,
    /// The triangles that the piece cut through at the start. Their planes do not stop it, so it is never stuck.
    pierced: Vec<Triangle>,
    /// The offset so far, in physics space.
    offset: DVec3,
}

impl Slider {
    /// The own meshes of the `moving` nodes are the piece, and every other visible mesh is an obstacle.
    pub fn new(scene: &Scene, moving: &[NodeId]) -> Self {
        let parts = convex_parts::of_bodies(scene, &[moving.to_vec()]).concat();
        let space = PhysicsSpace::around(&[convex_parts::bounds(&parts)]);
        let bounds = convex_parts::bounds(&parts).transformed(&space.physics_from_world());
        let shrink = DAffine3::from_scale((1.0 - 2.0 * SKIN / bounds.size()).max(DVec3::splat(0.5)));
        let shrunk_from_world = shrink * space.physics_from_world();
        let solid = |part: &Vec<DVec3>| convex_parts::solid(&convex_parts::transformed(part, &shrunk_from_world));
        let mut slider = Self {
            space,
            obstacles: Obstacles::new(scene, &space, &moving.iter().copied().collect()),
            parts: parts.iter().filter_map(solid).collect(),
            bounds,
            batches: Vec::new(),
            pierced: Vec::new(),
            offset: DVec3::ZERO,
        };
        let mut near = slider.triangles_along(DVec3::ZERO);
        let cuts = |part: &SharedShape, triangle: &Triangle| {
            matches!(contact(&Pose::IDENTITY, &**part, &Pose::IDENTITY, triangle, 0.0), Ok(Some(_)))
        };
        near.retain(|triangle| slider.parts.iter().any(|part| cuts(part, triangle)));
        slider.pierced = near;
        slider
    }

    /// Leads the piece towards `goal`, a world offset from where it started, and returns the offset that it reaches.
    pub fn slide_to(&mut self, goal: DVec3) -> DVec3 {
        let unit = self.space.unit();
        let mut rest = goal / unit - self.offset;
        let mut walls: Vec<DVec3> = Vec::new();
        while rest.length() < 1e9 && rest != DVec3::ZERO && walls.len() < MAX_DEFLECTIONS {
            let Some((share, normal)) = self.first_hit(rest) else {
                self.offset += rest;
                // Nothing in the way gives the goal exactly, so that snapping and typed values hold.
                return if walls.is_empty() { goal } else { self.offset * unit };
            };
            let share = (share - SKIN / -rest.dot(normal)).max(0.0);
            self.offset += rest * share;
            rest = (rest * (1.0 - share)).reject_from_normalized(normal);
            if let Some(other) = walls.iter().find(|other| rest.dot(**other) < -1e-9) {
                let crease = normal.cross(*other).normalize_or_zero();
                rest = crease * rest.dot(crease);
            }
            walls.push(normal);
        }
        self.offset * unit
    }

    /// The share of `motion` after which the piece hits something, and the unit normal there.
    fn first_hit(&mut self, motion: DVec3) -> Option<(f64, DVec3)> {
        let pose = Pose::from_translation(to_rapier(self.offset));
        let velocity = to_rapier(motion);
        let triangles = self.triangles_along(motion);
        let mut first: Option<(f64, DVec3)> = None;
        for part in &self.parts {
            let swept = part.compute_swept_aabb(&pose, &pose.append_translation(velocity));
            for triangle in triangles.iter().filter(|triangle| triangle.local_aabb().intersects(&swept)) {
                let limit = first.map_or(1.0, |(share, _)| share as f32);
                let options =
                    ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(limit) };
                let cast = cast_shapes(&pose, velocity, &**part, &Pose::IDENTITY, Vector::ZERO, triangle, options);
                let Ok(Some(hit)) = cast else { continue };
                let normal = contact_normal(triangle, to_glam(hit.normal2));
                if motion.dot(normal) < -1e-9 {
                    first = Some((f64::from(hit.time_of_impact), normal));
                }
            }
        }
        first
    }

    /// The triangles that may stop the piece on its way.
    fn triangles_along(&mut self, motion: DVec3) -> Vec<Triangle> {
        if self.parts.is_empty() {
            return Vec::new();
        }
        let at = |offset: DVec3| Aabb::new(self.bounds.min + offset, self.bounds.max + offset);
        let region = at(self.offset).union(at(self.offset + motion));
        for batch in self.obstacles.take_near(&region) {
            let triangles: Vec<Triangle> = batch.into_iter().map(|[a, b, c]| Triangle::new(a, b, c)).collect();
            let boxes = triangles.iter().map(Shape::compute_local_aabb);
            self.batches.push((boxes.fold(ParryAabb::new_invalid(), |all, one| all.merged(&one)), triangles));
        }
        let region = to_parry(&region);
        let near = self.batches.iter().filter(|(bounds, _)| bounds.intersects(&region)).flat_map(|(_, batch)| batch);
        let is_solid = |triangle: &Triangle| !self.pierced.iter().any(|pierced| is_coplanar(pierced, triangle));
        near.filter(|triangle| triangle.local_aabb().intersects(&region) && is_solid(triangle)).copied().collect()
    }
}

impl fmt::Debug for Slider {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Slider").field("offset", &self.offset).finish_non_exhaustive()
    }
}

fn face_normal(triangle: &Triangle) -> DVec3 {
    let [a, b, c] = [triangle.a, triangle.b, triangle.c].map(to_glam);
    (b - a).cross(c - a).normalize_or_zero()
}

/// The face's own normal if the sweep found nearly that, so that a slide along a wall does not drift.
fn contact_normal(triangle: &Triangle, found: DVec3) -> DVec3 {
    let face = face_normal(triangle);
    if face.dot(found).abs() > 0.99 { face * face.dot(found).signum() } else { found.normalize_or_zero() }
}

fn is_coplanar(plane: &Triangle, other: &Triangle) -> bool {
    let normal = face_normal(plane);
    [other.a, other.b, other.c].into_iter().all(|corner| to_glam(corner - plane.a).dot(normal).abs() < SKIN)
}
