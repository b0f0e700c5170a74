//! Dropping geometry straight down on to other geometry.
//!
//! The falling trees are searched lowest box first, and a box is ranked by searching the scene beneath it, so only the
//! parts that could land first are ever compared element by element.

use std::collections::HashSet;

use glam::{DAffine3, DVec3, Vec3Swizzles};
use maquette_geom::Aabb;
use maquette_scene::NodeId;

use super::Query;
use crate::contact::gaps;
use crate::element::Element;
use crate::instance::BvhInstance;
use crate::section::visit_clipped;
use crate::tree::MISS;

/// The share of the falling geometry's size within which things count as touching: a few steps of `f32`.
const TOUCH: f64 = 1e-6;

/// The state of one drop. Positions are relative to the centre of the falling geometry.
struct DropQuery<'a> {
    obstacles: Query<'a>,
    from_world: DAffine3,
    tolerance: f64,
    /// Surfaces that lie wholly above this height, such as a ceiling that is touched, do not hold anything up.
    ceiling: f64,
}

impl Query<'_> {
    pub(crate) fn drop_distance(&self, falling: &[NodeId]) -> Option<f64> {
        let instances: Vec<BvhInstance> = falling.iter().flat_map(|&node| self.tlas.instances_of(node)).collect();
        let bounds = self.scene.exact_bounds(instances.chunk_by(|a, b| a.node == b.node).map(|group| group[0].node));
        if !bounds.size().is_finite() {
            return None;
        }
        let falling: HashSet<NodeId> = falling.iter().copied().collect();
        let tolerance = touch_tolerance(&bounds);
        let half_height = bounds.size().y * 0.5;
        let query = DropQuery {
            obstacles: Query { filter: &|node| !falling.contains(&node) && (self.filter)(node), ..*self },
            from_world: DAffine3::from_translation(-bounds.centre()),
            tolerance,
            ceiling: (half_height - tolerance).max(tolerance - half_height),
        };
        let distance = instances.iter().fold(MISS, |limit, instance| query.of_instance(instance, limit));
        distance.is_finite().then_some(distance)
    }
}

impl DropQuery<'_> {
    fn of_instance(&self, instance: &BvhInstance, limit: f64) -> f64 {
        let from_mesh = self.from_world * instance.world_from_mesh(self.obstacles.scene);
        let rank = |bounds: &Aabb| self.least_beneath(bounds, limit, |below| self.bound_on_element(bounds, below));
        instance.bvh.search_in(&from_mesh, limit, rank, |element, limit| {
            self.least_beneath(&element.bounds(), limit, |below| self.landing(&element, below))
        })
    }

    /// The least `measure` of the obstacles' elements beneath `bounds`, or `limit` if that is less.
    fn least_beneath(&self, bounds: &Aabb, limit: f64, measure: impl Fn(&Element) -> f64) -> f64 {
        let rank = |below: &Aabb| self.bound_on_box(bounds, below);
        let section = self.obstacles.section_in(&self.from_world);
        self.obstacles.search_in(&self.from_world, limit, rank, |instance, from_mesh, limit| {
            instance.bvh.search_in(from_mesh, limit, rank, |below, limit| {
                visit_clipped(below, section, limit, |below, limit| limit.min(measure(&below)))
            })
        })
    }

    /// A lower bound on how far anything in `falling` drops before it lands on anything in `below`.
    fn bound_on_box(&self, falling: &Aabb, below: &Aabb) -> f64 {
        let column = Aabb::new(falling.min.with_y(f64::NEG_INFINITY) - self.tolerance, falling.max + self.tolerance);
        let is_beneath = column.intersects(below) && below.min.y <= self.ceiling;
        if is_beneath { (falling.min.y - below.max.y).max(0.0) } else { MISS }
    }

    /// The same bound for one element. A large slope is far lower under `falling` than its box says, so its plane is
    /// consulted too.
    fn bound_on_element(&self, falling: &Aabb, below: &Element) -> f64 {
        let by_box = self.bound_on_box(falling, &below.bounds());
        let &[a, b, c] = &**below else { return by_box };
        let normal = (b - a).cross(c - a);
        let slope = -normal.xz() / normal.y;
        let highest = a.y + slope.dot((falling.centre() - a).xz()) + slope.abs().dot(falling.size().xz()) * 0.5;
        if slope.length() < 10.0 { by_box.max(falling.min.y - highest - self.tolerance) } else { by_box }
    }

    /// How far `element` falls before it meets `below`.
    ///
    /// Whether they meet at all is judged with the falling geometry drawn in a little, so that it slides past a wall or
    /// a neighbour that it is flush with.
    fn landing(&self, element: &Element, below: &Element) -> f64 {
        let Some(rough) = gaps(&narrowed(element), below).filter(|gaps| *gaps.end() >= -self.tolerance) else {
            return MISS;
        };
        let exact = gaps(element, below).map(|gaps| *gaps.start());
        let gap =
            exact.filter(|exact| (exact - rough.start()).abs() < 100.0 * self.tolerance).unwrap_or(*rough.start());
        if gap > self.tolerance { gap } else { 0.0 }
    }
}

/// The distance within which geometry with these bounds counts as touching something.
pub(super) fn touch_tolerance(bounds: &Aabb) -> f64 {
    TOUCH * bounds.size().max_element() + 4.0 * f64::EPSILON * bounds.centre().abs().max_element()
}

/// The element, moved slightly towards the vertical axis, so that what is flush with its sides does not touch it.
pub(super) fn narrowed(element: &Element) -> Element {
    element.transformed(&DAffine3::from_scale(DVec3::new(1.0 - 4.0 * TOUCH, 1.0, 1.0 - 4.0 * TOUCH)))
}
