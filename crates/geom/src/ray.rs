use glam::{DAffine3, DVec3};

/// A half-line. Distances along it are in multiples of `direction`, so they survive [`Ray::transformed`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Ray {
    pub fn new(origin: DVec3, direction: DVec3) -> Self {
        Self { origin, direction }
    }

    /// The point `distance` along the ray.
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The same ray in another space. Its direction is not normalised.
    pub fn transformed(&self, matrix: &DAffine3) -> Self {
        Self::new(matrix.transform_point3(self.origin), matrix.transform_vector3(self.direction))
    }

    /// The signed distance to a plane, or `None` when the ray runs along it.
    pub fn plane_distance(&self, point: DVec3, normal: DVec3) -> Option<f64> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        distance.is_finite().then_some(distance)
    }
}
