//! How far one element is above another.
//!
//! Seen from above, two elements overlap in a convex patch, over which the gap between them varies linearly. Its
//! extremes therefore lie at the patch's corners: a vertex over a face, a face over a vertex, or two crossing edges.

use std::ops::RangeInclusive;

use glam::{DVec3, Vec3Swizzles};

use crate::element::Element;
use crate::intersect::z_crossing;

/// The least and greatest height of `upper` over `lower`; `None` when neither is over the other.
pub(crate) fn gaps(upper: &Element, lower: &Element) -> Option<RangeInclusive<f64>> {
    let on_lower = upper.iter().filter_map(|&vertex| rise_to_face(vertex, lower)).map(|rise| -rise);
    let on_upper = lower.iter().filter_map(|&vertex| rise_to_face(vertex, upper));
    let crossings = upper.edges().flat_map(|above| lower.edges().filter_map(move |below| edge_gap(above, below)));
    let ranges = on_lower.chain(on_upper).chain(crossings).map(|gap| gap..=gap);
    ranges.reduce(|all, one| all.start().min(*one.start())..=all.end().max(*one.end()))
}

/// How far above `vertex` the face is.
fn rise_to_face(vertex: DVec3, face: &Element) -> Option<f64> {
    let corners: [DVec3; 3] = (**face).try_into().ok()?;
    z_crossing(corners.map(|corner| (corner - vertex).zxy())).map(|(rise, _)| rise)
}

fn edge_gap([a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> Option<f64> {
    let above = (b - a).xz();
    let below = (d - c).xz();
    let between = (c - a).xz();
    let turn = above.perp_dot(below);
    // Edges that are parallel to within rounding have no one crossing. Their ends meet the neighbouring edges.
    if turn.abs() <= 1e-12 * above.length() * below.length() {
        return None;
    }
    let (along_above, along_below) = (between.perp_dot(below) / turn, between.perp_dot(above) / turn);
    ((0.0..=1.0).contains(&along_above) && (0.0..=1.0).contains(&along_below))
        .then_some((a.y + (b.y - a.y) * along_above) - (c.y + (d.y - c.y) * along_below))
}
