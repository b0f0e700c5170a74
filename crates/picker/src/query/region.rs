//! Box and lasso selection. An instance whose box is wholly inside needs no tree; one on the border has its elements
//! clipped.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};
use maquette_geom::Aabb;
use maquette_scene::NodeId;

use super::{Query, ScreenQuery};
use crate::element::Element;
use crate::outline::ProjectedOutline;
use crate::screen_space::ScreenSpace;
use crate::section::{clip_polygon, clip_to_box};
use crate::tree::{MISS, STOP};

const SIDES: usize = 7;
/// About how many rays look for what is seen in a region: once on a grid, and once more at what the grid missed.
const MAX_RAYS: usize = 60_000;
/// The most elements of one node that are aimed at.
const MAX_PROBES_PER_NODE: usize = 256;
/// How near a ray must pass to a line or a point in order to see it.
const THIN_REACH_PT: f64 = 0.5;

/// The part of screen space that a rectangle about the spot shows.
struct Frustum {
    screen: ScreenSpace,
    centre: DVec2,
    half_size_pt: DVec2,
    /// The section box, and the way back to the space that it is in.
    section: Option<(Aabb, DAffine3)>,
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
        let is_uncut =
            self.section.is_none_or(|(section, to_world)| section.union(bounds.transformed(&to_world)) == section);
        is_uncut
            && self.holds(bounds.max.xy().max(-bounds.min.xy()).extend(bounds.min.z))
            && bounds.max.z <= self.screen.clip.far
    }

    fn rank(&self, bounds: &Aabb) -> f64 {
        let closest = ScreenSpace::closest_case(bounds);
        let closest = closest.with_z(closest.z.min(self.screen.clip.far));
        if bounds.min.z <= closest.z && self.holds(closest) { 0.0 } else { MISS }
    }

    /// What is left of an element inside the frustum and the section, in points from the viewport's corner.
    fn visible_part(&self, element: &Element) -> Vec<DVec2> {
        let mut polygon = element.to_vec();
        if let Some((section, to_world)) = &self.section {
            polygon = clip_to_box(&element.transformed(to_world), section);
            polygon.iter_mut().for_each(|point| *point = self.screen.from_world.transform_point3(*point));
        }
        let polygon = (0..SIDES).fold(polygon, |polygon, side| clip_polygon(&polygon, |at| self.clearances(at)[side]));
        polygon.into_iter().map(|point| self.on_screen(point)).collect()
    }

    fn on_screen(&self, point: DVec3) -> DVec2 {
        self.centre + point.xy() / self.screen.divisor(point)
    }

    /// Like [`Frustum::rank`], and a miss for a box that is drawn wholly outside the lasso.
    fn rank_in(&self, lasso: Option<&ProjectedOutline>, bounds: &Aabb) -> f64 {
        let rank = self.rank(bounds);
        let Some(lasso) = lasso.filter(|_| rank < MISS && self.screen.divisor(bounds.min) > 0.0) else { return rank };
        let drawn = Aabb::from_points(bounds.corners().map(|corner| self.on_screen(corner).extend(0.0)));
        if lasso.meets(&[0, 1, 3, 2].map(|corner| drawn.corners()[corner].xy())) { rank } else { MISS }
    }
}

impl ScreenQuery<'_> {
    /// The nodes with any geometry in the screen rectangle between two opposite corners, occluded or not, by id.
    pub fn in_rectangle(&self, corners: [DVec2; 2]) -> Vec<NodeId> {
        self.in_region(&self.frustum(corners), None)
    }

    /// The nodes with any geometry inside a closed outline on screen, occluded or not, by id.
    pub fn in_outline(&self, points: &[DVec2]) -> Vec<NodeId> {
        let outline = ProjectedOutline(points.to_vec());
        if points.len() < 3 { Vec::new() } else { self.in_region(&self.frustum(outline.bounds()), Some(&outline)) }
    }

    /// The nodes that can be seen inside a closed outline on screen, by id.
    ///
    /// It casts rays on a grid, and then at the elements of the nodes that the grid missed. So it never gives a hidden
    /// node, and leaves out only one that shows through a gap narrower than the grid.
    pub fn seen_in_outline(&self, points: &[DVec2]) -> Vec<NodeId> {
        let outline = ProjectedOutline(points.to_vec());
        let candidates = self.in_outline(points);
        let [low, high] = outline.bounds().map(|corner| corner.clamp(DVec2::ZERO, self.camera.viewport));
        let node_at =
            |at: DVec2| Some(self.first_under_pointer(outline.contains(at).then_some(at)?, THIN_REACH_PT)?.node);
        if candidates.is_empty() {
            return candidates;
        }
        let spacing = ((high - low).element_product() / MAX_RAYS as f64).sqrt().max(1.0);
        let cells = ((high - low) / spacing).ceil().as_uvec2();
        let grid = (0..cells.y).flat_map(|y| (0..cells.x).map(move |x| DVec2::new(x.into(), y.into())));
        let mut seen: BTreeSet<NodeId> = grid.filter_map(|cell| node_at(low + (cell + 0.5) * spacing)).collect();
        let missed = candidates.iter().filter(|node| !seen.contains(node)).count();
        let probes_each = (MAX_RAYS / missed.max(1)).clamp(2, MAX_PROBES_PER_NODE);
        let probes = self.probes(&self.frustum([low, high]), &seen, probes_each);
        seen.extend(probes.into_iter().filter_map(node_at));
        seen.into_iter().collect()
    }

    fn frustum(&self, [from, to]: [DVec2; 2]) -> Frustum {
        let centre = from.midpoint(to);
        let screen = ScreenSpace::new(&self.camera, self.clip, centre);
        let section = self.query.section.map(|section| (section, screen.from_world.inverse()));
        Frustum { screen, centre, half_size_pt: (to - from).abs() * 0.5, section }
    }

    fn in_region(&self, frustum: &Frustum, lasso: Option<&ProjectedOutline>) -> Vec<NodeId> {
        let rank = |bounds: &Aabb| frustum.rank_in(lasso, bounds);
        let stop_if_met = |element: Element, limit| {
            let part = frustum.visible_part(&element);
            if lasso.map_or(!part.is_empty(), |lasso| lasso.meets(&part)) { STOP } else { limit }
        };
        let inside = RefCell::new(BTreeSet::new());
        // One of a node's GPU instances is enough, so the rest of its chunks are passed over.
        let is_wanted = |node| !inside.borrow().contains(&node) && (self.query.filter)(node);
        let query = Query { filter: &is_wanted, ..self.query };
        query.search_in(&frustum.screen.from_world, MISS, rank, |instance, screen_from_mesh, limit| {
            if lasso.is_none() && frustum.holds_box(&instance.bvh.bounds.transformed(screen_from_mesh))
                || instance.bvh.search_in(screen_from_mesh, MISS, rank, stop_if_met) == STOP
            {
                inside.borrow_mut().insert(instance.node);
            }
            limit
        });
        inside.into_inner().into_iter().collect()
    }

    /// Places on screen where up to `count` elements are drawn of each node that is not `known`.
    fn probes(&self, frustum: &Frustum, known: &BTreeSet<NodeId>, count: usize) -> Vec<DVec2> {
        let rank = |bounds: &Aabb| frustum.rank(bounds);
        let mut by_node: BTreeMap<NodeId, Vec<DVec2>> = BTreeMap::new();
        let is_wanted = |node| !known.contains(&node) && (self.query.filter)(node);
        let query = Query { filter: &is_wanted, ..self.query };
        query.search_in(&frustum.screen.from_world, MISS, rank, |instance, screen_from_mesh, limit| {
            let probes = by_node.entry(instance.node).or_default();
            if probes.len() < count {
                instance.bvh.search_in(screen_from_mesh, MISS, rank, |element, limit| {
                    let part = frustum.visible_part(&element);
                    probes.extend((!part.is_empty()).then(|| part.iter().sum::<DVec2>() / part.len() as f64));
                    if probes.len() < count { limit } else { STOP }
                });
            }
            limit
        });
        by_node.into_values().flatten().collect()
    }
}
