//! A rough test in `f32` that turns away most of a cluster's triangles before the exact one.

use glam::{DAffine3, DMat3, DVec3, Vec3, Vec3Swizzles, Vec4};
use maquette_geom::Aabb;

use super::furthest;

/// Four walls close round a ray. It misses any triangle whose corners are all beyond one of them.
pub(crate) struct Shaft {
    /// What each coordinate of a vertex adds to its offset towards each wall.
    slopes: [Vec4; 3],
    /// The offset at which each wall stands.
    walls: Vec4,
}

impl Shaft {
    /// More than the error of an offset in `f32`, where the sizes of its terms add up to one.
    const CLEARANCE: f32 = 16.0 * f32::EPSILON;

    /// Makes the shaft for vertices within `contents`.
    pub(crate) fn new(ray_from_mesh: &DAffine3, contents: &Aabb) -> Self {
        let scale = (ray_from_mesh.matrix3.abs() * furthest(contents) + ray_from_mesh.translation.abs()).xy().recip();
        let both_ways = |column: DVec3| {
            let across = (column.xy() * scale).as_vec2();
            Vec4::from((across, -across))
        };
        let DMat3 { x_axis, y_axis, z_axis } = ray_from_mesh.matrix3;
        Self {
            slopes: [both_ways(x_axis), both_ways(y_axis), both_ways(z_axis)],
            walls: Self::CLEARANCE - both_ways(ray_from_mesh.translation),
        }
    }

    /// A bit for each wall that `vertex` is beyond.
    #[inline]
    pub(crate) fn walls_beyond(&self, vertex: Vec3) -> u8 {
        let [x, y, z] = self.slopes;
        (x * vertex.x + y * vertex.y + z * vertex.z).cmpgt(self.walls).bitmask() as u8
    }
}
