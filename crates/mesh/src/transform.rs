//! Bakes a matrix into vertices. Normals, tangents, winding and morph targets follow.

use std::ops::Range;

use glam::{DAffine3, DMat3, Mat3, Vec3};
use maquette_scene::{Geometry, Mesh};

use crate::gather::map_primitives;
use crate::orient::reverse_winding;

pub(crate) fn transform(mesh: &Mesh, matrix: &DAffine3) -> Mesh {
    map_primitives(mesh, |_, geometry| {
        let mut geometry = geometry.clone();
        let vertices = 0..geometry.positions.len();
        transform_part(&mut geometry, matrix, vertices, 0);
        Some(geometry)
    })
}

/// Transforms these vertices, which the indices from `first_index` on use.
pub(crate) fn transform_part(geometry: &mut Geometry, matrix: &DAffine3, vertices: Range<usize>, first_index: usize) {
    if *matrix == DAffine3::IDENTITY {
        return;
    }
    // A document drops the sign of a zero, and the reopened recipe must give the same bytes.
    let matrix = DAffine3::from_cols_array(&matrix.to_cols_array().map(|entry| entry + 0.0));
    for position in part(&mut geometry.positions, &vertices) {
        *position = finite(matrix.transform_point3(position.as_dvec3()).as_vec3());
    }
    let linear = matrix.matrix3;
    if linear == DMat3::IDENTITY {
        return;
    }
    let is_mirrored = linear.determinant() < 0.0;
    if is_mirrored {
        reverse_winding(geometry.topology, &mut geometry.indices[first_index..]);
    }
    let handedness = if is_mirrored { -1.0 } else { 1.0 };
    let Geometry { normals, tangents, morph_targets, .. } = geometry;
    let [x, y, z] = [linear.x_axis, linear.y_axis, linear.z_axis];
    let for_normals = normalized(DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y))) * handedness;
    let for_tangents = normalized(linear);
    // An offset is divided by the same length as its direction, so that every blend of the two turns alike.
    for target in morph_targets {
        for offset in part(&mut target.positions, &vertices) {
            *offset = finite((linear * offset.as_dvec3()).as_vec3());
        }
        for (offset, normal) in part(&mut target.normals, &vertices).iter_mut().zip(part(normals, &vertices)) {
            *offset = finite(for_normals * *offset / (for_normals * *normal).length());
        }
        for (offset, tangent) in part(&mut target.tangents, &vertices).iter_mut().zip(part(tangents, &vertices)) {
            *offset = finite(for_tangents * *offset / (for_tangents * tangent.truncate()).length());
        }
    }
    for normal in part(normals, &vertices) {
        *normal = (for_normals * *normal).normalize_or(*normal);
    }
    for tangent in part(tangents, &vertices) {
        let direction = tangent.truncate();
        *tangent = (for_tangents * direction).normalize_or(direction).extend(tangent.w * handedness);
    }
}

/// These vertices' values; empty for an attribute that the geometry lacks.
fn part<'a, T>(values: &'a mut [T], vertices: &Range<usize>) -> &'a mut [T] {
    values.get_mut(vertices.clone()).unwrap_or_default()
}

#[inline]
fn finite(vector: Vec3) -> Vec3 {
    if vector.is_finite() { vector } else { Vec3::ZERO }
}

/// A matrix for directions, scaled so that 32 bits hold it whatever the size of the model.
fn normalized(matrix: DMat3) -> Mat3 {
    let largest = matrix.to_cols_array().into_iter().map(f64::abs).fold(f64::MIN_POSITIVE, f64::max);
    (matrix / largest).as_mat3()
}
