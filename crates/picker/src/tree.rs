//! A four-wide bounding volume hierarchy over any items, used for both levels.
//!
//! It knows nothing of rays. A query ranks boxes by a lower bound on what it minimises (distance along a ray, distance
//! on screen, height of fall), and [`Tree::search`] visits the items that could still beat the best so far.
//! Boxes are stored in `f32`, rounded outwards, and tested in `f64`.

mod build;
mod refit;

use std::hint::black_box;

use glam::{DVec3, Vec3, Vec3A, Vec4};
use maquette_geom::Aabb;

pub(crate) use refit::MovingTree;

/// The rank of a box that cannot matter.
pub(crate) const MISS: f64 = f64::INFINITY;
/// A limit that ends a search.
pub(crate) const STOP: f64 = f64::NEG_INFINITY;

/// A box in storage precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    min: Vec3A,
    max: Vec3A,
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

    fn centre(self) -> Vec3A {
        self.min * 0.5 + self.max * 0.5
    }

    fn widened(self) -> Aabb {
        Aabb::new(self.min.as_dvec3(), self.max.as_dvec3())
    }
}

/// Four boxes side by side, one in each lane: `sides[0]` has the least X, Y and Z, and `sides[1]` the greatest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quad {
    pub(crate) sides: [[Vec4; 3]; 2],
}

impl Quad {
    const EMPTY: Self = Self { sides: [[Vec4::INFINITY; 3], [Vec4::NEG_INFINITY; 3]] };

    /// Ranks the boxes one by one.
    pub(crate) fn rank_each(&self, rank: impl Fn(&Aabb) -> f64) -> [f64; 4] {
        std::array::from_fn(|lane| {
            let [min, max] = self.sides.map(|side| DVec3::from(side.map(|axis| f64::from(axis[lane]))));
            if min.x <= max.x { rank(&Aabb::new(min, max)) } else { MISS }
        })
    }

    fn set(&mut self, lane: usize, bounds: Bounds) {
        for axis in 0..3 {
            self.sides[0][axis][lane] = bounds.min[axis];
            self.sides[1][axis][lane] = bounds.max[axis];
        }
    }

    fn bounds(&self) -> Bounds {
        Bounds { min: self.sides[0].map(Vec4::min_element).into(), max: self.sides[1].map(Vec4::max_element).into() }
    }
}

/// What a lane's box holds: `count` items from `first` in [`Tree::items`], or with no count the branch `first`.
#[derive(Clone, Copy, Debug)]
struct Child {
    first: u32,
    count: u32,
}

/// Two cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(align(128))]
struct Branch {
    boxes: Quad,
    children: [Child; 4],
}

#[derive(Debug)]
pub(crate) struct Tree<T = u32> {
    /// The root comes first, even in an empty tree.
    branches: Vec<Branch>,
    items: Vec<T>,
}

impl<T: Copy> Tree<T> {
    pub(crate) fn bounds(&self) -> Aabb {
        self.branches[0].boxes.bounds().widened()
    }

    /// Visits every leaf ranked below `limit`, better boxes first, and returns the final limit.
    /// `visit` takes the leaf's items and the present limit, and returns the new one.
    pub(crate) fn search(
        &self,
        limit: f64,
        rank: &impl Fn(&Quad) -> [f64; 4],
        visit: &mut impl FnMut(&[T], f64) -> f64,
    ) -> f64 {
        self.descend(&self.branches[0], limit, rank, visit)
    }

    fn descend(
        &self,
        branch: &Branch,
        mut limit: f64,
        rank: &impl Fn(&Quad) -> [f64; 4],
        visit: &mut impl FnMut(&[T], f64) -> f64,
    ) -> f64 {
        let mut ranks = rank(&branch.boxes);
        self.prefetch(branch, &ranks, limit);
        while let Some(lane) = best_lane(&ranks, limit) {
            ranks[lane] = MISS;
            let Child { first, count } = branch.children[lane];
            limit = match count {
                0 => self.descend(&self.branches[first as usize], limit, rank, visit),
                _ => visit(&self.items[first as usize..][..count as usize], limit),
            };
        }
        limit
    }

    /// Reads from each child that may be visited, so that the waits for memory overlap.
    #[inline]
    fn prefetch(&self, branch: &Branch, ranks: &[f64; 4], limit: f64) {
        for (child, &rank) in branch.children.iter().zip(ranks) {
            let first = if rank < limit { child.first as usize } else { 0 };
            let (below, item) = if child.count == 0 { (first, 0) } else { (0, first) };
            black_box((self.branches[below].boxes.sides[0][0].x, self.branches[below].children[3].count));
            black_box(self.items.get(item).copied());
        }
    }
}

#[inline]
fn best_lane(ranks: &[f64; 4], limit: f64) -> Option<usize> {
    let (mut best, mut least) = (0, limit);
    for (lane, &rank) in ranks.iter().enumerate() {
        (best, least) = if rank < least { (lane, rank) } else { (best, least) };
    }
    (least < limit).then_some(best)
}
