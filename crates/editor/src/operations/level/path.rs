//! Laying pieces along a path, turned to follow it and dropped onto the ground.

use glam::{DAffine3, DMat3, DVec3, Vec3Swizzles};

use super::piece::{Piece, turn_about_y};
use super::resting::rested;
use crate::PathSettings;
use crate::document::Document;
use crate::node_set::NodeSet;
use crate::refusal::{Outcome, require};

const MAX_COPIES: usize = 10_000;
/// Between two clicked points the ground is followed in this many steps.
const STEPS_PER_SPAN: usize = 32;

/// Which piece goes where: its index, and its world-from-piece matrix.
pub(crate) type PiecePose = (usize, DAffine3);

/// A line on the ground, measured as seen from above.
struct Polyline {
    points: Vec<DVec3>,
    /// The distance from the start to each point.
    distances: Vec<f64>,
}

impl Polyline {
    fn new(points: Vec<DVec3>) -> Self {
        let mut distances = vec![0.0];
        for pair in points.windows(2) {
            distances.push(distances[distances.len() - 1] + pair[0].xz().distance(pair[1].xz()));
        }
        Self { points, distances }
    }

    fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// The point at a distance from the start, and the step that it lies on.
    fn at(&self, distance: f64) -> (DVec3, DVec3) {
        let end = self.distances.partition_point(|&other| other <= distance).clamp(1, self.points.len() - 1);
        let share = (distance - self.distances[end - 1]) / (self.distances[end] - self.distances[end - 1]);
        let (from, to) = (self.points[end - 1], self.points[end]);
        (from.lerp(to, if share.is_finite() { share } else { 0.0 }), to - from)
    }
}

/// The line through `points`, straight or as a Catmull-Rom spline, in steps that ignore the ground.
pub(crate) fn spans(points: &[DVec3], is_smooth: bool) -> Vec<Vec<DVec3>> {
    let mut points = points.to_vec();
    points.dedup_by(|a, b| a.xz() == b.xz());
    let span = |first: usize| {
        let (from, to) = (points[first], points[first + 1]);
        // Tangents as long as the span keep the curve from looping where the points are unevenly spaced.
        let tangent = |at: usize| {
            let (before, after) = (points[at.saturating_sub(1)], points[(at + 1).min(points.len() - 1)]);
            (after - before).normalize_or_zero() * from.distance(to)
        };
        let bends = if is_smooth {
            [tangent(first), tangent(first + 1)].map(|way| way - (to - from))
        } else {
            [DVec3::ZERO; 2]
        };
        let point = |t: f64| from.lerp(to, t) + (bends[0] * (1.0 - t) - bends[1] * t) * t * (1.0 - t);
        (0..=STEPS_PER_SPAN).map(|step| point(step as f64 / STEPS_PER_SPAN as f64)).collect()
    };
    (0..points.len().saturating_sub(1)).map(span).collect()
}

/// Where the pieces go, in turn. Nothing rests on the `ghosts`.
pub(crate) fn lay_out(
    document: &mut Document,
    ghosts: &NodeSet,
    pieces: &[Piece],
    points: &[DVec3],
    settings: &PathSettings,
) -> Outcome<Vec<PiecePose>> {
    let mut spans = spans(points, settings.smooth);
    for span in &mut spans {
        for step in 1..STEPS_PER_SPAN {
            let climb = span[step].xz().distance(span[step - 1].xz());
            span[step] = rested(document, ghosts, span[step].with_y(span[step - 1].y), climb);
        }
    }
    let is_end_to_end = settings.spacing.is_nan() || settings.spacing <= 0.0;
    // A straight fence has a post at each corner, so each of its sides is laid by itself.
    let lines = if is_end_to_end && !settings.smooth || spans.is_empty() { spans } else { vec![spans.concat()] };
    let turns: Vec<DMat3> = pieces.iter().map(|piece| lengthwise(piece, settings.turn)).collect();
    let length = |at: usize| pieces[at].bounds.transformed(&DAffine3::from_mat3(turns[at])).size().x;
    let pitch =
        if is_end_to_end { (0..pieces.len()).map(length).sum::<f64>() / pieces.len() as f64 } else { settings.spacing };
    require(pitch > 0.0, "the piece has no length, so the path needs a spacing")?;

    let mut poses = Vec::new();
    for line in lines.into_iter().map(Polyline::new) {
        let gaps = line.length() / pitch;
        require(gaps + poses.len() as f64 <= MAX_COPIES as f64, "that would lay more than 10,000 pieces")?;
        let count = if is_end_to_end { gaps.round().max(1.0) } else { (gaps + 1e-6).floor() + 1.0 };
        for step in 0..count as usize {
            let at = poses.len() % pieces.len();
            let (point, way, stretch, grip) = if is_end_to_end {
                let [from, to] = [step, step + 1].map(|end| line.at(line.length() * end as f64 / count).0);
                let stretch = from.xz().distance(to.xz()) / length(at);
                (
                    from.midpoint(to),
                    to - from,
                    if stretch.is_finite() { stretch } else { 1.0 },
                    pieces[at].bottom_centre(),
                )
            } else {
                let (point, way) = line.at(step as f64 * pitch);
                (point, way, 1.0, pieces[at].base())
            };
            let stretch = if (stretch - 1.0).abs() < 1e-6 { 1.0 } else { stretch };
            let heading = turn_about_y((-way.z).atan2(way.x).to_degrees());
            let linear = heading * DMat3::from_diagonal(DVec3::new(stretch, 1.0, 1.0)) * turns[at];
            let point = rested(document, ghosts, point, way.xz().length() / 2.0);
            poses.push((at, DAffine3::from_mat3_translation(linear, point - linear * grip)));
        }
    }
    Ok(poses)
}

/// The turn that lays a piece's longer side along X, and then `degrees` more.
fn lengthwise(piece: &Piece, degrees: f64) -> DMat3 {
    let size = piece.bounds.size();
    turn_about_y(if degrees.is_finite() { degrees } else { 0.0 } + if size.z > size.x * 1.05 { 90.0 } else { 0.0 })
}
