//! Keeps scattered origins apart, with a hash grid as in Poisson disk sampling (Bridson 2007).

use foldhash::HashMap;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

/// Two points are too close if they are nearer than the spacing both seen from above and in height. So copies on a
/// slope are as far apart on the map as on level ground, and those on different floors leave each other alone.
pub(crate) struct SpacingGrid {
    spacing: f64,
    /// The newest point of each column, which is twice the spacing wide.
    newest: HashMap<IVec2, u32>,
    /// The points, each with the index of the one before it in its column.
    points: Vec<(DVec3, Option<u32>)>,
}

impl SpacingGrid {
    /// An empty grid. A spacing of zero keeps nothing apart.
    pub(crate) fn new(spacing: f64) -> Self {
        Self { spacing, newest: HashMap::default(), points: Vec::new() }
    }

    fn column(&self, point: DVec2) -> IVec2 {
        (point / (2.0 * self.spacing)).floor().as_i64vec2().as_ivec2()
    }

    pub(crate) fn insert(&mut self, point: DVec3) {
        if self.spacing > 0.0 {
            let before = self.newest.insert(self.column(point.xz()), self.points.len() as u32);
            self.points.push((point, before));
        }
    }

    /// Inserts the point if no other is too close, and says whether it did.
    pub(crate) fn try_insert(&mut self, point: DVec3) -> bool {
        let is_free = self.spacing <= 0.0 || !self.is_crowded(point);
        if is_free {
            self.insert(point);
        }
        is_free
    }

    fn is_crowded(&self, point: DVec3) -> bool {
        let first = self.column(point.xz() - self.spacing);
        let columns = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| first.wrapping_add(step));
        let mut near = columns.iter().flat_map(|column| {
            std::iter::successors(self.newest.get(column).copied(), |&at| self.points[at as usize].1)
        });
        near.any(|at| {
            let apart = self.points[at as usize].0 - point;
            apart.y.abs() < self.spacing && apart.xz().length_squared() < self.spacing * self.spacing
        })
    }
}
