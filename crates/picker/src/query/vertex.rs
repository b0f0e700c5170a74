//! The vertex drawn nearest to the pointer.
//!
//! Each candidate costs a ray when it must be visible, so the search starts in a small circle and widens it only while
//! nothing is found. Otherwise it could wander over the whole back of a dense mesh before it tried the front.

use std::collections::HashSet;

use glam::{DVec2, DVec3};
use maquette_geom::{Aabb, Ray};
use maquette_scene::NodeId;

use super::ScreenQuery;
use crate::screen_space::ScreenSpace;
use crate::tree::{Quad, STOP};

/// Vertices whose distances from the pointer differ by less than this count as drawn equally near.
const TIE_PT: f64 = 1e-4;
/// A surface hides a vertex only when it is in front by more than this, taken at the vertex's scale on screen.
const SKIN_PT: f64 = 0.05;
const SEARCH_RADII_PT: [f64; 7] = [1.0, 3.0, 9.0, 27.0, 81.0, 243.0, 729.0];

/// A corner of a node's geometry.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// The node that shows the geometry.
    pub node: NodeId,
    /// Its position in world space.
    pub position: DVec3,
}

#[derive(Clone, Copy)]
struct VertexCandidate {
    vertex: Vertex,
    distance_pt: f64,
    depth: f64,
}

impl VertexCandidate {
    fn beats(&self, other: &Self) -> bool {
        if (self.distance_pt - other.distance_pt).abs() < TIE_PT {
            (self.depth, self.vertex.node) < (other.depth, other.vertex.node)
        } else {
            self.distance_pt < other.distance_pt
        }
    }
}

impl ScreenQuery<'_> {
    /// The vertex drawn nearest to the pointer within `reach_pt`, which may be infinite; of equals, the foremost.
    ///
    /// With `visible_only`, vertices behind a drawn face of a node that passes the filter are left out.
    pub fn nearest_vertex(&self, pointer: DVec2, reach_pt: f64, visible_only: bool) -> Option<Vertex> {
        let screen = ScreenSpace::new(&self.camera, self.clip, pointer);
        if !visible_only {
            return self.nearest_accepted(&screen, reach_pt, |_| true);
        }
        let mut hidden = HashSet::new();
        let mut is_visible = |position: DVec3| {
            let key = position.to_array().map(f64::to_bits);
            if !hidden.contains(&key) && !self.is_hidden(position) {
                return true;
            }
            hidden.insert(key);
            false
        };
        let mut radii = SEARCH_RADII_PT.into_iter().filter(|&radius| radius < reach_pt).chain([reach_pt]);
        radii.find_map(|radius| self.nearest_accepted(&screen, radius, &mut is_visible))
    }

    fn nearest_accepted(
        &self,
        screen: &ScreenSpace,
        reach_pt: f64,
        mut accepts: impl FnMut(DVec3) -> bool,
    ) -> Option<Vertex> {
        let mut best: Option<VertexCandidate> = None;
        let rank = |bounds: &Aabb| screen.box_distance_pt(bounds);
        self.query.search_in(&screen.from_world, reach_pt + TIE_PT, rank, |instance, screen_from_mesh, limit| {
            let world_from_mesh = instance.world_from_mesh(self.query.scene);
            instance.bvh.search(limit, Quad::ranking_in(screen_from_mesh, rank), |cluster, mut limit| {
                for &corner in cluster.vertices {
                    let corner = corner.as_dvec3();
                    let seen = screen_from_mesh.transform_point3(corner);
                    let vertex = Vertex { node: instance.node, position: world_from_mesh.transform_point3(corner) };
                    let candidate = VertexCandidate { vertex, distance_pt: screen.distance_pt(seen), depth: seen.z };
                    let is_better = candidate.distance_pt < limit && best.is_none_or(|best| candidate.beats(&best));
                    if is_better
                        && screen.clip.contains(seen.z)
                        && self.query.keeps(vertex.position)
                        && accepts(vertex.position)
                    {
                        best = Some(candidate);
                        limit = limit.min(candidate.distance_pt + TIE_PT);
                    }
                }
                limit
            })
        });
        best.map(|candidate| candidate.vertex)
    }

    /// Whether a drawn face lies between `position` and the near plane.
    pub(super) fn is_hidden(&self, position: DVec3) -> bool {
        let Self { query, camera, clip, .. } = self;
        let toward_eye = camera.toward_eye(position);
        let ray = Ray::new(position + toward_eye * SKIN_PT * camera.metres_per_point(position), toward_eye);
        let near = if camera.is_orthographic() { clip.near } else { clip.near.max(0.0) };
        let length = (near - camera.depth(ray.origin)) / toward_eye.dot(camera.forward());
        // The eye sees the other side of each face that this ray meets.
        query.crossings(&ray, length, |face, limit| {
            if query.draws_face(face.instance, !face.is_front) && !self.is_cut_out(face, &ray) { STOP } else { limit }
        }) == STOP
    }
}
