//! A closed outline on screen, such as a lasso. It may cross itself; the inside follows the even-odd rule.

use glam::DVec2;

pub(crate) struct ProjectedOutline(pub(crate) Vec<DVec2>);

impl ProjectedOutline {
    /// The least and the greatest corner of the rectangle round it.
    pub(crate) fn bounds(&self) -> [DVec2; 2] {
        rectangle_round(&self.0)
    }

    pub(crate) fn contains(&self, point: DVec2) -> bool {
        outline_contains(&self.0, point)
    }

    /// Whether a point, a line or a convex polygon has any part inside.
    pub(crate) fn meets(&self, polygon: &[DVec2]) -> bool {
        let Some(&first) = polygon.first() else { return false };
        let [low, high] = rectangle_round(polygon);
        let is_near = |[from, to]: &[DVec2; 2]| from.max(*to).cmpge(low).all() && from.min(*to).cmple(high).all();
        self.contains(first)
            || self.0.first().is_some_and(|&point| outline_contains(polygon, point))
            || sides(&self.0).filter(is_near).any(|own| sides(polygon).any(|other| cross(own, other)))
    }
}

fn rectangle_round(points: &[DVec2]) -> [DVec2; 2] {
    points.iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], &point| [low.min(point), high.max(point)])
}

fn sides(polygon: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + '_ {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Whether a point lies inside a closed outline, as [`crate::ScreenQuery::in_outline`] counts it.
pub fn outline_contains(polygon: &[DVec2], point: DVec2) -> bool {
    let passes_to_the_right = |&[from, to]: &[DVec2; 2]| {
        (from.y > point.y) != (to.y > point.y) && point.x < from.lerp(to, (point.y - from.y) / (to.y - from.y)).x
    };
    sides(polygon).filter(passes_to_the_right).count() % 2 == 1
}

fn cross(first: [DVec2; 2], second: [DVec2; 2]) -> bool {
    let straddles = |[from, to]: [DVec2; 2], ends: [DVec2; 2]| {
        let [a, b] = ends.map(|end| (to - from).perp_dot(end - from) > 0.0);
        a != b
    };
    straddles(first, second) && straddles(second, first)
}
