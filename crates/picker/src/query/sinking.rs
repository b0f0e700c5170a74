//! Finding the floor that geometry has sunk into.

use std::collections::HashSet;

use glam::{DAffine3, DVec3, Vec3Swizzles};
use maquette_geom::Aabb;
use maquette_scene::NodeId;

use super::Query;
use super::drop::{narrowed, touch_tolerance};
use crate::contact::gaps;
use crate::element::Element;
use crate::section::visit_clipped;
use crate::tree::MISS;

/// The steepest surface that counts as a floor, as rise over run: about 60°.
const MAX_SLOPE: f64 = 1.75;
/// A surface that cuts below this share of the geometry's height is a floor, whichever way it faces.
const SHALLOW: f64 = 0.55;

/// The floors that touch or cut the geometry. Heights are above its lowest point.
#[derive(Default)]
struct Contacts {
    highest_shallow: Option<f64>,
    highest_deep: Option<f64>,
    is_standing: bool,
}

impl Query<'_> {
    pub(crate) fn sinking_depth(&self, falling: &[NodeId]) -> Option<f64> {
        let instances: Vec<_> = falling.iter().flat_map(|&node| self.tlas.instances_of(node)).collect();
        let bounds = self.scene.exact_bounds(instances.chunk_by(|a, b| a.node == b.node).map(|group| group[0].node));
        if !bounds.size().is_finite() {
            return None;
        }
        let falling: HashSet<NodeId> = falling.iter().copied().collect();
        let obstacles = Query { filter: &|node| !falling.contains(&node) && (self.filter)(node), ..*self };
        let tolerance = touch_tolerance(&bounds);
        let from_world = DAffine3::from_translation(-bounds.centre().with_y(bounds.min.y));
        // The ground at y = 0 holds things up even where there is no mesh.
        let mut contacts = Contacts { is_standing: bounds.min.y.abs() <= tolerance, ..Contacts::default() };
        let touches_floor = |bounds: &Aabb| {
            let mut found = false;
            obstacles.visit_floors(&from_world, bounds, tolerance, |_| {
                found = true;
                false
            });
            if found { 0.0 } else { MISS }
        };
        for instance in instances {
            let from_mesh = from_world * instance.world_from_mesh(self.scene);
            instance.bvh.search_in(&from_mesh, MISS, touches_floor, |element, limit| {
                obstacles.visit_floors(&from_world, &element.bounds(), tolerance, |floor| {
                    contacts.add(&element, floor, bounds.size().y, tolerance);
                    true
                });
                limit
            });
        }
        contacts.highest_deep.filter(|_| !contacts.is_standing).or(contacts.highest_shallow)
    }

    /// Visits the floor triangles whose boxes touch `bounds`, until `visit` returns false.
    fn visit_floors(
        &self,
        from_world: &DAffine3,
        bounds: &Aabb,
        tolerance: f64,
        mut visit: impl FnMut(&Floor) -> bool,
    ) {
        let reach = Aabb::new(bounds.min - tolerance, bounds.max + tolerance);
        let rank = |other: &Aabb| if reach.intersects(other) { 0.0 } else { MISS };
        self.search_in(from_world, MISS, rank, |instance, from_mesh, limit| {
            let is_mirrored = from_mesh.matrix3.determinant() < 0.0;
            instance.bvh.search_in(from_mesh, limit, rank, |element, limit| {
                visit_clipped(element, self.section_in(from_world), limit, |part, limit| {
                    match Floor::new(part, is_mirrored) {
                        Some(floor) if !visit(&floor) => 0.0,
                        _ => limit,
                    }
                })
            })
        });
    }
}

/// A triangle that is level enough to stand on.
struct Floor {
    triangle: Element,
    normal: DVec3,
}

impl Floor {
    fn new(triangle: Element, is_mirrored: bool) -> Option<Self> {
        let &[a, b, c] = &*triangle else { return None };
        let normal = (b - a).cross(c - a) * if is_mirrored { -1.0 } else { 1.0 };
        (normal.xz().length() < MAX_SLOPE * normal.y.abs()).then_some(Self { triangle, normal })
    }

    /// At least the height of the highest point at which it cuts something in `bounds`, and exactly that if level.
    fn height_in(&self, bounds: &Aabb) -> f64 {
        let corner = self.triangle[0];
        let slope = -self.normal.xz() / self.normal.y;
        let at_centre = corner.y + slope.dot((bounds.centre() - corner).xz());
        let highest = at_centre + slope.abs().dot(bounds.size().xz()) * 0.5;
        highest.min(bounds.max.y).min(self.triangle.bounds().max.y)
    }
}

impl Contacts {
    fn add(&mut self, element: &Element, floor: &Floor, full_height: f64, tolerance: f64) {
        let Some(gaps) = gaps(&narrowed(element), &floor.triangle) else { return };
        if *gaps.start() > tolerance || *gaps.end() < -tolerance {
            return;
        }
        let faces_up = floor.normal.y > 0.0;
        // Narrowing moves the element a little along a slope.
        if *gaps.start() >= -8.0 * tolerance {
            self.is_standing |= faces_up && element.bounds().min.y <= tolerance;
            return;
        }
        let height = floor.height_in(&element.bounds());
        let highest = match height <= SHALLOW * full_height {
            true => &mut self.highest_shallow,
            false if faces_up => &mut self.highest_deep,
            false => return,
        };
        *highest = Some(highest.map_or(height, |known| known.max(height)));
    }
}
