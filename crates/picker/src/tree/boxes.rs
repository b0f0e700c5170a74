//! Boxes as a tree stores them: in `f32`, rounded outwards, and four abreast so that one test covers a branch.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, DVec4, Vec3, Vec3A, Vec4};
use maquette_geom::Aabb;

use super::{MISS, Ranks};

/// A box in storage precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub(super) min: Vec3A,
    pub(super) max: Vec3A,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    #[inline]
    pub(crate) fn point(point: Vec3) -> Self {
        Self { min: point.into(), max: point.into() }
    }

    /// Holds as much of `exact` as `f32` can reach; empty for a box that is not finite.
    pub(crate) fn enclosing(exact: &Aabb) -> Self {
        if !(exact.max - exact.min).is_finite() {
            return Self::EMPTY;
        }
        let step = |corner: DVec3| corner.abs() * f64::from(f32::EPSILON) + f64::from(f32::MIN_POSITIVE);
        Self { min: narrowed(exact.min - step(exact.min)), max: narrowed(exact.max + step(exact.max)) }
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub(super) fn centre(self) -> Vec3A {
        self.min * 0.5 + self.max * 0.5
    }

    #[inline]
    pub(super) fn widened(self) -> Aabb {
        Aabb::new(self.min.as_dvec3(), self.max.as_dvec3())
    }
}

/// Four boxes side by side, one in each lane: `sides[0]` has the least X, Y and Z, and `sides[1]` the greatest.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    pub(crate) sides: [[Vec4; 3]; 2],
}

impl Quad {
    #[inline]
    pub(super) fn new([a, b, c, d]: [Bounds; 4]) -> Self {
        let abreast = |[a, b, c, d]: [Vec3A; 4]| {
            [Vec4::new(a.x, b.x, c.x, d.x), Vec4::new(a.y, b.y, c.y, d.y), Vec4::new(a.z, b.z, c.z, d.z)]
        };
        Self { sides: [abreast([a.min, b.min, c.min, d.min]), abreast([a.max, b.max, c.max, d.max])] }
    }

    /// Ranks boxes one by one, after bringing them into another space.
    pub(crate) fn ranking_in(space_from_tree: &DAffine3, rank: impl Fn(&Aabb) -> f64) -> impl Fn(&Self) -> Ranks {
        move |boxes| {
            let values = std::array::from_fn(|lane| {
                let bounds = boxes.get(lane).widened();
                if bounds.min.x <= bounds.max.x { rank(&bounds.transformed(space_from_tree)) } else { MISS }
            });
            Ranks { lanes: DVec4::from(values).cmplt(DVec4::splat(MISS)).bitmask(), values }
        }
    }

    #[inline]
    pub(super) fn get(&self, lane: usize) -> Bounds {
        let corner = |[x, y, z]: &[Vec4; 3]| Vec3A::new(x[lane], y[lane], z[lane]);
        Bounds { min: corner(&self.sides[0]), max: corner(&self.sides[1]) }
    }

    #[inline]
    pub(super) fn set(&mut self, lane: usize, bounds: Bounds) {
        for axis in 0..3 {
            self.sides[0][axis][lane] = bounds.min[axis];
            self.sides[1][axis][lane] = bounds.max[axis];
        }
    }

    #[inline]
    pub(super) fn bounds(&self) -> Bounds {
        self.get(0).union(self.get(1)).union(self.get(2).union(self.get(3)))
    }
}

/// The nearest finite `f32` values.
#[inline]
pub(crate) fn narrowed(exact: DVec3) -> Vec3A {
    exact.as_vec3a().clamp(Vec3A::MIN, Vec3A::MAX)
}
