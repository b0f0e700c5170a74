//! Box selection. An instance whose box is wholly inside needs no tree; one on the border has its elements clipped.

use std::cell::RefCell;
use std::collections::BTreeSet;

use glam::{DVec2, DVec3, Vec3Swizzles};
use maquette_geom::Aabb;
use maquette_scene::NodeId;

use super::{Query, ScreenQuery};
use crate::element::Element;
use crate::screen_space::ScreenSpace;
use crate::tree::{MISS, STOP};

const SIDES: usize = 7;

/// The part of screen space that a rectangle about the spot shows.
struct Frustum {
    screen: ScreenSpace,
    half_size_pt: DVec2,
}

impl Frustum {
    /// How far inside each side a point is. The last three sides are the eye's plane and the clip planes.
    fn clearances(&self, point: DVec3) -> [f64; SIDES] {
        let divisor = self.screen.divisor(point);
        let half = self.half_size_pt * divisor;
        let [near, far] = [point.z - self.screen.clip.near, self.screen.clip.far - point.z];
        [half.x - point.x, half.x + point.x, half.y - point.y, half.y + point.y, divisor - f64::MIN_POSITIVE, near, far]
    }

    fn holds(&self, point: DVec3) -> bool {
        self.clearances(point).iter().all(|&clearance| clearance >= 0.0)
    }

    fn holds_box(&self, bounds: &Aabb) -> bool {
        self.holds(bounds.max.xy().max(-bounds.min.xy()).extend(bounds.min.z)) && bounds.max.z <= self.screen.clip.far
    }

    fn rank(&self, bounds: &Aabb) -> f64 {
        let closest = ScreenSpace::closest_case(bounds);
        let closest = closest.with_z(closest.z.min(self.screen.clip.far));
        if bounds.min.z <= closest.z && self.holds(closest) { 0.0 } else { MISS }
    }

    /// Whether any of a point, line or convex polygon is left after Sutherland and Hodgman's clipping.
    fn meets(&self, corners: &[DVec3]) -> bool {
        let mut polygon = corners.to_vec();
        for side in 0..SIDES {
            let whole = std::mem::take(&mut polygon);
            for (&from, &to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
                let (before, after) = (self.clearances(from)[side], self.clearances(to)[side]);
                polygon.extend((before >= 0.0).then_some(from));
                polygon.extend(((before >= 0.0) != (after >= 0.0)).then(|| from.lerp(to, before / (before - after))));
            }
        }
        !polygon.is_empty()
    }
}

impl ScreenQuery<'_> {
    /// The nodes with any geometry in the screen rectangle between two opposite corners, occluded or not, by id.
    pub fn in_rectangle(&self, [from, to]: [DVec2; 2]) -> Vec<NodeId> {
        let frustum = Frustum {
            screen: ScreenSpace::new(&self.camera, self.clip, from.midpoint(to)),
            half_size_pt: (to - from).abs() * 0.5,
        };
        let rank = |bounds: &Aabb| frustum.rank(bounds);
        let inside = RefCell::new(BTreeSet::new());
        // One of a node's GPU instances is enough, so the rest of its chunks are passed over.
        let is_wanted = |node| !inside.borrow().contains(&node) && (self.query.filter)(node);
        Query { filter: &is_wanted, ..self.query }.search_in(
            &frustum.screen.from_world,
            MISS,
            rank,
            |instance, screen_from_mesh, limit| {
                let stop_if_met = |element: Element, limit| if frustum.meets(&element) { STOP } else { limit };
                if frustum.holds_box(&instance.bvh.bounds.transformed(screen_from_mesh))
                    || instance.bvh.search_in(screen_from_mesh, MISS, rank, stop_if_met) == STOP
                {
                    inside.borrow_mut().insert(instance.node);
                }
                limit
            },
        );
        inside.into_inner().into_iter().collect()
    }
}
