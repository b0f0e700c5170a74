//! Hit tests, by distance on screen, so that an edge-on ring is as easy to catch as any other.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::handles::{CENTRE_RADIUS, Figure};
use crate::{GizmoConfig, Handle, Handles, Operation};

pub(crate) const REACH_PT: f64 = 10.0;
/// The trackball gives way to every other handle but the far half of a ring.
const BALL_SCORE: f64 = 3.0 * REACH_PT;
/// Chords this short stray less than half a point from a ring of the default size.
const RING_CHORDS: usize = 32;
/// Handles fainter than this are too near edge-on to be dragged.
pub(crate) const MIN_OPACITY: f64 = 0.15;

impl Handles {
    /// The handle under `pointer`.
    pub fn hit(&self, pointer: DVec2) -> Option<Handle> {
        self.scored_hit(pointer).map(|(_, handle)| handle)
    }

    /// The handle under `pointer` among the [combined](Handles::combined) ones of all three operations.
    pub fn hit_combined(setup: &GizmoConfig, pointer: DVec2) -> Option<(Operation, Handle)> {
        let hits = [Operation::Move, Operation::Scale, Operation::Rotate].into_iter().filter_map(|operation| {
            let (score, handle) = Self::combined(operation, setup).scored_hit(pointer)?;
            // A ring can be grabbed anywhere along it, so it gives way to the smaller handles that cross it.
            Some((score + if operation == Operation::Rotate { 3.0 } else { 0.0 }, operation, handle))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, operation, handle)| (operation, handle))
    }

    /// The handle under `pointer` with its score, which is lower the surer the hit.
    fn scored_hit(&self, pointer: DVec2) -> Option<(f64, Handle)> {
        let centre = self.camera.project(self.pivot)?;
        let from_centre = pointer.distance(centre);
        if from_centre > self.size_pt * 5.0 {
            return None;
        }
        let screen = |offset: DVec3| self.camera.project(self.pivot + offset);
        let scored = self.parts().filter(|part| part.opacity >= MIN_OPACITY).filter_map(|part| {
            let score = match part.figure {
                Figure::Knob => (from_centre <= self.size_pt * CENTRE_RADIUS + 2.0).then_some(-1.0)?,
                Figure::Ball => (from_centre <= self.size_pt).then_some(BALL_SCORE)?,
                Figure::Arm { base, tip } => within_reach(segment_distance(pointer, screen(base)?, screen(tip)?))?,
                Figure::Square { corners } => {
                    let [a, b, c, d] = corners.map(screen);
                    // Inside a square only an arm right under the pointer does better.
                    let outside = polygon_distance(pointer, &[a?, b?, c?, d?]);
                    (outside <= REACH_PT * 0.5).then_some(outside + 2.0)?
                }
                Figure::Ring { x, y, faces_eye } => {
                    let [near, far] = self.ring_distances(pointer, x, y)?;
                    let far = within_reach(far).map(|far| if faces_eye { far } else { far + BALL_SCORE + 1.0 });
                    within_reach(near).into_iter().chain(far).reduce(f64::min)?
                }
            };
            Some((score, part.handle))
        });
        scored.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Distances to the near half and to the far half. In homogeneous screen coordinates a ring is still
    /// `centre + x cos t + y sin t`, so only three points need projecting.
    fn ring_distances(&self, pointer: DVec2, x: DVec3, y: DVec3) -> Option<[f64; 2]> {
        let homogeneous = |offset: DVec3| {
            let point = self.pivot + offset;
            Some((self.camera.project(point)? - pointer).extend(1.0) * self.camera.metres_per_point(point))
        };
        let centre = homogeneous(DVec3::ZERO)?;
        let (x, y) = (homogeneous(x)? - centre, homogeneous(y)? - centre);
        let point_at = |turn: DVec2| {
            let point = centre + x * turn.x + y * turn.y;
            point.truncate() / point.z
        };
        let step = DVec2::from_angle(TAU / RING_CHORDS as f64);
        let mut turn = DVec2::X;
        let mut previous = point_at(DVec2::X);
        let mut squares = [f64::INFINITY; 2];
        for chord in 0..RING_CHORDS {
            turn = step.rotate(turn);
            let next = point_at(turn);
            let half = &mut squares[chord * 2 / RING_CHORDS];
            *half = half.min(nearest_on_segment(previous, next).length_squared());
            previous = next;
        }
        Some(squares.map(f64::sqrt))
    }
}

fn within_reach(distance: f64) -> Option<f64> {
    (distance <= REACH_PT).then_some(distance)
}

/// The point of a segment that is nearest the origin.
fn nearest_on_segment(from: DVec2, to: DVec2) -> DVec2 {
    let along = to - from;
    from + along * (-from.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

fn segment_distance(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    nearest_on_segment(from - point, to - point).length()
}

/// The distance to a convex polygon; zero inside it.
pub(crate) fn polygon_distance(point: DVec2, corners: &[DVec2; 4]) -> f64 {
    let edges = || (0..4).map(|index| (corners[index], corners[(index + 1) % 4]));
    let to_the_left = edges().filter(|(from, to)| (*to - *from).perp_dot(point - *from) > 0.0).count();
    let has_area = (corners[2] - corners[0]).perp_dot(corners[3] - corners[1]).abs() > 1e-6;
    if to_the_left % 4 == 0 && has_area {
        return 0.0;
    }
    edges().map(|(from, to)| segment_distance(point, from, to)).fold(f64::INFINITY, f64::min)
}
