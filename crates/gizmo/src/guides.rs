//! Guides: the places along an axis where a moving box lines up with a neighbour's, or repeats a gap between two.

use glam::DVec3;
use maquette_geom::Aabb;

/// One place that a moving box could land on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guide {
    /// The world axis that it fixes.
    pub axis: usize,
    /// How far along that axis the box is from it.
    pub shift: f64,
    kind: GuideKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum GuideKind {
    /// A side or the middle of the box is level with that of `other`, at this coordinate.
    Aligned { other: Aabb, at: f64 },
    /// Two gaps along the axis are equal. Each is given by the coordinates of its ends.
    EqualGaps([[f64; 2]; 2]),
}

impl Guide {
    /// The guide along `axis` that `moving` is nearest to, within `reach`. Of equals, earlier neighbours win.
    pub fn nearest(moving: &Aabb, neighbours: &[Aabb], axis: usize, reach: f64) -> Option<Self> {
        let guides = equal_gaps(moving, neighbours, axis).into_iter().chain(alignments(moving, neighbours, axis));
        let within = guides.filter(|guide| guide.shift.abs() <= reach);
        within.reduce(|best, guide| if guide.shift.abs() < best.shift.abs() - reach * 1e-6 { guide } else { best })
    }

    /// The lines that show it for the box where it now is. The length of each is the distance to display.
    pub fn lines(&self, moving: &Aabb) -> Vec<[DVec3; 2]> {
        let with = |mut point: DVec3, value: f64| {
            point[self.axis] = value;
            point
        };
        match self.kind {
            GuideKind::Aligned { other, at } => {
                let base = moving.centre().with_y(moving.min.y);
                let to = base.clamp(other.min, other.max);
                let from = to.clamp(moving.min, moving.max);
                vec![[with(from, at), with(from.clamp(other.min, other.max), at)]]
            }
            GuideKind::EqualGaps(gaps) => gaps.map(|gap| gap.map(|end| with(moving.centre(), end))).to_vec(),
        }
    }

    /// The neighbour's box, if the guide is an alignment with one.
    pub fn neighbour(&self) -> Option<Aabb> {
        if let GuideKind::Aligned { other, .. } = self.kind { Some(other) } else { None }
    }
}

/// Like sides and middles line up, and opposite sides touch.
fn alignments<'a>(moving: &'a Aabb, neighbours: &'a [Aabb], axis: usize) -> impl Iterator<Item = Guide> + 'a {
    let places = move |bounds: &Aabb| [bounds.min[axis], bounds.centre()[axis], bounds.max[axis]];
    neighbours.iter().flat_map(move |&other| {
        [(0, 0), (2, 2), (1, 1), (0, 2), (2, 0)].map(|(own, theirs)| {
            let at = places(&other)[theirs];
            Guide { axis, shift: at - places(moving)[own], kind: GuideKind::Aligned { other, at } }
        })
    })
}

/// For each two neighbours in the box's row: the same gap before them, after them, and on both sides between them.
fn equal_gaps(moving: &Aabb, neighbours: &[Aabb], axis: usize) -> Vec<Guide> {
    let overlaps =
        |other: &Aabb, across: usize| other.min[across] < moving.max[across] && moving.min[across] < other.max[across];
    let is_in_row = |other: &&Aabb| overlaps(other, (axis + 1) % 3) && overlaps(other, (axis + 2) % 3);
    let mut row: Vec<[f64; 2]> =
        neighbours.iter().filter(is_in_row).map(|other| [other.min[axis], other.max[axis]]).collect();
    row.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let length = moving.size()[axis];
    let mut guides = Vec::new();
    for pair in row.windows(2).filter(|pair| pair[1][0] > pair[0][1]) {
        let known = [pair[0][1], pair[1][0]];
        let gap = known[1] - known[0];
        let mut offer = |low: f64, gaps| {
            guides.push(Guide { axis, shift: low - moving.min[axis], kind: GuideKind::EqualGaps(gaps) })
        };
        offer(pair[1][1] + gap, [known, [pair[1][1], pair[1][1] + gap]]);
        offer(pair[0][0] - gap - length, [known, [pair[0][0] - gap, pair[0][0]]]);
        let side = (gap - length) * 0.5;
        if side > 0.0 {
            offer(known[0] + side, [[known[0], known[0] + side], [known[1] - side, known[1]]]);
        }
    }
    guides
}
