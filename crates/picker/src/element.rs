//! A point, a line or a triangle, in the precision that queries measure in.

use std::ops::Deref;

use glam::{DAffine3, DVec3, Vec3};
use maquette_geom::Aabb;

/// The corners of a point, a line or a triangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    corners: [DVec3; 3],
    count: usize,
}

impl Element {
    /// An element with `count` corners: a point or a line repeats its last.
    #[inline]
    pub(crate) fn new([a, b, c]: [Vec3; 3], count: usize) -> Self {
        Self { corners: [a.as_dvec3(), b.as_dvec3(), c.as_dvec3()], count }
    }

    pub(crate) fn triangle(corners: [DVec3; 3]) -> Self {
        Self { corners, count: 3 }
    }

    #[inline]
    pub(crate) fn transformed(self, matrix: &DAffine3) -> Self {
        let corner = |at: usize| matrix.transform_point3(self.corners[at]);
        Self { corners: [corner(0), corner(1), corner(2)], ..self }
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Aabb {
        let [a, b, c] = self.corners;
        Aabb::new(a.min(b).min(c), a.max(b).max(c))
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let count = if self.count == 3 { 3 } else { self.count - 1 };
        (0..count).map(|at| [self.corners[at], self.corners[(at + 1) % 3]])
    }
}

impl Deref for Element {
    type Target = [DVec3];

    #[inline]
    fn deref(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }
}
