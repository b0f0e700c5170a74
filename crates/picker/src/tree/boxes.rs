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
        if !exact.size().is_finite() {
            return Self::EMPTY;
        }
        let finite = |corner: Vec3| corner.clamp(Vec3::MIN, Vec3::MAX).into();
        Self {
            min: finite(exact.min.as_vec3().map(f32::next_down)),
            max: finite(exact.max.as_vec3().map(f32::next_up)),
        }
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(super) fn centre(self) -> Vec3A {
        self.min * 0.5 + self.max * 0.5
    }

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
    pub(super) const EMPTY: Self = Self { sides: [[Vec4::INFINITY; 3], [Vec4::NEG_INFINITY; 3]] };

    /// Ranks boxes one by one, after bringing them into another space.
    pub(crate) fn ranking_in(space_from_tree: &DAffine3, rank: impl Fn(&Aabb) -> f64) -> impl Fn(&Self) -> Ranks {
        move |boxes| {
            let values = std::array::from_fn(|lane| {
                let [min, max] = boxes.sides.map(|side| DVec3::from(side.map(|axis| f64::from(axis[lane]))));
                if min.x <= max.x { rank(&Aabb::new(min, max).transformed(space_from_tree)) } else { MISS }
            });
            Ranks { lanes: DVec4::from(values).cmplt(DVec4::splat(MISS)).bitmask(), values }
        }
    }

    pub(super) fn set(&mut self, lane: usize, bounds: Bounds) {
        for axis in 0..3 {
            self.sides[0][axis][lane] = bounds.min[axis];
            self.sides[1][axis][lane] = bounds.max[axis];
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds { min: self.sides[0].map(Vec4::min_element).into(), max: self.sides[1].map(Vec4::max_element).into() }
    }
}
