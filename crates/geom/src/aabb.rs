use glam::{BVec3, DAffine3, DVec3};

/// An axis-aligned box. [`Aabb::EMPTY`] holds no point and is the identity of [`Aabb::union`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    #[inline]
    pub fn new(min: DVec3, max: DVec3) -> Self {
        Self { min, max }
    }

    /// The least box that holds all of `points`.
    pub fn from_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    /// Whether it holds no point. A flat box is not empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The least box that holds this one and `point`.
    #[inline]
    pub fn including(self, point: DVec3) -> Self {
        Self::new(self.min.min(point), self.max.max(point))
    }

    /// The least box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Whether the boxes overlap or touch.
    pub fn intersects(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    #[inline]
    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// The eight corners. Bits 0, 1 and 2 of a corner's index choose the greater X, Y and Z.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    /// The box round this one after `matrix`.
    #[inline]
    pub fn transformed(&self, matrix: &DAffine3) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let centre = matrix.transform_point3(self.centre());
        let half = matrix.matrix3.abs() * (self.size() * 0.5);
        Self::new(centre - half, centre + half)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transformed_box_holds_the_transformed_corners() {
        let original = Aabb::new(DVec3::new(-1.0, 0.0, 2.0), DVec3::new(3.0, 1.0, 4.0));
        let matrix = DAffine3::from_rotation_y(0.7) * DAffine3::from_scale(DVec3::new(-2.0, 1.0, 3.0));
        let expected = Aabb::from_points(original.corners().map(|corner| matrix.transform_point3(corner)));
        let got = original.transformed(&matrix);
        assert!(got.min.abs_diff_eq(expected.min, 1e-12) && got.max.abs_diff_eq(expected.max, 1e-12));
    }
}
