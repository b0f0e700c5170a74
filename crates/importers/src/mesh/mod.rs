//! The polygon mesh that every reader fills, and its way into glTF primitives.

mod normals;
mod primitives;
mod triangulate;

use std::ops::Range;

use foldhash::HashMap;
use glam::{DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

pub(crate) use primitives::PrimitiveWriter;

/// The attribute index of a corner that has no value.
pub(crate) const NO_INDEX: u32 = u32::MAX;
/// From this distance on, `f32` is too coarse for centimetres.
const MIN_FAR_COORDINATE: f64 = 100_000.0;

/// Faces whose corners share points. A face of one corner is a point, and one of two is a line.
#[derive(Default)]
pub(crate) struct PolygonMesh {
    pub(crate) points: Vec<Vec3>,
    /// The point of each corner, face after face.
    pub(crate) corners: Vec<u32>,
    /// Where each face's corners end.
    pub(crate) face_ends: Vec<u32>,
    /// Each face's smoothing group, with zero for a flat face. Without them, missing normals are made by angle.
    pub(crate) smoothing_groups: Vec<u32>,
    pub(crate) normals: Option<CornerAttribute<Vec3>>,
    /// The UV sets, with V pointing up, as all these formats have it.
    pub(crate) uv_sets: Vec<CornerAttribute<Vec2>>,
    /// Linear colours.
    pub(crate) color_sets: Vec<CornerAttribute<Vec4>>,
    /// Sets of four joints with their weights, each with an entry for every point.
    pub(crate) influence_sets: Vec<Vec<([u16; 4], [f32; 4])>>,
    /// For each morph target, the offsets of position and normal of the points that it moves.
    pub(crate) morph_targets: Vec<HashMap<u32, [Vec3; 2]>>,
}

/// A value for each corner.
pub(crate) struct CornerAttribute<T> {
    pub(crate) values: Vec<T>,
    /// The value of each corner. Without them, a corner has its point's value.
    pub(crate) indices: Option<Vec<u32>>,
}

impl<T: Copy + Default> CornerAttribute<T> {
    pub(crate) fn per_point(values: Vec<T>) -> Self {
        Self { values, indices: None }
    }

    pub(crate) fn indexed(values: Vec<T>, indices: Vec<u32>) -> Self {
        Self { values, indices: Some(indices) }
    }

    /// A corner's value; zero if it has none.
    #[inline]
    fn get(&self, corner: u32, points: &[u32]) -> T {
        let index = self.indices.as_deref().unwrap_or(points).get(corner as usize);
        index.and_then(|&index| self.values.get(index as usize)).copied().unwrap_or_default()
    }
}

impl PolygonMesh {
    pub(crate) fn face_count(&self) -> usize {
        self.face_ends.len()
    }

    /// The positions of a face's corners in `corners`.
    #[inline]
    pub(crate) fn face(&self, face: usize) -> Range<usize> {
        let start = face.checked_sub(1).map_or(0, |before| self.face_ends[before]);
        start as usize..self.face_ends[face] as usize
    }

    /// Makes a face of the corners that were added since the last one.
    #[inline]
    pub(crate) fn end_face(&mut self) {
        self.face_ends.push(self.corners.len() as u32);
    }

    /// Turns a mesh without faces into a point cloud.
    pub(crate) fn make_point_cloud(&mut self) {
        self.corners = (0..self.points.len() as u32).collect();
        self.face_ends = (1..=self.points.len() as u32).collect();
    }

    #[inline]
    fn position(&self, corner: usize) -> Vec3 {
        self.points[self.corners[corner] as usize]
    }

    /// A face's normal, with the length of twice its area.
    #[inline]
    fn area_normal(&self, face: Range<usize>) -> Vec3 {
        let edge = |corner| self.position(corner) - self.position(face.start);
        (face.start + 2..face.end).map(|corner| edge(corner - 1).cross(edge(corner))).sum()
    }
}

/// The origin for a model with this first point. A survey in map coordinates gets one nearby, which its node then
/// holds, so that its vertices keep their precision as `f32`.
pub(crate) fn local_origin(first_point: DVec3) -> DVec3 {
    let rounded = first_point.round().as_vec3();
    let is_far = rounded.is_finite() && first_point.abs().max_element() >= MIN_FAR_COORDINATE;
    if is_far { rounded.as_dvec3() } else { DVec3::ZERO }
}

/// Makes sRGB vertex colours linear. They may count to 1 or to 255.
pub(crate) fn linear_colors(mut colors: Vec<Vec4>) -> Vec<Vec4> {
    let counts_to_255 = colors.iter().any(|color| color.truncate().max_element() > 16.0);
    let unit = if counts_to_255 { 255.0 } else { 1.0 };
    let linear = |code: f32| match code / unit {
        value @ ..=0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    };
    colors.par_iter_mut().with_min_len(1 << 12).for_each(|color| {
        let alpha = if color.w > 1.0 { color.w / 255.0 } else { color.w };
        let converted = color.truncate().map(linear).extend(alpha);
        *color = if converted.is_nan() { Vec4::ONE } else { converted.clamp(Vec4::ZERO, Vec4::ONE) };
    });
    colors
}
